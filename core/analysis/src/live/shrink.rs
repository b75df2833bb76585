//! Makes live ranges smaller after uses or defs have gone.

use mird_isa::set_flag_where;
use mird_mir::{Block, Function, Inst, RegFlags, RegOperand, VReg};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{LiveInterval, LiveIntervals, LiveRange, Segment, SlotIndex, SlotIndexes, SubRange, ValueId, tracks_lanes};

impl LiveRange {
    /// Keeps only what the defs and the reads at `readers` need. No value is added or removed.
    fn shrink_to(&mut self, f: &Function, indexes: &SlotIndexes, readers: impl Iterator<Item = SlotIndex>) {
        let mut needs: SmallVec<[(SlotIndex, ValueId); 16]> = SmallVec::new();
        for reader in readers {
            let query = self.query(reader);
            // An early-clobber output that is tied to the input takes over a moment sooner.
            let end = query.value_defined().map_or(reader.reg(), |value| self.def(value));
            needs.extend(query.value_in.map(|value| (end, value)));
        }
        let mut new = LiveRange::default();
        new.segments.extend(self.values().map(|(value, def)| Segment::new(def, def.dead(), value)));
        new.segments.sort_unstable_by_key(|segment| segment.start);
        let mut live_out = FxHashSet::default();
        while let Some((end, value)) = needs.pop() {
            let block = indexes.block_before(end);
            let start = indexes.block_start(block);
            let is_local = new.extend_in_block(&[], start, end).value().is_some();
            if !is_local {
                new.add_segment(Segment::new(start, end, value));
            } else if self.def(value) != start {
                continue;
            }
            for &source in f[block].predecessors().iter().filter(|source| live_out.insert(**source)) {
                let end = indexes.block_end(source);
                needs.extend(self.value_before(end).map(|outgoing| (end, if is_local { outgoing } else { value })));
            }
        }
        self.segments = new.segments;
    }

    /// The position of a value's segment, if nothing reads the value.
    fn dead_segment(&self, def: SlotIndex) -> Option<usize> {
        Some(self.find(def)).filter(|at| self.segments.get(*at).is_some_and(|segment| segment.end == def.dead()))
    }

    /// Ends the value that leaves `kill` there: removes all of it that can be reached from that point.
    /// The ends of the removed stretches go to `ends`. Extending the range to them would restore it.
    pub fn prune_value(&mut self, f: &Function, indexes: &SlotIndexes, kill: SlotIndex, ends: &mut Vec<SlotIndex>) {
        let query = self.query(kill);
        let Some(value) = query.value_out_or_dead else { return };
        let mut cut = |range: &mut LiveRange, stack: &mut Vec<Block>, block: Block, start, end: Option<SlotIndex>| {
            let block_end = indexes.block_end(block);
            let end = end.map_or(block_end, |end| end.min(block_end));
            range.remove_span(start, end);
            ends.push(end);
            if end == block_end {
                stack.extend(f[block].successors().iter().rev());
            }
        };
        let (mut stack, mut visited) = (Vec::new(), FxHashSet::default());
        cut(self, &mut stack, indexes.block_at(kill), kill, query.end);
        while let Some(block) = stack.pop() {
            let start = indexes.block_start(block);
            let query = self.query(start);
            if visited.insert(block) && query.value_in == Some(value) {
                cut(self, &mut stack, block, start, query.end);
            }
        }
    }

    /// Prunes the value that is defined at `def` and takes it out of use. Returns where it was needed.
    pub fn withdraw_value(&mut self, f: &Function, indexes: &SlotIndexes, def: SlotIndex) -> Vec<SlotIndex> {
        let mut ends = Vec::new();
        if let Some(value) = self.query(def).value_out_or_dead {
            self.prune_value(f, indexes, def, &mut ends);
            self.mark_unused(value);
        }
        ends
    }
}

