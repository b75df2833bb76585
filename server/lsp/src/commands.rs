//! `mird.showResult` and `mird.showDiff`: write a pipeline's output, or what each pass changed, and have it shown.
//!
//! Both take one argument: `{"uri", "function"?, "pass"?}`.

use std::fmt::Write as _;

use lsp_server::Request;
use lsp_types::request::{Request as _, ShowDocument};
use lsp_types::{ShowDocumentParams, Url};
use mird_protocol::report::DiffKind;
use mird_protocol::{Include, RunDiff};
use serde_json::Value;

use crate::Outcome;
use crate::compiler::Compiler;
use crate::document::Document;

pub const NAMES: [&str; 2] = ["mird.showResult", "mird.showDiff"];

/// Returns the file that the editor was asked to show.
pub async fn execute(
    compiler: &Compiler,
    document: &Document,
    params: &Value,
    ask: impl FnOnce(Request),
) -> Outcome<Url> {
    let (function, pass) = (params["arguments"][0]["function"].as_str(), params["arguments"][0]["pass"].as_str());
    let (text, extension) = match NAMES.iter().position(|name| params["command"] == *name) {
        Some(0) => (result(compiler, document, function).await?, ".mir"),
        Some(_) => (diffs(compiler, document, function, pass).await?, ".diff"),
        None => return Err("mird has no such command".into()),
    };
    let (_, path) =
        tempfile::Builder::new().prefix("result-").suffix(extension).tempfile_in(&compiler.folder)?.keep()?;
    tokio::fs::write(&path, text).await?;
    let uri = Url::from_file_path(&path).map_err(|()| "the temporary folder has no absolute path")?;
    let show = ShowDocumentParams { uri: uri.clone(), external: None, take_focus: Some(true), selection: None };
    ask(Request::new(uri.to_string().into(), ShowDocument::METHOD.into(), show));
    Ok(uri)
}

async fn result(compiler: &Compiler, document: &Document, function: Option<&str>) -> Outcome<String> {
    let run = compiler.run(document, function, &[Include::Mir]).await?;
    let messages = run.diagnostics.iter().flat_map(|diagnostic| diagnostic.message.lines());
    let comments: String =
        [&*run.provenance.command].into_iter().chain(messages).map(|line| format!("# {line}\n")).collect();
    Ok(comments + &run.mir.unwrap_or_default())
}

async fn diffs(
    compiler: &Compiler,
    document: &Document,
    function: Option<&str>,
    only: Option<&str>,
) -> Outcome<String> {
    let run = compiler.run(document, function, &[]).await?;
    let changed = run.passes.iter().filter(|pass| pass.changed).map(|pass| format!("{},{}", pass.name, pass.instance));
    let passes: Vec<_> = only.map_or_else(|| changed.collect(), |pass| vec![pass.into()]);
    let mut text = String::new();
    let steps: Vec<_> =
        run.functions.iter().flat_map(|function| passes.iter().map(|pass| (&function.name, pass))).collect();
    for (function, pass) in steps {
        let (session, id) = (compiler.session.clone(), run.run.clone().unwrap_or_default());
        let call = RunDiff {
            session,
            run: id,
            function: function.clone(),
            pass: pass.clone(),
            offset: None,
            limit: Some(usize::MAX),
        };
        let diff = compiler.call(call).await?.report;
        if diff.total > 0 {
            writeln!(text, "@@ {function}: {} @@", pass.trim_end_matches(",0"))?;
        }
        for line in &diff.lines {
            let mark = match line.kind {
                DiffKind::Context => ' ',
                DiffKind::Removed => '-',
                DiffKind::Added => '+',
            };
            writeln!(text, "{mark}{}", line.text)?;
        }
        if diff.lines.len() < diff.total {
            writeln!(text, "@@ {} more lines @@", diff.total - diff.lines.len())?;
        }
    }
    Ok(text)
}
