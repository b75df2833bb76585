//! The prologue of a function that the hardware starts. It has nothing to save, but must set up its own stack.

use mird_analysis::PassResult;
use mird_isa::{self as isa, PhysUsage};
use mird_mir::info::Input;
use mird_mir::{Block, DebugLoc, Function};
use mird_target::{Feature, PhysReg, RegClass, class, op, reg};

use super::scratch_setup::{self, table_pointer_input};
use crate::scratch::{self, Style};
use crate::site::Site;
use crate::survey::Usage;
use crate::{cfi, saves};

/// Builds the prologue.
pub fn prologue(f: &mut Function, usage: &Usage, block: Block, style: Style) -> PassResult {
    let site = Site::new(f.start(block), DebugLoc::None);
    if style.emits_cfi {
        cfi::start_entry_function(f, site);
    }
    let has_objects = f.frame.live_objects().next().is_some();
    let is_flat = f.subtarget.uses_flat_scratch();
    let needs_resource =
        !is_flat && f.info.scratch_rsrc_reg.is_some() && (has_objects || usage.get(f).is_used(f.info.scratch_rsrc_reg));
    let resource = needs_resource.then(|| place_resource(f, usage.get(f)));
    let given_resource = f.info.arguments.reg(Input::PrivateSegmentBuffer).filter(|_| f.has_compute_runtime());
    if let Some(resource) = resource {
        for other in f.blocks().to_vec().into_iter().filter(|other| *other != block) {
            f[other].add_live_in(resource);
        }
        given_resource.into_iter().for_each(|reg| super::add_input(f, block, reg));
    }
    let given_offset = f.info.arguments.reg(Input::PrivateSegmentWaveByteOffset);
    let mut wave_offset = given_offset.unwrap_or_default();
    if let Some(resource) = resource.filter(|resource| resource.contains(wave_offset)) {
        let free =
            free_after_inputs(f, class::SGPR_32).find(|reg| !usage.get(f).is_used(*reg) && !resource.contains(*reg));
        let free = free.ok_or_else(|| site.error("no SGPR is free to hold the wave's scratch offset"))?;
        site.build(f, op::COPY).def(free).kill(std::mem::replace(&mut wave_offset, free)).finish();
    }
    set_pointers(f, site);

    let uses_flat_scratch = || f.frame.has_calls || (has_objects && is_flat) || usage.get(f).is_used(reg::FLAT_SCR);
    let initializes_flat = f.info.needs(Input::FlatScratchInit) && uses_flat_scratch();
    if (initializes_flat || resource.is_some()) && !f.subtarget.has_architected_flat_scratch() {
        given_offset.into_iter().for_each(|reg| super::add_input(f, block, reg));
    }
    if initializes_flat {
        scratch_setup::flat_scratch(f, site, wave_offset)?;
    }
    if let Some(resource) = resource {
        scratch_setup::buffer_resource(f, site, resource, given_resource, wave_offset);
    }
    if f.subtarget.has(Feature::WaitXcnt) {
        // The waits that later passes insert assume that the mode's replay bit is set.
        const REPLAY_MODE: i64 = scratch_setup::hardware_field(1, 25, 1);
        site.build(f, op::S_SETREG_IMM32_B32).imm(1).imm(REPLAY_MODE).finish();
    }
    Ok(())
}

/// The allocatable SGPRs or tuples of a class that lie above the function's inputs.
pub fn free_after_inputs(f: &Function, class: RegClass) -> impl Iterator<Item = PhysReg> + '_ {
    let (inputs, budget) = (f.info.num_user_sgprs + f.info.num_system_sgprs, f.sgpr_budget().count);
    let in_range =
        class.regs().iter().copied().filter(move |reg| reg.index() >= inputs && reg.index() + reg.dwords() <= budget);
    in_range.filter(|reg| f.is_allocatable(*reg) && !table_pointer_input(f).is_some_and(|input| reg.contains(input)))
}

/// Moves the scratch resource from the top of the SGPRs, where it was kept out of the way, to the first unused ones.
fn place_resource(f: &mut Function, usage: &PhysUsage) -> PhysReg {
    let old = f.info.scratch_rsrc_reg;
    let is_at_top = class::SGPR_128.contains(old) && old.index() + 4 == f.sgpr_budget().count & !3;
    let lower = free_after_inputs(f, class::SGPR_128).find(|reg| !usage.is_used(*reg));
    let Some(new) = lower.filter(|_| is_at_top && !f.subtarget.has(Feature::SgprInitBug)) else { return old };
    saves::rename(f, &[(old, new)]);
    f.info.scratch_rsrc_reg = new;
    f.reserved.insert(new);
    new
}

fn set_pointers(f: &mut Function, site: Site) {
    let (stack, frame) = (f.info.stack_ptr_offset_reg, f.info.frame_offset_reg);
    let top = i64::from((f.frame.stack_size as i64 * scratch::scale(f)) as u32);
    let block = f.info.dynamic_vgpr_block_size;
    if !isa::may_reserve_scratch_for_vgprs(f) {
        if isa::has_frame_pointer(f) {
            site.set_scalar(f, frame, 0);
        }
        if super::needs_stack_pointer(f) {
            site.set_scalar(f, stack, top);
        }
        return;
    }
    // On a compute queue, the trap handler stores all but the first block of dynamic VGPRs below the frame.
    let vgprs = f.subtarget.addressable_vgprs(block).saturating_sub(f.subtarget.vgpr_alloc_granule(block));
    let reserved = f.frame.max_align.round_up(4 * u64::from(vgprs)) as u32;
    f.info.scratch_reserved_for_dynamic_vgprs = reserved;
    // The graphics queue runs on micro engine 0.
    const MICRO_ENGINE: i64 = scratch_setup::hardware_field(24, 8, 2);
    site.build(f, op::S_GETREG_B32).def(frame).imm(MICRO_ENGINE).finish();
    site.build(f, op::S_CMP_LG_U32).imm(0).read(frame).finish();
    site.build(f, op::S_CMOVK_I32).def(frame).imm(reserved.into()).finish();
    if super::needs_stack_pointer(f) {
        let raised = top + i64::from(reserved);
        if [top, raised].iter().any(|value| isa::is_inline_32(&f.subtarget, *value)) {
            site.build(f, op::S_CSELECT_B32).def(stack).imm(raised).imm(top).finish();
        } else {
            site.set_scalar(f, stack, top);
            site.build(f, op::S_CMOVK_I32).def(stack).imm(raised).finish();
        }
    }
}
