//! The layout of llc's YAML: its padding, its quoting, and where it wraps a line.

use super::Printer;

/// The column that values start in, counted from their key.
const KEY_WIDTH: usize = 17;
/// A flow collection goes on in a new line once it is past this column.
pub(super) const WRAP_COLUMN: usize = 70;

/// A scalar that can be written as a YAML value.
pub(super) trait Value: PartialEq + Copy {
    fn write(self, printer: &mut Printer<'_>);
}

macro_rules! integer_values {
    ($($integer:ty)*) => {$(
        impl Value for $integer {
            fn write(self, printer: &mut Printer<'_>) {
                printer.number(self);
            }
        }
    )*};
}

integer_values!(u16 u32 i32 u64 i64 usize);

impl Value for bool {
    fn write(self, printer: &mut Printer<'_>) {
        printer.text(if self { "true" } else { "false" });
    }
}

impl Value for &str {
    fn write(self, printer: &mut Printer<'_>) {
        if self.bytes().any(|byte| (byte < b' ' && byte != b'\t') || byte >= 0x7f) {
            printer.text("\"");
            self.chars().for_each(|c| escape(c, printer));
            printer.text("\"");
        } else if is_plain(self) {
            printer.text(self);
        } else {
            printer.text("'").text(&self.replace('\'', "''")).text("'");
        }
    }
}

fn escape(c: char, printer: &mut Printer<'_>) {
    match "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\".find(c) {
        Some(index) => printer.text("\\").text(&"0abtnvfre\"\\"[index..=index]),
        None if c < ' ' => printer.display(format_args!("\\x{:02X}", c as u32)),
        None => printer.display(c),
    };
}

fn is_plain(text: &str) -> bool {
    let special = || {
        let number = text.starts_with(|c: char| c.is_ascii_digit() || c == '.') && text.parse::<f64>().is_ok();
        let radix =
            |prefix, radix| text.strip_prefix(prefix).is_some_and(|rest| u128::from_str_radix(rest, radix).is_ok());
        let words = ["null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE", ".nan", ".inf"];
        number || radix("0x", 16) || radix("0o", 8) || words.contains(&text)
    };
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-^., \t".contains(&byte))
        && !text.starts_with(['-', ',', ' ', '\t'])
        && !text.ends_with([' ', '\t'])
        && !special()
}

/// A `{ … }` or `[ … ]` that is being written.
pub(super) struct Flow<'p, 'a> {
    printer: &'p mut Printer<'a>,
    line_start: usize,
    column: usize,
    is_empty: bool,
}

impl<'a> Flow<'_, 'a> {
    fn next(&mut self) -> &mut Printer<'a> {
        let out = &mut *self.printer.out;
        if !std::mem::take(&mut self.is_empty) {
            out.push_str(", ");
        }
        if out.len() - self.line_start > WRAP_COLUMN {
            out.push('\n');
            self.line_start = out.len();
            out.extend(std::iter::repeat_n(' ', self.column + 2));
        }
        self.printer
    }

    /// Writes a key, and returns the printer for its value.
    pub fn key(&mut self, key: &str) -> &mut Printer<'a> {
        self.next().text(key).text(": ")
    }

    pub fn required(&mut self, key: &str, value: impl Value) {
        value.write(self.key(key));
    }

    pub fn optional<V: Value>(&mut self, key: &str, value: V, default: V) {
        if self.printer.shows(value == default) {
            self.required(key, value);
        }
    }

    /// Writes the key `flags` with a sequence of at most one word.
    pub fn flags(&mut self, word: Option<&str>) {
        self.key("flags").flow("[ ", " ]", |flow| word.into_iter().for_each(|word| word.write(flow.next())));
    }

    pub fn shows(&self, is_default: bool) -> bool {
        self.printer.shows(is_default)
    }
}

impl<'a> Printer<'a> {
    /// Whether a field is printed. `-simplify-mir` leaves out those at their default.
    pub(super) fn shows(&self, is_default: bool) -> bool {
        !(self.simplify && is_default)
    }

    /// Writes a key, which carries its own indentation, and pads for a value on the same line.
    pub(super) fn key(&mut self, key: &str) -> &mut Self {
        let width = key.trim_start_matches([' ', '-']).len() + 1;
        self.text(key).text(":").text(&"                "[..KEY_WIDTH.saturating_sub(width).max(1)])
    }

    pub(super) fn required(&mut self, key: &str, value: impl Value) {
        value.write(self.key(key));
        self.text("\n");
    }

    pub(super) fn optional<V: Value>(&mut self, key: &str, value: V, default: V) {
        if self.shows(value == default) {
            self.required(key, value);
        }
    }

    /// Writes a key and a block sequence under it. `print` writes each item's whole lines.
    pub(super) fn sequence<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.text(key).text(":\n");
            items.for_each(|item| print(self, item));
        } else if self.shows(true) {
            self.key(key).text("[]\n");
        }
    }

    fn flow(&mut self, open: &str, close: &str, fill: impl FnOnce(&mut Flow<'_, 'a>)) {
        let line_start = memchr::memrchr(b'\n', self.out.as_bytes()).map_or(0, |newline| newline + 1);
        let column = self.out.len() - line_start;
        fill(&mut Flow { printer: self.text(open), line_start, column, is_empty: true });
        self.text(close);
    }

    /// Writes `{ … }` and ends the line.
    pub(super) fn flow_mapping(&mut self, fill: impl FnOnce(&mut Flow<'_, 'a>)) {
        self.flow("{ ", " }\n", fill);
    }

    /// Writes `[ … ]` and ends the line.
    pub(super) fn flow_sequence(&mut self, items: impl IntoIterator<Item = String>) {
        self.flow("[ ", " ]\n", |flow| items.into_iter().for_each(|item| item.as_str().write(flow.next())));
    }
}
