//! Why one function has no result.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mird_mir::{Function, Inst, print};

/// Whose fault a [`Failure`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FailureKind {
    /// The input is wrong, or asks for something that mird does not have.
    Input,
    /// The run was cancelled.
    Cancelled,
    /// mird has a bug.
    Bug,
}

/// Why one function could not be loaded or compiled. The other functions are not affected.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Whose fault it is.
    pub kind: FailureKind,
    /// The cause.
    pub message: String,
    /// The place in the input, in bytes from the start of the function's text.
    pub offset: Option<usize>,
}

impl Failure {
    pub(crate) fn input(message: String, offset: Option<usize>) -> Failure {
        Failure { kind: FailureKind::Input, message, offset }
    }

    /// A fault at an instruction, which is quoted as it stands now and placed by its origin.
    pub(crate) fn at(f: &Function, inst: Option<Inst>, mut message: String) -> Failure {
        if let Some(inst) = inst.filter(|inst| f.try_block_of(*inst).is_some()) {
            message = format!("{message}\n  at: {}", print::inst(f, inst));
        }
        Failure::input(message, inst.and_then(|inst| f.source_offset(inst)))
    }
}

/// Runs `work`, and turns a panic into a failure that says what was being done.
pub fn guard<T>(doing: &str, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("a bug in mird, in {doing}: {}", cause.unwrap_or("no message"));
        Err(Failure { kind: FailureKind::Bug, message, offset: None })
    })
}
