//! The state that an allocator shares with the passes between it and the rewriter.

mod assignment;
mod column;
mod matrix;
mod slot_ranges;

pub use assignment::Assignment;
pub use column::{Column, Tenancy};
pub use matrix::{Interference, Matrix};
pub use slot_ranges::{SlotRange, SlotRanges};
