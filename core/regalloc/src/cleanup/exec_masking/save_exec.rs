//! Fuses a copy of EXEC, a logical operation on it, and the copy back, into one `S_*_SAVEEXEC`.

use std::ops::ControlFlow;

use mird_isa::Wave;
use mird_mir::{At, Block, Function, Inst, InstRef, Operand, OperandRef};
use mird_target::{Opcode, PhysReg, op};

use super::{is_live_out, sources};

/// How many instructions above the terminators the write of EXEC may be.
const WRITE_WINDOW: usize = 5;
/// How many instructions above that write the copy of EXEC may be.
const COPY_WINDOW: usize = 26;

/// The ordinary form of an instruction that is a terminator only to keep spills above it.
fn without_terminator(inst: InstRef<'_>) -> Option<Opcode> {
    Some(match inst.opcode() {
        op::S_MOV_B32_term | op::S_MOV_B64_term if inst.reg_at(1).is_some() => op::COPY,
        op::S_MOV_B32_term => op::S_MOV_B32,
        op::S_MOV_B64_term => op::S_MOV_B64,
        op::S_XOR_B32_term => op::S_XOR_B32,
        op::S_XOR_B64_term => op::S_XOR_B64,
        op::S_OR_B32_term => op::S_OR_B32,
        op::S_OR_B64_term => op::S_OR_B64,
        op::S_ANDN2_B32_term => op::S_ANDN2_B32,
        op::S_ANDN2_B64_term => op::S_ANDN2_B64,
        op::S_AND_B32_term => op::S_AND_B32,
        op::S_AND_B64_term => op::S_AND_B64,
        _ => return None,
    })
}

/// The form of a logical operation that works on EXEC and returns its old value.
fn saving_form(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::S_AND_B32 => op::S_AND_SAVEEXEC_B32,
        op::S_AND_B64 => op::S_AND_SAVEEXEC_B64,
        op::S_OR_B32 => op::S_OR_SAVEEXEC_B32,
        op::S_OR_B64 => op::S_OR_SAVEEXEC_B64,
        op::S_XOR_B32 => op::S_XOR_SAVEEXEC_B32,
        op::S_XOR_B64 => op::S_XOR_SAVEEXEC_B64,
        op::S_ANDN2_B32 => op::S_ANDN2_SAVEEXEC_B32,
        op::S_ANDN2_B64 => op::S_ANDN2_SAVEEXEC_B64,
        op::S_ORN2_B32 => op::S_ORN2_SAVEEXEC_B32,
        op::S_ORN2_B64 => op::S_ORN2_SAVEEXEC_B64,
        op::S_NAND_B32 => op::S_NAND_SAVEEXEC_B32,
        op::S_NAND_B64 => op::S_NAND_SAVEEXEC_B64,
        op::S_NOR_B32 => op::S_NOR_SAVEEXEC_B32,
        op::S_NOR_B64 => op::S_NOR_SAVEEXEC_B64,
        op::S_XNOR_B32 => op::S_XNOR_SAVEEXEC_B32,
        op::S_XNOR_B64 => op::S_XNOR_SAVEEXEC_B64,
        _ => return None,
    })
}

/// The destination and source of a move between registers.
fn as_move(inst: InstRef<'_>) -> Option<(PhysReg, PhysReg)> {
    let is_move = matches!(inst.opcode(), op::COPY | op::S_MOV_B32 | op::S_MOV_B64);
    is_move.then(|| inst.reg_at(0)?.phys().zip(inst.reg_at(1)?.phys()))?
}

/// Makes a block's pseudo-terminators ordinary, and returns the place after the last instruction that is no branch.
fn lower_terminators(f: &mut Function, block: Block) -> At {
    let terminators: Vec<_> = f.bundles(block).rev().take_while(|inst| f.inst(*inst).is_terminator()).collect();
    let mut end = None;
    for &inst in &terminators {
        if let Some(opcode) = without_terminator(f.inst(inst)) {
            f.set_opcode(inst, opcode);
            end.get_or_insert(f.after(inst));
        }
    }
    let first = terminators.last().map(|inst| At::Before(*inst)).filter(|at| *at != f.start(block));
    end.or(first).unwrap_or(At::End(block))
}

