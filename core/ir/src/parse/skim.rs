//! Finds where each top-level entity starts, without reading bodies or numbered metadata.
//!
//! Anything may refer to a name that is defined further down, so names are collected first.

use std::ops::Range;
use std::sync::OnceLock;

use super::Result;
use crate::Error;
use crate::lexer::{Kind, Lexer, Token};
use crate::metadata::NumberedNode;

/// A top-level entity other than a numbered metadata node.
pub(super) struct Entity<'a> {
    pub sort: Sort,
    /// Its name, or its first token if it has none.
    pub name: Token<'a>,
    /// From its first token to the next entity's, or to its own body.
    pub span: Range<usize>,
    pub body: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Function,
    /// A variable, an alias or an ifunc.
    Variable,
    Type,
    AttributeGroup,
    NamedMetadata,
    /// `target …` or `source_filename`.
    Setting,
    /// A comdat, module-level assembly or a use-list order, which no machine pass reads.
    Ignored,
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub entities: Vec<Entity<'a>>,
    pub nodes: Vec<NumberedNode>,
}

fn fail<T>(lexer: &Lexer, offset: usize, message: &str) -> Result<T> {
    Err(Box::new(Error::at(lexer.text(), offset, message)))
}

/// The sort of entity that `token` starts, if it starts one.
fn entity_at(token: &Token, after: &Lexer) -> Option<Sort> {
    let next = || after.clone().next_token().kind;
    let if_defined = |sort| (next() == Kind::Punct(b'=')).then_some(sort);
    match (token.kind, token.text) {
        (Kind::Word, "define" | "declare") => Some(Sort::Function),
        (Kind::Word, "attributes") => Some(Sort::AttributeGroup),
        (Kind::Word, "source_filename") => Some(Sort::Setting),
        (Kind::Word, "target") => (next() == Kind::Word).then_some(Sort::Setting),
        (Kind::Word, "module" | "uselistorder" | "uselistorder_bb") | (Kind::Punct(b'^'), _) => Some(Sort::Ignored),
        (Kind::Global, _) => if_defined(Sort::Variable),
        (Kind::Local, _) => if_defined(Sort::Type),
        (Kind::Metadata, _) => if_defined(Sort::NamedMetadata),
        (Kind::Comdat, _) => if_defined(Sort::Ignored),
        _ => None,
    }
}

/// Moves to the next token that `is_wanted` accepts, outside parentheses and inline metadata.
fn find<'a>(lexer: &mut Lexer<'a>, is_wanted: impl Fn(Kind) -> bool) -> Option<Token<'a>> {
    let mut depth = 0usize;
    let mut previous = Kind::End;
    loop {
        let token = lexer.next_token();
        match token.kind {
            Kind::End => return None,
            Kind::Word if matches!(token.text, "define" | "declare") => return None,
            Kind::Punct(b'{') if previous == Kind::Punct(b'!') => _ = lexer.skip_braces(),
            Kind::Punct(b'(') => depth += 1,
            Kind::Punct(b')') => depth = depth.saturating_sub(1),
            kind if depth == 0 && is_wanted(kind) => return Some(token),
            _ => {}
        }
        previous = token.kind;
    }
}

fn function<'a>(lexer: &mut Lexer<'a>, keyword: &Token) -> Result<Entity<'a>> {
    let Some(name) = find(lexer, |kind| kind == Kind::Global) else {
        return fail(lexer, keyword.start, "this function has no name");
    };
    let mut entity = Entity { sort: Sort::Function, name, span: keyword.start..lexer.text().len(), body: None };
    if keyword.text == "define" {
        let Some(open) = find(lexer, |kind| kind == Kind::Punct(b'{')) else {
            return fail(lexer, keyword.start, "this definition has no body");
        };
        if !lexer.skip_braces() {
            return fail(lexer, open.start, "this body is never closed");
        }
        entity.span.end = open.start;
        entity.body = Some(open.start..lexer.position);
    }
    Ok(entity)
}

/// Skips a numbered node: by its line if the next line starts another, and otherwise by brackets.
fn skip_node(lexer: &mut Lexer) {
    let start = lexer.position;
    lexer.skip_line();
    if let [b'!', b'0'..=b'9', rest @ ..] = lexer.text().as_bytes()[lexer.position..].trim_ascii_start() {
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if rest[digits..].starts_with(b" =") {
            return;
        }
    }
    lexer.position = start;
    let mut depth = 0usize;
    loop {
        match lexer.next_token().kind {
            Kind::Punct(b'(' | b'{') => depth += 1,
            Kind::Punct(b')' | b'}') if depth > 1 => depth -= 1,
            Kind::Punct(b')' | b'}') | Kind::End => return,
            _ => {}
        }
    }
}

pub(super) fn outline(text: &str, start: usize) -> Result<Outline<'_>> {
    let mut outline = Outline::default();
    let mut lexer = Lexer::new(text, start);
    // Whether the last entity runs on until the next one starts.
    let mut is_open = false;
    loop {
        let token = lexer.next_token();
        if token.kind == Kind::End && !token.quoted {
            return Ok(outline);
        }
        let Some(sort) = entity_at(&token, &lexer) else {
            if is_open && token.kind != Kind::End {
                continue;
            }
            return fail(
                &lexer,
                token.start,
                if token.kind == Kind::End { "this string is never closed" } else { "expected a top-level entity" },
            );
        };
        if let Some(last) = outline.entities.last_mut().filter(|_| is_open) {
            last.span.end = token.start;
        }
        if let Some(number) = token.number().filter(|_| sort == Sort::NamedMetadata) {
            lexer.next_token();
            outline.nodes.push(NumberedNode { number, offset: lexer.position as u32, parsed: OnceLock::new() });
            skip_node(&mut lexer);
            is_open = false;
            continue;
        }
        let entity = match sort {
            Sort::Function => function(&mut lexer, &token)?,
            _ => Entity { sort, name: token, span: token.start..text.len(), body: None },
        };
        is_open = entity.body.is_none();
        outline.entities.push(entity);
    }
}
