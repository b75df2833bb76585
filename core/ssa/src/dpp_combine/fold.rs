//! Makes the DPP form of one reader.

use mird_isa::{commute, is_operand_legal};
use mird_mir::{Function, Inst, InstRef, Operand, OperandRef, RegOperand};
use mird_target::{Name, Opcode, op, reg};
use smallvec::SmallVec;

use super::obstacle::Obstacle;
use super::shuffle::{Idle, Shuffle, as_old};
use super::wide;

/// The bits of a source's modifiers. Outside packed instructions, the high selector is that of the result.
const NEGATE_AND_ABSOLUTE: i64 = 0b11;
const SELECT_LOW: i64 = 0b100;
const SELECT_HIGH: i64 = 0b1000;
const MODIFIERS: [Name; 3] = [Name::Src0Modifiers, Name::Src1Modifiers, Name::Src2Modifiers];

/// A detached instruction that does the work of the move and of the reader that has the operand `at`.
pub(super) fn fold(f: &mut Function, shuffle: &Shuffle, at: OperandRef) -> Result<Inst, Obstacle> {
    let opcode = f.inst(at.inst).opcode();
    build(f, shuffle, at).map_err(|reason| Obstacle::Reader(opcode, reason))
}

fn build(f: &mut Function, shuffle: &Shuffle, at: OperandRef) -> Result<Inst, &'static str> {
    let shrinks = is_shrinkable(f.inst(at.inst));
    check_kind(f.inst(at.inst), shuffle, shrinks)?;
    let reader = with_value_first(f, at)?;
    let reader = f.inst(reader);
    let old = old_for(reader, shuffle)?;
    let opcode = dpp_opcode(reader, shrinks).ok_or("has no DPP form on this subtarget")?;
    check_operands(reader, opcode)?;
    let operands = opcode.desc().operands().iter().map(|info| operand_for(reader, shuffle, old, info.name()));
    let (operands, flags, reader): (SmallVec<[Operand; 16]>, _, _) = (operands.collect(), reader.flags(), reader.id);
    let folded = f.build_detached(opcode).like(reader).flags(flags).operands(operands).finish();
    let mut sources = [Name::Src0, Name::Src1, Name::Src2].into_iter().filter_map(|name| f.inst(folded).find(name));
    if sources.all(|at| is_operand_legal(f.inst(folded), at.index, f.operand(at))) {
        Ok(folded)
    } else {
        Err("has a source that its DPP form does not take")
    }
}

/// Whether a VOP3 instruction uses nothing that the 32-bit DPP encoding lacks.
fn is_shrinkable(reader: InstRef<'_>) -> bool {
    let (f, opcode) = (reader.function, reader.opcode());
    let is_within = |name, allowed: i64| reader.imm(name).unwrap_or(0) & !allowed == 0;
    let has_short_form = opcode.e32().is_some_and(|short| f.subtarget.encodes(short))
        && !(opcode == op::V_MUL_LEGACY_F32_e64 && f.subtarget.has_gfx90a_insts());
    // The short form of a 16-bit instruction reaches only 128 VGPRs, and any short form writes its mask to VCC.
    reader.desc().is_vop3()
        && has_short_form
        && !opcode.is_true16()
        && reader.reg(Name::Sdst).is_none_or(|mask| !is_read(f, mask))
        && MODIFIERS[..2].iter().all(|name| is_within(*name, NEGATE_AND_ABSOLUTE))
        && [Name::Clamp, Name::Omod, Name::ByteSel].into_iter().all(|name| is_within(name, 0))
}

fn is_read(f: &Function, result: RegOperand) -> bool {
    let reads = |inst| !f.inst(inst).is_debug() && f.inst(inst).uses().any(|(_, input)| input.reg == result.reg);
    result.virt().map_or_else(|| f.all_insts().any(reads), |reg| f.has_uses(reg))
}

fn check_kind(reader: InstRef<'_>, shuffle: &Shuffle, shrinks: bool) -> Result<(), &'static str> {
    let (desc, subtarget) = (reader.desc(), &*reader.function.subtarget);
    let is_long = desc.is_vop3() || desc.is_vop3p() || desc.is_vopc();
    if !(shrinks || desc.is_vop1() || desc.is_vop2() || (is_long && subtarget.has_vop3_dpp())) {
        Err(if is_long { "needs an encoding that has no DPP on this subtarget" } else { "is not vector arithmetic" })
    } else if reader.modifies(reg::EXEC) {
        Err("writes EXEC")
    } else if !wide::allows_reader(subtarget, reader.opcode(), shuffle.control) {
        Err("runs on the double-precision unit, which does not take this control")
    } else if subtarget.uses_real_true16() && reader.opcode().is_true16() {
        Err("works on halves of VGPRs")
    } else {
        Ok(())
    }
}

/// The reader, or a detached and commuted copy of it, with the moved value as its first source.
fn with_value_first(f: &mut Function, at: OperandRef) -> Result<Inst, &'static str> {
    match f.inst(at.inst).opcode().operand_name(at.index) {
        Some(Name::Src0) => Ok(at.inst),
        Some(Name::Src1) => {
            let copy = f.clone_inst(at.inst);
            commute(f, copy).then_some(copy).ok_or("has it as its second source, and cannot be commuted")
        }
        _ => Err("does not have it as one of its first two sources"),
    }
}

