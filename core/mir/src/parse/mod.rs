//! Reads MIR text.
//!
//! [`Source::open`] only finds the documents and skims the IR. [`Source::parse_function`] then reads
//! one document, on any thread, so an error in one function leaves the others readable.
//!
//! As in llc, virtual registers, blocks and stack objects are numbered in the order in which the text
//! first names them. The numbers in the text are only labels, and a large one costs nothing.
//!
//! The limits: 4 GiB of text, [`Function::MAX_OPERANDS`](crate::Function::MAX_OPERANDS) operands on an
//! instruction, 10,000 custom register masks in a function, labels of 32 bits, YAML nested 16 deep
//! and metadata [`mird_ir::MAX_NESTING`] deep.

mod blocks;
mod cfi;
mod cursor;
mod documents;
mod frame;
mod function;
mod info;
mod instruction;
mod ir_names;
mod memory;
mod metadata;
mod operand;
mod properties;
mod registers;
mod rows;
mod scope;
mod source;
mod yaml;

pub use source::{Document, Source, Target};

/// Text that is not valid MIR, or that this reader refuses.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// Bytes from the start of the whole text.
    pub offset: usize,
}

type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    fn at<T>(offset: usize, message: impl Into<String>) -> Result<T> {
        Err(Error { message: message.into(), offset })
    }
}

impl From<mird_ir::Error> for Error {
    fn from(error: mird_ir::Error) -> Error {
        Error { message: error.message, offset: error.offset }
    }
}
