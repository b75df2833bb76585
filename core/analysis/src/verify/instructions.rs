//! Rules for single instructions that hold on every target, and for their order in a block.

use mird_mir::{AsmEffects, AsmGroup, Function, InstFlags, InstRef, LowType, Operand, Properties, Reg};
use mird_target::{NUM_SUB_REGS, RegClass, SubReg, op};
use rustc_hash::FxHashSet;

use super::{Check, Faults, generic, operands, target_rules};

pub(super) fn check(f: &Function, faults: &mut Faults<'_>) {
    if f.has(Properties::NO_VREGS) && f.num_vregs() != 0 {
        faults.note(None, None, Err("the function has virtual registers, though 'noVRegs' is true".into()));
    }
    let mut debug_numbers = FxHashSet::default();
    let has_debug_info = f.module.global(f.global).attachment("dbg").is_some();
    for &block in f.blocks() {
        let mut order = Order::default();
        for inst in f.insts(block).map(|inst| f.inst(inst)) {
            faults.at_inst(inst.id, order.next(inst).and_then(|()| instruction(inst)));
            let number = inst.extras().map_or(0, |extras| extras.debug_number);
            if number != 0 && (inst.desc().is_meta() || (has_debug_info && !debug_numbers.insert(number))) {
                faults.at_inst(
                    inst.id,
                    Err("a debug-instr-number is repeated, or is on an instruction with no code".into()),
                );
            }
        }
    }
}

/// What has come so far in a block.
#[derive(Default)]
struct Order {
    past_phis: bool,
    /// Whether a terminator has come, and if so whether only terminators may follow.
    ending: Option<bool>,
}

impl Order {
    #[inline]
    fn next(&mut self, inst: InstRef<'_>) -> Check {
        if inst.is_phi() {
            require!(!inst.function.has(Properties::NO_PHIS), "the function has a PHI, though 'noPhis' is true");
            require!(!self.past_phis, "a PHI follows an instruction that is not one");
        }
        self.past_phis |= !inst.is_phi();
        if inst.is_terminator() && !inst.is_inside_bundle() {
            self.ending.get_or_insert(inst.opcode() != op::G_INVOKE_REGION_START);
        } else {
            require!(inst.is_inside_bundle() || self.ending != Some(true), "only terminators may follow a terminator");
        }
        Ok(())
    }
}

fn instruction(inst: InstRef<'_>) -> Check {
    let (desc, given) = (inst.desc(), inst.operands().len());
    require!(given >= desc.num_operands(), "too few operands: {given} of {}", desc.num_operands());
    require!(
        !inst.has(InstFlags::NO_CONVERGENT) || desc.is_convergent(),
        "only a convergent opcode can be 'noconvergent'"
    );
    for access in inst.memory() {
        require!(!access.is_load() || inst.may_load(), "the instruction does not load, but has a load operand");
        require!(!access.is_store() || inst.may_store(), "the instruction does not store, but has a store operand");
    }
    operands::check(inst)?;
    if inst.opcode().is_target_specific() {
        return target_rules::check(inst);
    }
    match inst.opcode() {
        op::COPY => copy(inst),
        op::COPY_LANEMASK => lane_copy(inst),
        op::PHI => phi(inst),
        op::G_PHI => phi(inst).and_then(|()| generic::check(inst)),
        op::REG_SEQUENCE => reg_sequence(inst),
        op::INSERT_SUBREG => insertion(inst),
        op::INLINEASM | op::INLINEASM_BR => inline_asm(inst),
        op::DBG_VALUE | op::DBG_VALUE_LIST => {
            require!(
                given != 4 || inst.location() != mird_mir::DebugLoc::None,
                "the debug value has no debug-location"
            );
            Ok(())
        }
        _ if desc.is_pre_isel() => generic::check(inst),
        _ => Ok(()),
    }
}

fn type_of(f: &Function, reg: Reg) -> Option<LowType> {
    f[reg.virt()?].ty
}

