//! Copies that move nothing: of an undefined value, or of a register to itself.

use mird_analysis::{LiveInterval, SlotIndex};
use mird_isa::set_flag_where;
use mird_mir::{Inst, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg, op};
use smallvec::SmallVec;

use super::Coalescer;
use super::pair::Move;

fn is_part_live(interval: &LiveInterval, part: SubReg, index: SlotIndex) -> bool {
    if part.is_some() && interval.has_subranges() {
        interval.subranges.iter().any(|sub| sub.lanes.overlaps(part.lanes()) && sub.live_at(index))
    } else {
        interval.live_at(index)
    }
}

impl Coalescer<'_> {
    /// If a copy's source has no value, erases it or makes it an `IMPLICIT_DEF`. Returns whether it did.
    pub(super) fn remove_copy_of_undefined(&mut self, inst: Inst) -> bool {
        let Some(copy) = Move::of(self.f.inst(inst)) else { return false };
        let index = self.live.index(self.f, inst);
        let Some((to, from)) = copy.to.virt().zip(copy.from.virt()) else { return false };
        if is_part_live(&self.live[from], copy.from_sub, index) {
            return false;
        }
        let interval = &mut self.live[to];
        let Some(&segment) = interval.segment_at(index.reg()) else { return false };
        let earlier = interval.value_at(index);
        // A PHI needs a def on every path, and so does a register that starts its life here.
        if interval.value_at(segment.end).map_or(earlier.is_none(), |next| interval.is_phi(next)) {
            for at in (0..self.f.operands(inst).len()).rev().map(|at| OperandRef::new(inst, at)) {
                if !self.f.operand(at).as_reg().is_some_and(RegOperand::is_def) {
                    self.f.remove_operand(at);
                }
            }
            self.f.set_opcode(inst, op::IMPLICIT_DEF);
            return true;
        }
        if let Some(earlier) = earlier {
            interval.merge_values(segment.value, earlier);
            for sub in interval.subranges.iter_mut().filter(|sub| sub.lanes.overlaps(copy.to_sub.lanes())) {
                sub.remove_value_at(index.reg());
            }
            interval.remove_empty_subranges();
        } else {
            interval.remove_def_at(index.reg());
        }
        self.mark_inputs_undefined(to, |interval, input, index| !is_part_live(interval, input.sub, index));
        // As a partial write, the copy would count as a read and keep the other lanes alive.
        set_flag_where(self.f, inst, RegFlags::UNDEF, true, |operand| operand.is_def() && operand.reg == to);
        self.live.shrink_to_uses(self.f, to, None);
        self.live.erase_inst(self.f, inst);
        true
    }

    /// Marks as `undef` each input of `reg` for which `test` holds, given its instruction's index.
    pub(super) fn mark_inputs_undefined(
        &mut self,
        reg: VReg,
        test: impl Fn(&LiveInterval, RegOperand, SlotIndex) -> bool,
    ) {
        let chosen =
            self.f.uses(reg).filter(|(at, input)| test(&self.live[reg], *input, self.live.index(self.f, at.inst)));
        for at in chosen.map(|(at, _)| at).collect::<SmallVec<[_; 4]>>() {
            self.f.set_flag(at, RegFlags::UNDEF, true);
        }
    }

    /// Erases a copy of `reg` to itself, and makes the values on its two sides one.
    pub(super) fn remove_identity_copy(&mut self, copy: Inst, reg: VReg) {
        let query = self.live[reg].query(self.live.index(self.f, copy));
        if let Some((written, read)) = query.value_defined().zip(query.value_in) {
            let undefined = self.merge_lanes_across(copy, reg);
            self.live[reg].merge_values(written, read);
            if undefined.any() {
                self.mark_inputs_undefined(reg, |interval, input, index| {
                    input.sub.is_some()
                        && input.sub.lanes().overlaps(undefined)
                        && interval.subranges.iter().any(|sub| !sub.live_at(index))
                });
                self.live[reg].remove_empty_subranges();
                self.live.shrink_to_uses(self.f, reg, None);
            }
        }
        self.live.erase_inst(self.f, copy);
    }

    /// Merges the values of each sub-range across an identity copy. Returns the lanes that have no value
    /// but the copy's own coming into its block, which are removed.
    fn merge_lanes_across(&mut self, copy: Inst, reg: VReg) -> LaneMask {
        let (index, indexes) = (self.live.index(self.f, copy), &self.live.indexes);
        let sources = self.f[self.f.block_of(copy)].predecessors();
        let mut undefined = LaneMask::NONE;
        for sub in &mut self.live.virt[reg].subranges {
            let query = sub.query(index);
            let Some(written) = query.value_defined() else { continue };
            let merged = query.value_in.map_or(written, |read| sub.merge_values(written, read));
            let mut entering = sources.iter().filter_map(|source| sub.value_before(indexes.block_end(*source)));
            // llc lacks the second test, and so loses a value that is defined in the copy's own block.
            let def = indexes.inst_at(sub.def(merged));
            if entering.all(|value| value == written)
                && def.is_none_or(|def| def == copy || self.f.inst(def).is_implicit_def())
            {
                undefined |= sub.lanes;
                sub.remove_value(merged);
            }
        }
        undefined
    }
}
