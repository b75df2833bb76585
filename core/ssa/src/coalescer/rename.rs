//! Makes operands name the joined register, with the `undef` flags that its lanes call for.

use mird_analysis::live::tracks_lanes;
use mird_analysis::{LiveInterval, LiveRange, SlotIndex};
use mird_mir::{Inst, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{PhysReg, SubReg};
use smallvec::SmallVec;

use super::Coalescer;

/// Whether an operand that names the part `sub` would read only lanes that are not live at `index`.
#[inline]
fn reads_nothing(interval: &LiveInterval, index: SlotIndex, operand: RegOperand, sub: SubReg) -> bool {
    let lanes = if operand.is_def() { !sub.lanes() } else { sub.lanes() };
    !interval.subranges.iter().any(|sub| sub.lanes.overlaps(lanes) && sub.live_at(index))
}

impl Coalescer<'_> {
    /// Makes every operand of `old` name the part `place` of `new`, whose interval is already the joined one.
    /// Returns whether the main range may have lasted only for a read that proved to be undefined.
    pub(super) fn rename(&mut self, old: VReg, new: VReg, place: SubReg) -> bool {
        let mut is_loose = old != new && self.live[new].has_subranges() && self.mark_undefined_reads(new);
        let mut insts: SmallVec<[Inst; 16]> = SmallVec::new();
        self.f.all_refs(old).for_each(|(at, _)| insts.push(at.inst));
        if old == new {
            // Here a renamed operand stays in the list, and composing its index twice would be wrong.
            insts.sort_unstable();
            insts.dedup();
        }
        let has_lanes = tracks_lanes(self.f, new);
        for &inst in &insts {
            let mut keeps_lanes = None;
            for at in (0..self.f.operands(inst).len()).map(|index| OperandRef::new(inst, index)) {
                let Some(operand) = self.f.operand(at).as_reg().filter(|operand| operand.reg == old) else { continue };
                let sub = place.compose(operand.sub);
                if operand.is_def() && place.is_some() {
                    let keeps_lanes = *keeps_lanes.get_or_insert_with(|| {
                        self.live[new].live_at(self.live.index(self.f, inst))
                            || self.f.inst(inst).reads_and_writes(old).0
                    });
                    self.f.set_flag(at, RegFlags::UNDEF, !keeps_lanes);
                } else if operand.is_use() && !operand.is_undef() && sub.is_some() && has_lanes {
                    self.ensure_subranges(new, place);
                    if reads_nothing(&self.live[new], self.live.index(self.f, inst).early(), operand, sub) {
                        is_loose |= self.mark_undefined(at, new);
                    }
                }
                self.f.set_reg(at, new);
                self.f.set_sub(at, sub);
            }
        }
        is_loose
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

    fn mark_undefined_reads(&mut self, reg: VReg) -> bool {
        let (interval, mut undefined) = (&self.live[reg], SmallVec::<[OperandRef; 4]>::new());
        for (at, operand) in self.f.refs(reg) {
            let reads = !operand.is_undef() && (operand.is_use() || operand.sub.is_some());
            if reads && reads_nothing(interval, self.live.index(self.f, at.inst).early(), operand, operand.sub) {
                undefined.push(at);
            }
        }
        undefined.into_iter().fold(false, |is_loose, at| self.mark_undefined(at, reg) | is_loose)
    }

    /// Returns whether the main range ends at the operand.
    fn mark_undefined(&mut self, at: OperandRef, reg: VReg) -> bool {
        self.f.set_flag(at, RegFlags::UNDEF, true);
        self.live[reg].query(self.live.index(self.f, at.inst)).value_out().is_none()
    }

    /// Makes every operand of `old` name `physical` or its part.
    pub(super) fn rename_to_physical(&mut self, old: VReg, physical: PhysReg) {
        self.f.clear_kills(old);
        self.f.replace_reg(old, physical);
        self.live.remove(old);
    }
}