/// Lowers the terminators of a block and fuses its sequence. Breaks where llc stops looking at further blocks.
pub fn fuse(f: &mut Function, block: Block) -> ControlFlow<()> {
    let exec = Wave::of(&f.subtarget).exec;
    let end = lower_terminators(f, block);
    let moves = |until, window| {
        let above = f.bundles_between(f.start(block), until).rev().take(window);
        above.filter_map(|inst| Some((inst, as_move(f.inst(inst))?)))
    };
    let Some((write, (_, mask))) = moves(end, WRITE_WINDOW).find(|(_, (to, _))| *to == exec) else {
        return ControlFlow::Continue(());
    };
    let copy = moves(f.after(write), COPY_WINDOW).find(|(_, (_, from))| *from == exec);
    let Some((copy, (old, _))) = copy else {
        compute_into_exec(f, write, mask);
        return ControlFlow::Continue(());
    };
    let sequence =
        (copy != write && !is_live_out(f, block, mask)).then(|| find_operation(f, (copy, old), (write, mask)));
    let Some((operation, readers)) = sequence.flatten() else { return ControlFlow::Continue(()) };
    let (opcode, inputs) = (f.inst(operation).opcode(), sources(f.inst(operation)));
    let other = match inputs {
        Some([first, other]) if first.reg() == old => other,
        Some([other, second]) if second.reg() == old && opcode.desc().is_commutable() => other,
        Some([_, second]) if second.reg() == old => return ControlFlow::Break(()),
        _ => return ControlFlow::Continue(()),
    };
    let other = other.as_reg().map_or(other, |input| mird_mir::RegOperand::read(input.reg).into());
    let Some(saving) = saving_form(opcode) else { return ControlFlow::Continue(()) };
    f.build(operation, saving).like(operation).def(old).operand(other).finish();
    [copy, operation, write].into_iter().for_each(|inst| f.erase(inst));
    let inputs = readers.iter().flat_map(|reader| f.inst(*reader).regs()).filter(|(_, operand)| operand.reg == mask);
    for (at, _) in inputs.collect::<Vec<_>>() {
        f.substitute_physical(at, exec);
    }
    ControlFlow::Continue(())
}

/// The logical operation that alone reads the `old` EXEC and alone writes the new `mask`, with the instructions
/// after it that read the mask. None of those may depend on EXEC, which is going to change earlier.
fn find_operation(
    f: &Function,
    (copy, old): (Inst, PhysReg),
    (write, mask): (Inst, PhysReg),
) -> Option<(Inst, Vec<Inst>)> {
    let exec = Wave::of(&f.subtarget).exec;
    let mut between = f.bundles_between(f.after(copy), At::Before(write)).map(|inst| f.inst(inst));
    let operation = between.find(|inst| inst.modifies(mask) || inst.reads(old))?;
    let is_fusable = operation.modifies(mask) && operation.reads(old) && saving_form(operation.opcode()).is_some();
    if !is_fusable || between.clone().any(|inst| inst.reads(exec) || inst.modifies(mask)) {
        return None;
    }
    Some((operation.id, between.filter(|inst| inst.reads(mask)).map(|inst| inst.id).collect()))
}

/// Turns `mask = S_AND reg, $exec` and `$exec = COPY killed mask` into `$exec = S_AND reg, $exec`.
fn compute_into_exec(f: &mut Function, write: Inst, mask: PhysReg) {
    let exec = Wave::of(&f.subtarget).exec;
    let Some(operation) = f.prev_bundle(write).map(|inst| f.inst(inst)) else { return };
    let reads_exec = |inputs: [Operand; 2]| inputs.iter().any(|input| input.reg() == exec);
    if saving_form(operation.opcode()).is_some()
        && sources(operation).is_some_and(reads_exec)
        && operation.result().is_some_and(|result| result.reg == mask)
        && f.inst(write).kills(mask)
    {
        f.set_reg(OperandRef::new(operation.id, 0), exec);
        f.erase(write);
    }
}
