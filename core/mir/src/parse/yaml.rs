//! The YAML of a function's document, as a tree with byte offsets.
//!
//! The YAML library sees neither the body nor the long lists of registers and stack objects. The body
//! stays a slice of the file, and the lists are read a row at a time by [`rows`](super::rows).

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, Options, Parser, ScalarStyle};

use super::cursor::Cursor;
use super::documents::{block_scalar, first_content, has_content, indentation, lines, next_line};
use super::{Error, Result, rows};
use crate::Align;

/// The deepest that lists and mappings may nest.
const MAX_NESTING: usize = 16;

pub(super) struct Node<'t> {
    /// Where its text starts, inside any quotes.
    pub offset: usize,
    pub value: Value<'t>,
}

pub(super) enum Value<'t> {
    Scalar(Cow<'t, str>),
    List(Vec<Node<'t>>),
    Map(Vec<Entry<'t>>),
    /// A list of mappings that has not been read yet.
    Rows(&'t str),
}

pub(super) struct Entry<'t> {
    pub key: Cow<'t, str>,
    pub offset: usize,
    /// `None` once it has been taken.
    pub node: Option<Node<'t>>,
}

/// The entries of a mapping. Each is taken once, and one that is left is an error.
pub(super) struct Fields<'t> {
    pub offset: usize,
    pub entries: Vec<Entry<'t>>,
}

/// Reads the mapping at the top of a document.
pub(super) fn document(text: &str, range: Range<usize>) -> Result<Fields<'_>> {
    let (offset, first) = first_content(text, range.clone()).unwrap_or((range.start, ""));
    let indent = indentation(first);
    let mut fields = Fields { offset: offset + indent, entries: Vec::new() };
    let (mut unread, mut position) = (range.start, offset);
    while let Some((start, line)) = lines(text, position..range.end).next() {
        position = start + line.len() + 1;
        let Some((key, _)) = line.split_once(':').filter(|_| indentation(line) == indent) else { continue };
        let value = start + key.len() + 1..range.end;
        let key = &key[indent..];
        let found = match key {
            "body" => {
                block_scalar(text, value, indent + 1).map(|part| (Value::Scalar(text[part.clone()].into()), part))
            }
            "registers" | "stack" => row_list(text, value, indent).map(|part| (Value::Rows(&text[part.clone()]), part)),
            _ => None,
        };
        if let Some((value, part)) = found {
            fields.entries.extend(tree(&text[unread..start], unread)?.into_fields()?.entries);
            let node = Some(Node { offset: part.start, value });
            fields.entries.push(Entry { key: key.into(), offset: start + indent, node });
            (unread, position) = (part.end, part.end);
        }
    }
    fields.entries.extend(tree(&text[unread..range.end], unread)?.into_fields()?.entries);
    Ok(fields)
}

/// The lines of an indented block list that starts on the line after `range.start`.
fn row_list(text: &str, range: Range<usize>, indent: usize) -> Option<Range<usize>> {
    let start = next_line(text, range.clone());
    let (_, first) = lines(text, start..range.end).next()?;
    let is_list = indentation(first) > indent && first.trim_ascii_start().starts_with("- {");
    (is_list && !has_content(&text[range.start..start])).then(|| {
        let end = lines(text, start..range.end).find(|(_, line)| indentation(line) <= indent && has_content(line));
        start..end.map_or(range.end, |(offset, _)| offset)
    })
}

/// Reads one YAML value from `text`, which is at the offset `base` in the file.
pub(super) fn tree(text: &str, base: usize) -> Result<Node<'_>> {
    // llc takes a tab for a space, even where YAML forbids one.
    if text.contains('\t') {
        build(&text.replace('\t', " "), base, |scalar| scalar.into_owned().into())
    } else {
        build(text, base, |scalar| scalar)
    }
}

