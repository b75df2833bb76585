//! Splits IR text into tokens, in place.

use std::borrow::Cow;

/// What a token is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    /// A keyword, a type or a number.
    Word,
    /// A word or a string that a colon follows: a block's label or a field's name.
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name` or `!12`
    Metadata,
    /// `#0` or `#dbg_value`
    Hash,
    /// `$name`
    Comdat,
    /// `"text"`
    String,
    /// Any other single byte.
    Punct(u8),
    /// The end of the text, or a string that never closes.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    /// The token without its sigil, quotes or colon. Escapes are still in it.
    pub text: &'a str,
    pub quoted: bool,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// The number of an unnamed value, such as `%12`.
    pub fn number(&self) -> Option<u32> {
        let is_numeric = !self.quoted && self.text.as_bytes().first().is_some_and(u8::is_ascii_digit);
        is_numeric.then(|| self.text.parse().ok()).flatten()
    }

    /// The text with its escapes resolved.
    pub fn unescaped(&self) -> Cow<'a, str> {
        if self.quoted { unescape_text(self.text) } else { Cow::Borrowed(self.text) }
    }
}

/// What stands between the quotes of a string or name, with its escapes resolved.
pub fn unescape_text(text: &str) -> Cow<'_, str> {
    if text.contains('\\') { String::from_utf8_lossy(&unescape(text)).into_owned().into() } else { text.into() }
}

/// Resolves `\\` and `\4F`.
pub(crate) fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| (high << 4 | low, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128u8 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// The end of the last token.
    pub position: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    pub fn skip_line(&mut self) {
        let rest = &self.text.as_bytes()[self.position..];
        self.position += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.byte(self.position) {
                b' ' | b'\n' | b'\t' | b'\r' => self.position += 1,
                b';' => self.skip_line(),
                b'/' if self.byte(self.position + 1) == b'*' => {
                    let rest = &self.text.as_bytes()[self.position + 2..];
                    self.position += 2 + memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
                }
                _ => return,
            }
        }
    }

    fn name_end(&self, mut offset: usize) -> usize {
        while NAME_BYTES[usize::from(self.byte(offset))] {
            offset += 1;
        }
        offset
    }

    fn quoted(&mut self, kind: Kind, start: usize, quote: usize) -> Token<'a> {
        let Some(length) = memchr::memchr(b'"', &self.text.as_bytes()[quote + 1..]) else {
            self.position = self.text.len();
            return Token { kind: Kind::End, text: "", quoted: true, start };
        };
        self.position = quote + length + 2;
        Token { kind, text: &self.text[quote + 1..=quote + length], quoted: true, start }
    }

    #[inline]
    fn after_sigil(&mut self, kind: Kind, start: usize) -> Token<'a> {
        if self.byte(start + 1) == b'"' && kind != Kind::Metadata {
            return self.quoted(kind, start, start + 1);
        }
        self.position = self.name_end(start + 1);
        while kind == Kind::Metadata && self.byte(self.position) == b'\\' {
            self.position = self.name_end(self.position + 1);
        }
        let text = &self.text[start + 1..self.position];
        let kind = if text.is_empty() { Kind::Punct(self.byte(start)) } else { kind };
        Token { kind, text, quoted: false, start }
    }

    fn maybe_label(&mut self, mut token: Token<'a>) -> Token<'a> {
        if self.byte(self.position) == b':' {
            self.position += 1;
            token.kind = Kind::Label;
        }
        token
    }

    fn word(&mut self, start: usize) -> Token<'a> {
        let mut end = self.name_end(start + 1);
        // The sign of an exponent, as in `1.0e+00` and `0x1p+3`.
        if self.byte(end) == b'+' && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P') {
            end = self.name_end(end + 1);
        }
        self.position = end;
        self.maybe_label(Token { kind: Kind::Word, text: &self.text[start..end], quoted: false, start })
    }

    pub fn next_token(&mut self) -> Token<'a> {
        self.skip_blanks();
        let start = self.position;
        let Some(&first) = self.text.as_bytes().get(start) else {
            return Token { kind: Kind::End, text: "", quoted: false, start };
        };
        match first {
            b'%' => self.after_sigil(Kind::Local, start),
            b'@' => self.after_sigil(Kind::Global, start),
            b'!' => self.after_sigil(Kind::Metadata, start),
            b'#' => self.after_sigil(Kind::Hash, start),
            b'$' if self.byte(self.name_end(start)) != b':' => self.after_sigil(Kind::Comdat, start),
            b'"' => {
                let string = self.quoted(Kind::String, start, start);
                self.maybe_label(string)
            }
            _ if NAME_BYTES[usize::from(first)] || first == b'+' => self.word(start),
            _ => {
                self.position += 1;
                Token { kind: Kind::Punct(first), text: "", quoted: false, start }
            }
        }
    }

    /// Moves past the `}` that closes a `{` just read. False if there is none.
    pub fn skip_braces(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let mut depth = 1;
        while let Some(distance) = memchr::memchr3(b'}', b'"', b';', &bytes[self.position..]) {
            let found = self.position + distance;
            depth += memchr::memchr_iter(b'{', &bytes[self.position..found]).count();
            self.position = found + 1;
            match bytes[found] {
                b';' => self.skip_line(),
                b'"' => _ = self.quoted(Kind::String, found, found),
                _ if depth == 1 => return true,
                _ => depth -= 1,
            }
        }
        false
    }
}
