//! `prologepilog`: lays out the stack frame, builds prologue and epilogues, and turns each stack object into an
//! address.
//!
//! It needs allocated registers. It leaves no frame index, spill pseudo or call-frame pseudo behind.
//!
//! ```text
//! SI_SPILL_V32_SAVE killed $vgpr0, %stack.1, $sgpr32, 0
//!   =>
//! SCRATCH_STORE_DWORD_SADDR killed $vgpr0, $sgpr32, 8, 0
//! ```

use mird_analysis::context::{Note, NoteKind};
use mird_analysis::{Context, PassResult};
use mird_isa::{self as isa, PhysUsage};
use mird_mir::Function;
use mird_target::{PhysReg, class};

use crate::debug_values::EntryValues;
use crate::scavenger::Scavenger;
use crate::survey::{Survey, Usage};
use crate::{agpr_spills, call_frames, cfi, indexes, layout, prologue, saves};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    if f.entry().is_none() {
        return Ok(());
    }
    layout::check_objects(f)?;
    let survey = Survey::of(f);
    call_frames::remove_pseudos(f, &survey.call_frames)?;
    let (save_blocks, restore_blocks) = isa::save_and_restore_blocks(f);
    let entry_values: Vec<_> = save_blocks.iter().map(|block| EntryValues::take(f, *block)).collect();

    let mut usage = Usage::default();
    saves::plan(f, &mut usage, survey.whole_wave_spill, cx.options)?;
    if cx.options.emit_cfi {
        cfi::describe_scalar_saves(f)?;
    }
    if !isa::is_naked(f) {
        saves::insert(f, &save_blocks, &restore_blocks);
    }
    agpr_spills::run(f, &usage, cx)?;
    let emergency_slots = layout::add_emergency_slots(f);
    layout::place_objects(f, &emergency_slots)?;

    if !isa::is_naked(f) {
        prologue::insert(f, &usage, &save_blocks, &restore_blocks, cx)?;
    }
    entry_values.into_iter().for_each(|values| values.put_back(f));
    lower_reserved_registers(f);
    if f.frame.has_objects() {
        let mut scavenger = Scavenger::new(f, cx.options, &emergency_slots);
        indexes::replace_all(f, &mut scavenger, cx.cancel)?;
    }
    f.frame.save_points.clear();
    f.frame.restore_points.clear();
    check_size(f, cx);
    Ok(())
}

/// Moves the registers that were set aside at the top of their files down to the first unused ones.
fn lower_reserved_registers(f: &mut Function) {
    let copies_through_vgpr = f.subtarget.has_mai_insts() && !f.subtarget.has_gfx90a_insts();
    let for_agpr_copy = f.info.vgpr_for_agpr_copy.filter(|_| copies_through_vgpr);
    if for_agpr_copy.is_none() && f.info.long_branch_reserved_reg.is_none() {
        return;
    }
    let usage = PhysUsage::of(f);
    let is_lower = |reg: &PhysReg| for_agpr_copy.is_some_and(|old| reg.index() < old.index());
    let lower = usage.unused(f, class::VGPR_32).next().filter(is_lower);
    if let Some(reg) = lower {
        f.info.vgpr_for_agpr_copy = Some(reg);
        f.reserved.insert(reg);
    }
    let pair = usage.unused(f, class::SGPR_64).next();
    if let Some(reg) = pair.filter(|_| f.info.long_branch_reserved_reg.is_some()) {
        f.info.long_branch_reserved_reg = Some(reg);
        f.reserved.insert(reg);
    }
}

/// Warns of a frame that is larger than the function's `warn-stack-size`.
fn check_size(f: &Function, cx: &mut Context) {
    let size = f.frame.stack_size;
    let limit = f.ir().attributes.string("warn-stack-size").and_then(|limit| limit.parse::<u64>().ok());
    if let Some(limit) = limit.filter(|limit| size > *limit) {
        let message = format!("stack frame size ({size}) exceeds limit ({limit})");
        cx.notes.push(Note { kind: NoteKind::Warning, message, inst: None });
    }
}
