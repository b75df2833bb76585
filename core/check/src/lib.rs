//! Proves a register allocation right, or points at the instruction that is wrong.
//!
//! The checker shares no logic with the passes and takes no hints from them, so it judges llc's output as well as
//! mird's. `docs/checker.md` says what is proved, and what is assumed.

mod allocation;
mod frame;
mod logic;
mod outcome;

use std::sync::atomic::AtomicBool;

use mird_mir::Function;
use mird_report::{Check, CheckForm};

use outcome::Budget;

/// Checks that `after`, a function after the last round of allocation, reads in every active lane what `before` reads.
///
/// Once `cancel` is set, the verdict is undecided.
pub fn allocation(before: &Function, after: &Function, cancel: &AtomicBool) -> Check {
    outcome::report(CheckForm::Allocation, allocation::check(before, after, &Budget::new(cancel)))
}

/// Checks that a function after `prologepilog` preserves its caller's registers and stays inside its frame.
///
/// Once `cancel` is set, the verdict is undecided.
pub fn frame(f: &Function, cancel: &AtomicBool) -> Check {
    outcome::report(CheckForm::Frame, frame::check(f, &Budget::new(cancel)))
}