fn copy(inst: InstRef<'_>) -> Check {
    let f = inst.function;
    let Some((to, from)) = inst.as_copy() else { return Err("a COPY needs two registers".into()) };
    let is_vector = |reg| mird_isa::is_vgpr(f, reg) || mird_isa::is_agpr(f, reg);
    let crosses = !f.has(Properties::IS_SSA) && mird_isa::is_sgpr(f, to.reg) && is_vector(from.reg);
    require!(!crosses, "a COPY cannot take a vector register to an SGPR");
    let (ty, other) = match (type_of(f, to.reg), type_of(f, from.reg)) {
        (None, None) => return Ok(()),
        (Some(to), Some(from)) => {
            require!(to == from, "a COPY cannot turn {from} into {to}");
            return Ok(());
        }
        (Some(ty), None) => (ty, from.reg),
        (None, Some(ty)) => (ty, to.reg),
    };
    let fits = |class: RegClass| u64::from(class.size_in_bits()) == ty.bits();
    let agrees = f.class_of(other).is_none_or(fits)
        || other.phys().is_some_and(|reg| RegClass::all().any(|class| fits(class) && class.contains(reg)));
    require!(
        agrees || ty.bits() == 0 || to.sub.is_some() || from.sub.is_some(),
        "{other} does not have the size of {ty}"
    );
    Ok(())
}

fn lane_copy(inst: InstRef<'_>) -> Check {
    let [Operand::Reg(to), Operand::Reg(from), Operand::Lanes(lanes), ..] = *inst.operands() else {
        return Err("expected two registers and a lane mask".into());
    };
    require!(to.sub.is_none() && from.sub.is_none(), "COPY_LANEMASK takes no sub-register index");
    let all = inst.function.class_of(from.reg).map_or(mird_target::LaneMask::ALL, RegClass::lanes);
    require!(
        lanes.any() && lanes != all && all.contains(lanes),
        "the mask must select some of the source's lanes, but not all"
    );
    Ok(())
}

fn phi(inst: InstRef<'_>) -> Check {
    require!(inst.result().is_some_and(|result| result.reg.is_virtual()), "a PHI must define a virtual register");
    require!(
        2 * inst.phi_inputs().count() + 1 == inst.operands().len(),
        "a PHI's inputs are pairs of a register and a block"
    );
    for (_, operand) in inst.regs() {
        let is_plain =
            !(operand.is_tied() || operand.is_implicit() || operand.is_internal() || operand.is_early_clobber());
        require!(is_plain, "an operand of the PHI has a flag that does not apply");
    }
    Ok(())
}

fn sub_index(operand: &Operand) -> Option<SubReg> {
    operand.as_imm().filter(|index| (1..NUM_SUB_REGS as i64).contains(index)).map(|index| SubReg(index as u16))
}

fn reg_sequence(inst: InstRef<'_>) -> Check {
    let is_part = |pair: &[Operand]| matches!(pair, [Operand::Reg(_), index] if sub_index(index).is_some());
    require!(inst.operands()[1..].chunks(2).all(is_part), "expected pairs of a register and a sub-register index");
    let is_whole = inst.result().is_some_and(|result| !result.reg.is_physical() && result.sub.is_none());
    require!(is_whole, "a REG_SEQUENCE must define a whole virtual register");
    Ok(())
}

fn insertion(inst: InstRef<'_>) -> Check {
    let f = inst.function;
    let (Some(part), Some(index)) = (inst.reg_at(2), sub_index(&inst.operands()[3])) else {
        return Err("expected a register and a sub-register index".into());
    };
    let whole =
        || type_of(f, part.reg).map(LowType::bits).or(f.class_of(part.reg).map(|class| class.size_in_bits().into()));
    let bits = if part.sub.is_some() { part.sub.size().into() } else { whole().unwrap_or(0) };
    require!(bits <= index.size().into(), "the inserted value is wider than '{}'", index.name());
    Ok(())
}

fn inline_asm(inst: InstRef<'_>) -> Check {
    let operands = inst.operands();
    require!(
        matches!(operands, [Operand::External { .. }, Operand::Imm(_), ..]),
        "inline assembly starts with its text and effects"
    );
    require!(AsmEffects::all().contains(inst.asm_effects()), "the inline assembly has unknown effects");
    let end = inst.asm_groups().last().map_or(AsmGroup::FIRST, |(index, group)| index + 1 + group.count());
    let Some(rest) = operands.get(end..) else {
        return Err("the last group of the inline assembly lacks operands".into());
    };
    let rest = &rest[usize::from(matches!(rest.first(), Some(Operand::Metadata(_))))..];
    require!(rest.iter().all(Operand::is_implicit), "only implicit registers may follow the groups of inline assembly");
    let successors = inst.function[inst.block()].successors();
    require!(
        inst.opcode() != op::INLINEASM_BR
            || operands.iter().filter_map(Operand::as_block).all(|target| successors.contains(&target)),
        "a target of the inline assembly is not a successor"
    );
    Ok(())
}
