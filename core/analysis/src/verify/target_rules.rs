//! AMDGPU's rules for the operands of its own instructions, other than those of memory accesses.

use mird_isa::{is_inline_operand, is_sgpr, uses_constant_bus};
use mird_mir::{InstRef, Operand, Reg, RegOperand};
use mird_target::{Feature, Generation, Name, OperandInfo, OperandType, op, reg};
use smallvec::SmallVec;

use super::{Check, memory_rules};

/// The bits of a source's modifiers.
const NEGATE: i64 = 1;
const ABSOLUTE: i64 = 2;
const SIGN_EXTEND: i64 = 16;

/// The last value of an SDWA selector, which takes the whole dword.
const SELECT_DWORD: i64 = 6;
/// The `dst_unused` that keeps the bits that are not written.
const UNUSED_PRESERVE: i64 = 2;

pub(super) fn check(inst: InstRef<'_>) -> Check {
    let desc = inst.desc();
    for (index, (operand, info)) in inst.operands().iter().zip(desc.operands()).enumerate() {
        explicit_operand(inst, operand, info).map_err(|message| format!("operand {index}: {message}"))?;
    }
    if reads_exec(inst) {
        require!(
            inst.uses().any(|(_, input)| input.is_implicit() && input.reg == reg::EXEC),
            "expected 'implicit $exec'"
        );
    }
    if desc.is_salu() {
        scalar(inst)?;
    }
    if desc.is_valu() {
        constant_bus(inst)?;
    }
    if desc.is_sdwa() {
        sdwa(inst)?;
    }
    if let Some(control) = inst.imm(Name::DppCtrl) {
        dpp(inst, control)?;
    }
    particular(inst)?;
    memory_rules::check(inst)
}

#[inline]
fn explicit_operand(inst: InstRef<'_>, operand: &Operand, info: &OperandInfo) -> Check {
    use OperandType::*;
    let (subtarget, kind) = (&*inst.function.subtarget, info.kind());
    match *operand {
        Operand::Float { .. } => return Err("a float must be given by its bits".into()),
        Operand::Reg(reg) => {
            require!(!matches!(kind, KImm32 | KImm64 | InlineSplitBarrierInt32), "expected an immediate");
            let may_be_odd =
                inst.desc().is_spill() || matches!(inst.opcode(), op::AV_MOV_B64_IMM_PSEUDO | op::V_MOV_B64_PSEUDO);
            require!(
                may_be_odd || !subtarget.needs_aligned_vgprs() || !is_odd_tuple(inst, reg),
                "a vector tuple must be even-aligned"
            );
        }
        _ if kind.is_reg_or_inline() || kind == InlineSplitBarrierInt32 => {
            require!(is_inline_operand(subtarget, operand, kind), "it cannot be a literal");
        }
        Operand::Imm(_) | Operand::Frame(_) => {}
        _ => require!(!matches!(kind, Immediate | KImm32 | KImm64), "expected an immediate"),
    }
    Ok(())
}

/// Whether an operand is several vector registers that may start at an odd one.
#[inline]
fn is_odd_tuple(inst: InstRef<'_>, operand: RegOperand) -> bool {
    let Some(class) = inst.function.class_of(operand.reg).filter(|class| class.dwords() > 1) else { return false };
    let is_tuple =
        (class.is_vgpr() || class.is_agpr() || class.is_av()) && (operand.sub.is_none() || operand.sub.size() > 32);
    is_tuple && !memory_rules::starts_even(inst.function, operand)
}

fn reads_exec(inst: InstRef<'_>) -> bool {
    let desc = inst.desc();
    let moves_one_lane = matches!(
        inst.opcode(),
        op::V_READLANE_B32 | op::V_WRITELANE_B32 | op::SI_RESTORE_S32_FROM_VGPR | op::SI_SPILL_S32_TO_VGPR
    );
    if desc.is_valu() { !moves_one_lane } else { !(desc.is_pre_isel() || desc.is_salu() || desc.is_smrd()) }
}

fn described<'f>(inst: InstRef<'f>, name: Name) -> Option<(&'f Operand, &'static OperandInfo)> {
    inst.desc().operand_index(name).map(|index| (&inst.operands()[index], &inst.desc().operands()[index]))
}

