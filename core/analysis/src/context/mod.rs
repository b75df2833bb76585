//! What a pass is given beside its function.
//!
//! A pass is a function `fn run(f: &mut Function, cx: &mut Context) -> PassResult`.

mod analyses;
pub mod observer;
mod options;

use std::sync::atomic::{AtomicBool, Ordering};

pub use analyses::{Analyses, Keep};
use mird_mir::Inst;
use observer::Observer;
pub use observer::Round;
pub use options::{Allocator, Options};

/// Why a pass could not finish a function.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub enum PassError {
    /// The run was cancelled, or its deadline passed.
    #[error("cancelled")]
    Cancelled,
    /// The input is wrong, cannot be compiled, or uses something that mird does not have.
    #[error("{message}")]
    Failed {
        /// The cause.
        message: String,
        /// The instruction at fault.
        inst: Option<Inst>,
    },
    /// The same, for a fault in the function's LLVM IR.
    #[error("{message}")]
    InIr {
        /// The cause.
        message: String,
        /// The place, in bytes from the start of the file.
        offset: usize,
    },
}

impl PassError {
    /// A failure of the function as a whole.
    pub fn new(message: impl Into<String>) -> PassError {
        PassError::Failed { message: message.into(), inst: None }
    }

    /// A failure at one instruction.
    pub fn at(inst: Inst, message: impl Into<String>) -> PassError {
        PassError::Failed { message: message.into(), inst: Some(inst) }
    }
}

/// The outcome of a pass, or of a step of one.
pub type PassResult<T = ()> = Result<T, PassError>;

/// How much a [`Note`] matters.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NoteKind {
    /// The output is as asked, but probably not as wanted.
    Warning,
    /// An optimization that was not made, and why.
    Missed,
}

/// Something that a pass tells the user without failing.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Note {
    /// How much it matters.
    pub kind: NoteKind,
    /// What happened.
    pub message: String,
    /// The instruction that it is about.
    pub inst: Option<Inst>,
}

/// The settings and the shared state of one function's run through a pipeline.
pub struct Context<'run> {
    /// The run's flags.
    pub options: &'run Options,
    /// The analyses that earlier passes computed and kept up to date.
    pub analyses: Analyses,
    /// Which registers the current pass is there for.
    pub round: Round,
    /// Warnings and remarks so far.
    pub notes: Vec<Note>,
    /// Told of the allocator's decisions.
    pub observer: Observer,
    /// Set from outside to stop the run.
    pub cancel: Cancel<'run>,
}

/// The flag that stops a run. It is `Copy`, so a phase can hold it while the context is borrowed.
#[derive(Clone, Copy)]
pub struct Cancel<'run>(pub &'run AtomicBool);

impl Cancel<'_> {
    /// Fails once the run is cancelled.
    #[inline]
    pub fn poll(self) -> PassResult {
        if self.0.load(Ordering::Relaxed) { Err(PassError::Cancelled) } else { Ok(()) }
    }
}

impl<'run> Context<'run> {
    /// A context with no analyses yet.
    pub fn new(options: &'run Options, cancel: &'run AtomicBool) -> Context<'run> {
        Context {
            options,
            analyses: Analyses::default(),
            round: Round::All,
            notes: Vec::new(),
            observer: Observer::default(),
            cancel: Cancel(cancel),
        }
    }

    /// Fails once the run is cancelled. Every long loop calls this.
    #[inline]
    pub fn poll(&self) -> PassResult {
        self.cancel.poll()
    }
}
