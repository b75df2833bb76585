//! Replaces an accumulating instruction by the form whose result has a register of its own.

use mird_analysis::Analyses;
use mird_isa::{is_inline_operand, is_operand_legal, is_sgpr};
use mird_mir::{Function, Inst, InstExtras, InstFlags, InstRef, Operand, Reg, RegFlags, Substitution};
use mird_target::{Feature, Name, Opcode, Subtarget, op};
use smallvec::{SmallVec, smallvec};

use crate::upkeep::Upkeep;

/// The instruction that is to replace another.
struct Untied {
    opcode: Opcode,
    operands: SmallVec<[Operand; 12]>,
    flags: InstFlags,
    /// The move whose constant it takes in.
    folded: Option<Inst>,
}

/// The untied opcodes of one multiply-accumulate.
struct Forms {
    general: Opcode,
    /// Those with a literal addend and with a literal factor.
    literal: Option<(Opcode, Opcode)>,
}

impl Forms {
    fn of(subtarget: &Subtarget, opcode: Opcode) -> Option<Forms> {
        let with_literals = |general, addend, factor| (general, Some((addend, factor)));
        let (general, literal) = match opcode {
            op::V_MAC_F16_e32 | op::V_MAC_F16_e64 => with_literals(op::V_MAD_F16_e64, op::V_MADAK_F16, op::V_MADMK_F16),
            op::V_MAC_F32_e32 | op::V_MAC_F32_e64 => with_literals(op::V_MAD_F32_e64, op::V_MADAK_F32, op::V_MADMK_F32),
            op::V_FMAC_F32_e32 | op::V_FMAC_F32_e64 => {
                with_literals(op::V_FMA_F32_e64, op::V_FMAAK_F32, op::V_FMAMK_F32)
            }
            op::V_FMAC_F64_e32 | op::V_FMAC_F64_e64 => {
                (op::V_FMA_F64_e64, subtarget.has(Feature::Gfx1250Insts).then_some((op::V_FMAAK_F64, op::V_FMAMK_F64)))
            }
            op::V_MAC_LEGACY_F32_e32 | op::V_MAC_LEGACY_F32_e64 => (op::V_MAD_LEGACY_F32_e64, None),
            op::V_FMAC_LEGACY_F32_e32 | op::V_FMAC_LEGACY_F32_e64 => (op::V_FMA_LEGACY_F32_e64, None),
            op::V_FMAC_F16_e32 | op::V_FMAC_F16_e64 | op::V_FMAC_F16_t16_e64 | op::V_FMAC_F16_fake16_e64 => {
                if subtarget.uses_real_true16() {
                    with_literals(op::V_FMA_F16_gfx9_t16_e64, op::V_FMAAK_F16_t16, op::V_FMAMK_F16_t16)
                } else if subtarget.has_true16_insts() {
                    with_literals(op::V_FMA_F16_gfx9_fake16_e64, op::V_FMAAK_F16_fake16, op::V_FMAMK_F16_fake16)
                } else {
                    with_literals(op::V_FMA_F16_gfx9_e64, op::V_FMAAK_F16, op::V_FMAMK_F16)
                }
            }
            _ => return None,
        };
        Some(Forms { general, literal })
    }
}

/// The constant that a move put in a source, and that move.
fn constant_in(f: &Function, source: &Operand) -> Option<(Operand, Option<Inst>)> {
    let def = f.inst(f.unique_def(source.reg().virt()?)?);
    let is_move = matches!(
        def.opcode(),
        op::V_MOV_B16_t16_e32
            | op::V_MOV_B16_t16_e64
            | op::V_MOV_B32_e32
            | op::V_MOV_B32_e64
            | op::V_MOV_B64_PSEUDO
            | op::V_MOV_B64_e32
            | op::V_MOV_B64_e64
            | op::S_MOV_B32
            | op::S_MOV_B64
            | op::S_MOV_B64_IMM_PSEUDO
            | op::V_ACCVGPR_WRITE_B32_e64
            | op::AV_MOV_B32_IMM_PSEUDO
            | op::AV_MOV_B64_IMM_PSEUDO
    );
    def.operands().get(1).filter(|value| is_move && value.is_imm()).map(|value| (*value, Some(def.id)))
}

/// The two-source encoding that holds one constant of a short multiply-accumulate as a literal.
fn with_literal(inst: InstRef, (addend_form, factor_form): (Opcode, Opcode), has_literal: bool) -> Option<Untied> {
    let (f, subtarget) = (inst.function, &inst.function.subtarget);
    let [result, a, b, addend] =
        [Name::Vdst, Name::Src0, Name::Src1, Name::Src2].map(|name| inst.operand(name).copied());
    let (result, a, b, addend) = (result?, a?, b?, addend?);
    if subtarget.constant_bus_limit(inst.opcode()) < 2 && a.is_reg() && is_sgpr(f, a.reg()) {
        return None;
    }
    let form = |opcode, [x, y, z]: [Operand; 3], folded| {
        subtarget.encodes(opcode).then(|| Untied {
            opcode,
            operands: smallvec![result, x, y, z],
            flags: inst.flags(),
            folded,
        })
    };
    let foldable = |source| constant_in(f, source).filter(|_| !has_literal);
    let first_factor = || {
        let (value, folded) = if has_literal { (a, None) } else { constant_in(f, &a)? };
        form(factor_form, [b, value, addend], folded)
            .filter(|_| factor_form.operand_index(Name::Src0).is_some_and(|index| is_operand_legal(inst, index, &b)))
    };
    foldable(&addend)
        .and_then(|(value, folded)| form(addend_form, [a, b, value], folded))
        .or_else(|| foldable(&b).and_then(|(value, folded)| form(factor_form, [a, value, addend], folded)))
        .or_else(first_factor)
}