fn build<'s, 't>(text: &'s str, base: usize, keep: fn(Cow<'s, str>) -> Cow<'t, str>) -> Result<Node<'t>> {
    let mut root = Node { offset: base, value: Value::Scalar("".into()) };
    if !text.lines().any(has_content) {
        return Ok(root);
    }
    let mut options = Options::default();
    (options.flow_nesting_limit, options.block_nesting_limit) = (MAX_NESTING, MAX_NESTING);
    let mut open: Vec<Node<'_>> = Vec::new();
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, span) =
            event.or_else(|error| Error::at(base + error.marker().byte_offset().unwrap_or(0), error.info()))?;
        let offset = base + span.byte_range().map_or(0, |range| range.start);
        let node = match event {
            Event::Scalar { value, style, .. } => {
                let is_quoted = matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. });
                let value = if value == "~" && !is_quoted { "".into() } else { keep(value) };
                Node { offset: offset + usize::from(is_quoted), value: Value::Scalar(value) }
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                let is_list = matches!(event, Event::SequenceStart { .. });
                open.push(Node {
                    offset,
                    value: if is_list { Value::List(Vec::new()) } else { Value::Map(Vec::new()) },
                });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } if let Some(node) = open.pop() => node,
            Event::Alias { .. } => return Error::at(offset, "MIR has no YAML aliases"),
            _ => continue,
        };
        match open.last_mut().map(|parent| &mut parent.value) {
            Some(Value::List(items)) => items.push(node),
            Some(Value::Map(entries)) => match entries.last_mut().filter(|entry| entry.node.is_none()) {
                Some(entry) => entry.node = Some(node),
                None => entries.push(Entry { offset: node.offset, key: node.into_text()?, node: None }),
            },
            _ => root = node,
        }
    }
    Ok(root)
}

impl<'t> Node<'t> {
    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Error::at(self.offset, message)
    }

    /// Whether it is `''`, or nothing at all.
    pub fn is_empty(&self) -> bool {
        matches!(&self.value, Value::Scalar(text) if text.is_empty())
    }

    pub fn text(&self) -> Result<&str> {
        if let Value::Scalar(text) = &self.value { Ok(text) } else { self.error("expected a single value") }
    }

    pub fn into_text(self) -> Result<Cow<'t, str>> {
        if let Value::Scalar(text) = self.value { Ok(text) } else { self.error("expected a single value") }
    }

    /// Reads all of a scalar as MIR text.
    #[inline]
    pub fn read<T>(&self, read: impl FnOnce(&mut Cursor<'_>) -> Result<T>) -> Result<T> {
        let mut cursor = Cursor::new(self.text()?, self.offset);
        let value = read(&mut cursor)?;
        if cursor.is_done() { Ok(value) } else { cursor.expected("the end of the value") }
    }

    /// The meaning of a scalar that is one of the given words.
    pub fn one_of<T: Copy>(&self, spellings: &[(T, &str)]) -> Result<T> {
        let text = self.text()?;
        spellings.iter().find(|(_, word)| *word == text).map(|(value, _)| Ok(*value)).unwrap_or_else(|| {
            let words: Vec<_> = spellings.iter().map(|(_, word)| *word).collect();
            self.error(format!("expected one of: {}", words.join(", ")))
        })
    }

    pub fn into_list(self) -> Result<Vec<Node<'t>>> {
        match self.value {
            Value::List(items) => Ok(items),
            _ if self.is_empty() => Ok(Vec::new()),
            _ => self.error("expected a list"),
        }
    }

    pub fn into_fields(self) -> Result<Fields<'t>> {
        match self.value {
            Value::Map(entries) => Ok(Fields { offset: self.offset, entries }),
            _ if self.is_empty() => Ok(Fields { offset: self.offset, entries: Vec::new() }),
            _ => self.error("expected a mapping"),
        }
    }
}

