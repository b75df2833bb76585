//! A language server for AMDGPU MIR.
//!
//! Navigation works on the text alone, so it goes on while a function does not parse. Whatever needs the
//! compiler comes from the same service calls that any client makes, and is answered in the background.

mod commands;
mod compiler;
mod completion;
mod document;
mod highlight;
mod insight;
mod navigation;
mod outline;
mod settings;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::sync::Arc;

use compiler::Compiler;
use document::Document;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as note, Notification as _};
use lsp_types::request::{self as ask, Request as _};
use lsp_types::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use settings::Settings;
use tokio::runtime::Runtime;
use tokio::task::AbortHandle;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Serves on standard input and output until the editor says to exit.
pub fn serve() -> Outcome<()> {
    let (connection, threads) = Connection::stdio();
    let given = connection.initialize(serde_json::to_value(capabilities())?)?;
    let runtime = Runtime::new()?;
    let server = Server {
        compiler: Arc::new(runtime.block_on(Compiler::new())?),
        settings: Settings::from(&given["initializationOptions"]),
        connection,
        runtime,
        documents: HashMap::new(),
        changed: HashSet::new(),
        pending: HashMap::new(),
    };
    server.run()?;
    Ok(threads.join()?)
}

fn capabilities() -> ServerCapabilities {
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["%", "$", ":"].map(String::from).into()),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(highlight::options().into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::NAMES.map(String::from).into(),
            ..Default::default()
        }),
        ..Default::default()
    }
}

struct Server {
    connection: Connection,
    runtime: Runtime,
    compiler: Arc<Compiler>,
    settings: Settings,
    documents: HashMap<Url, Arc<Document>>,
    /// The documents that the service has not seen as they are now.
    changed: HashSet<Url>,
    /// The requests that are being answered in the background, each with its document.
    pending: HashMap<RequestId, (Url, AbortHandle)>,
}

fn response(id: RequestId, outcome: Outcome<impl Serialize>) -> Message {
    match outcome {
        Ok(result) => Response::new_ok(id, result).into(),
        Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()).into(),
    }
}

fn field<T: DeserializeOwned>(params: &Value, name: &str) -> Outcome<T> {
    Ok(T::deserialize(&params[name])?)
}

