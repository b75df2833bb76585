//! Changing the segments and values of one live range.

use smallvec::SmallVec;

use super::{LiveRange, Segment, SlotIndex, ValueId};

/// What a search backwards through one block found.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reach {
    /// This value, which is now live up to where the search began.
    Value(ValueId),
    /// A point at which the lanes are declared undefined.
    Undefined,
    /// Nothing: any value would have to be live into the block.
    Nothing,
}

impl Reach {
    /// The value, if one was found.
    pub fn value(self) -> Option<ValueId> {
        if let Reach::Value(value) = self { Some(value) } else { None }
    }
}

pub(super) fn any_between(points: &[SlotIndex], start: SlotIndex, end: SlotIndex) -> bool {
    points.iter().any(|point| (start..end).contains(point))
}

impl Segment {
    /// Grows over a segment that starts no earlier, if they overlap, or touch and have one value.
    #[inline]
    fn absorb(&mut self, next: Segment) -> bool {
        let joins = self.end > next.start || (self.end == next.start && self.value == next.value);
        if joins {
            self.end = self.end.max(next.end);
        }
        joins
    }
}

impl LiveRange {
    /// Forgets all segments and values.
    pub fn clear(&mut self) {
        self.segments.clear();
        self.defs.clear();
    }

    /// Adds a value, live nowhere yet.
    #[inline]
    pub fn new_value(&mut self, def: SlotIndex) -> ValueId {
        self.defs.push(def);
        ValueId(self.defs.len() as u32 - 1)
    }

    /// Changes where a value is said to be defined. Its segments stay.
    #[inline]
    pub fn set_def(&mut self, value: ValueId, def: SlotIndex) {
        if let Some(old) = self.defs.get_mut(value.index()) {
            *old = def;
        }
    }

    /// Takes a value number out of use, and keeps the count of values.
    pub fn mark_unused(&mut self, value: ValueId) {
        self.set_def(value, SlotIndex::MAX);
    }

    /// Takes a value number out of use. If it is the last, it and the unused ones before it are dropped.
    fn release(&mut self, value: ValueId) {
        self.mark_unused(value);
        if value.index() + 1 == self.defs.len() {
            let kept = self.defs.iter().rposition(|def| *def != SlotIndex::MAX);
            self.defs.truncate(kept.map_or(0, |last| last + 1));
        }
    }

    /// The value that the instruction of `def` defines. If there is none, one is added that nothing reads.
    #[inline]
    pub fn add_dead_def(&mut self, def: SlotIndex) -> ValueId {
        self.define(def, None)
    }

    /// Like [`LiveRange::add_dead_def`], for a value that exists but has no segment yet.
    pub fn add_dead_segment(&mut self, value: ValueId) -> ValueId {
        self.define(self.def(value), Some(value))
    }

    #[inline]
    fn define(&mut self, def: SlotIndex, value: Option<ValueId>) -> ValueId {
        let at = self.find(def);
        if let Some(existing) = self.segments.get_mut(at).filter(|segment| segment.start.same_inst(def)) {
            // An instruction with both an ordinary and an early-clobber output defines it early.
            let value = existing.value;
            if def < existing.start {
                existing.start = def;
                self.set_def(value, def);
            }
            return value;
        }
        let value = value.unwrap_or_else(|| self.new_value(def));
        self.segments.insert(at, Segment::new(def, def.dead(), value));
        value
    }

    /// Adds a segment, joined with those of its value that it touches. Returns its position.
    pub fn add_segment(&mut self, new: Segment) -> usize {
        let at = self.segments.partition_point(|segment| segment.start <= new.start);
        if at > 0 && self.segments[at - 1].value == new.value && self.segments[at - 1].end >= new.start {
            self.extend_end(at - 1, new.end);
            return at - 1;
        }
        match self.segments.get_mut(at).filter(|next| next.value == new.value && next.start <= new.end) {
            Some(next) => {
                next.start = new.start;
                self.extend_end(at, new.end);
            }
            None => self.segments.insert(at, new),
        }
        at
    }

    /// Makes the segment at `at` reach `end`, swallowing those on the way.
    #[inline]
    fn extend_end(&mut self, at: usize, end: SlotIndex) {
        let Segment { value, end: old_end, .. } = self.segments[at];
        let mut end = end.max(old_end);
        let mut next = at + 1 + self.segments[at + 1..].iter().take_while(|segment| segment.end <= end).count();
        if let Some(touched) = self.segments.get(next).filter(|segment| segment.start <= end && segment.value == value)
        {
            end = touched.end;
            next += 1;
        }
        self.segments[at].end = end;
        if next > at + 1 {
            self.segments.drain(at + 1..next);
        }
    }

    /// Adds many segments at once, in any order. Where they overlap others, the values must agree.
    pub fn add_segments(&mut self, new: impl IntoIterator<Item = Segment>) {
        let mut new: SmallVec<[Segment; 32]> = new.into_iter().collect();
        new.sort_unstable_by_key(|segment| segment.start);
        self.add_sorted(&new, |value| value);
    }

