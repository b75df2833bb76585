//! Recomputing a value where it is needed, instead of keeping it in a register or a slot.

use mird_mir::{
    AliasInfo, At, Function, Inst, InstRef, LowType, MemFlags, MemOperand, Operand, OperandRef, Pointer, Reg,
    RegOperand,
};
use mird_target::{Name, SubReg, op};
use smallvec::SmallVec;

use crate::{is_constant_memory, is_constant_phys, is_invariant_load, stack_load};

/// Whether a copy of the instruction gives the same result wherever its inputs hold the same values.
///
/// The caller checks those inputs. [`is_ignorable_use`](crate::is_ignorable_use) excuses `$exec`, and
/// [`is_constant_phys`] excuses `$mode` in a function that never writes it.
pub fn is_rematerializable(inst: InstRef<'_>) -> bool {
    let desc = inst.desc();
    if inst.is_implicit_def() && inst.operands().len() == 1 {
        return true;
    }
    if !desc.is_rematerializable() {
        return false;
    }
    let implicit = inst.implicit_operands();
    let is_plain = implicit.len() == desc.implicit_uses().len()
        && !implicit.iter().any(|operand| operand.as_reg().is_some_and(RegOperand::is_def));
    // llc 22 lacks this rule: extra and tied operands carry values that a copy would lose or clobber.
    if desc.is_valu() && (!is_plain || inst.regs().any(|(_, operand)| operand.is_tied())) {
        return false;
    }
    (is_plain && is_computation(inst) && !inst.may_raise_fp_exception()) || is_free_of_effects(inst)
}

/// Whether the instruction is rematerializable and reads no virtual register.
pub fn is_trivially_rematerializable(inst: InstRef<'_>) -> bool {
    is_rematerializable(inst) && inst.uses().all(|(_, input)| !input.reg.is_virtual())
}

/// Whether it is ALU work, or a scalar load of memory that does not change.
fn is_computation(inst: InstRef<'_>) -> bool {
    let desc = inst.desc();
    let is_invariant = |access: &MemOperand| access.flags.contains(MemFlags::LOAD | MemFlags::INVARIANT);
    desc.is_vop1()
        || desc.is_vop2()
        || desc.is_vop3()
        || desc.is_sdwa()
        || desc.is_salu()
        || (desc.is_smrd() && !inst.memory().is_empty() && inst.memory().iter().all(is_invariant))
}

/// Whether it writes one virtual register from virtual registers and things that never change.
fn is_free_of_effects(inst: InstRef<'_>) -> bool {
    let f = inst.function;
    let Some(result) = inst.reg_at(0) else { return false };
    if result.sub.is_some() && result.virt().is_some_and(|reg| inst.reads_and_writes(reg).0) {
        return false;
    }
    if stack_load(inst).is_some_and(|(_, slot)| is_constant_memory(f, Pointer::Frame(slot))) {
        return true;
    }
    let has_effects = inst.desc().is_not_duplicable()
        || inst.may_store()
        || inst.may_raise_fp_exception()
        || inst.has_unmodeled_side_effects()
        || (inst.may_load() && !is_invariant_load(inst));
    !has_effects
        && inst.defs().all(|(_, def)| def.reg.is_none() || (def.reg.is_virtual() && def.reg == result.reg))
        && inst.uses().filter_map(|(_, input)| input.phys()).all(|reg| is_constant_phys(f, reg))
}

/// Puts a copy of `original` at `at` that writes the part `sub` of `destination`.
///
/// If the instruction at `at` needs only part of a wide scalar load, just that part is loaded, and the class of
/// `destination` and that instruction's operand change to suit.
pub fn rematerialize(f: &mut Function, at: At, destination: Reg, sub: SubReg, original: Inst) -> Inst {
    let old = f.operands(original).first().map_or(Reg::NONE, Operand::reg);
    let copy = f.clone_inst(original);
    if sub.is_some() || narrow_load(f, copy, at, destination).is_none() {
        let places: SmallVec<[OperandRef; 2]> =
            f.inst(copy).regs().filter(|(_, operand)| operand.reg == old).map(|(at, _)| at).collect();
        for place in places {
            if let Some(reg) = destination.virt() {
                f.substitute_virtual(place, reg, sub);
            } else if let Some(reg) = destination.phys().and_then(|reg| reg.sub(sub)) {
                f.substitute_physical(place, reg);
            }
        }
    }
    f.insert(copy, at);
    copy
}

/// Makes the detached `load` fetch into `destination` only what the instruction at `at` reads.
fn narrow_load(f: &mut Function, load: Inst, at: At, destination: Reg) -> Option<()> {
    let wide =
        Some(f.inst(load)).filter(|load| matches!(load.opcode(), op::S_LOAD_DWORDX8_IMM | op::S_LOAD_DWORDX16_IMM))?;
    let (result, user) = (wide.result()?, at.inst().map(|user| f.inst(user)).filter(|user| !user.is_bundled())?);
    let (place, input) = {
        let mut inputs = user.uses().filter(|(_, input)| input.reg == result.reg);
        inputs.next().filter(|_| inputs.next().is_none())?
    };
    let opcode = match input.sub.size() {
        128 => op::S_LOAD_DWORDX4_IMM,
        256 => op::S_LOAD_DWORDX8_IMM,
        _ => return None,
    };
    let (offset_at, offset) = (wide.find(Name::Offset)?, wide.imm(Name::Offset)?);
    let ty = Some(LowType::scalar(input.sub.size()));
    let narrow = |access: &MemOperand| MemOperand { ty, alias: AliasInfo::default(), range: None, ..*access };
    let accesses: SmallVec<[MemOperand; 1]> = wide.memory().iter().map(narrow).collect();
    f.set_class(destination.virt()?, f.subtarget.operand_class(opcode, 0)?.allocatable_sub_class()?);
    for place in [place, OperandRef::new(load, 0)] {
        f.set_reg(place, destination);
        f.set_sub(place, SubReg::NONE);
    }
    f.set_opcode(load, opcode);
    f.set_operand(offset_at, Operand::Imm(offset.wrapping_add((input.sub.offset() / 8).into())));
    f.set_memory(load, &accesses);
    Some(())
}
