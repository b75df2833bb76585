//! Messages that point into an input file.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A place in one line of a file.
pub struct Place<'a> {
    pub path: &'a str,
    pub line: &'a str,
    /// The line's number, from 1.
    pub number: usize,
    /// In bytes, from 0.
    pub column: usize,
}

/// `error: …`, with the file, line, column and text at `offset` if that is known.
pub fn render(level: Level<'_>, message: &str, path: &str, text: &str, offset: Option<usize>) -> String {
    let place = offset.map(|offset| text.floor_char_boundary(offset)).map(|offset| {
        let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let number = 1 + text[..start].bytes().filter(|byte| *byte == b'\n').count();
        Place { path, line, number, column: (offset - start).min(line.len()) }
    });
    render_at(level, message, place)
}

/// `error: …` with an excerpt. Lines of the message after its first follow the excerpt.
pub fn render_at(level: Level<'_>, message: &str, place: Option<Place<'_>>) -> String {
    let (title, rest) = message.split_once('\n').unwrap_or((message, ""));
    let snippet = place.map(|Place { path, line, number, column }| {
        Snippet::source(line).line_start(number).path(path).annotation(AnnotationKind::Primary.span(column..column))
    });
    let report = [level.primary_title(title).elements(snippet)];
    let rendered = Renderer::plain().render(&report);
    if rest.is_empty() { rendered } else { format!("{rendered}\n{rest}") }
}
