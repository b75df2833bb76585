//! Reports on allocation, pressure, occupancy and frames.
//!
//! Runs are deterministic, so whatever a report needs is had by running the function again: a [`Trace`]
//! does that with the observer on, and follows each spill to the instructions that it becomes.

mod allocation;
mod calls;
mod compare;
mod frame;
mod history;
mod listing;
mod positions;
mod pressure;
mod resources;
mod source;
mod spill_code;
mod sweep;
mod timeline;
mod trace;
mod usage;

pub use calls::{CallMask, Calls};
pub use compare::spill_changes;
pub use listing::{diff, listing};
pub use pressure::pressure;
pub use resources::{Demand, inherited_demand};
pub use sweep::{SweepSetting, SweepStart, smallest_without_spills};
pub use timeline::timeline;
pub use trace::Trace;
pub use usage::Usage;
