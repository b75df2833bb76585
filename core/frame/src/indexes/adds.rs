//! Additions with a frame index as one source. The object's offset folds into a constant source, and the result's
//! register can hold the partial sum, which saves a scavenged one.

use mird_analysis::PassResult;
use mird_isa as isa;
use mird_mir::{Function, Inst, Operand, OperandRef, RegFlags, RegOperand};
use mird_target::{Name, PhysReg, class, op, reg};

use super::{Reference, killed};
use crate::scavenger::Scavenger;

const ZERO: Operand = Operand::Imm(0);

fn renamable_def(reg: PhysReg) -> RegOperand {
    RegOperand::def(reg).with(RegFlags::RENAMABLE)
}

/// The result of an addition, and the source that is not at `at`.
fn result_and_other(f: &Function, at: OperandRef) -> Option<(PhysReg, OperandRef)> {
    let inst = f.inst(at.inst);
    let (first, second) = (inst.find(Name::Src0)?, inst.find(Name::Src1)?);
    let other = if at == first { second } else { Some(first).filter(|_| at == second)? };
    Some((inst.result()?.phys()?, other))
}

/// Whether an addition does nothing but write the sum.
fn is_plain(f: &Function, add: Inst) -> bool {
    let inst = f.inst(add);
    inst.defs()
        .nth(1)
        .filter(|_| !matches!(inst.opcode(), op::V_ADD_U32_e32 | op::V_ADD_U32_e64))
        .is_none_or(|(_, carry)| carry.is_dead())
        && inst.imm(Name::Clamp).unwrap_or(0) == 0
}

/// Rewrites a vector addition. Returns `false`, having changed nothing, if it is better treated as any instruction.
pub(super) fn fold_vector(f: &mut Function, scavenger: &mut Scavenger, reference: Reference) -> PassResult<bool> {
    let Reference { at: mut index, base, mut offset, site, .. } = reference;
    let add = index.inst;
    let Some((result, mut other)) = result_and_other(f, index) else { return Ok(false) };
    if let Some(constant) = f.operand(other).as_imm() {
        let sum = constant.wrapping_add(offset);
        if f.inst(add).desc().is_vop3() && !f.subtarget.has_vop3_literal() && !isa::is_inline_integer(sum) {
            return Ok(false);
        }
        f.set_operand(other, Operand::Imm(sum));
        offset = 0;
    }
    let mut spare = None;
    let mut frame = base.map(RegOperand::read);
    if let Some(base) = base.filter(|_| !f.subtarget.uses_flat_scratch()) {
        let vgpr = *spare.insert(scavenger.take(f, class::VGPR_32, add)?);
        site.unscale_vector(f, base, renamable_def(vgpr));
        frame = Some(killed(vgpr));
    }
    let second = index.index.max(other.index);
    match frame {
        Some(mut frame) if *f.operand(other) != ZERO => {
            if spare.is_none() && !isa::is_operand_legal(f.inst(add), second, f.operand(other)) {
                let vgpr = *spare.insert(scavenger.take(f, class::VGPR_32, add)?);
                site.unary(f, op::V_MOV_B32_e32, vgpr, frame);
                frame = killed(vgpr);
            }
            add_frame_first(f, reference, result, frame, other);
        }
        Some(frame) => f.set_operand(other, frame),
        None if offset == 0 && is_plain(f, add) => {
            reduce_to_move(f, reference, result, other);
            return Ok(true);
        }
        None => {}
    }
    f.set_operand(index, Operand::Imm(offset));

    let is_legal = |f: &Function, at: OperandRef| isa::is_operand_legal(f.inst(add), at.index, f.operand(at));
    if !is_legal(f, OperandRef::new(add, second)) && isa::commute(f, add) {
        (index, other) = (other, index);
    }
    // One move is always enough. The offset goes first, as it may be a literal that the encoding cannot hold.
    if let Some(source) = [index, other].into_iter().find(|at| !is_legal(f, *at) && f.operand(*at).as_frame().is_none())
    {
        let vgpr = spare.map_or_else(|| scavenger.take(f, class::VGPR_32, add), Ok)?;
        site.unary(f, op::V_MOV_B32_e32, vgpr, *f.operand(source));
        f.set_operand(source, killed(vgpr));
    }
    if *f.operand(index) == ZERO && is_plain(f, add) {
        if f.operand(other).reg() != result {
            site.unary(f, op::COPY, result, *f.operand(other));
        }
        f.erase(add);
    }
    Ok(true)
}

