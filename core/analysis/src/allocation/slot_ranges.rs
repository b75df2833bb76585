//! Where spill slots hold a value.

use std::collections::BTreeMap;

use mird_mir::FrameIndex;
use mird_target::RegClass;

use crate::live::Relabel;
use crate::{LiveRange, SlotIndex, ValueId};

/// The life of one spill slot.
#[derive(Clone, Debug)]
pub struct SlotRange {
    /// The class of the register that it was made for.
    pub class: RegClass,
    /// Where it may hold a value. All segments have one value.
    pub range: LiveRange,
}

impl SlotRange {
    /// Adds the segments of a register's range, or only those of one of its values.
    pub fn cover(&mut self, range: &LiveRange, only: Option<ValueId>) {
        self.range.merge_as_value(range, only, ValueId(0));
    }
}

/// The slots that allocators have made since slots were last colored.
#[derive(Clone, Default, Debug)]
pub struct SlotRanges(pub BTreeMap<FrameIndex, SlotRange>);

impl SlotRanges {
    /// Adds a slot that is live nowhere yet.
    pub fn add(&mut self, slot: FrameIndex, class: RegClass) {
        let mut range = LiveRange::default();
        range.new_value(SlotIndex::ZERO);
        self.0.insert(slot, SlotRange { class, range });
    }

    /// [`SlotRange::cover`] for one slot.
    pub fn cover(&mut self, slot: FrameIndex, range: &LiveRange, only: Option<ValueId>) {
        if let Some(slot) = self.0.get_mut(&slot) {
            slot.cover(range, only);
        }
    }

    /// Follows [`LiveIntervals::spread`](crate::LiveIntervals::spread).
    pub fn relabel(&mut self, relabel: &Relabel) {
        self.0.values_mut().for_each(|slot| slot.range.relabel(relabel));
    }
}
