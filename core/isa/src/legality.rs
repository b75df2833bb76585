//! Whether an instruction could take a given operand: by its class, the constant bus and the limit on literals.

use mird_mir::{Function, InstRef, Operand, RegOperand};
use mird_target::{Feature, Generation, Name, Opcode, OperandInfo, OperandType, Subtarget, class, op, reg};
use smallvec::SmallVec;

use crate::{is_agpr, is_inline_64, is_inline_operand, is_sgpr, largest_legal_super_class};

/// The bits of a packed source's modifiers that choose its halves.
const HALF_SELECTORS: i64 = 0b1100;

/// Whether `operand` could stand at `index` of the instruction, beside its other operands.
pub fn is_operand_legal(inst: InstRef<'_>, index: usize, operand: &Operand) -> bool {
    let (subtarget, desc) = (&*inst.function.subtarget, inst.desc());
    let Some(info) = desc.operands().get(index) else { return false };
    let fits_beside_others = if is_inline_operand(subtarget, operand, info.kind()) {
        subtarget.has_gfx1250_insts() || !is_scalar_half_transcendental(inst.opcode())
    } else if desc.is_valu() {
        !uses_constant_bus(inst.function, operand, info) || fits_constant_bus(inst, index, operand)
    } else {
        !desc.is_salu() || operand.is_reg() || is_only_literal(inst, index, operand)
    };
    fits_beside_others
        && match operand {
            Operand::Reg(reg) => is_register_legal(inst, index, *reg),
            Operand::Imm(value) if !is_encodable_in_wide_operand(inst, info.kind(), *value) => false,
            _ => !info.has_class() || is_immediate_legal(subtarget, inst.opcode(), index, operand),
        }
}

fn is_scalar_half_transcendental(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::V_S_EXP_F16_e64 | op::V_S_LOG_F16_e64 | op::V_S_RCP_F16_e64 | op::V_S_RSQ_F16_e64 | op::V_S_SQRT_F16_e64
    )
}

/// Whether a vector instruction gets this operand over the bus that carries SGPRs and literals.
pub fn uses_constant_bus(f: &Function, operand: &Operand, info: &OperandInfo) -> bool {
    match operand {
        Operand::Reg(reg) => register_uses_constant_bus(f, *reg),
        _ => !is_inline_operand(&f.subtarget, operand, info.kind()),
    }
}

fn register_uses_constant_bus(f: &Function, operand: RegOperand) -> bool {
    match operand.phys() {
        None => is_sgpr(f, operand.reg),
        Some(reg::SGPR_NULL | reg::SGPR_NULL64) => false,
        Some(reg) if operand.is_implicit() => matches!(reg, reg::VCC | reg::VCC_LO | reg::M0),
        Some(reg) => class::SREG_32.contains(reg) || class::SREG_64.contains(reg),
    }
}

/// Whether the distinct SGPRs and literals stay within their limits, with `operand` at `index`.
fn fits_constant_bus(inst: InstRef<'_>, index: usize, operand: &Operand) -> bool {
    let (f, desc) = (inst.function, inst.desc());
    let mut carried = SmallVec::<[&Operand; 4]>::from_slice(&[operand]);
    for (position, other) in inst.operands().iter().enumerate().filter(|(position, _)| *position != index) {
        let needs_bus = match (other, desc.operands().get(position)) {
            (Operand::Reg(reg), _) => reg.is_use() && register_uses_constant_bus(f, *reg),
            (_, info) => info.is_some_and(|info| info.kind().is_source() && uses_constant_bus(f, other, info)),
        };
        if needs_bus && !carried.iter().any(|known| known.same_as(other)) {
            carried.push(other);
        }
    }
    let literal_limit = usize::from(!desc.is_vop3() || f.subtarget.has_vop3_literal());
    carried.len() <= f.subtarget.constant_bus_limit(inst.opcode()) as usize
        && carried.iter().filter(|operand| !operand.is_reg()).count() <= literal_limit
}

/// Whether a scalar instruction has no other literal. A stack object may become one.
fn is_only_literal(inst: InstRef<'_>, index: usize, literal: &Operand) -> bool {
    let mut others = inst.operands().iter().zip(inst.desc().operands()).enumerate().filter(|(at, _)| *at != index);
    others.all(|(_, (other, info))| match other {
        Operand::Reg(_) | Operand::Mask(_) => true,
        Operand::Frame(_) => false,
        _ => other == literal || is_inline_operand(&inst.function.subtarget, other, info.kind()),
    })
}

