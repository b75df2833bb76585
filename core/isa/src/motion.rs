//! Whether an instruction may be moved or dropped.

use mird_mir::{Function, InstRef, MemFlags, MemOperand, Pointer, RegOperand};
use mird_target::{Name, PhysReg, op, reg};

use crate::is_sgpr;

/// Whether the memory that `pointer` leads to never changes.
pub fn is_constant_memory(f: &Function, pointer: Pointer) -> bool {
    match pointer {
        Pointer::GlobalOffsetTable | Pointer::JumpTable | Pointer::ConstantPool => true,
        // A tail call writes its arguments over the incoming ones.
        Pointer::Frame(index) => f.frame[index].is_immutable && !f.frame.has_tail_call,
        _ => false,
    }
}

/// Whether the instruction loads only memory that is always there and never changes.
pub fn is_invariant_load(inst: InstRef<'_>) -> bool {
    let is_invariant = |access: &MemOperand| {
        access.is_unordered()
            && !access.is_store()
            && (access.flags.contains(MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE)
                || is_constant_memory(inst.function, access.pointer))
    };
    inst.may_load() && !inst.memory().is_empty() && inst.memory().iter().all(is_invariant)
}

/// Whether loads must not be moved across this instruction.
pub fn acts_as_store(inst: InstRef<'_>) -> bool {
    inst.may_store() || inst.is_call() || inst.is_phi() || (inst.may_load() && inst.has_ordered_memory_access())
}

/// Whether only its registers hold the instruction in place. `past_store` says that it would cross a store.
pub fn is_safe_to_move(inst: InstRef<'_>, past_store: bool) -> bool {
    let is_pinned = acts_as_store(inst)
        || inst.is_position()
        || inst.is_debug()
        || inst.is_terminator()
        || inst.is_inline_asm()
        || inst.opcode() == op::JUMP_TABLE_DEBUG_INFO
        || inst.may_raise_fp_exception()
        || inst.has_unmodeled_side_effects();
    !is_pinned && (!past_store || !inst.may_load() || is_invariant_load(inst))
}

/// Whether the instruction has no effect beyond its results.
pub fn has_only_results(inst: InstRef<'_>) -> bool {
    !matches!(inst.opcode(), op::LOCAL_ESCAPE | op::FAKE_USE | op::LIFETIME_START | op::LIFETIME_END)
        && (inst.is_phi() || is_safe_to_move(inst, false))
}

/// Whether the instruction can be erased, given which physical registers are not read after it.
pub fn is_dead(inst: InstRef<'_>, is_unread: impl Fn(PhysReg) -> bool) -> bool {
    let f = inst.function;
    let is_unused = |def: RegOperand| match (def.virt(), def.phys()) {
        (Some(reg), _) => def.is_dead() || f.uses(reg).all(|(at, _)| at.inst == inst.id),
        (_, reg) => reg.is_none_or(|reg| is_unread(reg) && !f.is_reserved(reg)),
    };
    inst.defs().all(|(_, def)| is_unused(def))
        && (matches!(inst.opcode(), op::LIFETIME_START | op::LIFETIME_END) || has_only_results(inst))
}

/// Whether an input is the read of EXEC that every vector instruction has, and does not steer its result.
pub fn is_ignorable_use(inst: InstRef<'_>, operand: RegOperand) -> bool {
    operand.reg == reg::EXEC && operand.is_implicit() && inst.desc().is_valu() && !result_depends_on_exec(inst)
}

/// Whether a vector instruction has a scalar result that shows which lanes were active.
fn result_depends_on_exec(inst: InstRef<'_>) -> bool {
    let f = inst.function;
    if !inst.desc().is_compare() {
        return inst.opcode() == op::V_READFIRSTLANE_B32;
    }
    let masks_with_exec = |user: InstRef<'_>| match user.opcode() {
        op::S_AND_SAVEEXEC_B32 | op::S_AND_SAVEEXEC_B64 => true,
        op::S_AND_B32 | op::S_AND_B64 => user.uses().any(|(_, input)| input.reg == reg::EXEC),
        _ => false,
    };
    let mask = inst.reg(Name::Sdst).and_then(RegOperand::virt);
    !mask.is_some_and(|mask| f.use_insts(mask).all(|user| masks_with_exec(f.inst(user))))
}

/// Whether the instruction may read EXEC, now or once it is expanded.
pub fn may_read_exec(inst: InstRef<'_>) -> bool {
    let is_scalar = if inst.is_copy_like() {
        inst.result().is_some_and(|result| is_sgpr(inst.function, result.reg))
    } else {
        inst.desc().is_salu() && !inst.is_call()
    };
    !inst.desc().is_meta() && (!is_scalar || inst.reads(reg::EXEC))
}
