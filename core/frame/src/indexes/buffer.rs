//! Frame indices under buffer scratch.
//!
//! The frame's register counts the bytes of a whole wave. A buffer instruction takes it as it is. Any other use of
//! an address needs a lane's offset: that register divided by the wave size, plus the object's offset.

use mird_analysis::PassResult;
use mird_isa::{self as isa, Wave};
use mird_mir::{Function, Inst, Operand, RegFlags, RegOperand};
use mird_target::{Name, PhysReg, class, op, reg, sub};

use super::{Reference, killed, must_keep_scc};
use crate::scavenger::Scavenger;
use crate::scratch;

/// Replaces a frame index with a register or a constant.
pub(super) fn replace(f: &mut Function, scavenger: &mut Scavenger, reference: Reference) -> PassResult {
    let Reference { at, base, offset, site, .. } = reference;
    if f.inst(at.inst).desc().is_mubuf() {
        if let Some((field, base)) = f.inst(at.inst).find(Name::Soffset).zip(base).filter(|(field, _)| *field != at) {
            f.set_operand(field, RegOperand::read(base));
        }
        if drop_vector_address(f, reference) {
            return Ok(());
        }
    } else if let Some(base) = base.filter(|_| !isa::is_bottom_of_stack(f)) {
        return LaneAddress { scavenger, reference, base }.replace(f);
    }
    f.set_operand(at, Operand::Imm(offset));
    if !isa::is_immediate_legal(&f.subtarget, f.inst(at.inst).opcode(), at.index, f.operand(at)) {
        let vgpr = scavenger.take(f, class::VGPR_32, at.inst)?;
        site.set_vector(f, vgpr, offset);
        f.set_operand(at, killed(vgpr));
    }
    Ok(())
}

/// Replaces a buffer access by its form without a VGPR address, if the offset field can hold the whole offset.
fn drop_vector_address(f: &mut Function, reference: Reference) -> bool {
    let old = reference.at.inst;
    let inst = f.inst(old);
    let offset = inst.imm(Name::Offset).unwrap_or(0).wrapping_add(reference.offset);
    let opcode = inst.opcode().buffer_offset_form().filter(|_| inst.find(Name::Vaddr) == Some(reference.at));
    let Some(opcode) = opcode.filter(|_| scratch::buffer_reaches(f, offset)) else { return false };
    let [data, resource, scalar, merged] =
        [Name::Vdata, Name::Srsrc, Name::Soffset, Name::VdataIn].map(|name| inst.operand(name).copied());
    let builder = reference.site.build(f, opcode).operands([data, resource, scalar].into_iter().flatten());
    builder.imm(offset).imm(0).imm(0).operands(merged).memory_of(old).finish();
    f.erase(old);
    true
}

/// The computation of a lane's address of an object.
struct LaneAddress<'a> {
    scavenger: &'a mut Scavenger,
    reference: Reference,
    base: PhysReg,
}