/// A 32-bit literal is the high half of a double, and is zero-extended to any other 64-bit operand.
fn is_encodable_in_wide_operand(inst: InstRef<'_>, kind: OperandType, value: i64) -> bool {
    let subtarget = &*inst.function.subtarget;
    let has_wide_literal = subtarget.has_64bit_literals() && inst.desc().size() == 4;
    match kind {
        OperandType::RegImmFp64 => is_inline_64(subtarget, value) || value as u32 == 0 || has_wide_literal,
        OperandType::RegImmInt64 | OperandType::RegImmV2Int32 | OperandType::RegImmV2Fp32 => {
            let is_short = (i32::MIN.into()..=u32::MAX.into()).contains(&value);
            is_inline_64(subtarget, value) || if is_short { value as i32 >= 0 } else { has_wide_literal }
        }
        _ => true,
    }
}

/// Whether the opcode takes this immediate or symbol at `index`, whatever its other operands are.
pub fn is_immediate_legal(subtarget: &Subtarget, opcode: Opcode, index: usize, operand: &Operand) -> bool {
    let desc = opcode.desc();
    let Some(kind) = desc.operands().get(index).map(OperandInfo::kind) else { return false };
    if !is_inline_operand(subtarget, operand, kind) {
        return kind == OperandType::Immediate
            || (kind.is_reg_or_imm() && (!desc.is_vop3() || subtarget.has_vop3_literal()));
    }
    let is_accumulator =
        kind.is_accumulator_or_inline() || (desc.is_mai() && desc.operand_index(Name::Src2) == Some(index));
    kind.is_source() && !(is_accumulator && subtarget.has(Feature::MfmaInlineLiteralBug))
}

/// Whether the instruction takes this register at `index`, the constant bus aside.
pub fn is_register_legal(inst: InstRef<'_>, index: usize, operand: RegOperand) -> bool {
    let (f, subtarget) = (inst.function, &*inst.function.subtarget);
    let Some(info) = inst.desc().operands().get(index) else { return false };
    let Some(demanded) = subtarget.class_of(info) else { return info.kind() == OperandType::Unknown };
    let fits = match (operand.phys(), f.class_of(operand.reg)) {
        (Some(reg), _) => demanded.contains(reg),
        (_, Some(class)) if operand.sub.is_some() => {
            largest_legal_super_class(subtarget, class).matching_super_class(demanded, operand.sub).is_some()
        }
        (_, class) => class.and_then(|class| demanded.common_sub_class(class)).is_some(),
    };
    fits && if is_sgpr(f, operand.reg) {
        takes_scalar(inst, info.name(), operand)
    } else {
        takes_vector(inst, info.name(), is_agpr(f, operand.reg))
    }
}

/// The exceptions among operands whose class has scalar registers.
fn takes_scalar(inst: InstRef<'_>, name: Option<Name>, operand: RegOperand) -> bool {
    let (f, subtarget) = (inst.function, &*inst.function.subtarget);
    if inst.opcode().is_packed_fp32() && subtarget.generation() >= Generation::Gfx12 {
        // Only the first SGPR of the pair is read.
        let modifiers = match name {
            Some(Name::Src0) => inst.imm(Name::Src0Modifiers),
            Some(Name::Src1) => inst.imm(Name::Src1Modifiers),
            Some(Name::Src2) => inst.imm(Name::Src2Modifiers),
            _ => None,
        };
        return modifiers.unwrap_or(0) & HALF_SELECTORS == 0;
    }
    if operand.reg == reg::SRC_FLAT_SCRATCH_BASE_HI && inst.desc().is_salu() && subtarget.has_gfx1250_insts() {
        let result = inst.reg(Name::Sdst).and_then(|result| f.class_of(result.reg));
        return result.is_none_or(|class| class.size_in_bits() != 64)
            && !matches!(inst.opcode(), op::S_BITCMP0_B64 | op::S_BITCMP1_B64);
    }
    inst.opcode() != op::V_ACCVGPR_WRITE_B32_e64 || subtarget.has_gfx90a_insts()
}

/// Memory instructions reach AGPRs only from gfx90a on, and keep their data and result in one file.
fn takes_vector(inst: InstRef<'_>, name: Option<Name>, wants_agpr: bool) -> bool {
    let (f, desc) = (inst.function, inst.desc());
    let is_memory = inst.may_load() || inst.may_store() || desc.is_ds() || desc.is_mimg();
    let has_agprs = if is_memory { f.subtarget.has_gfx90a_insts() } else { f.subtarget.has_mai_insts() };
    let data = if desc.is_ds() { Name::Data0 } else { Name::Vdata };
    let agrees = |other| inst.reg(other).is_none_or(|other| is_agpr(f, other.reg) == wants_agpr);
    (has_agprs || !wants_agpr)
        && (name != Some(Name::Vdst) || agrees(data))
        && (name != Some(data) || (agrees(Name::Vdst) && agrees(Name::Data1)))
}
