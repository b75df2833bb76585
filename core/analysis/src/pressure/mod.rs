//! Register pressure: how many registers of each file the live virtual registers fill.
//!
//! [`profile`] gives the pressure at every instruction, as llc's `amdgpu-print-rp` does, and [`live_at`] the
//! values that make it up. [`Downward`] follows it forwards, which is how the scheduler judges an order.

mod count;
mod live_set;
mod walk;

pub use count::{Bank, Pressure};
pub use live_set::{LiveLanes, LiveSet, live_at, live_at_each};
pub use walk::{BlockPressure, Downward, InstPressure, profile};
