//! Which callee-saved registers a function must save, and the pseudos that save and restore them.

use mird_ir::Attr;
use mird_mir::{At, Block, CalleeSave, Function, Inst, Properties};
use mird_target::{PhysReg, RegClass, RegFile, class};

use crate::{PhysUsage, RETURN_ADDRESS, SlotAccess};

/// Whether a register is a VGPR or an AGPR, or a tuple of them.
pub fn is_vector_reg(reg: PhysReg) -> bool {
    matches!(reg.file(), RegFile::Vgpr | RegFile::Agpr)
}

/// Whether the function gets neither prologue nor epilogue.
pub fn is_naked(f: &Function) -> bool {
    f.ir().attributes.has(Attr::Naked)
}

/// The callee-saved registers of every file that the function changes and its callers count on, in save order.
///
/// With `ipra`, a function whose callers are all known saves nothing: they learn what it clobbers.
pub fn clobbered_callee_saved(f: &Function, usage: &PhysUsage, ipra: bool) -> Vec<PhysReg> {
    let all = f.has(Properties::CALLS_UNWIND_INIT);
    let mut regs: Vec<_> =
        crate::callee_saved(f).iter().copied().filter(|reg| all || usage.is_modified(*reg)).collect();
    // The summary reads every body of the module, so the cheap tests come first.
    let may_skip = ipra && !regs.is_empty() && f.ir().linkage.is_local();
    if is_naked(f) || (may_skip && f.module.summary().function(f.global).can_skip_callee_saves()) {
        regs.clear();
    }
    regs
}

/// The SGPRs that are saved by spill pseudos. The prologue itself sees to the stack and frame pointers.
pub fn scalar_callee_saves(f: &Function, ipra: bool) -> Vec<PhysReg> {
    if is_naked(f) || crate::callee_saved(f).is_empty() {
        return Vec::new();
    }
    let usage = PhysUsage::of(f);
    let mut saved = clobbered_callee_saved(f, &usage, ipra);
    if f.info.is_entry_function {
        return saved;
    }
    saved.retain(|reg| *reg != f.info.stack_ptr_offset_reg);
    // Any save needs a slot in the end, and a caller with a slot needs a frame pointer.
    let expects_frame = f.frame.has_calls && (!saved.is_empty() || f.info.has_spilled_sgprs);
    if expects_frame || crate::has_frame_pointer(f) {
        saved.retain(|reg| *reg != f.info.frame_offset_reg);
    }
    // No caller learns of a changed return address, so it is saved even with `ipra`.
    let loses_return_address = f.frame.has_calls || usage.is_modified(RETURN_ADDRESS);
    let is_saved = |reg: &PhysReg| saved.contains(reg) || (loses_return_address && RETURN_ADDRESS.contains(*reg));
    crate::callee_saved(f).iter().copied().filter(|reg| !is_vector_reg(*reg)).filter(is_saved).collect()
}

/// The blocks that get a prologue, and those that get an epilogue.
pub fn save_and_restore_blocks(f: &Function) -> (Vec<Block>, Vec<Block>) {
    if let Some(&save) = f.frame.save_points.first() {
        let is_reached = |block: &Block| !f[*block].successors().is_empty() || f.is_return_block(*block);
        return (vec![save], f.frame.restore_points.iter().copied().take(1).filter(is_reached).collect());
    }
    let funclets = f.blocks().iter().copied().filter(|block| f[*block].is_eh_funclet_entry);
    let returns = f.blocks().iter().copied().filter(|block| f.is_return_block(*block));
    (f.entry().into_iter().chain(funclets).collect(), returns.collect())
}

/// Saves registers at the top of `block`, and returns the pseudos in order. With `keep_inputs`, a register that
/// the block's live-in list overlaps stays live.
pub fn insert_callee_saves(
    f: &mut Function,
    block: Block,
    saves: &[CalleeSave],
    keep_inputs: bool,
    to_lanes: bool,
) -> Vec<Inst> {
    let at = f.start(block);
    let pseudos = saves.iter().filter_map(|save| {
        let is_input = keep_inputs && f[block].live_ins.iter().any(|live| live.reg.overlaps(save.reg));
        slot_access(save, to_lanes)?.store(f, at, !is_input)
    });
    pseudos.collect()
}

/// Restores registers at a place, last saved first, and returns the pseudos in order.
pub fn insert_callee_restores(f: &mut Function, at: At, saves: &[CalleeSave], to_lanes: bool) -> Vec<Inst> {
    saves.iter().rev().filter_map(|save| slot_access(save, to_lanes)?.load(f, at)).collect()
}

fn slot_access(save: &CalleeSave, sgprs_to_lanes: bool) -> Option<SlotAccess> {
    Some(SlotAccess {
        reg: save.reg.into(),
        class: save_class(save.reg),
        slot: save.slot?,
        value: None,
        sgprs_to_lanes,
    })
}

/// A register to save, with a new slot.
pub fn new_callee_save(f: &mut Function, reg: PhysReg) -> CalleeSave {
    CalleeSave { reg, slot: Some(crate::new_spill_slot(f, save_class(reg))), restored: true }
}

fn save_class(reg: PhysReg) -> RegClass {
    reg.minimal_class().unwrap_or(class::SREG_32)
}

/// The outcome of [`save_scalar_registers`].
#[derive(Default)]
pub struct ScalarSaves {
    /// The registers, each with its new slot.
    pub saves: Vec<CalleeSave>,
    /// The spill and restore pseudos, in the order in which they were made.
    pub pseudos: Vec<Inst>,
}

/// Saves the callee-saved SGPRs on entry, where they become live-in, and restores them before each return.
pub fn save_scalar_registers(f: &mut Function, ipra: bool, to_lanes: bool) -> ScalarSaves {
    let regs = scalar_callee_saves(f, ipra);
    f.frame.is_callee_saved_info_valid |= !is_naked(f);
    let Some(entry) = f.entry().filter(|_| !regs.is_empty()) else { return ScalarSaves::default() };
    let saves: Vec<_> = regs.iter().map(|reg| new_callee_save(f, *reg)).collect();
    let (save_blocks, restore_blocks) = save_and_restore_blocks(f);
    // llc's code for block spills handles the SGPRs too, and does not spare inputs.
    let keep_inputs = !f.subtarget.has(mird_target::Feature::BlockVgprCsr);
    let mut pseudos = Vec::new();
    for block in save_blocks {
        pseudos.extend(insert_callee_saves(f, block, &saves, keep_inputs, to_lanes));
    }
    regs.iter().for_each(|reg| f[entry].add_live_in(*reg));
    f[entry].sort_live_ins();
    for block in restore_blocks {
        pseudos.extend(insert_callee_restores(f, f.first_terminator(block), &saves, to_lanes));
        if !keep_inputs {
            f[block].sort_live_ins();
        }
    }
    ScalarSaves { saves, pseudos }
}
