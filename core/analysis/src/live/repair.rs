//! Brings intervals up to date after a few neighbouring instructions were replaced.

use mird_mir::{At, Function, Inst, VReg};
use mird_target::LaneMask;
use smallvec::SmallVec;

use super::{LiveIntervals, LiveRange, Segment, SlotIndex, SlotIndexes, tracks_lanes};

impl LiveIntervals {
    /// Indexes the instructions between two places of a block, computes the intervals of registers that are
    /// new there, and mends those of the `old_regs`, which the instructions that were replaced named.
    pub fn repair(&mut self, f: &mut Function, from: At, to: At, old_regs: &[VReg]) {
        let block = f.block_at(from);
        let unindexed = |inst: &Inst| self.indexes.get(*inst).is_none();
        let from = f.bundles_between(f.start(block), from).rev().take_while(unindexed).last().map_or(from, At::Before);
        let to = f.skip_while(to, |inst| unindexed(&inst.id));
        let end = to.inst().map_or(self.indexes.prev_slot(self.indexes.block_end(block)), |inst| self.index(f, inst));
        self.indexes.repair(f, from, to);
        let insts: SmallVec<[Inst; 8]> =
            f.bundles_between(from, to).rev().filter(|inst| self.indexes.get(*inst).is_some()).collect();
        let mut to_mend: SmallVec<[VReg; 8]> = old_regs.into();
        let operands: Vec<_> = insts.iter().flat_map(|inst| f.inst(*inst).regs()).map(|(_, operand)| operand).collect();
        for operand in operands {
            let Some(reg) = operand.virt() else { continue };
            let subranges = &self[reg].subranges;
            let has_other_lanes = operand.sub.is_some()
                && tracks_lanes(f, reg)
                && (subranges.is_empty()
                    || (operand.is_def() && subranges.iter().all(|sub| sub.lanes != operand.sub.lanes())));
            if has_other_lanes || !self.has(reg) {
                self.recompute(f, reg);
                to_mend.retain(|other| *other != reg);
            }
        }
        for reg in to_mend {
            if self.ensure(f, reg).num_values() == 0 {
                continue;
            }
            let interval = &mut self.virt[reg];
            for sub in &mut interval.subranges {
                sub.range.mend(f, &self.indexes, &insts, end, (reg, sub.lanes));
            }
            interval.remove_empty_subranges();
            interval.mend(f, &self.indexes, &insts, end, (reg, LaneMask::ALL));
        }
    }
}

impl LiveRange {
    /// Walks up the `insts`, last first, and moves to them the ends of segments whose instructions are gone.
    fn mend(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        insts: &[Inst],
        end: SlotIndex,
        (reg, lanes): (VReg, LaneMask),
    ) {
        let mut at = self.find(end);
        let mut last_read = self.segments.get(at).filter(|segment| segment.start < end).map(|segment| segment.end);
        if last_read.is_none() {
            at = at.saturating_sub(1);
        }
        for &inst in insts {
            let Some(&segment) = self.segments.get(at) else { return };
            let index = indexes.of(f, inst).reg();
            let is_gone = |index| indexes.inst_at(index).is_none();
            let (start_is_gone, end_is_gone) = (is_gone(segment.start), is_gone(segment.end));
            for (_, operand) in
                f.inst(inst).regs().filter(|(_, operand)| operand.reg == reg && operand.sub.lanes().overlaps(lanes))
            {
                let Some(&segment) = self.segments.get(at) else { return };
                if operand.is_use() {
                    if end_is_gone && !segment.end.is_block() {
                        self.segments[at].end = index;
                    }
                    last_read = last_read.or(Some(index));
                    continue;
                }
                if start_is_gone && !segment.end.is_dead() {
                    self.segments[at].start = index;
                    self.set_def(segment.value, index);
                } else {
                    if start_is_gone {
                        self.segments.remove(at);
                        self.remove_value_if_dead(segment.value);
                        at = at.saturating_sub(1);
                    }
                    if last_read.is_none() || self.segments.get(at).is_none_or(|segment| segment.start != index) {
                        let value = self.new_value(index);
                        at = self.add_segment(Segment::new(index, last_read.unwrap_or(index.dead()), value));
                    }
                }
                last_read = operand.reads().then_some(index);
            }
        }
        if let Some(&stale) = self.segments.get(at).filter(|s| s.end.is_dead() && indexes.inst_at(s.start).is_none()) {
            self.segments.remove(at);
            self.remove_value_if_dead(stale.value);
        }
    }
}