fn scalar(inst: InstRef<'_>) -> Check {
    let (desc, subtarget) = (inst.desc(), &*inst.function.subtarget);
    if desc.is_sop2() || desc.is_sopc() {
        let literal = |name| {
            let (operand, info) = described(inst, name)?;
            let is_free = matches!(operand, Operand::Reg(_) | Operand::Frame(_))
                || is_inline_operand(subtarget, operand, info.kind());
            (!is_free).then_some(operand)
        };
        require!(
            literal(Name::Src0).zip(literal(Name::Src1)).is_none_or(|(a, b)| a == b),
            "there is room for only one literal"
        );
    }
    match inst.operand(Name::Simm16).filter(|_| desc.is_sopk()) {
        Some(target) if desc.is_branch() => require!(target.as_block().is_some(), "expected a block"),
        Some(&Operand::Imm(value)) => {
            let is_unsigned = matches!(
                inst.opcode(),
                op::S_CMPK_EQ_U32
                    | op::S_CMPK_LG_U32
                    | op::S_CMPK_GT_U32
                    | op::S_CMPK_GE_U32
                    | op::S_CMPK_LT_U32
                    | op::S_CMPK_LE_U32
                    | op::S_GETREG_B32
                    | op::S_GETREG_B32_const
            );
            let fits = if is_unsigned { u16::try_from(value).is_ok() } else { i16::try_from(value).is_ok() };
            require!(fits, "{value} does not fit in 16 bits");
        }
        _ => {}
    }
    if subtarget.has_gfx1250_insts()
        && let Some((at, base)) =
            inst.find_use(reg::SRC_FLAT_SCRATCH_BASE_HI).filter(|(_, base)| base.reg == reg::SRC_FLAT_SCRATCH_BASE_HI)
    {
        require!(
            base.is_implicit() || mird_isa::is_register_legal(inst, at.index, base),
            "a 64-bit operation cannot read {}",
            base.reg
        );
    }
    Ok(())
}

fn constant_bus(inst: InstRef<'_>) -> Check {
    let (f, desc) = (inst.function, inst.desc());
    let sources: &[Name] = match desc.operand_index(Name::Src0) {
        Some(_) => &[Name::Src0, Name::Src1, Name::Src2],
        None => &[Name::Src0X, Name::Vsrc1X, Name::Src0Y, Name::Vsrc1Y],
    };
    let selects_lane_by_m0 = inst.opcode() == op::V_WRITELANE_B32;
    let mut literal = inst.operand(Name::Imm);
    let mut sgprs = SmallVec::<[Reg; 4]>::new();
    for (operand, info) in sources.iter().filter_map(|name| described(inst, *name)) {
        match operand {
            _ if !uses_constant_bus(f, operand, info) => {}
            Operand::Reg(sgpr) if selects_lane_by_m0 && sgpr.reg == reg::M0 => {}
            Operand::Reg(sgpr) => sgprs.extend((!sgprs.contains(&sgpr.reg)).then_some(sgpr.reg)),
            _ if selects_lane_by_m0 || operand.as_frame().is_some() => {}
            _ => require!(*literal.get_or_insert(operand) == operand, "there is room for only one literal"),
        }
    }
    let inputs = inst.implicit_operands().iter().filter_map(Operand::as_reg).filter(|operand| operand.is_use());
    let implicit = inputs
        .filter_map(RegOperand::phys)
        .find(|input| matches!(*input, reg::VCC | reg::VCC_LO | reg::VCC_HI | reg::M0 | reg::FLAT_SCR))
        .filter(|input| !selects_lane_by_m0 && !sgprs.iter().any(|sgpr| sgpr.overlaps(*input)));
    let carried = sgprs.len() + usize::from(literal.is_some()) + usize::from(implicit.is_some());
    require!(
        carried <= 1 || carried <= f.subtarget.constant_bus_limit(inst.opcode()) as usize,
        "the constant bus cannot carry {carried} values"
    );
    require!(
        literal.is_none() || !desc.is_vop3() || f.subtarget.has_vop3_literal(),
        "VOP3 takes no literal on this processor"
    );
    Ok(())
}

fn sdwa(inst: InstRef<'_>) -> Check {
    let (f, subtarget) = (inst.function, &*inst.function.subtarget);
    let is_set = |name| inst.operand(name).is_some_and(|operand| *operand != Operand::Imm(0));
    require!(subtarget.has(Feature::Sdwa), "this processor has no SDWA");
    let mut selectors = [Name::Src0Sel, Name::Src1Sel, Name::DstSel].into_iter().filter_map(|name| inst.imm(name));
    require!(selectors.all(|selector| (0..=SELECT_DWORD).contains(&selector)), "an SDWA selector is out of range");
    for (operand, info) in
        [Name::Vdst, Name::Src0, Name::Src1, Name::Src2].into_iter().filter_map(|name| described(inst, name))
    {
        if subtarget.has(Feature::SdwaScalar) {
            require!(operand.is_reg() || is_inline_operand(subtarget, operand, info.kind()), "SDWA takes no literal");
        } else {
            require!(operand.is_reg() && !is_sgpr(f, operand.reg()), "SDWA takes only VGPRs on this processor");
        }
    }
    require!(subtarget.has(Feature::SdwaOmod) || !is_set(Name::Omod), "SDWA has no output modifier on this processor");
    if inst.opcode().basic_from_sdwa().is_some_and(|basic| basic.desc().is_vopc()) {
        match inst.operand(Name::Vdst).filter(|_| !subtarget.has(Feature::SdwaSdst)) {
            Some(result) => require!(result.reg() == reg::VCC, "an SDWA compare can only write $vcc on this processor"),
            None => require!(
                subtarget.has(Feature::SdwaOutModsVopc) || !(is_set(Name::Clamp) || is_set(Name::Omod)),
                "an SDWA compare has no clamp or output modifier on this processor"
            ),
        }
    }
    if inst.imm(Name::DstUnused) == Some(UNUSED_PRESERVE) {
        let kept = inst.reg(Name::Vdst).and_then(|result| Some((result, inst.reg_at(result.tied_to()?)?)));
        require!(
            kept.is_some_and(|(result, kept)| kept.is_implicit()
                && kept.is_use()
                && (!kept.reg.is_physical() || kept.reg == result.reg)),
            "a result that keeps its other bits must be tied to an implicit use of them"
        );
    }
    Ok(())
}

