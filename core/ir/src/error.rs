//! What is wrong with the input, and where.

use std::fmt;

/// Input that is not valid IR, or that this reader refuses.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// Bytes from the start of the whole text, which for embedded IR is the MIR file.
    pub offset: usize,
    /// The line in the whole text, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
}

impl Error {
    /// An error at byte `offset` of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Self {
            message: message.into(),
            offset,
            line: memchr::memchr_iter(b'\n', before).count() as u32 + 1,
            column: (before.len() - line_start) as u32 + 1,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Error {}