impl SubRange {
    /// Keeps only what the defs and the inputs that read these lanes of `reg` need. Dead PHI values go.
    pub fn shrink_to_uses(&mut self, f: &Function, indexes: &SlotIndexes, reg: VReg) {
        let lanes = self.lanes;
        let readers = f.uses(reg).filter(|(_, input)| input.reads() && input.sub.lanes().overlaps(lanes));
        self.shrink_to(f, indexes, readers.map(|(at, _)| indexes.of(f, at.inst)));
        self.remove_dead_phis();
    }

    fn remove_dead_phis(&mut self) {
        for value in self.value_ids() {
            if let Some(at) = Some(self.def(value)).filter(|def| def.is_block()).and_then(|def| self.dead_segment(def))
            {
                self.mark_unused(value);
                self.segments.remove(at);
            }
        }
    }
}

impl LiveInterval {
    /// Marks the outputs that nothing reads as dead and the partial writes that start the register's life as
    /// `undef`, and drops dead PHI values. Instructions with only dead outputs go to `dead`.
    /// Returns whether any value was dead, so that the interval may have fallen apart.
    pub fn mark_dead_values(
        &mut self,
        f: &mut Function,
        indexes: &SlotIndexes,
        mut dead: Option<&mut Vec<Inst>>,
    ) -> bool {
        let (reg, mut any_dead) = (self.reg, false);
        let is_output = |operand: RegOperand| operand.is_def() && operand.reg == reg;
        let has_lanes = tracks_lanes(f, reg);
        for value in self.value_ids() {
            let def = self.def(value);
            let at = self.find(def);
            let Some(&segment) = self.segments.get(at) else { continue };
            let is_dead = segment.end == def.dead();
            any_dead |= is_dead;
            if def.is_block() {
                if is_dead {
                    self.mark_unused(value);
                    self.segments.remove(at);
                }
                continue;
            }
            let Some(inst) = indexes.inst_at(def) else { continue };
            if has_lanes && (at == 0 || self.segments[at - 1].end < def) {
                set_flag_where(f, inst, RegFlags::UNDEF, true, |output| is_output(output) && output.sub.is_some());
            }
            if is_dead {
                set_flag_where(f, inst, RegFlags::DEAD, true, is_output);
                if let Some(dead) = dead.as_deref_mut().filter(|_| f.inst(inst).all_defs_dead()) {
                    dead.push(inst);
                }
            }
        }
        any_dead
    }

    /// Keeps only what the register's operands need, then does as [`LiveInterval::mark_dead_values`].
    pub fn shrink_to_uses(&mut self, f: &mut Function, indexes: &SlotIndexes, dead: Option<&mut Vec<Inst>>) -> bool {
        let reg = self.reg;
        let mut readers: SmallVec<[SlotIndex; 16]> = SmallVec::new();
        let mut inputs: SmallVec<[_; 16]> = SmallVec::new();
        for (at, operand) in f.refs(reg).filter(|(_, operand)| !operand.is_undef()) {
            if operand.is_use() || (operand.sub.is_some() && f.inst(at.inst).reads_and_writes(reg).0) {
                let index = indexes.of(f, at.inst);
                readers.push(index);
                if self.has_subranges() && operand.is_use() && operand.reads() {
                    inputs.push((index, operand.sub.lanes()));
                }
            }
        }
        for sub in &mut self.subranges {
            let lanes = sub.lanes;
            sub.shrink_to(f, indexes, inputs.iter().filter(|(_, read)| read.overlaps(lanes)).map(|(index, _)| *index));
            sub.remove_dead_phis();
        }
        self.remove_empty_subranges();
        self.shrink_to(f, indexes, readers.into_iter());
        self.mark_dead_values(f, indexes, dead)
    }
}

impl LiveIntervals {
    /// [`LiveInterval::shrink_to_uses`] for the interval of a register.
    pub fn shrink_to_uses(&mut self, f: &mut Function, reg: VReg, dead: Option<&mut Vec<Inst>>) -> bool {
        self.ensure(f, reg);
        self.virt[reg].shrink_to_uses(f, &self.indexes, dead)
    }
}
