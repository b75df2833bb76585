//! Frame indices under flat scratch, where the frame's register holds a lane's own address.

use mird_analysis::PassResult;
use mird_isa as isa;
use mird_mir::{Function, Operand, RegOperand};
use mird_target::{Name, PhysReg, class, op, reg};

use super::{Reference, killed, must_keep_scc};
use crate::scavenger::Scavenger;
use crate::scratch;
use crate::site::Site;

/// Replaces a frame index with a register or a constant.
pub(super) fn replace(f: &mut Function, scavenger: &mut Scavenger, mut reference: Reference) -> PassResult {
    let inst = f.inst(reference.at.inst);
    if inst.desc().is_flat_scratch()
        && inst.find(Name::Saddr) == Some(reference.at)
        && fold_into_access(f, &mut reference)
    {
        return Ok(());
    }
    let Reference { at, base, offset, site, .. } = reference;
    if base.is_none() {
        f.set_operand(at, Operand::Imm(offset));
        if isa::is_immediate_legal(&f.subtarget, f.inst(at.inst).opcode(), at.index, f.operand(at)) {
            return Ok(());
        }
    }
    // `$m0` stands for any SGPR, and is never handed out.
    f.set_operand(at, RegOperand::read(reg::M0));
    let takes_sgpr = isa::is_operand_legal(f.inst(at.inst), at.index, f.operand(at));
    if let (Some(base), 0, true) = (base, offset, takes_sgpr) {
        f.set_reg(at, base);
        return Ok(());
    }
    let holder = match takes_sgpr {
        true => scavenger.find(f, class::SREG_32_XM0, at.inst),
        false => Some(scavenger.take(f, class::VGPR_32, at.inst)?),
    };
    f.set_operand(at, killed(holder.unwrap_or_default()));
    let opcode = if takes_sgpr { op::S_MOV_B32 } else { op::V_MOV_B32_e32 };
    match (holder, base) {
        (Some(holder), None) => _ = site.unary(f, opcode, holder, Operand::Imm(offset)),
        (Some(holder), Some(base)) if offset == 0 => _ = site.unary(f, opcode, holder, RegOperand::read(base)),
        (None, None) => address_by_vgpr(f, scavenger, reference)?,
        (_, Some(base)) => {
            let keeps_scc = must_keep_scc(f, scavenger, at.inst);
            if keeps_scc && offset % 2 != 0 {
                return Err(site.error("an odd stack offset cannot be added while $scc is live"));
            }
            match holder {
                Some(sgpr) if takes_sgpr => add_offset(f, site, sgpr, base, offset, keeps_scc),
                Some(vgpr) => match scavenger.find(f, class::SREG_32_XM0, at.inst) {
                    Some(sgpr) => {
                        add_offset(f, site, sgpr, base, offset, keeps_scc);
                        site.unary(f, op::V_MOV_B32_e32, vgpr, killed(sgpr));
                    }
                    None => scratch::compute_in_vgpr(f, site, vgpr, Some(base), offset),
                },
                None => {
                    // With no SGPR free, the frame's register itself moves for one instruction.
                    f.set_operand(at, RegOperand::read(base));
                    add_offset(f, site, base, base, offset, keeps_scc);
                    let is_dead = f.inst(at.inst).find_def(reg::SCC).is_some_and(|(_, scc)| scc.is_dead());
                    add_offset(f, site.moved_to(f.after(at.inst)), base, base, -offset, keeps_scc && !is_dead);
                }
            }
        }
    }
    Ok(())
}

/// Moves the object's offset into the offset field of a scratch access. Returns whether that settles the address.
fn fold_into_access(f: &mut Function, reference: &mut Reference) -> bool {
    let (at, inst) = (reference.at, f.inst(reference.at.inst));
    let Some((field, old)) = inst.find(Name::Offset).zip(inst.imm(Name::Offset)) else { return false };
    let opcode = inst.opcode();
    if scratch::reaches(f, old.wrapping_add(reference.offset)) {
        f.set_operand(field, Operand::Imm(old.wrapping_add(std::mem::take(&mut reference.offset))));
        if let Some(base) = reference.base {
            f.set_operand(at, RegOperand::read(base));
            return true;
        }
    }
    let without_sgpr = match opcode.has_operand(Name::Vaddr) {
        true => opcode.scratch_sv_from_svs(),
        false => opcode.scratch_st_from_ss().filter(|_| f.subtarget.has_flat_scratch_st_mode()),
    };
    let Some(opcode) = without_sgpr.filter(|_| reference.offset == 0 && reference.base.is_none()) else { return false };
    f.remove_operand(at);
    f.set_opcode(at.inst, opcode);
    true
}

/// With no SGPR free and no frame register to move, a scratch access takes its address from a VGPR.
fn address_by_vgpr(f: &mut Function, scavenger: &mut Scavenger, reference: Reference) -> PassResult {
    let Reference { at, offset, site, .. } = reference;
    let by_vgpr = f.inst(at.inst).opcode().scratch_sv_from_ss().filter(|_| f.subtarget.has_flat_scratch_svs_mode());
    let opcode = by_vgpr.ok_or_else(|| site.error("no SGPR is free to hold the address of a stack object"))?;
    let vgpr = scavenger.take(f, class::VGPR_32, at.inst)?;
    site.set_vector(f, vgpr, offset);
    f.set_operand(at, RegOperand::read(vgpr));
    let operands = f.operands(at.inst)[..f.inst(at.inst).num_explicit_operands()].to_vec();
    site.build(f, opcode).operands(operands).finish();
    f.erase(at.inst);
    Ok(())
}

/// Builds `sum = base + offset`. To keep `$scc`, it is carried into bit 0 of the even sum and read back from there.
fn add_offset(f: &mut Function, site: Site, sum: PhysReg, base: PhysReg, offset: i64, keeps_scc: bool) {
    let opcode = if keeps_scc { op::S_ADDC_U32 } else { op::S_ADD_I32 };
    site.build(f, opcode).def(sum).read(base).imm(offset).finish();
    if keeps_scc {
        site.build(f, op::S_BITCMP1_B32).read(sum).imm(0).finish();
        site.build(f, op::S_BITSET0_B32).def(sum).imm(0).read(sum).finish();
    }
}
