//! Makes operands name the joined register, with the `undef` flags that its lanes call for.

use mird_analysis::live::tracks_lanes;
use mird_analysis::{LiveInterval, LiveRange, SlotIndex};
use mird_mir::{Function, Inst, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{PhysReg, SubReg};
use smallvec::SmallVec;

use super::{Coalescer, Excess};

/// Whether an operand that names the part `sub` would read only lanes that are not live at `index`.
fn reads_nothing(interval: &LiveInterval, index: SlotIndex, operand: RegOperand, sub: SubReg) -> bool {
    let lanes = if operand.is_def() { !sub.lanes() } else { sub.lanes() };
    !interval.subranges.iter().any(|sub| sub.lanes.overlaps(lanes) && sub.live_at(index))
}

/// Each instruction that names `reg`, once, in the order of the use list.
fn naming_insts(f: &Function, reg: VReg) -> SmallVec<[Inst; 8]> {
    let mut insts: SmallVec<[Inst; 8]> = f.all_refs(reg).map(|(at, _)| at.inst).collect();
    insts.dedup();
    insts
}

impl Coalescer<'_> {
    /// Makes every operand of `old` name the part `place` of `new`, whose interval is already the joined one.
    pub(super) fn rename(&mut self, old: VReg, new: VReg, place: SubReg, excess: &mut Excess) {
        let mut insts = naming_insts(self.f, old);
        if old == new {
            // Composing an index twice would be wrong, and here a renamed operand stays in the list.
            let mut seen = rustc_hash::FxHashSet::default();
            insts.retain(|inst| seen.insert(*inst));
        } else if self.live[new].has_subranges() {
            self.mark_undefined_reads(new, excess);
        }
        for inst in insts {
            let index = self.live.index(self.f, inst);
            let keeps_lanes =
                place.is_some() && (self.f.inst(inst).reads_and_writes(old).0 || self.live[new].live_at(index));
            for at in (0..self.f.operands(inst).len()).map(|index| OperandRef::new(inst, index)) {
                let Some(operand) = self.f.operand(at).as_reg().filter(|operand| operand.reg == old) else { continue };
                let sub = place.compose(operand.sub);
                if operand.is_def() && place.is_some() {
                    self.f.set_flag(at, RegFlags::UNDEF, !keeps_lanes);
                } else if operand.is_use() && !operand.is_undef() && sub.is_some() && tracks_lanes(self.f, new) {
                    self.ensure_subranges(new, place);
                    if reads_nothing(&self.live[new], index.early(), operand, sub) {
                        self.mark_undefined(at, new, index, excess);
                    }
                }
                self.f.substitute_virtual(at, new, place);
            }
        }
    }

    /// Gives a register without sub-ranges one for the part `place`, which is all that is live of it.
    fn ensure_subranges(&mut self, reg: VReg, place: SubReg) {
        let interval = &mut self.live[reg];
        if !interval.has_subranges() {
            let range = interval.main.clone();
            interval.add_subrange(place.lanes(), range);
            interval.add_subrange(self.f.lanes(reg) & !place.lanes(), LiveRange::default());
        }
    }

    fn mark_undefined_reads(&mut self, reg: VReg, excess: &mut Excess) {
        let interval = &self.live[reg];
        let readers =
            self.f.refs(reg).filter(|(_, operand)| !operand.is_undef() && (operand.is_use() || operand.sub.is_some()));
        let undefined: SmallVec<[(OperandRef, SlotIndex); 4]> = readers
            .map(|(at, operand)| (at, operand, self.live.index(self.f, at.inst)))
            .filter(|(_, operand, index)| reads_nothing(interval, index.early(), *operand, operand.sub))
            .map(|(at, _, index)| (at, index))
            .collect();
        for (at, index) in undefined {
            self.mark_undefined(at, reg, index, excess);
        }
    }

    fn mark_undefined(&mut self, at: OperandRef, reg: VReg, index: SlotIndex, excess: &mut Excess) {
        self.f.set_flag(at, RegFlags::UNDEF, true);
        // The main range may have lasted only for this read.
        excess.main |= self.live[reg].query(index).value_out().is_none();
    }

    /// Makes every operand of `old` name `physical` or its part.
    pub(super) fn rename_to_physical(&mut self, old: VReg, physical: PhysReg) {
        self.f.clear_kills(old);
        self.f.replace_reg(old, physical);
        self.live.remove(old);
    }
}
