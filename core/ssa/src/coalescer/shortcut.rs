//! The most common join, which needs no plan: the range that goes has one value, and meets the other only at the copy.

use mird_analysis::{LiveRange, SlotIndex, ValueId};

/// The value of the kept range that the other range's value becomes part of. All keep their numbers.
#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    value: ValueId,
    /// Whether the copy defines that value, rather than reading it.
    pub is_copied_in: bool,
}

impl Shortcut {
    /// The shortcut for two ranges with a copy between them at `copy`, if it gives what a plan would.
    pub fn find(kept: &LiveRange, gone: &LiveRange, copy: SlotIndex) -> Option<Shortcut> {
        if gone.num_values() != 1 || gone.is_empty() {
            return None;
        }
        let (def, at_copy) = (gone.def(ValueId(0)), kept.query(copy));
        let is_live_at = |range: &LiveRange, def: SlotIndex| range.overlaps_span(def.base(), def.dead());
        let is_copied_in = !def.same_inst(copy);
        let value = if is_copied_in {
            at_copy.value_defined().filter(|_| gone.live_at(copy) && !is_live_at(kept, def))?
        } else {
            at_copy.value_in.filter(|_| at_copy.value_defined().is_none())?
        };
        let meets = kept.values().any(|(_, def)| is_live_at(gone, def) && !def.same_inst(copy));
        (!meets).then_some(Shortcut { value, is_copied_in })
    }

    /// Like [`Shortcut::find`], for main ranges. There a plan numbers each value after the one that it amends.
    pub fn find_for_main(kept: &LiveRange, gone: &LiveRange, copy: SlotIndex) -> Option<Shortcut> {
        Shortcut::find(kept, gone, copy).filter(|_| {
            kept.segments.is_sorted_by(|a, b| a.value < b.value || b.start.is_block() || !a.end.same_inst(b.start))
        })
    }

    /// Merges the ranges.
    pub fn take(self, kept: &mut LiveRange, gone: &LiveRange) {
        if self.is_copied_in {
            kept.set_def(self.value, gone.def(ValueId(0)));
        }
        kept.merge_as_value(gone, None, self.value);
    }
}