fn dpp(inst: InstRef<'_>, control: i64) -> Check {
    let subtarget = &*inst.function.subtarget;
    let is_gfx10_on = subtarget.generation() >= Generation::Gfx10;
    let shares_row = (0x150..=0x15f).contains(&control);
    let exists = match control {
        // Quad permutations, row shifts and rotations, and mirrors.
        0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 => true,
        // Wave shifts and rotations, and broadcasts.
        0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => !is_gfx10_on,
        // Row masks.
        0x160..=0x16f => is_gfx10_on,
        _ => shares_row && (is_gfx10_on || subtarget.has_gfx90a_insts()),
    };
    require!(exists, "this processor has no dpp_ctrl {control:#x}");
    let is_wide = |name| {
        described(inst, name)
            .and_then(|(_, info)| subtarget.class_of(info))
            .is_some_and(|class| class.is_vgpr() && class.dwords() == 2)
    };
    let is_double = subtarget.has(Feature::Dpp64bit)
        && match inst.opcode() {
            op::V_MOV_B64_DPP_PSEUDO => false,
            opcode if opcode.is_dp_alu_dpp_32bit() => subtarget.has_gfx1250_insts(),
            _ => [Name::Vdst, Name::Src0, Name::Src1, Name::Src2].into_iter().any(is_wide),
        };
    require!(shares_row || !is_double, "a 64-bit operation can only share a lane within its row");
    Ok(())
}

/// Rules that bind one or a few opcodes.
fn particular(inst: InstRef<'_>) -> Check {
    let f = inst.function;
    let modifiers = |name| inst.imm(name).unwrap_or(0);
    match inst.opcode() {
        op::V_DIV_SCALE_F32_e64 | op::V_DIV_SCALE_F64_e64 => {
            if let [Some(first), Some(second), Some(third)] =
                [Name::Src0, Name::Src1, Name::Src2].map(|name| inst.reg(name))
            {
                require!(
                    first.reg == second.reg || first.reg == third.reg,
                    "the first source must be one of the other two"
                );
            }
            let all = modifiers(Name::Src0Modifiers) | modifiers(Name::Src1Modifiers) | modifiers(Name::Src2Modifiers);
            require!(all & ABSOLUTE == 0, "the encoding has no 'abs' modifier");
        }
        op::V_CVT_F32_FP8_sdwa | op::V_CVT_F32_BF8_sdwa | op::V_CVT_PK_F32_FP8_sdwa | op::V_CVT_PK_F32_BF8_sdwa => {
            require!(
                modifiers(Name::Src0Modifiers) & (NEGATE | ABSOLUTE | SIGN_EXTEND) == 0,
                "the source takes no modifiers"
            );
        }
        op::V_MOVRELS_B32_e32 | op::V_MOVRELS_B32_e64 => relative_move(inst, Name::Src0)?,
        op::V_MOVRELD_B32_e32 | op::V_MOVRELD_B32_e64 => relative_move(inst, Name::Vdst)?,
        op::V_ACCVGPR_WRITE_B32_e64 => require!(
            f.subtarget.has_gfx90a_insts() || inst.reg(Name::Src0).is_none_or(|source| !is_sgpr(f, source.reg)),
            "an AGPR cannot be written from an SGPR on this processor"
        ),
        op::G_AMDGPU_WAVE_ADDRESS => {
            require!(inst.reg_at(1).is_some_and(|base| !base.reg.is_virtual()), "expected a physical SGPR")
        }
        _ => {}
    }
    Ok(())
}

/// A move that `$m0` indexes names the whole vector implicitly, and writes it through a tied pair.
fn relative_move(inst: InstRef<'_>, indexed: Name) -> Check {
    let first = inst.desc().num_operands() + inst.desc().implicit_uses().len();
    let writes = indexed == Name::Vdst;
    let vector = inst.reg_at(first + usize::from(writes)).filter(|vector| vector.is_use());
    let Some((vector, element)) = vector.zip(inst.reg(indexed)) else {
        return Err("expected the whole vector as an implicit operand".into());
    };
    require!(!writes || vector.tied_to() == Some(first), "the vector's implicit def and use must be tied");
    let is_part = if element.reg.is_physical() { vector.reg != element.reg } else { element.sub.is_some() };
    require!(is_part && vector.reg.contains(element.reg), "the indexed register must be a part of the implicit vector");
    Ok(())
}
