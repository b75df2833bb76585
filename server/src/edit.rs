//! Applies text edits that are given by line and column.

use mird_protocol::{Error, ErrorKind, Position, Result, TextEdit};

/// The byte offset of a position. The column after a line's last character is its end.
fn offset(text: &str, Position { line, column }: Position) -> Option<usize> {
    let start = match line.checked_sub(1)?.checked_sub(1) {
        None => 0,
        Some(newlines) => memchr::memchr_iter(b'\n', text.as_bytes()).nth(newlines as usize)? + 1,
    };
    let content = text[start..].lines().next().unwrap_or_default();
    let mut boundaries = content.char_indices().map(|(index, _)| index).chain([content.len()]);
    Some(start + boundaries.nth(column.checked_sub(1)? as usize)?)
}

/// The text after one edit.
pub(crate) fn apply(text: &mut String, edit: &TextEdit) -> Result<()> {
    let locate = |position: Position| {
        let outside = || format!("line {}, column {} is outside the text", position.line, position.column);
        offset(text, position).ok_or_else(|| Error::new(ErrorKind::InvalidParams, outside()))
    };
    let range = locate(edit.start)?..locate(edit.end)?;
    if range.end < range.start {
        return Err(Error::new(
            ErrorKind::InvalidParams,
            format!("the edit at line {} ends before it starts", edit.start.line),
        ));
    }
    text.replace_range(range, &edit.text);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, start: (u32, u32), end: (u32, u32), new: &str) -> Option<String> {
        let [start, end] = [start, end].map(|(line, column)| Position { line, column });
        let mut text = text.to_owned();
        apply(&mut text, &TextEdit { start, end, text: new.into() }).ok().map(|()| text)
    }

    #[test]
    fn columns_count_characters_and_stop_before_the_line_ending() {
        assert_eq!(edited("aé\r\nb", (1, 2), (1, 3), "x").unwrap(), "ax\r\nb");
        assert_eq!(edited("aé\r\nb", (1, 3), (2, 1), "").unwrap(), "aéb");
        assert_eq!(edited("a\n", (2, 1), (2, 1), "b").unwrap(), "a\nb");
    }

    #[test]
    fn places_outside_the_text_are_refused() {
        for (start, end) in [((0, 1), (1, 1)), ((1, 0), (1, 1)), ((1, 1), (1, 3)), ((1, 1), (3, 1)), ((1, 2), (1, 1))] {
            assert_eq!(edited("a\n", start, end, ""), None, "{start:?} to {end:?}");
        }
    }
}
