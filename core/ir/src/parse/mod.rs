//! The parser: a token cursor here, and one file for each part of the grammar.

mod attributes;
mod body;
mod calls;
mod constants;
mod declarations;
mod fold;
mod instructions;
mod metadata;
mod skim;
mod types;

use std::borrow::Cow;
use std::str::FromStr;

pub(crate) use body::read_body;
pub(crate) use declarations::read_declarations;
pub(crate) use types::NamedType;

use crate::lexer::{Kind, Lexer, Token};
use crate::{Error, Flags, MAX_NESTING, Module};

/// The error is boxed so that results stay in registers.
pub(crate) type Result<T> = std::result::Result<T, Box<Error>>;

/// A name or a number, without its sigil.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Named(Box<str>),
    Numbered(u32),
}

impl Symbol {
    fn of(token: &Token) -> Self {
        token.number().map_or_else(|| Self::Named(token.unescaped().into()), Self::Numbered)
    }
}

/// A cursor over tokens, with the module that names resolve in.
pub(crate) struct Parser<'a> {
    module: &'a Module,
    lexer: Lexer<'a>,
    token: Token<'a>,
    /// Where the token before `token` ends.
    previous_end: usize,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// A parser at `offset` of the module's source.
    pub fn new(module: &'a Module, offset: usize) -> Self {
        Self::over(module, &module.text[..module.range.end], offset)
    }

    fn over(module: &'a Module, text: &'a str, offset: usize) -> Self {
        let mut lexer = Lexer::new(text, offset);
        let token = lexer.next_token();
        Self { module, lexer, token, previous_end: offset, depth: 0 }
    }

    /// Reads one thing from the start of `text`, and says where it ends.
    pub fn fragment<T>(
        module: &'a Module,
        text: &'a str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> std::result::Result<(T, usize), Error> {
        let mut parser = Self::over(module, text, 0);
        let value = read(&mut parser).map_err(|error| *error)?;
        Ok((value, parser.previous_end))
    }

    fn advance(&mut self) -> Token<'a> {
        self.previous_end = self.lexer.position;
        std::mem::replace(&mut self.token, self.lexer.next_token())
    }

    fn peek(&self) -> Token<'a> {
        self.lexer.clone().next_token()
    }

    /// The text from `start` to the end of the last token read.
    fn text_from(&self, start: usize) -> &'a str {
        self.lexer.text().get(start..self.previous_end).unwrap_or_default()
    }

    #[cold]
    fn fail_at<T>(&self, offset: usize, message: impl Into<String>) -> Result<T> {
        Err(Box::new(Error::at(self.lexer.text(), offset, message)))
    }

    #[cold]
    fn expected<T>(&self, what: &str) -> Result<T> {
        let rest = self.lexer.text().get(self.token.start..).unwrap_or_default();
        let found: String = rest.chars().take_while(|letter| !letter.is_whitespace()).take(40).collect();
        let found = if found.is_empty() { "the end of the text".to_owned() } else { format!("`{found}`") };
        self.fail_at(self.token.start, format!("expected {what}, found {found}"))
    }

    #[cold]
    fn too_deep<T>(&self) -> Result<T> {
        self.fail_at(self.token.start, format!("nesting deeper than {MAX_NESTING} levels is not supported"))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return self.too_deep();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    #[inline]
    fn eat(&mut self, punct: u8) -> bool {
        self.at(punct).then(|| self.advance()).is_some()
    }

    #[inline]
    fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { self.expected_mark(punct) }
    }

    #[cold]
    fn expected_mark(&self, punct: u8) -> Result<()> {
        self.expected(&format!("`{}`", char::from(punct)))
    }

    /// The current token if it is a word, and otherwise nothing.
    fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    #[inline]
    fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    fn eat_keyword<T>(&mut self, from_name: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        if self.token.kind != Kind::Word {
            return None;
        }
        from_name(self.token.text).inspect(|_| _ = self.advance())
    }

    fn keyword<T>(&mut self, what: &str, from_name: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.eat_keyword(from_name).map_or_else(|| self.expected(what), Ok)
    }

    fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { self.expected(what) }
    }

    fn number<T: FromStr>(&mut self) -> Result<T> {
        self.keyword("a number", |word| word.parse().ok())
    }

    fn alignment(&mut self) -> Result<u64> {
        let is_valid = |bytes: &u64| bytes.is_power_of_two() && *bytes <= 1 << 32;
        self.keyword("an alignment that is a power of two", |word| word.parse().ok().filter(is_valid))
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        Ok(self.take(Kind::String, "a string")?.unescaped())
    }

    fn flags(&mut self) -> Flags {
        std::iter::from_fn(|| self.eat_keyword(Flags::from_keyword)).collect()
    }

    /// Reads items with commas between them, up to and including `close`.
    fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(b',')?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `(…)` if it is there, and returns what is inside.
    fn parenthesized(&mut self) -> Result<Option<&'a str>> {
        let start = self.token.start;
        if !self.eat(b'(') {
            return Ok(None);
        }
        let mut depth = 1usize;
        while depth > 0 {
            match self.advance().kind {
                Kind::Punct(b'(') => depth += 1,
                Kind::Punct(b')') => depth -= 1,
                Kind::End => return self.fail_at(start, "this `(` is never closed"),
                _ => {}
            }
        }
        Ok(Some(&self.lexer.text()[start + 1..self.previous_end - 1]))
    }
}
