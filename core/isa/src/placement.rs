//! Where in a block new code may go.
//!
//! A block may open with a *prologue*: the instructions that set EXEC for it, and the spill code that they need.
//! Vector code that is placed before the prologue would run with the wrong lanes.

use mird_mir::{At, Block, Function, InstFlags, InstRef, Reg};
use mird_target::{op, reg};

use crate::{is_sgpr, is_sgpr_spill, is_whole_wave_spill};

/// Whether code for `value` must follow this instruction at the top of a block. Scalar code need not.
/// With [`Reg::NONE`], the code may be of any kind.
pub fn is_block_prologue(inst: InstRef<'_>, value: Reg) -> bool {
    !is_sgpr(inst.function, value)
        && (may_join_prologue(inst) || (!inst.is_terminator() && !inst.is_copy() && inst.modifies(reg::EXEC)))
}

/// Whether the instruction is an allocator's own and does not depend on EXEC.
pub fn may_join_prologue(inst: InstRef<'_>) -> bool {
    if is_sgpr_spill(inst.opcode()) || is_whole_wave_spill(inst.opcode()) {
        return true;
    }
    let is_split = inst.has(InstFlags::SPLIT_COPY);
    inst.result().filter(|_| is_split || inst.is_implicit_def()).is_some_and(|result| {
        if is_sgpr(inst.function, result.reg) { is_split } else { is_whole_wave_reg(inst.function, result.reg) }
    })
}

/// Whether all lanes of a register matter, whatever EXEC holds.
pub fn is_whole_wave_reg(f: &Function, reg: Reg) -> bool {
    reg.virt().map_or_else(|| f.info.wwm_reserved_regs.iter().any(|known| reg == *known), |reg| f[reg].is_whole_wave)
}

/// The first place from `at` on that is past PHIs, labels and the prologue.
pub fn after_prologue(f: &Function, at: At) -> At {
    f.skip_while(at, |inst| inst.is_phi() || inst.is_position() || is_block_prologue(inst, Reg::NONE))
}

/// The first place from `at` on where code for `value` may go, past debug instructions too.
pub fn after_prologue_and_debug(f: &Function, at: At, value: Reg) -> At {
    let is_skipped = |inst: InstRef<'_>| {
        inst.is_phi()
            || inst.is_position()
            || inst.is_debug()
            || inst.opcode() == op::PSEUDO_PROBE
            || is_block_prologue(inst, value)
    };
    let at = f.skip_while(at, is_skipped);
    if value.is_none() || is_sgpr(f, value) || is_whole_wave_reg(f, value) {
        return at;
    }
    // llc ends the prologue at a rematerialized scalar constant, and so puts vector code before the EXEC restore.
    let is_constant =
        |inst: InstRef<'_>| inst.desc().is_move_immediate() && inst.desc().is_salu() && !inst.modifies(reg::EXEC);
    let next = f.skip_while(at, |inst| is_constant(inst) || (is_skipped(inst) && !inst.modifies(reg::EXEC)));
    let restores_exec = |inst: InstRef<'_>| {
        matches!(inst.opcode(), op::S_OR_B32 | op::S_OR_B64 | op::S_OR_SAVEEXEC_B32 | op::S_OR_SAVEEXEC_B64)
            && inst.modifies(reg::EXEC)
    };
    if next.inst().is_some_and(|inst| restores_exec(f.inst(inst))) { f.skip_while(next, is_skipped) } else { at }
}

/// Whether the scheduler must move nothing across this instruction.
pub fn is_scheduling_boundary(inst: InstRef<'_>) -> bool {
    match inst.opcode() {
        op::INLINEASM_BR
        | op::S_SETPRIO
        | op::S_SETPRIO_INC_WG
        | op::S_SETREG_B32
        | op::S_SETREG_IMM32_B32
        | op::S_SET_GPR_IDX_MODE
        | op::S_SET_GPR_IDX_OFF
        | op::S_SET_GPR_IDX_ON => true,
        // The mask lists the kinds of instruction that may cross.
        op::SCHED_BARRIER if inst.operands().first().and_then(|mask| mask.as_imm()) == Some(0) => true,
        _ => inst.is_terminator() || inst.is_position() || inst.modifies(reg::EXEC),
    }
}

/// Where to give `reg` the value that it has on the edge `from` → `to`: before the terminators, or before a call
/// that may leave for `to`.
pub fn edge_copy_point(f: &Function, from: Block, to: Block, reg: Reg) -> At {
    if !f[to].is_landing_pad && !f[to].is_inline_asm_br_target {
        return f.first_terminator(from);
    }
    let place = f.bundles(from).rev().map(|inst| f.inst(inst)).find_map(|inst| {
        let leaves = (f[to].is_landing_pad && inst.is_call()) || inst.opcode() == op::INLINEASM_BR;
        if inst.defines(reg) { Some(f.after(inst.id)) } else { leaves.then_some(At::Before(inst.id)) }
    });
    after_prologue(f, place.unwrap_or(f.start(from)))
}