    /// Adds segments that are in order, each with the value that `map` gives for its own.
    fn add_sorted(&mut self, new: &[Segment], map: impl Fn(ValueId) -> ValueId) {
        let mapped = |segment: &Segment| Segment { value: map(segment.value), ..*segment };
        if let [only] = new {
            self.add_segment(mapped(only));
            return;
        }
        // Merge from the back, then join what touches from the first change on.
        let mut old = self.segments.len();
        self.segments.extend_from_slice(new);
        let segments = &mut self.segments[..];
        for (before, segment) in new.iter().enumerate().rev() {
            while old > 0 && segments[old - 1].start > segment.start {
                segments[old + before] = segments[old - 1];
                old -= 1;
            }
            segments[old + before] = mapped(segment);
        }
        self.join_neighbours(old.saturating_sub(1));
    }

    /// From the segment at `last` on, joins those that overlap, or touch and have one value.
    fn join_neighbours(&mut self, mut last: usize) {
        let segments = &mut self.segments[..];
        for at in last + 1..segments.len() {
            let next = segments[at];
            if !segments[last].absorb(next) {
                last += 1;
                segments[last] = next;
            }
        }
        self.segments.truncate(last + 1);
    }

    /// Adds a segment that starts no earlier than any other.
    #[inline]
    pub fn append(&mut self, new: Segment) {
        if !self.segments.last_mut().is_some_and(|last| last.absorb(new)) {
            self.segments.push(new);
        }
    }

    /// Makes the last value before `to` in the block that begins at `block_start` live up to `to`,
    /// unless one of the `undefined` points lies in between.
    #[inline]
    pub fn extend_in_block(&mut self, undefined: &[SlotIndex], block_start: SlotIndex, to: SlotIndex) -> Reach {
        let before = self.segments.partition_point(|segment| segment.start < to).checked_sub(1);
        let Some(at) = before.filter(|at| self.segments[*at].end > block_start) else {
            let is_undefined = !self.is_empty() && any_between(undefined, block_start, to.just_before());
            return if is_undefined { Reach::Undefined } else { Reach::Nothing };
        };
        let Segment { end, value, .. } = self.segments[at];
        if end < to {
            if any_between(undefined, end, to.just_before()) {
                return Reach::Undefined;
            }
            self.extend_end(at, to);
        }
        Reach::Value(value)
    }

    /// Removes a stretch that lies within one segment. Its value stays.
    pub fn remove_span(&mut self, start: SlotIndex, end: SlotIndex) {
        let at = self.find(start);
        let Some(&old) = self.segments.get(at).filter(|segment| segment.start <= start) else { return };
        match (old.start == start, old.end <= end) {
            (true, true) => drop(self.segments.remove(at)),
            (true, false) => self.segments[at].start = end,
            (false, true) => self.segments[at].end = start,
            (false, false) => {
                self.segments[at].end = start;
                self.segments.insert(at + 1, Segment { start: end, ..old });
            }
        }
    }

    /// Takes a value out of use if it has no segment left.
    pub fn remove_value_if_dead(&mut self, value: ValueId) {
        if self.segments.iter().all(|segment| segment.value != value) {
            self.release(value);
        }
    }

    /// Removes a value and its segments.
    pub fn remove_value(&mut self, value: ValueId) {
        if !self.is_empty() {
            self.segments.retain(|segment| segment.value != value);
            self.release(value);
        }
    }

    /// Removes the value that is live at `index`, if there is one.
    pub fn remove_value_at(&mut self, index: SlotIndex) {
        if let Some(value) = self.value_at(index) {
            self.remove_value(value);
        }
    }

    /// Numbers the values in the order of their first segments, and drops those with none.
    pub fn renumber_values(&mut self) {
        let old = std::mem::take(&mut self.defs);
        let mut renamed: SmallVec<[Option<ValueId>; 16]> = smallvec::smallvec![None; old.len()];
        for at in 0..self.segments.len() {
            let value = self.segments[at].value.index();
            self.segments[at].value = *renamed[value].get_or_insert_with(|| self.new_value(old[value]));
        }
    }

    /// Makes two values one, defined where `into` is. It takes the lower of their numbers, which is returned.
    pub fn merge_values(&mut self, from: ValueId, into: ValueId) -> ValueId {
        let (kept, dropped) = (from.min(into), from.max(into));
        self.set_def(kept, self.def(into));
        self.map_values(|value| if value == dropped { kept } else { value });
        if kept != dropped {
            self.release(dropped);
        }
        kept
    }

    /// Changes the value of every segment, and joins those that then touch.
    pub fn map_values(&mut self, mut map: impl FnMut(ValueId) -> ValueId) {
        self.segments.iter_mut().for_each(|segment| segment.value = map(segment.value));
        self.join_neighbours(0);
    }

    /// Adds the segments of `other`, or only those of its value `only`, as the value `as_value`.
    pub fn merge_as_value(&mut self, other: &LiveRange, only: Option<ValueId>, as_value: ValueId) {
        match only {
            None => self.add_sorted(&other.segments, |_| as_value),
            Some(only) => {
                let chosen = other.segments.iter().filter(|segment| segment.value == only);
                self.add_segments(chosen.map(|segment| Segment { value: as_value, ..*segment }));
            }
        }
    }

    /// Unites two ranges. `ours` and `theirs` give each value of this range and of `other` its position in `defs`.
    pub fn join(
        &mut self,
        other: &LiveRange,
        ours: impl Fn(ValueId) -> ValueId,
        theirs: impl Fn(ValueId) -> ValueId,
        defs: &[SlotIndex],
    ) {
        self.map_values(ours);
        self.defs.clear();
        self.defs.extend_from_slice(defs);
        self.add_sorted(&other.segments, theirs);
    }
}
