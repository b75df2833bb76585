//! The analyses that live from one pass to the next.
//!
//! An analysis that was updated in place can differ from one computed afresh: slot indexes keep their
//! gaps, and values their numbers. So each lives exactly as long as it does in llc. A pass computes
//! what it needs and is absent, updates what is present, and the pass table says what it keeps.

use bitflags::bitflags;

bitflags! {
    /// The analyses that are still valid after a pass. [`Keep::all`] is every one.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Keep: u16 {
        /// The dominator tree.
        const DOMINATORS = 1;
        /// The loop forest.
        const LOOPS = 1 << 1;
        /// Block frequencies.
        const FREQUENCIES = 1 << 2;
        /// Everything that depends only on the blocks and their edges.
        const CFG = Self::DOMINATORS.bits() | Self::LOOPS.bits() | Self::FREQUENCIES.bits();
        /// The kills and live-through blocks of SSA values.
        const LIVE_VARIABLES = 1 << 3;
        /// The numbering of instructions.
        const SLOT_INDEXES = 1 << 4;
        /// Live intervals, with the numbering that they rest on.
        const INTERVALS = 1 << 5 | Self::SLOT_INDEXES.bits();
        /// The live ranges of spill slots.
        const LIVE_STACKS = 1 << 6;
        /// Debug values that were taken out of the function for allocation.
        const DEBUG_VARIABLES = 1 << 7;
        /// The registers and slots that virtual registers were given.
        const ASSIGNMENT = 1 << 8;
        /// Which intervals occupy each register unit.
        const MATRIX = 1 << 9;
    }
}

macro_rules! analyses {
    ($($(#[$doc:meta])* $field:ident: $analysis:ty = $keep:ident,)*) => {
        /// The analyses that are valid now. Fields are public so that a pass can borrow several at once.
        #[derive(Clone, Default)]
        pub struct Analyses {
            $($(#[$doc])* pub $field: Option<$analysis>,)*
        }

        impl Analyses {
            /// Drops every analysis that is not in `keep`.
            pub fn retain(&mut self, keep: Keep) {
                if let Some(live) = self.intervals.take_if(|_| !keep.contains(Keep::INTERVALS)) {
                    self.bare_indexes = Some(live.indexes);
                }
                $(if !keep.contains(Keep::$keep) {
                    self.$field = None;
                })*
            }
        }
    };
}

analyses! {
    // Dominators
    /// The dominator tree.
    dominators: crate::Dominators = DOMINATORS,

    // Loops and frequencies
    /// The loop forest.
    loops: crate::Loops = LOOPS,
    /// How often each block runs.
    frequencies: crate::Frequencies = FREQUENCIES,

    // Live variables
    /// Where SSA values are live.
    live_variables: crate::LiveVariables = LIVE_VARIABLES,

    // Slot indexes and intervals
    /// Live intervals, which hold the slot indexes while they exist.
    intervals: crate::LiveIntervals = INTERVALS,
    /// The slot indexes while there are no intervals.
    bare_indexes: crate::SlotIndexes = SLOT_INDEXES,

    // Allocation
    /// The debug instructions, while they are out of the function.
    debug_variables: crate::DebugVariables = DEBUG_VARIABLES,
    /// The registers and slots that virtual registers were given.
    assignment: crate::allocation::Assignment = ASSIGNMENT,
    /// Which virtual registers occupy each physical one.
    matrix: crate::allocation::Matrix = MATRIX,
    /// Where spill slots hold a value.
    slot_ranges: crate::allocation::SlotRanges = LIVE_STACKS,
}
