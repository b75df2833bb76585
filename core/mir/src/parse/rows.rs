//! Reads the long lists of a document, `registers` and `stack`, a row at a time.
//!
//! A row as llc writes it, `- { key: word, key: 'text', key: [  ] }`, is split here with no allocation.
//! Any other goes to the YAML library.

use super::documents::{has_content, indentation, lines};
use super::yaml::{self, Entry, Fields, Node, Value};
use super::{Result, cursor};

/// Calls `read` on each mapping of the list in `text`, which is at the offset `base` in the file.
pub(super) fn each<'t>(text: &'t str, base: usize, mut read: impl FnMut(&mut Fields<'t>) -> Result<()>) -> Result<()> {
    let indent = indentation(text);
    let mut fields = Fields { offset: base, entries: Vec::new() };
    let mut start = 0;
    while start < text.len() {
        let mut row = Row { text, base, position: start };
        fields.entries.clear();
        fields.offset = base + start + indent;
        if row.split(&mut fields.entries).is_some() {
            fields.read_all(&mut read)?;
            start = row.position;
            continue;
        }
        let starts_row =
            |line: &str| indentation(line) == indent && line[indent..].starts_with('-') && has_content(line);
        let next = lines(text, start..text.len()).skip(1).find(|(_, line)| starts_row(line));
        let end = next.map_or(text.len(), |(offset, _)| offset);
        for item in yaml::tree(&text[start..end], base + start)?.into_list()? {
            item.into_fields()?.read_all(&mut read)?;
        }
        start = end;
    }
    Ok(())
}

struct Row<'t> {
    text: &'t str,
    base: usize,
    position: usize,
}

impl<'t> Row<'t> {
    fn split(&mut self, entries: &mut Vec<Entry<'t>>) -> Option<()> {
        self.take_while(|byte| byte == b' ');
        self.pass("- {")?;
        loop {
            self.skip_space();
            let offset = self.base + self.position;
            let key = self.word()?.into();
            self.pass(": ")?;
            entries.push(Entry { key, offset, node: Some(self.value()?) });
            if self.pass(",").is_none() {
                self.pass(" }")?;
                self.pass("\r");
                return self.pass("\n");
            }
        }
    }

    #[inline]
    fn value(&mut self) -> Option<Node<'t>> {
        let is_quoted = self.pass("'").is_some();
        let offset = self.base + self.position;
        let value = if is_quoted {
            let text = self.take_while(|byte| byte != b'\'' && byte != b'\n');
            self.pass("'").map(|()| Value::Scalar(text.into()))?
        } else if self.pass("[  ]").is_some() {
            Value::List(Vec::new())
        } else {
            Value::Scalar(self.word()?.into())
        };
        Some(Node { offset, value })
    }

    #[inline]
    fn word(&mut self) -> Option<&'t str> {
        let word = self.take_while(cursor::is_in_word);
        (!word.is_empty()).then_some(word)
    }

    #[inline]
    fn skip_space(&mut self) {
        self.take_while(|byte| byte.is_ascii_whitespace());
    }

    #[inline]
    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'t str {
        let start = self.position;
        self.position += self.text.as_bytes()[start..].iter().take_while(|byte| test(**byte)).count();
        &self.text[start..self.position]
    }

    #[inline]
    fn pass(&mut self, text: &str) -> Option<()> {
        self.text.as_bytes()[self.position..].starts_with(text.as_bytes()).then(|| self.position += text.len())
    }
}
