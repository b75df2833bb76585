//! Keeping `DBG_VALUE` and `DBG_VALUE_LIST` true when a value moves to the stack or is lost.

use mird_mir::{At, FrameIndex, Function, Inst, InstRef, Operand, OperandRef, Reg, RegOperand, dwarf};
use mird_target::{SubReg, op};
use smallvec::SmallVec;

/// The operands of a debug value, other than its locations.
#[derive(Clone, Copy, Debug)]
pub struct DebugValueLayout {
    /// An immediate if the location holds the variable's address. Lists have no such operand.
    pub indirection: Option<OperandRef>,
    /// The source variable.
    pub variable: OperandRef,
    /// The expression.
    pub expression: OperandRef,
}

impl DebugValueLayout {
    /// The layout of `inst`, if it is a debug value with all these operands.
    pub fn of(inst: InstRef<'_>) -> Option<DebugValueLayout> {
        let (indirection, variable) = match inst.opcode() {
            op::DBG_VALUE => (Some(inst.at(1)), 2),
            op::DBG_VALUE_LIST | op::DBG_INSTR_REF => (None, 0),
            _ => return None,
        };
        let layout = DebugValueLayout { indirection, variable: inst.at(variable), expression: inst.at(variable + 1) };
        (layout.expression.index < inst.operands().len()).then_some(layout)
    }
}

/// The locations of a debug value that name `reg`.
pub fn debug_locations_of(inst: InstRef<'_>, reg: Reg) -> SmallVec<[OperandRef; 2]> {
    let names_reg = |index: &usize| inst.reg_at(*index).is_some_and(|operand| operand.reg == reg);
    inst.debug_operands().filter(names_reg).map(|index| inst.at(index)).collect()
}

/// Makes a debug value find in `slot` what it found in `reg`.
pub fn redirect_debug_value(f: &mut Function, inst: Inst, reg: Reg, slot: FrameIndex) {
    let Some(layout) = DebugValueLayout::of(f.inst(inst)) else { return };
    let (places, first) = (debug_locations_of(f.inst(inst), reg), f.inst(inst).debug_operands().start);
    if let Operand::Expression(id) = *f.operand(layout.expression) {
        let old = f.pools.expression(id).clone();
        let new = match layout.indirection {
            Some(at) if f.operand(at).is_imm() && !places.is_empty() => old.prepend(&[dwarf::DEREF], false),
            Some(_) => old,
            None => (places.iter())
                .fold(old, |sum, at| sum.append_to_argument((at.index - first) as u64, &[dwarf::DEREF], false)),
        };
        let id = f.pools.add_expression(new);
        f.set_operand(layout.expression, Operand::Expression(id));
    }
    if let Some(at) = layout.indirection {
        f.set_operand(at, Operand::Imm(0));
    }
    for at in places {
        f.set_operand(at, slot);
    }
}

/// Puts at `at` a copy of a debug value that finds in `slot` what the original finds in `reg`.
pub fn build_debug_value_for_spill(f: &mut Function, at: At, original: Inst, reg: Reg, slot: FrameIndex) -> Inst {
    let copy = f.clone_inst(original);
    redirect_debug_value(f, copy, reg, slot);
    f.insert(copy, at);
    copy
}

/// Makes a debug value say that no register holds its variable.
pub fn set_debug_value_undefined(f: &mut Function, inst: Inst) {
    for at in f.inst(inst).debug_operands().map(|index| OperandRef::new(inst, index)) {
        if f.operand(at).is_reg() {
            f.set_reg(at, Reg::NONE);
            f.set_sub(at, SubReg::NONE);
        }
    }
}

/// Makes the debug values that name a slot for which `is_gone` holds say that the location is unknown.
pub fn forget_debug_slots(f: &mut Function, is_gone: impl Fn(FrameIndex) -> bool) {
    let values = f.all_insts().map(|inst| f.inst(inst)).filter(|inst| inst.is_debug_value());
    let firsts = values.flat_map(|inst| inst.debug_operands().take(1).map(move |index| inst.at(index)));
    let places: Vec<OperandRef> = firsts.filter(|at| f.operand(*at).as_frame().is_some_and(&is_gone)).collect();
    for at in places {
        f.set_operand(at, RegOperand::read(Reg::NONE));
    }
}
