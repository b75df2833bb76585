//! Where something is live, and with which value: the data and the questions.

use std::fmt::Write;

use smallvec::SmallVec;

use super::{Relabel, SlotIndex, SlotIndexes};

/// One of the values of a [`LiveRange`], by llc's number for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ValueId(pub u32);

impl ValueId {
    /// The number, for indexing tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A stretch over which one value is live. It includes its start but not its end.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Segment {
    pub start: SlotIndex,
    pub end: SlotIndex,
    pub value: ValueId,
}

impl Segment {
    /// The stretch of `value` from `start` to `end`.
    #[inline]
    pub fn new(start: SlotIndex, end: SlotIndex, value: ValueId) -> Segment {
        Segment { start, end, value }
    }

    /// Whether the value is live at `index`.
    #[inline]
    pub fn contains(&self, index: SlotIndex) -> bool {
        self.start <= index && index < self.end
    }
}

/// The stretches over which a register, some lanes of it, a unit or a stack slot is live.
#[derive(PartialEq, Eq, Debug, Default)]
pub struct LiveRange {
    /// In order and disjoint. Two that touch have different values.
    pub segments: SmallVec<[Segment; 1]>,
    /// Where each value is defined: a block's start for a PHI value, [`SlotIndex::MAX`] for an unused number.
    pub(super) defs: SmallVec<[SlotIndex; 2]>,
}

// A derived clone would copy element by element.
impl Clone for LiveRange {
    #[inline]
    fn clone(&self) -> LiveRange {
        LiveRange { segments: SmallVec::from_slice(&self.segments), defs: SmallVec::from_slice(&self.defs) }
    }
}

/// What a range does at one instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Query {
    /// The value that is live into the instruction.
    pub value_in: Option<ValueId>,
    /// The value that is live out of it, or that it defines in vain.
    pub value_out_or_dead: Option<ValueId>,
    /// The end of the last segment that touches the instruction.
    pub end: Option<SlotIndex>,
    /// Whether the incoming value ends here.
    pub is_kill: bool,
}

impl Query {
    /// Whether the instruction defines a value that nothing reads.
    #[inline]
    pub fn is_dead_def(&self) -> bool {
        self.end.is_some_and(SlotIndex::is_dead)
    }

    /// The value that is live out of the instruction.
    #[inline]
    pub fn value_out(&self) -> Option<ValueId> {
        self.value_out_or_dead.filter(|_| !self.is_dead_def())
    }

    /// The value that the instruction defines, even in vain.
    #[inline]
    pub fn value_defined(&self) -> Option<ValueId> {
        self.value_out_or_dead.filter(|_| self.value_out_or_dead != self.value_in)
    }
}

impl LiveRange {
    /// Whether it is live nowhere.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// Its first live point, or [`SlotIndex::ZERO`] if it is empty.
    #[inline]
    pub fn start(&self) -> SlotIndex {
        self.segments.first().map_or(SlotIndex::ZERO, |segment| segment.start)
    }

    /// The end of its last segment, or [`SlotIndex::ZERO`] if it is empty.
    #[inline]
    pub fn end(&self) -> SlotIndex {
        self.segments.last().map_or(SlotIndex::ZERO, |segment| segment.end)
    }

    /// The number of values, unused ones included.
    #[inline]
    pub fn num_values(&self) -> usize {
        self.defs.len()
    }

    /// Every value number, unused ones included.
    #[inline]
    pub fn value_ids(&self) -> impl DoubleEndedIterator<Item = ValueId> + use<> {
        (0..self.defs.len() as u32).map(ValueId)
    }

