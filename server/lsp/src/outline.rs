//! Symbols and folds: functions and their blocks.

use std::ops::Range;

use lsp_types::{DocumentSymbol, FoldingRange, SymbolKind};

use crate::document::{Document, FunctionLines};

/// The lines of each block of a function.
fn blocks(document: &Document, function: &FunctionLines) -> Vec<Range<u32>> {
    let labels =
        (function.body..function.lines.end).filter(|line| document.line(*line).trim_start().starts_with("bb."));
    let starts: Vec<_> = labels.chain([function.lines.end]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

#[allow(deprecated, reason = "the protocol's type has the field, and no default")]
fn symbol(document: &Document, name: &str, kind: SymbolKind, lines: Range<u32>, title: u32) -> DocumentSymbol {
    let name = if name.is_empty() { "(unnamed)" } else { name }.into();
    let (range, selection_range) = (document.span(lines), document.span(title..title + 1));
    DocumentSymbol { name, detail: None, kind, tags: None, deprecated: None, range, selection_range, children: None }
}

pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let block = |lines: Range<u32>| {
        let label = document.line(lines.start).trim_start().split([' ', ':']).next().unwrap_or_default();
        symbol(document, label, SymbolKind::NAMESPACE, lines.clone(), lines.start)
    };
    let function = |function: &FunctionLines| DocumentSymbol {
        children: Some(blocks(document, function).into_iter().map(block).collect()),
        ..symbol(document, &function.name, SymbolKind::FUNCTION, function.lines.clone(), function.name_line)
    };
    document.functions.iter().map(function).collect()
}

/// The IR module, and each function's head, body and blocks.
pub fn folds(document: &Document) -> Vec<FoldingRange> {
    let module = 0..document.functions.first().map_or(0, |first| first.lines.start);
    let of_function = |function: &FunctionLines| {
        let parts = [function.name_line..function.body - 1, function.body - 1..function.lines.end];
        parts.into_iter().chain(blocks(document, function))
    };
    let all =
        [module].into_iter().chain(document.functions.iter().flat_map(of_function)).filter(|lines| lines.len() > 1);
    all.map(|lines| FoldingRange { start_line: lines.start, end_line: lines.end - 1, ..FoldingRange::default() })
        .collect()
}
