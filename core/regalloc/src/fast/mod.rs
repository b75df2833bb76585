//! `regallocfast`: the allocator of -O0.
//!
//! It walks each block from the bottom up, so a value gets its register at its last use and gives it back at
//! its definition. No value stays in a register from one block to the next: one that may be needed elsewhere is
//! stored after each definition, and reloaded at the top of each block that reads it.
//!
//! ```text
//! %0 = S_MOV_B32 1            $sgpr4 = S_MOV_B32 1
//!                             SI_SPILL_S32_SAVE killed $sgpr4, %stack.0
//! bb.1:                       bb.1:
//!                             $sgpr4 = SI_SPILL_S32_RESTORE %stack.0
//! S_NOP 0, implicit %0        S_NOP 0, implicit killed $sgpr4
//! ```
//!
//! It needs a function without PHIs whose tied operands name one register. It leaves no virtual register of
//! the round's kind, and marks the physical operands whose values end as killed or dead.

mod choice;
mod debug;
mod escapes;
mod occupancy;
mod operands;
mod values;

use mird_analysis::{Context, PassResult};
use mird_isa::{AllocationOrders, is_block_prologue, refresh_reserved, stack_store};
use mird_mir::{At, Block, Function, Inst, InstRef, ObjectKind, Properties, Reg};
use mird_target::UnitSet;

use self::escapes::Escapes;
use self::occupancy::Claims;
use self::operands::InstAllocator;
use self::values::Values;

/// Allocates the registers of the context's round.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    refresh_reserved(f);
    let (round, cancel) = (cx.round, cx.cancel);
    cx.observer.round = round;
    let in_round: Vec<bool> = f.vregs().map(|reg| round.allocates(f, reg)).collect();
    let orders = AllocationOrders::new(f, cx.options.stress_regalloc);
    let mut values = Values::new(f, cx.options.spill_sgpr_to_vgpr, &mut cx.observer);
    let (mut escapes, mut claims) = (Escapes::new(f), Claims::default());
    let mut needless_copies = Vec::new();
    for position in 0..f.blocks().len() {
        let block = f.blocks()[position];
        values.start_block(f, block);
        let mut next = f.prev_bundle(At::End(block));
        while let Some(inst) = next {
            cancel.poll()?;
            next = f.prev_bundle(inst);
            if f.inst(inst).is_debug_value() {
                values.locate_debug_value(f, inst, &in_round);
                continue;
            }
            let (values, escapes, claims) = (&mut values, &mut escapes, &mut claims);
            InstAllocator { f, inst, in_round: &in_round, orders: &orders, values, escapes, claims }.allocate()?;
            needless_copies.extend(is_needless_copy(f.inst(inst)).then_some(inst));
        }
        reload_on_entry(f, block, &mut values)?;
        needless_copies.drain(..).for_each(|copy| f.erase_bundle(copy));
        values.debug.abandon_waiting(f);
    }
    if round.is_last() {
        f.clear_vregs();
        f.properties |= Properties::NO_VREGS;
    }
    Ok(())
}

/// llc ignores sub-registers here, and so loses a copy between two parts of a tuple that a later round allocates.
fn is_needless_copy(inst: InstRef<'_>) -> bool {
    inst.operands().len() == 2 && inst.is_identity_copy()
}

/// Reloads the values that are still in registers at the top of a block.
fn reload_on_entry(f: &mut Function, block: Block, values: &mut Values) -> PassResult {
    let held = values.held();
    if held.is_empty() {
        return Ok(());
    }
    let live_ins: UnitSet = f[block].live_ins.iter().map(|live| live.reg).collect();
    let start = f.start(block);
    let opens_block =
        |inst: InstRef<'_>| inst.is_label() || is_block_prologue(inst, Reg::NONE) || saves_asm_goto_result(inst);
    let body = f.skip_while(start, opens_block);
    let prologue = f.bundles_between(start, body).flat_map(|inst| f.inst(inst).regs());
    let in_prologue: Vec<Reg> = prologue.map(|(_, operand)| operand.reg).collect();
    for (value, reg) in held {
        if live_ins.contains_unit(reg.units().start) {
            continue;
        }
        let at = if in_prologue.contains(&reg.into()) { f.start(block) } else { body };
        values.reload(f, at, value, reg)?;
    }
    Ok(())
}

/// Whether the instruction stores a result of `asm goto` in one of its targets. Reloads must come after that.
fn saves_asm_goto_result(inst: InstRef<'_>) -> bool {
    let (f, block) = (inst.function, &inst.function[inst.block()]);
    block.is_inline_asm_br_target
        && stack_store(inst).is_some_and(|(_, slot)| f.frame[slot].kind == ObjectKind::SpillSlot)
        && inst.regs().any(|(_, operand)| operand.phys().is_some_and(|reg| block.is_live_in(reg)))
}

/// The place for a reload that must follow `inst`.
fn reload_point(f: &Function, inst: Inst) -> At {
    f.skip_while(f.after(inst), saves_asm_goto_result)
}
