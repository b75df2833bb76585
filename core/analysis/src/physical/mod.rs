//! Which physical registers hold a value at a point of a block.
//!
//! [`LiveUnits`] answers whether a register is free. [`LiveRegs`] also remembers which registers were named
//! and in what order, since that is how they enter a block's live-in list.

mod regs;
mod units;

pub use regs::LiveRegs;
pub use units::{Footprint, LiveUnits, clobbered_units};