/// A value that a YAML scalar can hold.
pub(super) trait FromScalar: Sized {
    fn from_scalar(node: &Node<'_>) -> Result<Self>;
}

impl FromScalar for bool {
    fn from_scalar(node: &Node<'_>) -> Result<bool> {
        match node.text()? {
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Ok(false),
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Ok(true),
            _ => node.error("expected true or false"),
        }
    }
}

impl FromScalar for u64 {
    fn from_scalar(node: &Node<'_>) -> Result<u64> {
        node.read(|cursor| cursor.unsigned())
    }
}

impl FromScalar for u32 {
    fn from_scalar(node: &Node<'_>) -> Result<u32> {
        node.read(|cursor| cursor.unsigned())
    }
}

impl FromScalar for i64 {
    fn from_scalar(node: &Node<'_>) -> Result<i64> {
        node.read(|cursor| if cursor.peek() == b'-' { cursor.signed() } else { cursor.unsigned() })
    }
}

/// 0 stands for the default.
impl FromScalar for Align {
    fn from_scalar(node: &Node<'_>) -> Result<Align> {
        let bytes = u64::from_scalar(node)?;
        if bytes.count_ones() <= 1 { Ok(Align::new(bytes)) } else { node.error("an alignment must be a power of two") }
    }
}

impl<'t> Fields<'t> {
    #[inline]
    pub fn take(&mut self, key: &str) -> Option<Node<'t>> {
        self.entries.iter_mut().find(|entry| entry.node.is_some() && entry.key == key)?.node.take()
    }

    /// Like [`Fields::take`], but an empty value counts as none.
    #[inline]
    pub fn take_filled(&mut self, key: &str) -> Option<Node<'t>> {
        self.take(key).filter(|node| !node.is_empty())
    }

    #[inline]
    pub fn require(&mut self, key: &str) -> Result<Node<'t>> {
        self.take(key).map_or_else(|| Error::at(self.offset, format!("the key '{key}' is missing")), Ok)
    }

    pub fn required<T: FromScalar>(&mut self, key: &str) -> Result<T> {
        T::from_scalar(&self.require(key)?)
    }

    pub fn optional<T: FromScalar>(&mut self, key: &str) -> Result<Option<T>> {
        self.take(key).as_ref().map(T::from_scalar).transpose()
    }

    /// A value, or zero or false where the key is missing.
    pub fn get<T: FromScalar + Default>(&mut self, key: &str) -> Result<T> {
        self.optional(key).map(Option::unwrap_or_default)
    }

    /// Reads a value as MIR text, unless it is missing or empty.
    #[inline]
    pub fn read<T>(&mut self, key: &str, read: impl FnOnce(&mut Cursor<'_>) -> Result<T>) -> Result<Option<T>> {
        self.take_filled(key).map(|node| node.read(read)).transpose()
    }

    /// Reads each item of a list as MIR text.
    pub fn read_each<T>(&mut self, key: &str, mut read: impl FnMut(&mut Cursor<'_>) -> Result<T>) -> Result<Vec<T>> {
        self.list(key)?.iter().map(|node| node.read(&mut read)).collect()
    }

    #[inline]
    pub fn list(&mut self, key: &str) -> Result<Vec<Node<'t>>> {
        self.take(key).map_or(Ok(Vec::new()), Node::into_list)
    }

    /// Reads a nested mapping. A missing one reads as empty.
    pub fn mapping<T>(&mut self, key: &str, read: impl FnOnce(&mut Fields<'t>) -> Result<T>) -> Result<T> {
        let empty = Fields { offset: self.offset, entries: Vec::new() };
        self.take(key).map_or(Ok(empty), Node::into_fields)?.read_all(read)
    }

    /// Reads each mapping of a list.
    pub fn each(&mut self, key: &str, mut read: impl FnMut(&mut Fields<'t>) -> Result<()>) -> Result<()> {
        match self.take(key) {
            Some(Node { offset, value: Value::Rows(text) }) => rows::each(text, offset, read),
            Some(node) => node.into_list()?.into_iter().try_for_each(|item| item.into_fields()?.read_all(&mut read)),
            None => Ok(()),
        }
    }

    /// Calls `read`, which must take every entry.
    #[inline]
    pub fn read_all<T>(&mut self, read: impl FnOnce(&mut Fields<'t>) -> Result<T>) -> Result<T> {
        let value = read(self)?;
        let Some(left) = self.entries.iter().find(|entry| entry.node.is_some()) else { return Ok(value) };
        let is_repeated = self.entries.iter().any(|entry| entry.key == left.key && entry.node.is_none());
        Error::at(left.offset, format!("{} key '{}'", if is_repeated { "repeated" } else { "unknown" }, left.key))
    }
}
