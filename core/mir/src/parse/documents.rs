//! Finds a file's documents, and the large parts of each, without reading them as YAML.

use std::ops::Range;

use memchr::memmem;

/// Each line of a part of `text` with its offset, without its line break.
pub(super) fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let offset = start;
        start += line.len() + 1;
        Some((offset, line))
    })
}

/// The offset of the line after the one that holds `range.start`.
pub(super) fn next_line(text: &str, range: Range<usize>) -> usize {
    lines(text, range.clone()).next().map_or(range.end, |(start, line)| range.end.min(start + line.len() + 1))
}

/// The number of spaces that a line starts with.
pub(super) fn indentation(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

/// Whether a line holds more than blanks and a comment.
pub(super) fn has_content(line: &str) -> bool {
    line.trim_ascii_start().bytes().next().is_some_and(|first| first != b'#')
}

/// The first line of a range that holds more than blanks and a comment.
pub(super) fn first_content(text: &str, range: Range<usize>) -> Option<(usize, &str)> {
    lines(text, range).find(|(_, line)| has_content(line))
}

/// The text of each document, from just after its `---` to the next marker. Empty ones are left out.
pub(super) fn split(text: &str) -> Vec<Range<usize>> {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let bytes = text.as_bytes();
    let after_breaks = |marker| memmem::find_iter(bytes, marker).map(|position| position + 1);
    let is_marker = |at: &usize| {
        matches!(bytes.get(*at..at + 3), Some(b"---" | b"...")) && bytes.get(at + 3).is_none_or(u8::is_ascii_whitespace)
    };
    let mut markers: Vec<usize> =
        [first].into_iter().chain(after_breaks("\n---")).chain(after_breaks("\n...")).filter(is_marker).collect();
    markers.sort_unstable();
    let starts = [first].into_iter().chain(markers.iter().map(|marker| marker + 3));
    let ranges = starts.zip(markers.iter().copied().chain([text.len()])).map(|(start, end)| start..end);
    let is_directive = |line: &str| line.starts_with('%');
    ranges.filter(|range| first_content(text, range.clone()).is_some_and(|(_, line)| !is_directive(line))).collect()
}

/// The lines of a literal block scalar, if `range` starts with the `|` of one.
///
/// Its lines are indented by at least `least_indent`, and it ends at the first that is indented less than its first.
pub(super) fn block_scalar(text: &str, range: Range<usize>, least_indent: usize) -> Option<Range<usize>> {
    let (_, header) = lines(text, range.clone()).next()?;
    let after_indicators = header.trim_ascii_start().strip_prefix('|')?.trim_start_matches(['+', '-']);
    if has_content(after_indicators) {
        return None;
    }
    let start = next_line(text, range.clone());
    let is_filled = |line: &str| !line.trim_ascii_start().is_empty();
    let first = lines(text, start..range.end).find(|(_, line)| is_filled(line));
    let indent = first.map_or(0, |(_, line)| indentation(line)).max(least_indent);
    let is_outside = |line: &str| line.bytes().take(indent).any(|byte| byte != b' ') && is_filled(line);
    let end = lines(text, start..range.end).find(|(_, line)| is_outside(line));
    Some(start..end.map_or(range.end, |(offset, _)| offset))
}
