//! Debug values that frame lowering must move or rewrite.

use mird_mir::{Block, Expression, FrameIndex, Function, Inst, InstRef, Operand, OperandRef, Reg, RegOperand, dwarf};
use mird_target::{PhysReg, op};

/// The debug values of parameters at the top of a block. They must stay ahead of the prologue, which may
/// overwrite the registers that they name.
pub struct EntryValues {
    block: Block,
    values: Vec<Inst>,
}

impl EntryValues {
    /// Takes them out of the block, but for those that depend on the frame or follow one that does.
    pub fn take(f: &mut Function, block: Block) -> EntryValues {
        let (mut values, mut on_stack) = (Vec::new(), Vec::new());
        for inst in f.bundles(block).map(|inst| f.inst(inst)).take_while(|inst| inst.is_debug()) {
            let Some(variable) = inst.operands().iter().find_map(variable).filter(|_| inst.is_debug_value()) else {
                continue;
            };
            if f.module.metadata(variable).and_then(|node| node.int("arg")).unwrap_or(0) == 0 {
                continue;
            }
            let bits = expression(inst).and_then(|(_, expression)| expression.fragment()).unwrap_or((0, u64::MAX));
            let bits = bits.0..bits.0.saturating_add(bits.1);
            if inst.operands().iter().any(|operand| operand.as_frame().is_some()) {
                on_stack.push((variable, bits));
            } else if !on_stack
                .iter()
                .any(|(other, held)| *other == variable && held.start < bits.end && bits.start < held.end)
            {
                values.push(inst.id);
            }
        }
        values.iter().for_each(|inst| f.detach(*inst));
        EntryValues { block, values }
    }

    /// Returns them to the top of the block.
    pub fn put_back(self, f: &mut Function) {
        let top = f.start(self.block);
        self.values.into_iter().for_each(|inst| f.insert(inst, top));
    }
}

fn variable(operand: &Operand) -> Option<mird_ir::MetadataId> {
    if let Operand::Metadata(id) = operand { Some(*id) } else { None }
}

fn expression(inst: InstRef<'_>) -> Option<(OperandRef, &Expression)> {
    inst.operands().iter().enumerate().find_map(|(index, operand)| match operand {
        Operand::Expression(id) => Some((inst.at(index), inst.function.pools.expression(*id))),
        _ => None,
    })
}

/// Makes a debug value name `base` in place of a slot, and add the slot's offset in its expression.
pub fn locate(f: &mut Function, at: OperandRef, slot: FrameIndex, base: Option<PhysReg>) {
    f.set_operand(at, RegOperand::read(base.unwrap_or_default()));
    let inst = f.inst(at.inst);
    let Some((place, old)) = expression(inst) else { return };
    let addition = Expression::offset_operations(f.frame[slot].offset);
    let indirection = Some(inst.at(1)).filter(|at| f.operand(*at).is_imm());
    let new = match indirection {
        _ if inst.opcode() == op::DBG_VALUE_LIST => {
            old.append_to_argument(at.index.saturating_sub(inst.debug_operands().start) as u64, &addition, false)
        }
        // An expression that computes a value cannot also be a location, so it reads the slot by itself.
        Some(marker) if old.is_implicit() => {
            let new = old.prepend(&[dwarf::DEREF_SIZE, f.frame[slot].size], true).prepend(&addition, false);
            f.set_operand(marker, RegOperand::read(Reg::NONE));
            new
        }
        _ => old.prepend(&addition, indirection.is_none() && !old.is_complex()),
    };
    let id = f.pools.add_expression(new);
    f.set_operand(place, Operand::Expression(id));
}
