//! Why a DPP move cannot be folded, in the words of its remark.

use std::fmt;

use mird_target::Opcode;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Obstacle {
    /// A fact about the move or about all its readers.
    Move(&'static str),
    /// A fact about one reader, which follows that reader's opcode.
    Reader(Opcode, &'static str),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Move(reason) => out.write_str(reason),
            Obstacle::Reader(opcode, reason) => write!(out, "its reader {opcode} {reason}"),
        }
    }
}
