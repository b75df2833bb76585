//! Definitions, references and renaming, for values, blocks and stack objects.

use std::collections::HashMap;

use lsp_types::{Location, Position, Range, TextEdit, WorkspaceEdit};

use crate::Outcome;
use crate::document::{Document, FunctionLines};
use crate::tokens::{Kind, Token, is_written};

/// What one mention does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Use,
    Definition,
    /// The `id` of an entry of `registers`.
    Declaration,
}

pub struct Mention<'d> {
    pub line: u32,
    pub token: Token<'d>,
    pub role: Role,
}

/// Every mention of a value, block or stack object in a function.
pub fn mentions<'d>(document: &'d Document, function: &FunctionLines) -> Vec<Mention<'d>> {
    let (mut found, mut listed) = (Vec::new(), None);
    for line in function.lines.clone() {
        let (text, is_head) = (document.line(line), line < function.body);
        if is_head && text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let lists =
                [("registers:", Kind::Value), ("stack:", Kind::StackObject), ("fixedStack:", Kind::FixedStackObject)];
            listed = lists.into_iter().find(|(key, _)| text.starts_with(key)).map(|(_, kind)| kind);
        }
        for token in document.tokens(line) {
            let is_id = || {
                is_head
                    && text[..token.columns.start].trim_end().strip_suffix("id:").is_some_and(|key| !key.ends_with('-'))
            };
            let (kind, role) = match (token.kind, listed) {
                (Kind::Number, Some(Kind::Value)) if is_id() => (Kind::Value, Role::Declaration),
                (Kind::Number, Some(kind)) if is_id() => (kind, Role::Definition),
                (Kind::Value, _) if !is_head && is_written(text, &token) => (Kind::Value, Role::Definition),
                (Kind::Block, _) if !text[token.columns.start..].starts_with('%') => (Kind::Block, Role::Definition),
                (kind @ (Kind::Value | Kind::Block | Kind::StackObject | Kind::FixedStackObject), _) => {
                    (kind, Role::Use)
                }
                _ => continue,
            };
            found.push(Mention { line, token: Token { kind, ..token }, role });
        }
    }
    found
}

/// The mentions in the function at `position`: those of the name there, and the others of its kind.
fn partition(document: &Document, position: Position) -> Option<(Vec<Mention<'_>>, Vec<Mention<'_>>)> {
    let (all, columns) =
        (mentions(document, document.function_at(position.line)?), document.token_at(position)?.columns);
    let here =
        all.iter().find(|mention| mention.line == position.line && mention.token.columns == columns)?.token.clone();
    Some(
        all.into_iter()
            .filter(|mention| mention.token.kind == here.kind)
            .partition(|mention| mention.token.name == here.name),
    )
}

fn locate(document: &Document, position: Position, is_wanted: impl Fn(Role) -> bool) -> Vec<Location> {
    let same =
        partition(document, position).unwrap_or_default().0.into_iter().filter(|mention| is_wanted(mention.role));
    same.map(|mention| Location::new(document.uri.clone(), document.range(mention.line, mention.token.columns)))
        .collect()
}

pub fn definitions(document: &Document, position: Position) -> Vec<Location> {
    locate(document, position, |role| role == Role::Definition)
}

pub fn references(document: &Document, position: Position, with_definitions: bool) -> Vec<Location> {
    locate(document, position, |role| with_definitions || role == Role::Use)
}

/// Gives a value another number or a name, or a block or stack object another number.
pub fn rename(document: &Document, position: Position, wanted: &str) -> Outcome<WorkspaceEdit> {
    let (same, others) = partition(document, position).ok_or("only values, blocks and stack objects can be renamed")?;
    let name = wanted.rsplit(['%', '.']).next().unwrap_or_default();
    let is_number = name.parse::<u32>().is_ok_and(|number| number.to_string() == name);
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !(is_number || is_word && same[0].token.kind == Kind::Value) {
        return Err(format!(
            "'{wanted}' will not do: a value takes a number or a plain word, and anything else a number"
        )
        .into());
    }
    if others.iter().any(|other| other.token.name == name) {
        return Err(format!("'{name}' is taken").into());
    }
    let gives_class = |mention: &Mention| {
        let rest = &document.line(mention.line)[mention.token.columns.end..];
        rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.' || c == '_').starts_with(':')
    };
    let edit = |mention: &Mention| {
        let text = document.line(mention.line).trim();
        if is_number || mention.role != Role::Declaration {
            return Ok(TextEdit::new(document.range(mention.line, mention.token.name_columns()), name.into()));
        }
        // `registers` lists only numbers, so the entry goes, provided that nothing goes with it.
        let says_more =
            text.contains(['$', '%']) || text.contains("WWM_REG") || !text.starts_with('-') || !text.ends_with('}');
        if says_more || !same.iter().any(gives_class) {
            return Err("only its entry in `registers` describes this value, and that takes a number");
        }
        Ok(TextEdit::new(Range::new(Position::new(mention.line, 0), Position::new(mention.line + 1, 0)), String::new()))
    };
    let edits = same.iter().map(edit).collect::<Result<_, _>>()?;
    Ok(WorkspaceEdit::new(HashMap::from([(document.uri.clone(), edits)])))
}
