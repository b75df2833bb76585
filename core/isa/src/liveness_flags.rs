//! Marking where a register dies or is defined, when an instruction may also name its parts or a tuple around it.

use mird_mir::{Function, Inst, OperandRef, Reg, RegFlags, RegOperand};
use smallvec::SmallVec;

/// Marks `inst` as the last reader of `reg`, by an implicit input if it has none and `add` allows.
/// Returns whether it now says so.
pub fn mark_killed(f: &mut Function, inst: Inst, reg: impl Into<Reg>, add: bool) -> bool {
    mark_end(f, inst, RegOperand::new(reg, RegFlags::KILL), add)
}

/// Marks the value that `inst` writes to `reg` as never read, by an implicit output if it has none and `add` allows.
/// Returns whether it now says so.
pub fn mark_dead(f: &mut Function, inst: Inst, reg: impl Into<Reg>, add: bool) -> bool {
    mark_end(f, inst, RegOperand::new(reg, RegFlags::DEF | RegFlags::DEAD), add)
}

/// Makes `inst` write all of `reg`, by an implicit output if need be.
pub fn mark_defined(f: &mut Function, inst: Inst, reg: impl Into<Reg>) {
    let reg = reg.into();
    if !f.inst(inst).defs().any(|(_, def)| def.reg.contains(reg) && (reg.is_physical() || def.sub.is_none())) {
        f.add_operand(inst, RegOperand::new(reg, RegFlags::IMPLICIT_DEF));
    }
}

/// Clears the kill flag of each input of `inst` that overlaps `reg`.
pub fn clear_kills_of(f: &mut Function, inst: Inst, reg: impl Into<Reg>) {
    let reg = reg.into();
    set_flag_where(f, inst, RegFlags::KILL, false, |operand| operand.is_use() && operand.reg.overlaps(reg));
}

/// Sets or clears `flags` on each register operand of `inst` for which `test` holds.
pub fn set_flag_where(f: &mut Function, inst: Inst, flags: RegFlags, value: bool, test: impl Fn(RegOperand) -> bool) {
    for index in 0..f.operands(inst).len() {
        if f.operands(inst)[index].as_reg().is_some_and(&test) {
            f.set_flag(OperandRef::new(inst, index), flags, value);
        }
    }
}

/// Puts the kill or dead flag of `wanted` on its register. That flag on a tuple around the register makes
/// this needless, and on parts of the register becomes needless.
fn mark_end(f: &mut Function, inst: Inst, wanted: RegOperand, add: bool) -> bool {
    let (reg, flag) = (wanted.reg, wanted.flags - RegFlags::DEF);
    let counts = |operand: &RegOperand| {
        operand.is_def() == wanted.is_def() && (operand.is_def() || !(operand.is_undef() || operand.is_debug()))
    };
    let mut found = false;
    let mut parts = SmallVec::<[OperandRef; 4]>::new();
    for at in (0..f.operands(inst).len()).map(|index| OperandRef::new(inst, index)) {
        let Some(operand) = f.operand(at).as_reg().filter(counts) else { continue };
        let is_marked = operand.flags.contains(flag);
        if operand.reg == reg {
            // One input carries the kill, and a tied physical one lives on as the result.
            if operand.is_use() && !found && (is_marked || (reg.is_physical() && operand.is_tied())) {
                return true;
            }
            f.set_flag(at, flag.when(operand.is_def() || !found), true);
            found = true;
        } else if is_marked && operand.reg.contains(reg) {
            return true;
        } else if is_marked && reg.contains(operand.reg) {
            parts.push(at);
        }
    }
    for at in parts.into_iter().rev() {
        if f.operand(at).is_implicit() && f.inst(inst).asm_group_of(at.index).is_none() {
            f.remove_operand(at);
        } else {
            f.set_flag(at, flag, false);
        }
    }
    if add && !found {
        f.add_operand(inst, wanted.with(RegFlags::IMPLICIT));
    }
    add || found
}
