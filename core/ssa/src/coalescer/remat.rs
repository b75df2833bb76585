//! Replaces a copy that cannot be joined by a copy of the cheap instruction that defined its source.

use mird_analysis::live::{Indexing, tracks_lanes};
use mird_analysis::{LiveRange, PassError, PassResult, SlotIndex};
use mird_isa::{is_rematerializable, is_safe_to_move, set_flag_where};
use mird_mir::{Inst, Operand, OperandRef, Reg, RegFlags, RegOperand, VReg};
use mird_target::{PhysReg, RegClass, SubReg};
use smallvec::SmallVec;

use super::pair::{Member, PhysicalPair, VirtualPair};
use super::{Coalescer, Outcome};

/// A source that this many copies still read is not shrunk after each of them.
const MANY_COPIES: usize = 100;

impl Coalescer<'_> {
    /// The instruction that defined what a copy reads from `source`.
    fn source_def(&self, copy: Inst, source: VReg) -> Option<Inst> {
        let (index, interval) = (self.live.index(self.f, copy), &self.live[source]);
        let def = interval.def(interval.query(index).value_in?);
        self.live.indexes.inst_at(def)
    }

    /// Whether `def` is no dearer than `copy`, and may write all that the copy's destination holds.
    fn may_replace(&self, copy: Inst, def: Inst, source: VReg) -> bool {
        let (def, starts_afresh) = (self.f.inst(def), |output: RegOperand| output.sub.is_none() || output.is_undef());
        def.desc().is_as_cheap_as_a_move()
            && !def.is_copy_like()
            && def.desc().num_defs() == 1
            && def.defs().any(|(_, output)| output.reg == source && starts_afresh(output))
            && self.f.inst(copy).result().is_some_and(starts_afresh)
            && is_rematerializable(def)
            && is_safe_to_move(def, false)
    }

    fn result_class(&self, inst: Inst) -> Option<RegClass> {
        self.f.subtarget.operand_class(self.f.inst(inst).opcode(), 0)
    }

    /// Puts a copy of `def` in the place of `copy`, if its inputs are available there.
    fn replace_copy(&mut self, copy: Inst, def: Inst, result: (Reg, SubReg)) -> Option<Inst> {
        if !self.live.inputs_available_at(self.f, def, self.live.index(self.f, copy)) {
            return None;
        }
        let new = self.live.rematerialize_at(self.f, self.f.after(copy), result, def, Indexing::Replacing(copy));
        self.f.set_location(new, self.f.inst(copy).location());
        self.f.erase_bundle(copy);
        Some(new)
    }

    pub(super) fn recompute_into_physical(&mut self, copy: Inst, pair: PhysicalPair) -> Outcome {
        let Some(def) = self.source_def(copy, pair.reg) else { return Outcome::Settled };
        if self.f.inst(def).is_copy_like() {
            return Outcome::Retry;
        }
        let Some(wanted) = self.f.inst(copy).result().and_then(RegOperand::phys) else { return Outcome::Settled };
        if !self.may_replace(copy, def, pair.reg)
            || (pair.is_partial && self.would_clobber(copy, pair.physical, wanted))
        {
            return Outcome::Settled;
        }
        let written = self.f.inst(def).result().and_then(|result| pair.physical.sub(result.sub));
        let Some(written) = written.filter(|reg| self.result_class(def).is_none_or(|class| class.contains(*reg)))
        else {
            return Outcome::Settled;
        };
        let Some(new) = self.replace_copy(copy, def, (pair.physical.into(), SubReg::NONE)) else {
            return Outcome::Settled;
        };
        self.add_implicit_dead_defs(new);
        if written != wanted {
            // The instruction writes more or less than was asked for, so that becomes an implicit result.
            let has_it =
                self.f.inst(new).defs().skip(1).any(|(_, output)| output.reg == wanted && wanted == pair.physical);
            self.f.set_flag(OperandRef::new(new, 0), RegFlags::DEAD, true);
            let is_superfluous =
                |operand: RegOperand| operand.is_def() && operand.reg == pair.physical && wanted != pair.physical;
            set_flag_where(self.f, new, RegFlags::DEAD, true, is_superfluous);
            if !has_it {
                self.f.add_operand(new, RegOperand::new(wanted, RegFlags::IMPLICIT_DEF));
            }
            self.add_dead_unit_defs(new, written);
        }
        self.finish_recomputing(copy, new, pair.reg, pair.physical.into());
        Outcome::Removed
    }

    /// Whether a part of `whole` outside `wanted` is live at a copy.
    fn would_clobber(&mut self, copy: Inst, whole: PhysReg, wanted: PhysReg) -> bool {
        let index = self.live.index(self.f, copy);
        whole.units().any(|unit| !wanted.units().contains(&unit) && self.live.unit(self.f, unit).live_at(index))
    }

    fn add_dead_unit_defs(&mut self, inst: Inst, reg: PhysReg) {
        let def = self.live.index(self.f, inst).reg();
        for unit in reg.units() {
            if let Some(range) = self.live.units.get_mut(unit) {
                range.add_dead_def(def);
            }
        }
    }

    fn add_implicit_dead_defs(&mut self, inst: Inst) {
        let outputs = self.f.inst(inst).defs().skip(1).filter_map(|(_, output)| output.phys());
        for reg in outputs.collect::<SmallVec<[_; 2]>>() {
            self.add_dead_unit_defs(inst, reg);
        }
    }

    pub(super) fn recompute_into_virtual(&mut self, copy: Inst, pair: &VirtualPair) -> PassResult<bool> {
        let (source, mut to) = pair.ends();
        // With both inside a wider register, the result would be wider than either.
        let is_fit =
            |def: &Inst| (source.sub.is_none() || to.sub.is_none()) && self.may_replace(copy, *def, source.reg);
        let Some(def) = self.source_def(copy, source.reg).filter(is_fit) else { return Ok(false) };
        let Some(new) = self.replace_copy(copy, def, (to.reg.into(), source.sub)) else { return Ok(false) };
        let result = OperandRef::new(new, 0);
        let mut class = Some(pair.class);
        // If the instruction writes just the part that was copied, the destination need not be widened.
        if to.sub.is_some()
            && self.f.reg_operand(result).sub == to.sub
            && let Some(narrow) = self.result_class(def).and_then(|class| class.common_sub_class(self.f.class(to.reg)))
        {
            let places = self.f.inst(new).regs().filter(|(_, operand)| operand.reg == to.reg && operand.sub == to.sub);
            for at in places.map(|(at, _)| at).collect::<SmallVec<[_; 2]>>() {
                self.f.set_sub(at, SubReg::NONE);
            }
            (class, to.sub) = (Some(narrow), SubReg::NONE);
        }
        let written = self.f.reg_operand(result).sub;
        if let Some((wide, demanded)) = class.zip(self.result_class(def)) {
            class = if written.is_some() {
                wide.matching_super_class(demanded, written)
            } else {
                wide.common_sub_class(demanded)
            };
        }
        let class =
            class.ok_or_else(|| PassError::at(def, "the result's register class does not suit the instruction"))?;
        self.widen(to, class);
        self.f.set_sub(result, written);
        self.f.set_flag(result, RegFlags::UNDEF, written.is_some());
        let index = self.live.index(self.f, new).def(self.f.reg_operand(result).is_early_clobber());
        self.define_lanes(to.reg, written, index);
        self.add_implicit_dead_defs(new);
        self.finish_recomputing(copy, new, source.reg, to.reg.into());
        Ok(true)
    }

    /// Makes a register the part `sub` of a register of `class`, under the same number.
    fn widen(&mut self, Member { reg, sub }: Member, class: RegClass) {
        self.live[reg].subranges.iter_mut().for_each(|range| range.lanes = sub.compose_lanes(range.lanes));
        self.f.set_class(reg, class);
        self.rename(reg, reg, sub);
    }

    /// Makes the sub-ranges say that the part `written` is defined at `def`, and no other part is.
    fn define_lanes(&mut self, reg: VReg, written: SubReg, def: SlotIndex) {
        let (all, interval) = (self.f.lanes(reg), &mut self.live.virt[reg]);
        if written.is_some() && !interval.has_subranges() && tracks_lanes(self.f, reg) {
            for lanes in [written.lanes(), all & !written.lanes()] {
                let range = interval.main.clone();
                interval.add_subrange(lanes, range);
            }
        }
        if !interval.has_subranges() {
            return;
        }
        let define = |range: &mut LiveRange| {
            if !range.live_at(def) {
                range.add_dead_def(def);
            }
        };
        if written.is_none() {
            let missing = interval.subranges.iter().fold(all, |lanes, sub| lanes & !sub.lanes);
            if missing.any() {
                interval.add_subrange(missing, LiveRange::default());
            }
            return interval.subranges.iter_mut().for_each(|sub| define(sub));
        }
        interval.refine_subranges(self.f, &self.live.indexes, written.lanes(), SubReg::NONE, |sub| define(sub));
        for sub in interval.subranges.iter_mut().filter(|sub| !sub.lanes.overlaps(written.lanes())) {
            sub.remove_value_at(def.reg());
        }
        interval.remove_empty_subranges();
    }

    /// Hands the erased copy's implicit operands to `new`, and tidies up after the use that `source` lost.
    fn finish_recomputing(&mut self, copy: Inst, new: Inst, source: VReg, destination: Reg) {
        set_flag_where(self.f, new, RegFlags::UNDEF, true, |operand| {
            operand.is_def() && operand.reg == destination && operand.sub.is_some()
        });
        let implicit: SmallVec<[Operand; 2]> = self.f.inst(copy).implicit_operands().into();
        for operand in implicit {
            self.f.add_operand(new, operand);
        }
        if !self.f.has_uses(source) {
            self.move_debug_uses(source, destination, new);
        }
        if self.stale.contains(&source) {
            return;
        }
        if self.f.uses(source).filter(|(at, _)| self.f.inst(at.inst).is_copy_like()).nth(MANY_COPIES - 1).is_some() {
            self.stale.insert(source);
        } else {
            self.shrink_and_sweep(source);
        }
    }

    /// Makes the debug values of `source` describe `destination`, right after its def.
    fn move_debug_uses(&mut self, source: VReg, destination: Reg, def: Inst) {
        self.f.for_each_ref(source, |f, at, operand| {
            if operand.is_debug() {
                match destination.phys() {
                    Some(reg) => f.substitute_physical(at, reg),
                    None => f.set_reg(at, destination),
                }
                f.move_bundle(at.inst, f.after(def));
            }
        });
    }
}