/// Adds the frame's register and the other source into the result, which then takes that source's place.
fn add_frame_first(f: &mut Function, reference: Reference, result: PhysReg, frame: RegOperand, other: OperandRef) {
    let inst = f.inst(other.inst);
    let (opcode, carry, clamp) = (inst.opcode(), inst.operand(Name::Sdst).copied(), inst.find(Name::Clamp));
    // Only the first source of a VOP2 may be scalar or constant.
    let mut sources = [frame.into(), *f.operand(other)];
    if frame.phys().is_some_and(isa::is_vector_reg) {
        sources.reverse();
    }
    let builder = reference.site.build(f, opcode).operand(renamable_def(result)).operands(carry).operands(sources);
    builder.operands(clamp.map(|_| ZERO)).when(opcode == op::V_ADD_CO_U32_e32, |b| b.dead_def(reg::VCC)).finish();
    f.set_operand(other, killed(result));
}

/// Turns the addition of zero to `source` into a move, or into nothing.
fn reduce_to_move(f: &mut Function, reference: Reference, result: PhysReg, source: OperandRef) {
    let (add, value) = (source.inst, *f.operand(source));
    if value.reg() != result {
        let inst = f.inst(add);
        let (output, flags) = (inst.operands()[0], inst.flags());
        reference.site.build(f, op::V_MOV_B32_e32).operand(output).operand(value).flags(flags).finish();
    }
    f.erase(add);
}

/// Rewrites a scalar addition. Returns `false`, having changed nothing, if it is better treated as any instruction.
pub(super) fn fold_scalar(f: &mut Function, scavenger: &mut Scavenger, reference: Reference) -> bool {
    let Reference { at: index, base, mut offset, site, .. } = reference;
    let add = index.inst;
    let Some((result, other)) = result_and_other(f, index) else { return false };
    let (opcode, source) = (f.inst(add).opcode(), *f.operand(other));
    let Some((scc, carry)) = f.inst(add).find_def(reg::SCC) else { return false };
    let is_scaled = !f.subtarget.uses_flat_scratch();

    let mut frame = None;
    if let Some(base) = base {
        let own = Some(result).filter(|_| source.is_reg() && source.reg() != result);
        let needs_spare = is_scaled || !source.is_imm();
        let spare = if needs_spare { own.or_else(|| scavenger.find(f, class::SREG_32_XM0, add)) } else { Some(base) };
        // With none free, llc leaves the frame's register out of the sum. The result's register will mostly do.
        let Some(spare) = spare.or(Some(result).filter(|_| !is_scaled || source.is_imm())) else { return false };
        if is_scaled {
            let shift = f.subtarget.wave_size_log2().into();
            site.build(f, op::S_LSHR_B32)
                .operand(renamable_def(spare))
                .read(base)
                .imm(shift)
                .dead_def(reg::SCC)
                .finish();
        }
        if source.is_imm() {
            frame = Some(spare);
        } else {
            let (sum, first) = if is_scaled { (result, spare) } else { (spare, base) };
            let builder = site.build(f, opcode).operand(renamable_def(sum)).kill(first).operand(source);
            builder.when(carry.is_dead(), |b| b.dead_def(reg::SCC)).finish();
            f.set_operand(other, killed(sum).with(RegFlags::RENAMABLE));
        }
    }
    if let Some(constant) = source.as_imm() {
        f.set_operand(other, Operand::Imm(constant.wrapping_add(std::mem::take(&mut offset))));
    }
    f.set_operand(index, frame.map_or(Operand::Imm(offset), |frame| RegOperand::read(frame).into()));

    if let Some(zero) = [other, index].into_iter().find(|at| *f.operand(*at) == ZERO).filter(|_| carry.is_dead()) {
        let kept = *f.operand(if zero == other { index } else { other });
        f.remove_operand(scc);
        f.remove_operand(zero);
        f.set_opcode(add, if kept.is_reg() { op::COPY } else { op::S_MOV_B32 });
    }
    true
}
