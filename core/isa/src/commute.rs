//! Swapping the first two sources of an instruction.

use mird_mir::{Function, Inst, InstRef, Operand, OperandRef, RegFlags, RegOperand};
use mird_target::{Name, Opcode, Subtarget};

use crate::{is_immediate_legal, is_inline_operand, is_register_legal};

/// The opcode that gives the same result with its sources swapped, if the subtarget has it.
pub fn commuted_opcode(subtarget: &Subtarget, opcode: Opcode) -> Option<Opcode> {
    match opcode.commute_rev().or_else(|| opcode.commute_orig()) {
        Some(other) => subtarget.encodes(other).then_some(other),
        None => Some(opcode),
    }
}

/// The two operands that [`commute`] would swap.
pub fn commutable_operands(inst: InstRef<'_>) -> Option<(OperandRef, OperandRef)> {
    if inst.desc().is_commutable() { inst.find(Name::Src0).zip(inst.find(Name::Src1)) } else { None }
}

/// Swaps two sources with their modifiers, unless the result would be illegal. Returns whether it did.
pub fn commute(f: &mut Function, inst: Inst) -> bool {
    let Some((first, second)) = commutable_operands(f.inst(inst)) else { return false };
    let Some(opcode) = commuted_opcode(&f.subtarget, f.inst(inst).opcode()) else { return false };
    if !may_swap(f.inst(inst), first, second) {
        return false;
    }
    swap(f, first, second);
    for (a, b) in [(Name::Src0Modifiers, Name::Src1Modifiers), (Name::Src0Sel, Name::Src1Sel)] {
        if let Some((a, b)) = f.inst(inst).find(a).zip(f.inst(inst).find(b)) {
            swap(f, a, b);
        }
    }
    f.set_opcode(inst, opcode);
    true
}

fn may_swap(inst: InstRef<'_>, first: OperandRef, second: OperandRef) -> bool {
    let f = inst.function;
    let (a, b) = (f.operand(first), f.operand(second));
    let is_movable =
        |operand: &Operand| matches!(operand, Operand::Imm(_) | Operand::Frame(_) | Operand::Global { .. });
    // A vector instruction keeps its literal in the first source.
    let second_kind = inst.desc().operands()[second.index].kind();
    if inst.desc().is_valu() && !a.is_reg() && !is_inline_operand(&f.subtarget, a, second_kind) {
        return false;
    }
    match (a, b) {
        (Operand::Reg(a), Operand::Reg(b)) => {
            is_register_legal(inst, second.index, *a) && is_register_legal(inst, first.index, *b)
        }
        (Operand::Reg(a), _) => is_movable(b) && is_register_legal(inst, second.index, *a),
        _ => {
            ((is_movable(a) && b.is_reg()) || (a.is_imm() && b.is_imm()))
                && is_immediate_legal(&f.subtarget, inst.opcode(), second.index, a)
        }
    }
}

/// Exchanges two operands. The second place is written first, which gives llc's order of use lists.
fn swap(f: &mut Function, first: OperandRef, second: OperandRef) {
    let (a, b) = (*f.operand(first), *f.operand(second));
    for (at, new, old) in [(second, a, b), (first, b, a)] {
        match (new, old) {
            (Operand::Reg(new), Operand::Reg(_)) => replace_input(f, at, new),
            (Operand::Reg(new), _) => f.set_operand(at, new.without(RegFlags::RENAMABLE)),
            _ => f.set_operand(at, new),
        }
    }
}

fn replace_input(f: &mut Function, at: OperandRef, new: RegOperand) {
    let moved = RegFlags::KILL | RegFlags::UNDEF | RegFlags::INTERNAL | RegFlags::RENAMABLE;
    f.set_reg(at, new.reg);
    f.set_sub(at, new.sub);
    f.set_flag(at, moved, false);
    f.set_flag(at, new.flags & moved, true);
}