impl Server {
    fn run(mut self) -> Outcome<()> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => break,
                Message::Request(request) => {
                    self.diagnose()?;
                    let id = request.id.clone();
                    if let Some(outcome) = self.answer(request).transpose() {
                        self.connection.sender.send(response(id, outcome))?;
                    }
                }
                Message::Notification(notification) => {
                    if let Err(error) = self.take_note(notification) {
                        eprintln!("a notification was ignored: {error}");
                    }
                }
                Message::Response(_) => {}
            }
            // While the editor has more to say, what it said before is already out of date.
            if self.connection.receiver.is_empty() {
                self.diagnose()?;
            }
        }
        Ok(())
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> Outcome<()> {
        let uri = || field::<Url>(&params["textDocument"], "uri");
        match &*method {
            note::DidOpenTextDocument::METHOD => {
                let item: TextDocumentItem = field(&params, "textDocument")?;
                self.replace(Document::new(item.uri, item.version, item.text));
            }
            note::DidChangeTextDocument::METHOD => {
                let old = self.documents.get(&uri()?).ok_or("the document is not open")?;
                self.replace(old.edited(field(&params["textDocument"], "version")?, field(&params, "contentChanges")?));
            }
            note::DidCloseTextDocument::METHOD => {
                let uri = uri()?;
                self.documents.remove(&uri);
                self.changed.remove(&uri);
                self.runtime.block_on(self.compiler.close(&uri));
                self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), None))?;
            }
            note::DidChangeConfiguration::METHOD if params["settings"]["mird"].is_object() => {
                self.settings = Settings::from(&params["settings"]["mird"]);
                self.changed.extend(self.documents.keys().cloned());
            }
            note::Cancel::METHOD => {
                self.pending.remove(&field(&params, "id")?).into_iter().for_each(|(_, work)| work.abort())
            }
            _ => {}
        }
        Ok(())
    }

    fn replace(&mut self, document: Document) {
        self.pending.values().filter(|(uri, _)| *uri == document.uri).for_each(|(_, work)| work.abort());
        self.changed.insert(document.uri.clone());
        self.documents.insert(document.uri.clone(), Arc::new(document));
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Outcome<()> {
        Ok(self
            .connection
            .sender
            .send(Notification::new(note::PublishDiagnostics::METHOD.into(), diagnostics).into())?)
    }

    fn diagnose(&mut self) -> Outcome<()> {
        for uri in std::mem::take(&mut self.changed) {
            let document = &self.documents[&uri];
            let found = self.runtime.block_on(self.compiler.open(document, &self.settings));
            self.publish(PublishDiagnosticsParams::new(uri, found, Some(document.version)))?;
        }
        Ok(())
    }

    /// A request's result, or `None` if it will be sent later.
    fn answer(&mut self, Request { id, method, params }: Request) -> Outcome<Option<Value>> {
        let uri: Url = match &*method {
            ask::ExecuteCommand::METHOD => field(&params["arguments"][0], "uri")?,
            _ => field(&params["textDocument"], "uri")?,
        };
        let document = self.documents.get(&uri).ok_or("the document is not open")?.clone();
        let (compiler, position) = (self.compiler.clone(), field::<Position>(&params, "position"));
        let result = match &*method {
            ask::GotoDefinition::METHOD => serde_json::to_value(navigation::definitions(&document, position?)),
            ask::References::METHOD => serde_json::to_value(navigation::references(
                &document,
                position?,
                params["context"]["includeDeclaration"] != false,
            )),
            ask::Rename::METHOD => {
                serde_json::to_value(navigation::rename(&document, position?, &field::<String>(&params, "newName")?)?)
            }
            ask::DocumentSymbolRequest::METHOD => serde_json::to_value(outline::symbols(&document)),
            ask::FoldingRangeRequest::METHOD => serde_json::to_value(outline::folds(&document)),
            ask::Completion::METHOD => serde_json::to_value(completion::complete(&document, position?)),
            ask::SemanticTokensFullRequest::METHOD => serde_json::to_value(highlight::tokens(&document, None)),
            ask::SemanticTokensRangeRequest::METHOD => {
                serde_json::to_value(highlight::tokens(&document, Some(field(&params, "range")?)))
            }
            ask::HoverRequest::METHOD => {
                return self.later(id, uri, async move { insight::hover(&compiler, &document, position?).await });
            }
            ask::CodeLensRequest::METHOD => {
                return self.later(id, uri, async move { insight::lenses(&compiler, &document).await });
            }
            ask::InlayHintRequest::METHOD => {
                return self.later(id, uri, async move {
                    insight::hints(&compiler, &document, field(&params, "range")?).await
                });
            }
            ask::ExecuteCommand::METHOD => {
                let sender = self.connection.sender.clone();
                let show = move |request: Request| _ = sender.send(request.into());
                return self.later(
                    id,
                    uri,
                    async move { commands::execute(&compiler, &document, &params, show).await },
                );
            }
            _ => return Err(format!("mird does not answer {method}").into()),
        };
        Ok(Some(result?))
    }

    /// Answers in the background. The work stops if the request is cancelled or the document changes.
    fn later<T: Serialize + Send + 'static>(
        &mut self,
        id: RequestId,
        uri: Url,
        work: impl Future<Output = Outcome<T>> + Send + 'static,
    ) -> Outcome<Option<Value>> {
        let (work, sender) = (self.runtime.spawn(work), self.connection.sender.clone());
        self.pending.retain(|_, (_, work)| !work.is_finished());
        self.pending.insert(id.clone(), (uri, work.abort_handle()));
        self.runtime.spawn(async move {
            _ = sender.send(match work.await {
                Ok(outcome) => response(id, outcome),
                Err(stopped) => Response::new_err(id, ErrorCode::ContentModified as i32, stopped.to_string()).into(),
            });
        });
        Ok(None)
    }
}