fn untied_multiply_add(inst: InstRef) -> Option<Untied> {
    let subtarget = &inst.function.subtarget;
    let forms = Forms::of(subtarget, inst.opcode())?;
    let is_short = !inst.opcode().has_operand(Name::Src0Modifiers);
    let first = inst.find(Name::Src0)?.index;
    let source = &inst.operands()[first];
    if is_short && !source.is_reg() && !source.is_imm() {
        return None;
    }
    let has_literal =
        is_short && source.is_imm() && !is_inline_operand(subtarget, source, inst.desc().operands()[first].kind());
    if let Some(untied) =
        forms.literal.filter(|_| is_short).and_then(|opcodes| with_literal(inst, opcodes, has_literal))
    {
        return Some(untied);
    }
    if (has_literal && !subtarget.has_vop3_literal()) || !subtarget.encodes(forms.general) {
        return None;
    }
    let wanted = forms.general.desc().operands().iter();
    let operands =
        wanted.map(|info| info.name().and_then(|name| inst.operand(name)).map_or(Operand::Imm(0), Operand::from));
    Some(Untied { opcode: forms.general, operands: operands.collect(), flags: inst.flags(), folded: None })
}

fn untied(inst: InstRef) -> Option<Untied> {
    let same_operands = |opcode, flags| Untied {
        opcode,
        operands: inst.operands()[..inst.num_explicit_operands()].into(),
        flags,
        folded: None,
    };
    if let Some(opcode) = inst.opcode().mfma_early_clobber() {
        Some(same_operands(opcode, InstFlags::empty()))
    } else if inst.desc().is_wmma() {
        Some(same_operands(inst.opcode().wmma_three_address()?, inst.flags()))
    } else {
        untied_multiply_add(inst)
    }
}

/// Converts an instruction, or the only one in a bundle. Returns what stands in its place.
pub fn convert(f: &mut Function, analyses: &mut Analyses, head: Inst) -> Option<Inst> {
    let is_bundle = f.inst(head).is_bundle();
    let old = if is_bundle { f.next_inst(head).filter(|member| f.bundle_last(head) == *member)? } else { head };
    let Untied { opcode, operands, flags, folded } = untied(f.inst(old))?;
    let new = f.build(old, opcode).like(old).flags(flags).operands(operands).finish();
    let regs: SmallVec<[Reg; 8]> = f.inst(head).regs().map(|(_, operand)| operand.reg).collect();
    if is_bundle {
        f.erase(old);
        (0..f.operands(head).len()).for_each(|index| f.untie(f.inst(head).at(index)));
    }
    if let Some(constant) = folded {
        release_constant(f, constant, head);
        // To update intervals llc spends a register number here, which shifts those of all later registers.
        let reg = f.inst(constant).result().and_then(|result| result.virt());
        reg.filter(|_| analyses.intervals.is_some() && !is_bundle).map(|reg| f.clone_vreg(reg));
    }
    if !is_bundle {
        regs.iter().for_each(|reg| analyses.move_kill(*reg, old, new));
        carry_debug_number(f, old, new);
        analyses.replace(f, old, new);
    }
    analyses.refresh(f, regs.into_iter().filter(|reg| reg.is_virtual()));
    Some(if is_bundle { head } else { new })
}

/// Empties the move of a folded constant if `reader`, which is about to go or is a bundle's head, is its only reader.
fn release_constant(f: &mut Function, constant: Inst, reader: Inst) {
    let Some(reg) = f.inst(constant).result().and_then(|result| result.virt()) else { return };
    if f.unique_use(reg).is_some() {
        f.set_opcode(constant, op::IMPLICIT_DEF);
        f.truncate_operands(constant, 1);
        f.set_flag(f.inst(constant).at(0), RegFlags::DEAD, true);
    }
    let summary = f.inst(reader).find_use(reg).filter(|_| f.inst(reader).is_bundle());
    if let Some((at, _)) = summary.filter(|_| f.bundle(reader).skip(1).all(|member| !f.inst(member).reads(reg))) {
        f.remove_operand(at);
    }
}

/// Makes the debug references to the result of `old` lead to that of `new`.
fn carry_debug_number(f: &mut Function, old: Inst, new: Inst) {
    let number_of = |inst: Inst| f.inst(inst).extras().map_or(0, |extras| extras.debug_number);
    let old_number = number_of(old);
    if old_number != 0 {
        let debug_number = f.all_insts().map(number_of).max().unwrap_or(0).saturating_add(1);
        f.set_extras(new, InstExtras { debug_number, ..InstExtras::default() });
        f.substitutions.push(Substitution { from: (old_number, 0), to: (debug_number, 0), sub: 0 });
    }
}
