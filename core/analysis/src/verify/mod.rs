//! Checks that a machine function is well formed.
//!
//! The rules are those that llc applies to a function with no analysis at hand, so what llc accepts
//! is accepted here; `docs/differences.md` has the exceptions. Most notably, a vector spill may name
//! a tuple that is not even-aligned.
//! Passes rely on a verified function, and do not check its shape again.

/// Ends a [`Check`] with a message unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

mod blocks;
mod call_frames;
mod convergence;
mod generic;
mod generic_memory;
mod instructions;
mod memory_rules;
mod operands;
mod physical;
mod target_rules;
mod virtuals;

use mird_mir::{Block, Function, Inst, Properties};

use crate::{Context, PassError, PassResult};

/// The most faults that are listed for one function.
const MAX_FAULTS: usize = 100;

/// A rule that a function breaks.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fault {
    /// What is wrong.
    pub message: String,
    /// The instruction at fault, if one is.
    pub inst: Option<Inst>,
    /// The block at fault, or that of the instruction.
    pub block: Option<Block>,
}

impl Fault {
    /// The instruction to point at: the one at fault, or else the last of the block at fault.
    pub fn place(&self, f: &Function) -> Option<Inst> {
        self.inst.or_else(|| f.last_inst(self.block?))
    }

    /// The message, after the name of the block.
    pub fn describe(&self, f: &Function) -> String {
        self.block.map_or_else(|| self.message.clone(), |block| format!("%bb.{}: {}", f[block].number, self.message))
    }
}

/// The pass `machineverifier`: fails with the first fault, unless the function is marked `failsVerification`.
pub fn run(f: &mut Function, _: &mut Context) -> PassResult {
    match verify(f).first().filter(|_| !f.has(Properties::FAILS_VERIFICATION)) {
        Some(fault) => {
            Err(PassError::Failed { message: format!("bad machine code: {}", fault.describe(f)), inst: fault.place(f) })
        }
        None => Ok(()),
    }
}

/// The first rule of some group that is broken.
type Check = Result<(), String>;

struct Faults<'f> {
    f: &'f Function,
    found: Vec<Fault>,
}

impl Faults<'_> {
    #[inline]
    fn note(&mut self, inst: Option<Inst>, block: Option<Block>, check: Check) {
        if let Err(message) = check
            && self.found.len() < MAX_FAULTS
        {
            self.found.push(Fault { message, inst, block: block.or_else(|| self.f.try_block_of(inst?)) });
        }
    }

    #[inline]
    fn at_inst(&mut self, inst: Inst, check: Check) {
        self.note(Some(inst), None, check);
    }

    fn at_block(&mut self, block: Block, check: Check) {
        self.note(None, Some(block), check);
    }
}

/// The rules that a function breaks. [`Function::reserved`] must be up to date.
///
/// Control flow and liveness are only looked at once every instruction has the right operands.
pub fn verify(f: &Function) -> Vec<Fault> {
    let mut faults = Faults { f, found: Vec::new() };
    if f.has(Properties::FAILED_ISEL) {
        return faults.found;
    }
    instructions::check(f, &mut faults);
    if faults.found.is_empty() {
        blocks::check(f, &mut faults);
        call_frames::check(f, &mut faults);
        physical::check(f, &mut faults);
        virtuals::check(f, &mut faults);
        convergence::check(f, &mut faults);
    }
    faults.found
}