    /// The values in use, each with where it is defined. A PHI value's index [`SlotIndex::is_block`].
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = (ValueId, SlotIndex)> + '_ {
        self.value_ids().map(|value| (value, self.def(value))).filter(|(_, def)| *def != SlotIndex::MAX)
    }

    /// Where a value is defined, or [`SlotIndex::MAX`] if it is unused.
    #[inline]
    pub fn def(&self, value: ValueId) -> SlotIndex {
        self.defs.get(value.index()).copied().unwrap_or(SlotIndex::MAX)
    }

    /// Whether a value merges others at the start of a block.
    #[inline]
    pub fn is_phi(&self, value: ValueId) -> bool {
        self.def(value).is_block()
    }

    /// Whether a value number is no longer in use.
    #[inline]
    pub fn is_unused(&self, value: ValueId) -> bool {
        self.def(value) == SlotIndex::MAX
    }

    /// The position of the first segment that ends after `index`, or the number of segments.
    #[inline]
    pub fn find(&self, index: SlotIndex) -> usize {
        match &self.segments[..] {
            [only] => usize::from(only.end <= index),
            segments => segments.partition_point(|segment| segment.end <= index),
        }
    }

    /// Like [`LiveRange::find`], for an answer that is at `from` or probably soon after.
    #[inline]
    pub fn advance(&self, from: usize, index: SlotIndex) -> usize {
        let rest = &self.segments[from..];
        let near = rest.iter().take(4).position(|segment| segment.end > index);
        from + near.unwrap_or_else(|| rest.partition_point(|segment| segment.end <= index))
    }

    /// The segment that contains `index`.
    #[inline]
    pub fn segment_at(&self, index: SlotIndex) -> Option<&Segment> {
        self.segments.get(self.find(index)).filter(|segment| segment.start <= index)
    }

    /// Whether it is live at `index`.
    #[inline]
    pub fn live_at(&self, index: SlotIndex) -> bool {
        self.segment_at(index).is_some()
    }

    /// The value that is live at `index`.
    #[inline]
    pub fn value_at(&self, index: SlotIndex) -> Option<ValueId> {
        self.segment_at(index).map(|segment| segment.value)
    }

    /// The value that is live up to `index`. At a block's end, that is the one that is live out.
    #[inline]
    pub fn value_before(&self, index: SlotIndex) -> Option<ValueId> {
        self.value_at(index.just_before())
    }

    /// What happens at the instruction of `index`.
    #[inline]
    pub fn query(&self, index: SlotIndex) -> Query {
        let base = index.base();
        let mut query = Query::default();
        let mut rest = &self.segments[self.find(base)..];
        if let Some(entering) = rest.first().filter(|segment| segment.start <= base) {
            query.end = Some(entering.end);
            query.is_kill = entering.end.same_inst(base);
            rest = &rest[usize::from(query.is_kill)..];
            // A PHI value is defined at the boundary, even in the middle of a segment.
            query.value_in = Some(entering.value).filter(|value| self.def(*value) != base || rest.is_empty());
        }
        if let Some(leaving) = rest.first().filter(|segment| !base.is_earlier_inst(segment.start)) {
            (query.value_out_or_dead, query.end) = (Some(leaving.value), Some(leaving.end));
        }
        query
    }

    /// Whether it is live anywhere from `start` up to `end`.
    #[inline]
    pub fn overlaps_span(&self, start: SlotIndex, end: SlotIndex) -> bool {
        self.segments.get(self.find(start)).is_some_and(|segment| segment.start < end)
    }

    /// Whether both are live at some point.
    pub fn overlaps(&self, other: &LiveRange) -> bool {
        self.overlaps_unless(other, |_| false)
    }

    /// Whether both are live at some point, leaving out the overlaps whose first point is `excused`.
    #[inline]
    pub fn overlaps_unless(&self, other: &LiveRange, mut excused: impl FnMut(SlotIndex) -> bool) -> bool {
        let (mut ours, mut theirs) = (0, 0);
        while let (Some(a), Some(b)) = (self.segments.get(ours), other.segments.get(theirs)) {
            if a.end <= b.start {
                ours = self.advance(ours, b.start);
            } else if b.end <= a.start {
                theirs = other.advance(theirs, a.start);
            } else if !excused(a.start.max(b.start)) {
                return true;
            } else if a.end < b.end {
                ours += 1;
            } else {
                theirs += 1;
            }
        }
        false
    }

    /// Whether it lies strictly between two indexes.
    pub fn is_within(&self, start: SlotIndex, end: SlotIndex) -> bool {
        self.start() > start.base() && self.end() < end.dead()
    }

    /// Whether no segment has an instruction between its ends.
    pub fn is_zero_length(&self, indexes: &SlotIndexes) -> bool {
        self.segments.iter().all(|segment| !indexes.next_inst_index(segment.start).is_earlier_inst(segment.end))
    }

    /// The sum of the distances that its segments cover.
    pub fn size(&self, indexes: &SlotIndexes) -> u32 {
        self.segments
            .iter()
            .fold(0, |sum, segment| sum.wrapping_add_signed(indexes.distance(segment.start, segment.end)))
    }

    /// Follows [`SlotIndexes::spread`].
    pub fn relabel(&mut self, relabel: &Relabel) {
        let ends = self.segments.iter_mut().flat_map(|segment| [&mut segment.start, &mut segment.end]);
        ends.chain(&mut self.defs).for_each(|index| relabel.apply(index));
    }

    /// The range as llc prints it: `[16r,48r:0) 0@16r`.
    pub fn show(&self, indexes: &SlotIndexes) -> String {
        let mut text = String::from(if self.is_empty() { "EMPTY" } else { "" });
        for Segment { start, end, value } in &self.segments {
            let _ = write!(text, "[{},{}:{})", indexes.show(*start), indexes.show(*end), value.0);
        }
        for value in self.value_ids() {
            let def = if self.is_unused(value) { "x".into() } else { indexes.show(self.def(value)) };
            let _ = write!(text, " {}@{def}{}", value.0, if self.is_phi(value) { "-phi" } else { "" });
        }
        text
    }
}
