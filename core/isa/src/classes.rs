//! Register classes: those of one width in each file, and those that operands demand.

use mird_mir::{AsmKind, Function, InstRef, OperandRef, Reg, RegOperand, VReg};
use mird_target::class::*;
use mird_target::{RegClass, Subtarget};

/// The widths that registers and spill instructions have, in dwords.
pub(crate) const WIDTHS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

/// For each of [`WIDTHS`]: VGPRs, AGPRs and either, each at any and at an even start; then SGPRs.
const BY_WIDTH: [[RegClass; 7]; WIDTHS.len()] = [
    [VGPR_32, VGPR_32, AGPR_32, AGPR_32, AV_32, AV_32, SREG_32],
    [VREG_64, VREG_64_ALIGN2, AREG_64, AREG_64_ALIGN2, AV_64, AV_64_ALIGN2, SREG_64],
    [VREG_96, VREG_96_ALIGN2, AREG_96, AREG_96_ALIGN2, AV_96, AV_96_ALIGN2, SGPR_96],
    [VREG_128, VREG_128_ALIGN2, AREG_128, AREG_128_ALIGN2, AV_128, AV_128_ALIGN2, SGPR_128],
    [VREG_160, VREG_160_ALIGN2, AREG_160, AREG_160_ALIGN2, AV_160, AV_160_ALIGN2, SGPR_160],
    [VREG_192, VREG_192_ALIGN2, AREG_192, AREG_192_ALIGN2, AV_192, AV_192_ALIGN2, SGPR_192],
    [VREG_224, VREG_224_ALIGN2, AREG_224, AREG_224_ALIGN2, AV_224, AV_224_ALIGN2, SGPR_224],
    [VREG_256, VREG_256_ALIGN2, AREG_256, AREG_256_ALIGN2, AV_256, AV_256_ALIGN2, SGPR_256],
    [VREG_288, VREG_288_ALIGN2, AREG_288, AREG_288_ALIGN2, AV_288, AV_288_ALIGN2, SGPR_288],
    [VREG_320, VREG_320_ALIGN2, AREG_320, AREG_320_ALIGN2, AV_320, AV_320_ALIGN2, SGPR_320],
    [VREG_352, VREG_352_ALIGN2, AREG_352, AREG_352_ALIGN2, AV_352, AV_352_ALIGN2, SGPR_352],
    [VREG_384, VREG_384_ALIGN2, AREG_384, AREG_384_ALIGN2, AV_384, AV_384_ALIGN2, SGPR_384],
    [VREG_512, VREG_512_ALIGN2, AREG_512, AREG_512_ALIGN2, AV_512, AV_512_ALIGN2, SGPR_512],
    [VREG_1024, VREG_1024_ALIGN2, AREG_1024, AREG_1024_ALIGN2, AV_1024, AV_1024_ALIGN2, SGPR_1024],
];

/// The files that a class draws from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Files {
    /// VGPRs.
    Vgpr,
    /// AGPRs.
    Agpr,
    /// VGPRs and AGPRs.
    Vector,
    /// Scalar registers.
    Sgpr,
}

fn classes_of_width(bits: u32) -> Option<&'static [RegClass; 7]> {
    WIDTHS.iter().position(|dwords| dwords * 32 == bits).map(|row| &BY_WIDTH[row])
}

/// The class of the registers of `bits` bits in these files that the subtarget's instructions accept.
pub fn class_for_width(subtarget: &Subtarget, files: Files, bits: u32) -> Option<RegClass> {
    let aligned = usize::from(subtarget.needs_aligned_vgprs());
    match (files, bits) {
        (Files::Vgpr, 1) => Some(VREG_1),
        (Files::Vgpr, 16) => Some(VGPR_16),
        (Files::Agpr, 16) => Some(AGPR_LO16),
        (Files::Sgpr, 16) => Some(SREG_32),
        (Files::Sgpr, _) => Some(classes_of_width(bits)?[6]),
        _ => Some(classes_of_width(bits)?[2 * files as usize + aligned]),
    }
}

