//! The calls to the embedded service. Each open document is a module of one session.

use lsp_types::{DiagnosticSeverity, Url};
use mird_protocol::report::ListingLine;
use mird_protocol::{
    Diagnostic, Include, ModuleClose, ModuleOpen, PipelineRun, Result, Run, RunSnapshot, SessionCreate,
};
use mird_server::{Config, Handle, Limits, Service};
use tempfile::TempDir;

use crate::Outcome;
use crate::document::Document;
use crate::settings::{Settings, passes};

/// An editor can stay open, untouched, for a long time.
const A_YEAR: u64 = 365 * 24 * 60 * 60;

pub struct Compiler {
    service: Service,
    pub session: String,
    /// Holds the results and diffs that the editor is asked to show.
    pub folder: TempDir,
}

impl Compiler {
    pub async fn new() -> Outcome<Compiler> {
        let service = Service::new(Config {
            limits: Limits { max_idle_seconds: A_YEAR, ..Limits::default() },
            ..Config::default()
        })?;
        let session = service.call(SessionCreate {}, None).await?.session;
        Ok(Compiler { service, session, folder: TempDir::with_prefix("mird-")? })
    }

    pub async fn call<C: Handle>(&self, call: C) -> Result<C::Answer> {
        self.service.call(call, None).await
    }

    /// Gives the service a document as it is now, and returns what is wrong with it.
    pub async fn open(&self, document: &Document, settings: &Settings) -> Vec<lsp_types::Diagnostic> {
        let (text, target) = (Some(document.text.clone()), Some(settings.target(&document.text)));
        let open =
            ModuleOpen { session: self.session.clone(), name: document.uri.to_string(), text, target, bitcode: None };
        let found = match self.call(open).await {
            Ok(module) => module.diagnostics,
            Err(error) => {
                // Otherwise later answers would be about the last text that could be read.
                self.close(&document.uri).await;
                let unplaced = Diagnostic { message: error.message, ..Diagnostic::default() };
                vec![error.data.diagnostics.into_iter().next().unwrap_or(unplaced)]
            }
        };
        found.into_iter().map(|diagnostic| placed(document, diagnostic)).collect()
    }

    pub async fn close(&self, uri: &Url) {
        // A document that could not be read has no module.
        _ = self.call(ModuleClose { session: self.session.clone(), module: uri.to_string() }).await;
    }

    /// Runs a document's passes on one function, or on all.
    pub async fn run(&self, document: &Document, function: Option<&str>, include: &[Include]) -> Result<Run> {
        let (session, module) = (Some(self.session.clone()), Some(document.uri.to_string()));
        let functions = function.map(|name| vec![name.into()]);
        self.call(PipelineRun { session, module, functions, include: Some(include.into()), ..passes(&document.text) })
            .await
    }

    /// A function's instructions as the service read them.
    pub async fn input_listing(&self, run: &str, function: &str) -> Result<Vec<ListingLine>> {
        let mut lines = Vec::new();
        loop {
            let (session, after) = (self.session.clone(), Some("input".into()));
            let page = RunSnapshot {
                session,
                run: run.into(),
                function: function.into(),
                after,
                offset: Some(lines.len()),
                limit: Some(usize::MAX),
            };
            let page = self.call(page).await?.report;
            lines.extend(page.lines);
            if lines.len() >= page.total {
                return Ok(lines);
            }
        }
    }
}

/// Marks the token that a diagnostic points at, or else the rest of its line.
fn placed(document: &Document, diagnostic: Diagnostic) -> lsp_types::Diagnostic {
    let function = document.functions.iter().find(|function| Some(&function.name) == diagnostic.function.as_ref());
    let line = diagnostic.line.map_or(function.map_or(0, |function| function.name_line), |line| line - 1);
    let text = document.line(line);
    let start =
        text.char_indices().nth(diagnostic.column.unwrap_or(1) as usize - 1).map_or(text.len(), |(byte, _)| byte);
    let length = text[start..].find([' ', ',']).filter(|length| *length > 0 && diagnostic.column.is_some());
    lsp_types::Diagnostic {
        range: document.range(line, start..length.map_or(text.len(), |length| start + length)),
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some("mird".into()),
        message: diagnostic.message,
        ..Default::default()
    }
}
