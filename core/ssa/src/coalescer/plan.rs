//! What a join does with each value of two live ranges, and doing that to the ranges.

use mird_analysis::{LiveRange, SlotIndex, SlotIndexes, ValueId};
use mird_mir::Function;
use mird_target::LaneMask;
use smallvec::SmallVec;

/// The index of the side of the register whose number stays.
pub(super) const KEPT: usize = 0;
/// The index of the side of the register that is renamed.
pub(super) const GONE: usize = 1;

/// What the join does with a value.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Fate {
    /// It overlaps nothing, and stays.
    #[default]
    Keep,
    /// It is the value that it overlaps, so its def is erased.
    Erase,
    /// The same instruction or block defines the value that it overlaps, and the two become one.
    Merge,
    /// It writes only lanes that the value it overlaps does not need, and takes over from that one.
    Replace,
    /// It is to replace, if the lanes that it overwrites prove to be unread.
    Doubtful,
}

/// What is known of one value. Lanes are those of the joined register.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub fate: Fate,
    /// The value of the other side that is live at its def.
    pub other: Option<ValueId>,
    /// Its number in the joined range.
    pub number: Option<ValueId>,
    /// It comes from an `IMPLICIT_DEF` that exists only to give a PHI an input.
    pub is_placeholder: bool,
    /// Part of its range is taken over by another value.
    pub is_pruned: bool,
    /// It is erased because both sides were copied from one value.
    pub is_duplicate: bool,
    pub is_started: bool,
    pub written: LaneMask,
    pub defined: LaneMask,
    /// The value whose other lanes a partial write keeps.
    pub amends: Option<ValueId>,
}

impl Value {
    /// Whether it is a placeholder that a real value has made needless.
    pub fn is_spent_placeholder(&self) -> bool {
        self.fate == Fate::Keep && self.is_placeholder && self.is_pruned
    }

    /// Whether the join erases its def.
    pub fn is_erased(&self) -> bool {
        self.fate == Fate::Erase || self.is_spent_placeholder()
    }
}

/// How two ranges become one. It is filled anew for each pair, to save allocating.
#[derive(Default)]
pub(super) struct Plan {
    pub values: [Vec<Value>; 2],
    /// The side and old number of each value of the joined range.
    pub survivors: Vec<(usize, ValueId)>,
    /// The other values, each after the one that it is merged into.
    merged: Vec<(usize, ValueId)>,
    /// Whether any value is pruned.
    pub prunes: bool,
    /// The values whose judgement waits for that of another.
    pub waiting: Vec<(usize, ValueId, Step)>,
}

/// The steps of judging a value that need another value to be judged first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Amend,
    Decide,
}

impl Plan {
    /// Starts afresh, with no value of the ranges judged.
    pub fn reset(&mut self, ranges: [&LiveRange; 2]) {
        self.survivors.clear();
        self.merged.clear();
        self.waiting.clear();
        self.prunes = false;
        for (values, range) in self.values.iter_mut().zip(ranges) {
            values.clear();
            values.resize(range.num_values(), Value::default());
        }
    }

    /// Records the fate of a value, and numbers it.
    #[inline]
    pub fn settle(&mut self, side: usize, id: ValueId, fate: Fate) -> Option<()> {
        let other = self.values[side][id.index()].other.map(|other| &mut self.values[1 - side][other.index()]);
        let number = if matches!(fate, Fate::Erase | Fate::Merge) {
            self.merged.push((side, id));
            other?.number?
        } else {
            other.into_iter().for_each(|other| other.is_pruned |= fate != Fate::Keep);
            self.prunes |= fate != Fate::Keep;
            self.survivors.push((side, id));
            ValueId(self.survivors.len() as u32 - 1)
        };
        let value = &mut self.values[side][id.index()];
        (value.fate, value.number) = (fate, Some(number));
        Some(())
    }

    /// Marks as pruned each value that is merged, directly or through others, into a pruned one.
    fn spread_pruning(&mut self) {
        for &(side, id) in &self.merged {
            if let Some(other) = self.values[side][id.index()].other {
                self.values[side][id.index()].is_pruned |= self.values[1 - side][other.index()].is_pruned;
            }
        }
    }

    pub fn side(&self, side: usize) -> impl Iterator<Item = (ValueId, &Value)> {
        self.values[side].iter().enumerate().map(|(at, value)| (ValueId(at as u32), value))
    }

    pub fn replaces_placeholder(&self, side: usize, value: &Value) -> bool {
        let other = value.other.map(|other| &self.values[1 - side][other.index()]);
        other.is_some_and(|other| other.is_placeholder && other.fate == Fate::Keep)
    }

    /// Cuts out what the ranges disagree about. Returns the points to extend the joined range to.
    pub fn prune(&mut self, f: &Function, indexes: &SlotIndexes, ranges: &mut [&mut LiveRange; 2]) -> Vec<SlotIndex> {
        let mut ends = Vec::new();
        if !self.prunes {
            return ends;
        }
        self.spread_pruning();
        for side in [KEPT, GONE] {
            for (id, value) in self.side(side) {
                let def = ranges[side].def(id);
                match value.fate {
                    Fate::Replace => {
                        ranges[1 - side].prune_value(f, indexes, def, &mut ends);
                        ends.extend((!def.is_block() && !self.replaces_placeholder(side, value)).then_some(def));
                    }
                    Fate::Erase | Fate::Merge if value.is_pruned => {
                        ranges[side].prune_value(f, indexes, def, &mut ends);
                    }
                    _ => {}
                }
            }
        }
        ends
    }

    /// Merges the second range into the first, once they no longer disagree anywhere.
    pub fn unite(&self, kept: &mut LiveRange, gone: &LiveRange) {
        let defs: SmallVec<[SlotIndex; 32]> =
            self.survivors.iter().map(|&(side, id)| [&*kept, gone][side].def(id)).collect();
        let number = |side: usize| move |id: ValueId| self.values[side][id.index()].number.unwrap_or(id);
        kept.join(gone, number(KEPT), number(GONE), &defs);
    }
}
