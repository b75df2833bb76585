//! An open file: its lines, and which of them belong to which machine function.

use std::ops;

use lsp_types::{Position, Range, TextDocumentContentChangeEvent, Url};

use crate::tokens::{self, Token};

/// The lines of one machine function, from 0.
pub struct FunctionLines {
    pub name: String,
    /// The line of its `name:`.
    pub name_line: u32,
    pub lines: ops::Range<u32>,
    /// The line after `body:`.
    pub body: u32,
}

pub struct Document {
    pub uri: Url,
    pub version: i32,
    pub text: String,
    line_starts: Vec<usize>,
    pub functions: Vec<FunctionLines>,
}

impl Document {
    pub fn new(uri: Url, version: i32, text: String) -> Document {
        let line_starts =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1)).collect();
        let mut document = Document { uri, version, text, line_starts, functions: Vec::new() };
        document.functions = document.find_functions();
        document
    }

    /// The next version of the document.
    pub fn edited(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Document {
        let apply = |old: &Document, change: TextDocumentContentChangeEvent| {
            let (start, end) =
                change.range.map_or((0, old.text.len()), |range| (old.offset(range.start), old.offset(range.end)));
            Document::new(
                old.uri.clone(),
                version,
                [&old.text[..start], &change.text, &old.text[end.max(start)..]].concat(),
            )
        };
        let last = changes
            .into_iter()
            .fold(None, |newer: Option<Document>, change| Some(apply(newer.as_ref().unwrap_or(self), change)));
        last.unwrap_or_else(|| Document::new(self.uri.clone(), version, self.text.clone()))
    }

    fn find_functions(&self) -> Vec<FunctionLines> {
        let is_boundary = |line: &u32| self.line(*line).starts_with("---") || self.line(*line).starts_with("...");
        let boundaries: Vec<_> =
            [0].into_iter().chain((0..self.line_count()).filter(is_boundary)).chain([self.line_count()]).collect();
        let function = |ends: &[u32]| {
            let key = |key| (ends[0]..ends[1]).find_map(|line| Some((line, self.line(line).strip_prefix(key)?)));
            let (name_line, name) = key("name:")?;
            let name = name.trim().trim_matches(['\'', '"']).into();
            Some(FunctionLines {
                name,
                name_line,
                lines: ends[0]..ends[1],
                body: key("body:").map_or(ends[1], |(line, _)| line + 1),
            })
        };
        boundaries.windows(2).filter_map(function).collect()
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// A line without its ending. Past the end it is empty.
    pub fn line(&self, line: u32) -> &str {
        let start = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        self.text[start(line as usize)..start(line as usize + 1)].trim_end_matches(['\n', '\r'])
    }

    pub fn tokens(&self, line: u32) -> impl Iterator<Item = Token<'_>> {
        tokens::scan(self.line(line))
    }

    /// The byte of its line that a position is at.
    pub fn column(&self, position: Position) -> usize {
        let (line, mut units) = (self.line(position.line), 0);
        let reached = line.char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize
        });
        reached.map_or(line.len(), |(byte, _)| byte)
    }

    fn offset(&self, position: Position) -> usize {
        self.line_starts.get(position.line as usize).map_or(self.text.len(), |start| start + self.column(position))
    }

    pub fn position(&self, line: u32, column: usize) -> Position {
        Position::new(line, self.line(line)[..column].encode_utf16().count() as u32)
    }

    pub fn range(&self, line: u32, columns: ops::Range<usize>) -> Range {
        Range::new(self.position(line, columns.start), self.position(line, columns.end))
    }

    /// From the start of the first of some lines to the end of the last.
    pub fn span(&self, lines: ops::Range<u32>) -> Range {
        let last = lines.end.saturating_sub(1).max(lines.start);
        Range::new(Position::new(lines.start, 0), self.position(last, self.line(last).len()))
    }

    pub fn function_at(&self, line: u32) -> Option<&FunctionLines> {
        self.functions.iter().find(|function| function.lines.contains(&line))
    }

    /// The token under a position, or the one that ends there.
    pub fn token_at(&self, position: Position) -> Option<Token<'_>> {
        let column = self.column(position);
        self.tokens(position.line)
            .take_while(|token| token.columns.start <= column)
            .last()
            .filter(|token| column <= token.columns.end)
    }
}
