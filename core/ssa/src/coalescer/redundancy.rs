//! Copies between interfering registers that only undo an earlier copy, on every path or on some.
//!
//! llc also tries to commute a def whose result is tied to one of its two swappable sources. No opcode of this
//! target has such a tie.

use mird_analysis::live::undef_points;
use mird_analysis::{LiveRange, Segment, SlotIndex};
use mird_mir::{Block, Inst, VReg};
use mird_target::op;

use super::Coalescer;
use super::pair::VirtualPair;

impl Coalescer<'_> {
    /// Erases `%b = COPY %a` after `%a = COPY %b`, if `%b` can simply stay live in between.
    pub(super) fn remove_copy_back(&mut self, copy: Inst, pair: &VirtualPair) -> bool {
        let (from, to) = (pair.ends().0.reg, pair.ends().1.reg);
        let index = self.live.index(self.f, copy).reg();
        let Some((first_copy, hole_start)) = self.hole_before(copy, pair) else { return false };
        let indexes = &self.live.indexes;
        let block_start = indexes.block_start(indexes.block_at(hole_start));
        let interval = &mut self.live.virt[to];
        fill_hole(interval, first_copy, hole_start, index);
        for sub in &mut interval.subranges {
            if let Some(&dead) = sub.segment_at(index).filter(|segment| segment.start.same_inst(segment.end)) {
                sub.remove_span(dead.start, dead.end);
                sub.remove_value_if_dead(dead.value);
                continue;
            }
            if !sub.live_at(hole_start) {
                sub.extend_in_block(&[], block_start, hole_start);
            }
            fill_hole(sub, first_copy, hole_start, index);
        }
        if let Some(last_reader) = indexes.inst_at(hole_start) {
            mird_isa::clear_kills_of(self.f, last_reader, to);
        }
        let ends_here = |range: &LiveRange| range.segment_at(index.early()).is_some_and(|segment| segment.end == index);
        let source_ends_here =
            ends_here(&self.live[from]) || self.live[from].subranges.iter().any(|sub| ends_here(sub));
        self.live.erase_inst(self.f, copy);
        if source_ends_here {
            self.shrink(from, None);
        }
        true
    }

    /// If the source of `copy` was copied from its destination, which has had no other value since and died
    /// in this block: the index of that first copy, and where the destination died.
    fn hole_before(&self, copy: Inst, pair: &VirtualPair) -> Option<(SlotIndex, SlotIndex)> {
        let (source, destination) = (&self.live[pair.ends().0.reg], &self.live[pair.ends().1.reg]);
        let (index, indexes) = (self.live.index(self.f, copy).reg(), &self.live.indexes);
        destination.value_at(index).filter(|value| destination.def(*value) == index)?;
        let first_copy = source.def(source.value_at(index.early())?);
        Some(self.f.inst(indexes.inst_at(first_copy)?)).filter(|inst| inst.is_full_copy() && pair.makes_idle(*inst))?;
        let before = destination.segments[destination.find(index).checked_sub(1)?];
        let last_reader = indexes.inst_at(indexes.prev_slot(before.end))?;
        (before.contains(first_copy.just_before()) && self.f.block_of(last_reader) == self.f.block_of(copy))
            .then_some((first_copy, before.end))
    }

    /// Takes `%b = COPY %a` out of a block with two predecessors, one of which ends with `%a = COPY %b`,
    /// and puts it at the end of the other one, if that needs it and leads nowhere else.
    pub(super) fn hoist_copy(&mut self, copy: Inst, pair: &VirtualPair) -> bool {
        let (from, to) = (pair.ends().0.reg, pair.ends().1.reg);
        let (block, index) = (self.f.block_of(copy), self.live.index(self.f, copy));
        let data = &self.f[block];
        let &[first, second] = data.predecessors() else { return false };
        if !self.f.inst(copy).is_full_copy()
            || data.is_landing_pad
            || data.is_inline_asm_br_target
            || !self.live[from].value_at(index.early()).is_some_and(|value| self.live[from].is_phi(value))
            || self.live[to].overlaps_span(self.live.indexes.block_start(block), index.early())
        {
            return false;
        }
        let needs_copy = match [first, second].map(|source| self.ends_with_copy(source, from, to)) {
            [false, false] => return false,
            [true, true] => None,
            [false, true] => Some(first),
            [true, false] => Some(second),
        };
        if needs_copy.is_some_and(|source| !self.append_copy(source, copy, to, from)) {
            return false;
        }
        let was_undefined = self.f.inst(copy).as_copy().is_some_and(|(_, source)| source.is_undef());
        self.live.erase_inst(self.f, copy);
        self.reconnect_uses(to, index.reg(), was_undefined);
        self.shrink(to, None);
        self.shrink(from, None);
        true
    }

    /// Whether `to` leaves a block with the value that a copy there took from `from`, and `from` is unchanged.
    fn ends_with_copy(&self, block: Block, to: VReg, from: VReg) -> bool {
        let end = self.live.indexes.block_end(block);
        let Some(def) = self.live[to].value_before(end).map(|value| self.live[to].def(value)) else { return false };
        let inst = self.live.indexes.inst_at(def).map(|inst| self.f.inst(inst));
        let copy = inst.filter(|inst| inst.is_full_copy() && inst.block() == block).and_then(|inst| inst.as_copy());
        copy.is_some_and(|(result, source)| result.reg == to && source.reg == from)
            && !self.live[from].values().any(|(_, later)| def < later && later < end)
    }

    /// Puts a copy like `original` before the terminators of a block, if it has one successor and they
    /// do not touch `to`.
    fn append_copy(&mut self, block: Block, original: Inst, to: VReg, from: VReg) -> bool {
        let (at, end) = (self.f.first_terminator(block), self.live.indexes.block_end(block));
        if self.f[block].successors().len() > 1
            || at.inst().is_some_and(|inst| self.live[to].overlaps_span(self.live.index(self.f, inst).early(), end))
        {
            return false;
        }
        let copy = self.f.build(at, op::COPY).like(original).def(to).read(from).finish();
        let def = self.live.indexes.insert(self.f, copy).reg();
        for range in self.live[to].ranges_mut() {
            range.add_dead_def(def);
        }
        true
    }

    /// Lets the readers of the value that `reg` was given at `def` take whatever reaches them without it.
    fn reconnect_uses(&mut self, reg: VReg, def: SlotIndex, was_undefined: bool) {
        let ends = self.live.virt[reg].withdraw_value(self.f, &self.live.indexes, def);
        if was_undefined {
            self.mark_inputs_undefined(reg, |interval, _, index| !interval.live_at(index));
        }
        let mut interval = self.live.virt.take(reg);
        self.live.calculator.extend_to_all(self.f, &self.live.indexes, &mut interval, ends, &[]);
        for sub in &mut interval.subranges {
            let mut ends = sub.withdraw_value(self.f, &self.live.indexes, def);
            ends.retain(|end| !end.same_inst(def));
            let undefined = undef_points(self.f, &self.live.indexes, reg, sub.lanes);
            self.live.calculator.extend_to_all(self.f, &self.live.indexes, sub, ends, &undefined);
        }
        self.live.virt.put(interval);
    }
}

/// Makes the value that was read at `first_copy` last from `start` through the value defined at `end`.
fn fill_hole(range: &mut LiveRange, first_copy: SlotIndex, start: SlotIndex, end: SlotIndex) {
    let Some(later) = range.value_at(end) else { return };
    range.add_segment(Segment::new(start, end, later));
    match range.value_before(first_copy) {
        Some(earlier) => drop(range.merge_values(later, earlier)),
        None => range.set_def(later, start),
    }
}

#[cfg(test)]
mod tests {
    use mird_target::{NUM_OPCODES, Name, Opcode};

    #[test]
    fn no_swappable_source_is_tied() {
        for opcode in
            (0..NUM_OPCODES).map(|number| Opcode(number as u16)).filter(|opcode| opcode.desc().is_commutable())
        {
            if let Some((first, second)) = opcode.operand_index(Name::Src0).zip(opcode.operand_index(Name::Src1)) {
                let is_tied = |index: usize| opcode.desc().operands()[index].tied_to().is_some();
                assert!(!is_tied(first) && !is_tied(second), "{opcode:?}");
            }
        }
    }
}