/// What the folded instruction leaves in the lanes that it skips.
fn old_for(reader: InstRef<'_>, shuffle: &Shuffle) -> Result<RegOperand, &'static str> {
    let (f, Idle::Constant(constant)) = (reader.function, shuffle.idle) else { return Ok(shuffle.old) };
    let other = reader.reg(Name::Src1).ok_or("has no second register to pass through the skipped lanes")?;
    if !is_left_identity(reader.opcode(), constant) {
        return Err("does not have the move's `old` as its identity");
    }
    let fits = other.virt().map(|reg| f.class(reg)).is_some_and(|class| {
        if other.sub.is_none() {
            class == shuffle.class
        } else {
            class.matching_super_class(shuffle.class, other.sub).is_some()
        }
    });
    fits.then(|| as_old(f, other)).ok_or("has a second source of another class than the move's result")
}

/// Whether the instruction gives its second source when its first is `value`.
fn is_left_identity(opcode: Opcode, value: i64) -> bool {
    match opcode.e32().unwrap_or(opcode) {
        op::V_ADD_U32_e32
        | op::V_ADD_CO_U32_e32
        | op::V_SUBREV_U32_e32
        | op::V_SUBREV_CO_U32_e32
        | op::V_OR_B32_e32
        | op::V_XOR_B32_e32
        | op::V_MAX_U32_e32 => value == 0,
        op::V_AND_B32_e32 | op::V_MIN_U32_e32 => value as u32 == u32::MAX,
        op::V_MIN_I32_e32 => value as i32 == i32::MAX,
        op::V_MAX_I32_e32 => value as i32 == i32::MIN,
        op::V_MUL_I32_I24_e32 | op::V_MUL_U32_U24_e32 => value == 1,
        _ => false,
    }
}

fn dpp_opcode(reader: InstRef<'_>, shrinks: bool) -> Option<Opcode> {
    let (opcode, subtarget) = (reader.opcode(), &*reader.function.subtarget);
    let short = if shrinks { opcode.e32() } else { Some(opcode) }.and_then(Opcode::dpp32);
    let long = opcode.dpp64().filter(|_| subtarget.has_vop3_dpp());
    short.into_iter().chain(long).find(|form| subtarget.encodes(*form))
}

/// Checks that the DPP form has a place for all that the reader says.
fn check_operands(reader: InstRef<'_>, form: Opcode) -> Result<(), &'static str> {
    let desc = reader.desc();
    let is_compare = form.desc().is_vopc() || reader.opcode().e32().is_some_and(|short| short.desc().is_vopc());
    let has = |name, bit| reader.imm(name).unwrap_or(0) & bit != 0;
    let selects_result = desc.is_vop3() && !desc.is_vop3p() && has(Name::Src0Modifiers, SELECT_HIGH);
    let moves_low = selects_result || MODIFIERS.into_iter().any(|name| has(name, SELECT_LOW));
    let moves_high = !MODIFIERS.into_iter().all(|name| has(name, SELECT_HIGH));
    let has_selector = |name| reader.function.subtarget.has_vop3_dpp() && reader.opcode().has_operand(name);
    if !form.has_operand(Name::Old) && !is_compare {
        Err("accumulates into its result, which leaves its DPP form no `old`")
    } else if reader.operand(Name::Src2).is_some() && !form.has_operand(Name::Src2) {
        Err("has a third source, which its DPP form lacks")
    } else if MODIFIERS.into_iter().any(|name| reader.opcode().has_operand(name) && !form.has_operand(name)) {
        Err("has source modifiers, which its DPP form lacks")
    } else if (has_selector(Name::OpSel) && moves_low) || (has_selector(Name::OpSelHi) && moves_high) {
        Err("selects halves of its registers, which DPP cannot")
    } else {
        Ok(())
    }
}

fn operand_for(reader: InstRef<'_>, shuffle: &Shuffle, old: RegOperand, name: Option<Name>) -> Operand {
    match name {
        Some(Name::Old) => old.into(),
        Some(Name::Src0) => shuffle.source.into(),
        Some(Name::DppCtrl) => Operand::Imm(shuffle.control),
        Some(Name::RowMask) => Operand::Imm(shuffle.row_mask),
        Some(Name::BankMask) => Operand::Imm(shuffle.bank_mask),
        Some(Name::BoundCtrl) => Operand::Imm((shuffle.idle == Idle::None).into()),
        Some(Name::OpSel) => Operand::Imm(0),
        Some(Name::OpSelHi) => Operand::Imm(0b111),
        _ => name.and_then(|name| reader.operand(name).copied()).unwrap_or(Operand::Imm(0)),
    }
}
