//! Spreads liveness backwards from reads to defs, where it is already known which value each read gets.

use mird_mir::{Block, Function};

use super::{LiveRange, Segment, SlotIndex, SlotIndexes, ValueId};

/// What the current run has found of one block.
#[derive(Clone, Copy, Default)]
struct Mark {
    run: u32,
    is_live_out: bool,
    /// The value that is live into the block, and how far.
    entering: Option<(ValueId, SlotIndex)>,
}

/// The scratch space, which a run leaves ready for the next.
#[derive(Clone, Default)]
pub(super) struct Flood {
    run: u32,
    marks: Vec<Mark>,
    /// A bit for each position in the layout whose block has an entering value.
    entered: Vec<u64>,
    /// The segment that each value has in its own block.
    local: Vec<Segment>,
    /// The ends of blocks at which a value is still to be made live.
    pending: Vec<(Block, SlotIndex, ValueId)>,
}

impl Flood {
    /// Starts a run in which every value of `range` is live only at its def.
    #[inline]
    pub fn start(&mut self, range: &LiveRange) {
        self.run += 1;
        self.local.clear();
        self.local
            .extend(range.value_ids().map(|value| Segment::new(range.def(value), range.def(value).dead(), value)));
    }

    /// Makes `value` live from its def up to `end`. `leaving` gives the value at the end of a block, if any.
    #[inline]
    pub fn reach(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        (value, end): (ValueId, SlotIndex),
        leaving: impl Fn(SlotIndex) -> Option<ValueId>,
    ) {
        let own = &mut self.local[value.index()];
        if own.start < end && end <= own.end {
            return;
        }
        let mut next = Some((indexes.block_before(end), end, value));
        while let Some((block, end, value)) = next {
            if self.reach_in_block(f, indexes.block_start(block), block, (value, end)) {
                for &source in f[block].predecessors() {
                    if !std::mem::replace(&mut self.mark(source).is_live_out, true) {
                        let end = indexes.block_end(source);
                        self.pending.extend(leaving(end).map(|value| (source, end, value)));
                    }
                }
            }
            next = self.pending.pop();
        }
    }

    #[inline]
    fn mark(&mut self, block: Block) -> &mut Mark {
        if self.marks.len() <= block.0 as usize {
            self.marks.resize(block.0 as usize + 1, Mark::default());
        }
        let mark = &mut self.marks[block.0 as usize];
        if mark.run != self.run {
            *mark = Mark { run: self.run, ..Mark::default() };
        }
        mark
    }

    /// Returns whether the block's predecessors must now be visited.
    #[inline]
    fn reach_in_block(
        &mut self,
        f: &Function,
        start: SlotIndex,
        block: Block,
        (value, end): (ValueId, SlotIndex),
    ) -> bool {
        let own = &mut self.local[value.index()];
        if (start..end).contains(&own.start) {
            let is_new_phi = own.start == start && own.end == start.dead();
            own.end = own.end.max(end);
            return is_new_phi;
        }
        let entering = &mut self.mark(block).entering;
        if let Some((_, reached)) = entering {
            *reached = end.max(*reached);
            return false;
        }
        *entering = Some((value, end));
        let Some(position) = f.position(block) else { return false };
        if self.entered.len() <= position / 64 {
            self.entered.resize(position / 64 + 1, 0);
        }
        self.entered[position / 64] |= 1 << (position % 64);
        true
    }

    /// Replaces the segments of `range` by those that the run found.
    pub fn finish(&mut self, f: &Function, indexes: &SlotIndexes, range: &mut LiveRange) {
        self.local.sort_unstable_by_key(|segment| segment.start);
        range.segments.clear();
        let mut local = self.local.iter().take_while(|segment| segment.start != SlotIndex::MAX).peekable();
        for (word, bits) in self.entered.iter_mut().enumerate() {
            while *bits != 0 {
                let block = f.blocks()[word * 64 + bits.trailing_zeros() as usize];
                *bits &= *bits - 1;
                let start = indexes.block_start(block);
                while let Some(earlier) = local.next_if(|segment| segment.start < start) {
                    range.append(*earlier);
                }
                if let Some((value, end)) = self.marks[block.0 as usize].entering {
                    range.append(Segment::new(start, end, value));
                }
            }
        }
        local.for_each(|segment| range.append(*segment));
    }
}
