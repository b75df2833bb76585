//! Operands, against their descriptors and their registers' classes.

use mird_mir::{Constraint, InstRef, Operand, Properties, RegOperand, VReg};
use mird_target::{OperandInfo, OperandType, RegClass};

use super::Check;

pub(super) fn check(inst: InstRef<'_>) -> Check {
    let described = inst.desc().operands();
    for (index, operand) in inst.operands().iter().enumerate() {
        one(inst, index, operand, described.get(index)).map_err(|message| format!("operand {index}: {message}"))?;
    }
    Ok(())
}

#[inline]
fn one(inst: InstRef<'_>, index: usize, operand: &Operand, info: Option<&OperandInfo>) -> Check {
    match info {
        Some(info) => shape(inst, index, operand, info)?,
        None => {
            let may_trail = operand.is_implicit()
                || matches!(operand, Operand::Mask(_) | Operand::Metadata(_) | Operand::Symbol { .. });
            require!(may_trail || inst.desc().is_variadic(), "the opcode has no more explicit operands");
        }
    }
    match *operand {
        Operand::Reg(operand) if !operand.reg.is_none() => {
            flags(inst, index, operand)?;
            register(inst, operand, info.and_then(|info| inst.function.subtarget.class_of(info)))
        }
        _ => Ok(()),
    }
}

#[inline]
fn shape(inst: InstRef<'_>, index: usize, operand: &Operand, info: &OperandInfo) -> Check {
    let (desc, reg) = (inst.desc(), operand.as_reg());
    if index < desc.num_defs() {
        require!(
            reg.is_some_and(|reg| reg.is_def() && !reg.is_implicit()),
            "expected a register that is written explicitly"
        );
        require!(
            !info.is_early_clobber() || reg.is_some_and(RegOperand::is_early_clobber),
            "it must be 'early-clobber'"
        );
        return Ok(());
    }
    let stands_for_the_rest = desc.is_variadic() && index + 1 == desc.num_operands();
    match reg {
        _ if stands_for_the_rest => {}
        Some(reg) => {
            require!(!reg.is_implicit(), "an explicit operand is missing");
            require!(reg.is_use() || desc.variadic_operands_are_defs(), "an input cannot be a def");
            require!(!matches!(info.kind(), OperandType::Immediate | OperandType::PcRel), "it cannot be a register");
        }
        None => require!(info.kind() != OperandType::Register || operand.as_frame().is_some(), "expected a register"),
    }
    let tie = reg.and_then(RegOperand::tied_to);
    require!(tie == info.tied_to(), "it is not tied as the opcode demands");
    let pair = tie.and_then(|def| inst.operands()[def].reg().phys().zip(operand.reg().phys()));
    require!(pair.is_none_or(|(def, input)| def == input), "tied physical registers must be the same");
    Ok(())
}

#[inline]
fn flags(inst: InstRef<'_>, index: usize, operand: RegOperand) -> Check {
    require!(
        operand.is_debug() == (operand.is_use() && inst.is_debug()),
        "only a debug instruction's inputs are 'debug-use'"
    );
    let is_whole_def = operand.is_def() && operand.sub.is_none() && operand.reg.is_virtual();
    require!(!(is_whole_def && operand.is_undef()), "only the def of a sub-register can be 'undef'");
    if let Some(partner) = operand.tied_to() {
        let Some(other) = inst.reg_at(partner).filter(|other| other.tied_to() == Some(index)) else {
            return Err("its tie is not returned".into());
        };
        let is_undescribed = index < inst.desc().num_defs() && partner >= inst.desc().num_operands();
        require!(
            !is_undescribed || other.is_implicit(),
            "it is tied to an explicit operand that the opcode does not tie"
        );
        let must_agree = operand.is_use() && inst.function.has(Properties::TIED_OPERANDS_REWRITTEN);
        require!(!must_agree || other.reg == operand.reg, "tied operands must name one register by now");
    }
    Ok(())
}

#[inline]
fn register(inst: InstRef<'_>, operand: RegOperand, demanded: Option<RegClass>) -> Check {
    let f = inst.function;
    let demanded = demanded.map(|class| if inst.desc().is_spill() { at_any_alignment(class) } else { class });
    if let Some(reg) = operand.phys() {
        require!(operand.sub.is_none(), "a physical register cannot have a sub-register index");
        if let Some(class) = demanded {
            require!(class.contains(reg), "{} is not in the class '{}'", operand.reg, class.name());
        }
        require!(
            !(inst.is_renamable(operand) && f.is_reserved(reg)),
            "{} is reserved, and cannot be 'renamable'",
            operand.reg
        );
    }
    let Some(reg) = operand.virt() else { return Ok(()) };
    let Some(class) = f.try_class(reg) else {
        require!(demanded.is_none() || inst.opcode().is_generic(), "{reg} needs a register class");
        return generic_register(inst, operand, reg);
    };
    let (name, sub) = (class.name(), operand.sub);
    require!(
        sub.is_none() || class.sub_class_with_sub_reg(sub) == Some(class),
        "'{name}' has no sub-register '{}'",
        sub.name()
    );
    let Some(demanded) = demanded.filter(|demanded| *demanded != class || sub.is_some()) else { return Ok(()) };
    let whole = match sub.is_some() {
        true => mird_isa::largest_legal_super_class(&f.subtarget, class).matching_super_class(demanded, sub),
        false => Some(demanded),
    };
    require!(
        whole.is_some_and(|whole| whole.has_sub_class_eq(class)),
        "{reg}, of the class '{name}', does not fit '{}'",
        demanded.name()
    );
    Ok(())
}

/// The class of vector tuples that start anywhere, for one whose tuples start at even registers.
fn at_any_alignment(class: RegClass) -> RegClass {
    let files = |class: RegClass| (class.size_in_bits(), class.is_vgpr(), class.is_agpr(), class.is_av());
    let is_aligned = class.has_vector_regs() && class.alignment_in_dwords() > 1;
    is_aligned
        .then(|| class.super_classes().iter().copied().find(|wider| files(*wider) == files(class)))
        .flatten()
        .unwrap_or(class)
}

fn generic_register(inst: InstRef<'_>, operand: RegOperand, reg: VReg) -> Check {
    let f = inst.function;
    require!(
        !operand.is_undef() && operand.sub.is_none(),
        "a generic register cannot be 'undef' or have a sub-register index"
    );
    let is_stale_debug_use = inst.is_debug_value() && f.defs(reg).next().is_none();
    if is_stale_debug_use && !f.has(Properties::TRACKS_DEBUG_USER_VALUES) {
        return Ok(());
    }
    require!(!f.has(Properties::SELECTED), "{reg} has no class, though 'selected' is true");
    let Some(ty) = f[reg].ty else { return Err(format!("{reg} has neither a class nor a type")) };
    match f[reg].constraint {
        Constraint::Bank(bank) => {
            let holds = |class: RegClass| u64::from(class.size_in_bits()) >= ty.bits() && bank.covers(class);
            require!(ty.bits() <= 32 || RegClass::all().any(holds), "the bank '{}' is too small for {ty}", bank.name());
        }
        _ => require!(!f.has(Properties::REG_BANK_SELECTED), "{reg} has no bank, though 'regBankSelected' is true"),
    }
    Ok(())
}
