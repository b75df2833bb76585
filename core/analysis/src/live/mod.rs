//! Slot indexes, live intervals, and the edits that keep them true while a pass changes code.
//!
//! Value numbers, the order of sub-ranges and the gaps between indexes all steer later decisions, so each
//! edit leaves them as llc's would. Some also change flags: computing a range clears the kill flags of its
//! register, and marks its dead and undefined writes.

mod build;
mod calculator;
mod components;
mod dead_defs;
mod flood;
mod indexes;
mod interval;
mod intervals;
mod kills;
mod motion;
mod range;
mod range_edit;
mod remat;
mod repair;
mod shrink;
mod slot;
mod units;

pub use calculator::{RangeCalculator, RangeOwners, jointly_dominate};
pub use components::{Components, Partition};
pub use dead_defs::EditHooks;
pub use indexes::{Relabel, SlotIndexes};
pub use interval::{LiveInterval, SubRange, UndefPoints, accessed_lanes, tracks_lanes, undef_points};
pub use intervals::{LiveIntervals, VirtualIntervals, compute_indexes, compute_intervals};
pub use range::{LiveRange, Query, Segment, ValueId};
pub use range_edit::Reach;
pub use remat::Indexing;
pub use slot::SlotIndex;
pub use units::UnitRanges;