impl LaneAddress<'_> {
    fn replace(mut self, f: &mut Function) -> PassResult {
        let Reference { at, offset, .. } = self.reference;
        let inst = f.inst(at.inst);
        let is_scalar = f.subtarget.operand_class(inst.opcode(), at.index).is_some_and(|class| class.is_sgpr());
        let is_move = matches!(inst.opcode(), op::V_MOV_B32_e32 | op::V_MOV_B32_e64 | op::S_MOV_B32);
        // A move is replaced by the computation itself.
        let own = inst.result().and_then(|result| result.phys()).filter(|_| is_move);
        let keeps_scc = must_keep_scc(f, self.scavenger, at.inst);
        let class = if is_scalar && !keeps_scc { class::SREG_32 } else { class::VGPR_32 };
        let mut result = own.map_or_else(|| self.scavenger.take(f, class, at.inst), Ok)?;

        if is_scalar && keeps_scc {
            result = self.through_vgpr(f, own)?;
        } else if offset == 0 && is_scalar {
            self.unscale_scalar(f, result, true);
        } else if offset == 0 {
            self.reference.site.unscale_vector(f, self.base, RegOperand::def(result));
        } else if is_scalar || !self.add_in_vgpr(f, result, None) {
            result = self.without_carry(f, result, own.filter(|_| is_scalar), is_scalar, keeps_scc)?;
        }
        if own.is_some() {
            f.erase(at.inst)
        } else {
            f.set_operand(at, killed(result))
        }
        Ok(())
    }

    fn user(&self) -> Inst {
        self.reference.at.inst
    }

    fn unscale_scalar(&self, f: &mut Function, result: PhysReg, marks_scc_dead: bool) {
        let shift = f.subtarget.wave_size_log2().into();
        let builder = self.reference.site.build(f, op::S_LSHR_B32).def(result).read(self.base).imm(shift);
        builder.when(marks_scc_dead, |b| b.dead_def(reg::SCC)).finish();
    }

    /// Shifts and adds on the vector unit. Returns `false` if the addition would have to write a carry and no SGPRs
    /// are free for it. The carry's register also holds the offset, unless `offset_holder` does.
    fn add_in_vgpr(&mut self, f: &mut Function, vgpr: PhysReg, offset_holder: Option<PhysReg>) -> bool {
        let Reference { offset, site, .. } = self.reference;
        if f.subtarget.has_add_no_carry() {
            site.unscale_vector(f, self.base, RegOperand::def(vgpr));
            site.build(f, op::V_ADD_U32_e32).def(vgpr).imm(offset).kill(vgpr).finish();
            return true;
        }
        let carry = Some(reg::VCC).filter(|vcc| !self.scavenger.is_used(f, *vcc) && !f.inst(self.user()).reads(*vcc));
        let mask_class = Wave::of(&f.subtarget).mask_class;
        let Some(carry) = carry.or_else(|| self.scavenger.find(f, mask_class, self.user())) else { return false };
        site.unscale_vector(f, self.base, RegOperand::def(vgpr));
        let mut addend = Operand::Imm(offset);
        if offset_holder.is_some() || !isa::is_inline_32(&f.subtarget, offset) {
            let holder = offset_holder.or(carry.sub(sub::SUB0)).unwrap_or(carry);
            site.set_scalar(f, holder, offset);
            addend = killed(holder).into();
        }
        let builder = site.build(f, op::V_ADD_CO_U32_e64).def(vgpr).reg(carry, RegFlags::DEF | RegFlags::DEAD);
        builder.operand(addend).kill(vgpr).imm(0).finish();
        true
    }

    /// Scales the offset up, adds and shifts, for when neither `$scc` nor a carry may be written.
    fn multiply_in_vgpr(&self, f: &mut Function, vgpr: PhysReg) {
        let Reference { offset, site, .. } = self.reference;
        let mut factor = Operand::Imm(offset);
        if !isa::is_inline_32(&f.subtarget, offset) {
            site.set_vector(f, vgpr, offset);
            factor = killed(vgpr).into();
        }
        let wave = f.subtarget.wave_size().into();
        site.build(f, op::V_MAD_U32_U24_e64).def(vgpr).operand(factor).imm(wave).read(self.base).imm(0).finish();
        site.unscale_vector(f, vgpr, RegOperand::def(vgpr));
    }

    /// Computes a scalar address on the vector unit, which leaves `$scc` alone, and reads it back.
    fn through_vgpr(&mut self, f: &mut Function, own: Option<PhysReg>) -> PassResult<PhysReg> {
        let site = self.reference.site;
        let vgpr = self.scavenger.take(f, class::VGPR_32, self.user())?;
        let result = own.map_or_else(|| self.scavenger.take(f, class::SREG_32_XM0, self.user()), Ok)?;
        if self.reference.offset == 0 {
            site.unscale_vector(f, self.base, RegOperand::def(vgpr));
        } else if !self.add_in_vgpr(f, vgpr, Some(result)) {
            self.multiply_in_vgpr(f, vgpr);
        }
        site.unary(f, op::V_READFIRSTLANE_B32, result, RegOperand::read(vgpr));
        Ok(result)
    }

    /// Computes the address on the scalar unit, in the frame's own register if no other is free.
    fn without_carry(
        &mut self,
        f: &mut Function,
        result: PhysReg,
        own: Option<PhysReg>,
        is_scalar: bool,
        keeps_scc: bool,
    ) -> PassResult<PhysReg> {
        let Reference { offset, site, .. } = self.reference;
        if keeps_scc {
            self.multiply_in_vgpr(f, result);
            return Ok(result);
        }
        let spare = own.or_else(|| self.scavenger.find(f, class::SREG_32_XM0, self.user()));
        let sum = spare.unwrap_or(if is_scalar { result } else { self.base });
        self.unscale_scalar(f, sum, false);
        site.build(f, op::S_ADD_I32).def(sum).kill(sum).imm(offset).finish();
        if is_scalar {
            return Ok(sum);
        }
        site.unary(f, op::COPY, result, killed(sum));
        if spare.is_none() {
            let shift = f.subtarget.wave_size_log2().into();
            site.build(f, op::S_ADD_I32).def(sum).kill(sum).imm(-offset).finish();
            site.build(f, op::S_LSHL_B32).def(sum).read(sum).imm(shift).finish();
        }
        Ok(result)
    }
}