/// The class of the same width as `class` in other files.
pub fn equivalent_class(subtarget: &Subtarget, class: RegClass, files: Files) -> Option<RegClass> {
    match (files, class.size_in_bits()) {
        (Files::Sgpr, 32) => Some(SGPR_32),
        (_, bits) => class_for_width(subtarget, files, bits),
    }
}

/// The widest class that a value of `class` could live in if no instruction constrained it.
pub fn largest_legal_super_class(subtarget: &Subtarget, class: RegClass) -> RegClass {
    // llc widens only these sizes.
    let widens = subtarget.has_mai_insts() && matches!(class.dwords(), 1..=6 | 8 | 16 | 32);
    let row = classes_of_width(class.size_in_bits()).filter(|_| widens);
    row.and_then(|row| Some(row[4 + row[..4].iter().position(|known| *known == class)? % 2])).unwrap_or(class)
}

/// Whether `reg` is, or can only be given, a scalar register.
pub fn is_sgpr(f: &Function, reg: impl Into<Reg>) -> bool {
    f.class_of(reg.into()).is_some_and(RegClass::is_sgpr)
}

/// Whether `reg` is, or can only be given, a VGPR.
pub fn is_vgpr(f: &Function, reg: impl Into<Reg>) -> bool {
    f.class_of(reg.into()).is_some_and(RegClass::is_vgpr)
}

/// Whether `reg` is, or can only be given, an AGPR.
pub fn is_agpr(f: &Function, reg: impl Into<Reg>) -> bool {
    f.class_of(reg.into()).is_some_and(RegClass::is_agpr)
}

/// The class of the part of a register that an operand accesses.
pub fn accessed_class(f: &Function, operand: RegOperand) -> Option<RegClass> {
    f.class_of(operand.reg)?.sub_reg_class(operand.sub)
}

/// The class that an instruction demands of its operand at `index`, if any.
pub fn operand_constraint(inst: InstRef<'_>, index: usize) -> Option<RegClass> {
    if !inst.is_inline_asm() {
        return inst.function.subtarget.operand_class(inst.opcode(), index);
    }
    let operand = inst.reg_at(index)?;
    let (_, group) = inst.asm_group_of(operand.tied_to().filter(|_| operand.is_use()).unwrap_or(index))?;
    group.class().filter(|_| matches!(group.kind(), AsmKind::Use | AsmKind::Def | AsmKind::EarlyClobberDef))
}

/// What is left of `class` if a register of it is to be the operand at `at`.
pub fn constrain_by_operand(f: &Function, at: OperandRef, class: RegClass) -> Option<RegClass> {
    let sub = f.reg_operand(at).sub;
    match (operand_constraint(f.inst(at.inst), at.index), sub.is_some()) {
        (Some(demanded), true) => class.matching_super_class(demanded, sub),
        (Some(demanded), false) => class.common_sub_class(demanded),
        (None, true) => class.sub_class_with_sub_reg(sub),
        (None, false) => Some(class),
    }
}

/// What is left of `class` after every operand that names `reg` in the bundle of `inst`.
pub fn constrain_by_bundle(inst: InstRef<'_>, reg: VReg, class: RegClass) -> Option<RegClass> {
    let mut places = inst.bundle_regs().filter(|(_, operand)| operand.reg == reg);
    places.try_fold(class, |class, (at, _)| constrain_by_operand(inst.function, at, class))
}

/// Gives `reg` the widest class that all its operands allow. Returns whether that is a change.
pub fn recompute_class(f: &mut Function, reg: VReg) -> bool {
    let old = f.class(reg);
    let differs = |class: &RegClass| *class != old;
    let widest = Some(largest_legal_super_class(&f.subtarget, old)).filter(differs);
    let new = widest.and_then(|widest| {
        f.refs(reg).try_fold(widest, |class, (at, _)| constrain_by_operand(f, at, class).filter(differs))
    });
    new.inspect(|class| f.set_class(reg, *class)).is_some()
}
