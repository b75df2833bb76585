//! Messages that point into an input file.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// `error: …`, with the file, line, column and text at `offset` if that is known.
pub fn render(level: Level<'_>, message: &str, path: &str, text: &str, offset: Option<usize>) -> String {
    let (title, rest) = message.split_once('\n').unwrap_or((message, ""));
    let place = offset.map(|offset| text.floor_char_boundary(offset)).map(|offset| {
        let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let column = (offset - start).min(line.len());
        let number = 1 + text[..start].bytes().filter(|byte| *byte == b'\n').count();
        Snippet::source(line).line_start(number).path(path).annotation(AnnotationKind::Primary.span(column..column))
    });
    let report = [level.primary_title(title).elements(place)];
    let rendered = Renderer::plain().render(&report);
    if rest.is_empty() { rendered } else { format!("{rendered}\n{rest}") }
}
