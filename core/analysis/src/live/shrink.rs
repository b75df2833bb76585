//! Makes live ranges smaller after uses or defs have gone.

use mird_isa::set_flag_where;
use mird_mir::{Block, Function, Inst, RegFlags, RegOperand, VReg};
use mird_target::LaneMask;
use smallvec::SmallVec;

use super::flood::Flood;
use super::{LiveInterval, LiveIntervals, LiveRange, SlotIndex, SlotIndexes, SubRange, tracks_lanes};

impl LiveRange {
    /// Keeps only what the defs and the reads at `readers` need. No value is added or removed.
    fn shrink_to(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        flood: &mut Flood,
        readers: impl Iterator<Item = SlotIndex>,
    ) {
        flood.start(self);
        for reader in readers {
            let query = self.query(reader);
            let Some(value) = query.value_in else { continue };
            // An early-clobber output that is tied to the input takes over a moment sooner.
            let end = query.value_defined().map_or(reader.reg(), |value| self.def(value));
            flood.reach(f, indexes, (value, end), |end| self.value_before(end));
        }
        flood.finish(f, indexes, self);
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
        let mut stack = Vec::new();
        cut(self, &mut stack, indexes.block_at(kill), kill, query.end);
        while let Some(block) = stack.pop() {
            let start = indexes.block_start(block);
            let query = self.query(start);
            if query.value_in == Some(value) {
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
        let has_lanes =
            tracks_lanes(f, reg) && f.defs(reg).any(|(_, output)| output.sub.is_some() && !output.is_undef());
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
            let starts_life = has_lanes && (at == 0 || self.segments[at - 1].end < def);
            let Some(inst) = (starts_life || is_dead).then(|| indexes.inst_at(def)).flatten() else { continue };
            if starts_life {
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
}

impl LiveIntervals {
    /// Keeps of an interval only what the register's operands need, then does as [`LiveInterval::mark_dead_values`].
    pub fn shrink_to_uses(&mut self, f: &mut Function, reg: VReg, dead: Option<&mut Vec<Inst>>) -> bool {
        self.shrink_lanes_to_uses(f, reg, LaneMask::ALL, dead)
    }

    /// Like [`LiveIntervals::shrink_to_uses`], where only the sub-ranges with any of `lanes` can be too long.
    pub fn shrink_lanes_to_uses(
        &mut self,
        f: &mut Function,
        reg: VReg,
        lanes: LaneMask,
        dead: Option<&mut Vec<Inst>>,
    ) -> bool {
        self.ensure(f, reg);
        let (interval, indexes, flood) = (&mut self.virt[reg], &self.indexes, &mut self.calculator.flood);
        // Each reader with the lanes that it reads. A partial write reads none, and only needs the main range.
        let mut readers: SmallVec<[(SlotIndex, LaneMask); 32]> = SmallVec::new();
        for (at, operand) in f.refs(reg).filter(|(_, operand)| !operand.is_undef()) {
            if operand.is_use() || (operand.sub.is_some() && f.inst(at.inst).reads_and_writes(reg).0) {
                let read = if operand.is_use() && operand.reads() { operand.sub.lanes() } else { LaneMask::NONE };
                readers.push((indexes.of(f, at.inst), read));
            }
        }
        for sub in interval.subranges.iter_mut().filter(|sub| sub.lanes.overlaps(lanes)) {
            let own = sub.lanes;
            sub.shrink_to(
                f,
                indexes,
                flood,
                readers.iter().filter(|(_, read)| read.overlaps(own)).map(|(index, _)| *index),
            );
            sub.remove_dead_phis();
        }
        interval.remove_empty_subranges();
        interval.shrink_to(f, indexes, flood, readers.iter().map(|(index, _)| *index));
        interval.mark_dead_values(f, indexes, dead)
    }
}
