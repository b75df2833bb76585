//! A position in MIR text, and the tokens that can be read there.
//!
//! Every method that reads a token also skips the blanks and comments after it, but never a line's end.

use std::borrow::Cow;

use super::{Error, Result};

const NAME: u8 = 1;
const REGISTER: u8 = 2;
const BLANK: u8 = 4;
const COMMENT: u8 = 8;

const KINDS: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < kinds.len() {
        kinds[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | b'$' => NAME | REGISTER,
            b'.' => NAME,
            b' ' | b'\t' | b'\r' => BLANK,
            b';' | b'/' => COMMENT,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

#[inline]
pub(super) fn is_in_word(byte: u8) -> bool {
    KINDS[usize::from(byte)] & NAME != 0
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    position: usize,
    /// The offset of `text` in the file.
    base: usize,
}

impl<'t> Cursor<'t> {
    #[inline]
    pub fn new(text: &'t str, base: usize) -> Cursor<'t> {
        let mut cursor = Cursor { text, position: 0, base };
        cursor.skip_blanks();
        cursor
    }

    /// The offset in the file.
    #[inline]
    pub fn offset(&self) -> usize {
        self.base + self.position
    }

    /// The text that is left.
    #[inline]
    pub fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    pub fn rest_of_line(&self) -> &'t str {
        let rest = self.rest();
        &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())]
    }

    /// The next byte. The end of the text reads as the end of a line.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.position + distance).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.position == self.text.len()
    }

    #[inline]
    pub fn at_line_end(&self) -> bool {
        self.peek() == b'\n'
    }

    #[cold]
    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Error::at(self.offset(), message)
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        self.error(format!("expected {what}"))
    }

    #[inline]
    fn run(&mut self, kind: u8) -> &'t str {
        let start = self.position;
        let rest = &self.text.as_bytes()[start..];
        self.position += rest.iter().position(|byte| KINDS[usize::from(*byte)] & kind == 0).unwrap_or(rest.len());
        &self.text[start..self.position]
    }

    #[inline]
    fn skip_blanks(&mut self) {
        loop {
            match KINDS[usize::from(self.peek())] {
                BLANK => self.position += 1,
                COMMENT if self.skip_comment() => {}
                _ => return,
            }
        }
    }

    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        let length = if rest.starts_with(';') {
            self.rest_of_line().len()
        } else {
            rest.starts_with("/*").then(|| rest[2..].find("*/")).flatten().map_or(0, |length| length + 4)
        };
        self.position += length;
        length != 0
    }

    /// Passes `bytes` of text and the blanks after them.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.position += bytes;
        self.skip_blanks();
    }

    /// Moves to the next token, on whichever line it is.
    #[inline]
    pub fn skip_lines(&mut self) {
        while self.at_line_end() && !self.is_done() {
            self.advance(1);
        }
    }

    /// Passes the first part of a token, such as `%bb.`.
    #[inline]
    pub fn eat_prefix(&mut self, prefix: &str) -> bool {
        let found = self.text.as_bytes()[self.position..].starts_with(prefix.as_bytes());
        self.position += if found { prefix.len() } else { 0 };
        found
    }

    /// Passes a punctuation mark.
    #[inline]
    pub fn eat(&mut self, mark: u8) -> bool {
        let found = self.peek() == mark;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.expected(&format!("'{}'", char::from(mark))) }
    }

    /// Passes a whole word.
    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = KINDS[usize::from(self.peek_at(word.len()))] & NAME == 0 && self.eat_prefix(word);
        self.skip_blanks();
        found
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    /// Passes whichever of the words comes next, and returns its meaning.
    pub fn eat_one_of<T: Copy>(&mut self, spellings: &[(T, &str)]) -> Option<T> {
        let first = self.peek();
        spellings.iter().find(|(_, word)| word.as_bytes()[0] == first && self.eat_word(word)).map(|(value, _)| *value)
    }

    /// The word that comes next, which may be empty.
    #[inline]
    pub fn word(&mut self) -> &'t str {
        let word = self.run(NAME);
        self.skip_blanks();
        word
    }

    /// Like [`Cursor::word`], but a dot ends it.
    #[inline]
    pub fn register_word(&mut self) -> &'t str {
        let word = self.run(REGISTER);
        self.skip_blanks();
        word
    }

    /// Reads a word and looks it up. `what` says what kind of name it is.
    #[inline]
    pub fn lookup<T>(&mut self, what: &str, find: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let start = *self;
        match self.word() {
            "" => start.expected(&format!("the name of the {what}")),
            word => find(word).map_or_else(|| start.error(format!("unknown {what} '{word}'")), Ok),
        }
    }

    /// A word, or a string in double quotes.
    pub fn name(&mut self) -> Result<Cow<'t, str>> {
        match self.peek() {
            b'"' => self.string(),
            byte if KINDS[usize::from(byte)] & NAME != 0 => Ok(self.word().into()),
            _ => self.expected("a name"),
        }
    }

    /// The text between two `quote` marks on one line.
    pub fn delimited(&mut self, quote: u8) -> Result<&'t str> {
        let Some(inside) = self.rest().strip_prefix(char::from(quote)) else { return self.expected("a string") };
        match memchr::memchr2(quote, b'\n', inside.as_bytes()).filter(|end| inside.as_bytes()[*end] == quote) {
            Some(end) => {
                self.advance(end + 2);
                Ok(&inside[..end])
            }
            None => self.error(format!("the line ends before the closing {}", char::from(quote))),
        }
    }

    /// A string in double quotes, without its escapes.
    pub fn string(&mut self) -> Result<Cow<'t, str>> {
        self.delimited(b'"').map(mird_ir::unescape_text)
    }

    /// Decimal digits, with nothing after them skipped.
    #[inline]
    fn digits(&mut self) -> Result<u64> {
        let start = *self;
        let mut value = 0u64;
        while let digit @ 0..10 = self.peek().wrapping_sub(b'0') {
            let Some(next) = value.checked_mul(10).and_then(|tens| tens.checked_add(digit.into())) else {
                return start.error("the integer does not fit in 64 bits");
            };
            value = next;
            self.position += 1;
        }
        if self.position == start.position { start.expected("an integer") } else { Ok(value) }
    }

    /// The number that names a register, block or the like.
    #[inline]
    pub fn label(&mut self) -> Result<u32> {
        let start = *self;
        let label = self.digits()?;
        self.skip_blanks();
        u32::try_from(label).or_else(|_| start.error("the number does not fit in 32 bits"))
    }

    /// A decimal or hexadecimal number that fits in `T`.
    #[inline]
    pub fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let start = *self;
        let value = if self.peek_at(1) | 0x20 == b'x' && self.eat_prefix("0") {
            u64::from_str_radix(&self.run(REGISTER)[1..], 16).ok()
        } else {
            Some(self.digits()?)
        };
        self.skip_blanks();
        let value = value.and_then(|value| T::try_from(value).ok());
        value.map_or_else(|| start.expected(&format!("an integer of at most {} bits", 8 * size_of::<T>())), Ok)
    }

    /// A decimal number of 64 bits. One past the signed range keeps its bits.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        let start = *self;
        let is_negative = self.eat_prefix("-");
        let magnitude = self.digits()?;
        self.skip_blanks();
        match is_negative {
            false => Ok(magnitude as i64),
            true => 0i64.checked_sub_unsigned(magnitude).map_or_else(|| start.error("the integer is too large"), Ok),
        }
    }

    /// The `+ 4` or `- 4` after a symbol, or 0.
    #[inline]
    pub fn displacement(&mut self) -> Result<i64> {
        if self.eat(b'+') {
            self.signed()
        } else if self.eat(b'-') {
            self.signed().map(i64::wrapping_neg)
        } else {
            Ok(0)
        }
    }

    /// Reads `(`, what `read` reads, and `)`.
    pub fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let value = read(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    /// Reads items between commas, up to a `close` mark that is left unread. There may be none.
    pub fn separated(&mut self, close: u8, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut more = self.peek() != close;
        while more {
            read(self)?;
            more = self.eat(b',') && self.peek() != close;
        }
        Ok(())
    }

    /// Reads a list between parentheses.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.parenthesized(|cursor| cursor.separated(b')', |cursor| read(cursor).map(|item| items.push(item))))?;
        Ok(items)
    }
}
