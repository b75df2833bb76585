//! Semantic tokens for function bodies.

use lsp_types::{
    Position, Range, SemanticToken, SemanticTokenType, SemanticTokens, SemanticTokensFullOptions, SemanticTokensLegend,
    SemanticTokensOptions,
};

use crate::document::Document;

/// The type of each `Kind` of token, in the order of its variants.
const TYPES: [SemanticTokenType; 11] = [
    SemanticTokenType::VARIABLE,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::TYPE,
    SemanticTokenType::MACRO,
    SemanticTokenType::NUMBER,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::COMMENT,
];

pub fn options() -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend { token_types: TYPES.into(), token_modifiers: Vec::new() },
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..SemanticTokensOptions::default()
    }
}

pub fn tokens(document: &Document, within: Option<Range>) -> SemanticTokens {
    let (first, end) = within.map_or((0, u32::MAX), |range| (range.start.line, range.end.line.saturating_add(1)));
    let lines = document.functions.iter().flat_map(|function| function.body.max(first)..function.lines.end.min(end));
    let mut previous = Position::default();
    let data = lines.flat_map(|line| document.tokens(line).map(move |token| (line, token))).map(|(line, token)| {
        let Range { start, end } = document.range(line, token.columns);
        let from = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: line - from.line,
            delta_start: start.character - if line == from.line { from.character } else { 0 },
            length: end.character - start.character,
            token_type: token.kind as u32,
            token_modifiers_bitset: 0,
        }
    });
    SemanticTokens { result_id: None, data: data.collect() }
}
