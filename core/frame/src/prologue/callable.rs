//! The prologue and epilogue of a function that is called or jumped to.
//!
//! Saves are addressed through the new frame pointer, so the caller's waits in a spare SGPR until they are done.

use mird_analysis::PassResult;
use mird_isa as isa;
use mird_mir::info::PointerSave;
use mird_mir::{Block, DebugLoc, Function, InstFlags};
use mird_target::{PhysReg, class, op, reg};

use super::keeper::Keeper;
use crate::cfi;
use crate::scratch::{self, Style};
use crate::site::Site;

/// How far the stack pointer moves: a realigned frame leaves room to round its start up.
fn frame_size(f: &Function) -> i64 {
    (f.frame.stack_size + if isa::realigns_stack(f) { f.frame.max_align.bytes() } else { 0 }) as i64
}

/// The register that addresses the saves of a function without a frame pointer.
fn incoming_base(f: &Function) -> Option<PhysReg> {
    Some(f.info.stack_ptr_offset_reg).filter(|_| !f.info.is_chain_function)
}

fn copy(f: &mut Function, site: Site, to: PhysReg, from: PhysReg, flags: InstFlags) {
    site.build(f, op::COPY).def(to).read(from).flags(flags).finish();
}

/// Builds the prologue. It has no source position, since the first one marks its end.
pub fn prologue(f: &mut Function, block: Block, style: Style) -> PassResult {
    let site = Site::new(f.start(block), DebugLoc::None);
    let (stack, frame, scale) = (f.info.stack_ptr_offset_reg, f.info.frame_offset_reg, scratch::scale(f));
    let mut keeper = Keeper::opening(f, site, style);
    if style.emits_cfi {
        cfi::start_callable(f, site);
    }
    if f.info.is_chain_function && super::needs_stack_pointer(f) {
        site.set_scalar(f, stack, f.frame.stack_size as i64 * scale);
    }
    let has_frame_pointer = isa::realigns_stack(f) || isa::has_frame_pointer(f);
    if has_frame_pointer {
        let waiting = set_frame_pointer_aside(f, &mut keeper, site)?;
        if isa::realigns_stack(f) {
            let align = f.frame.max_align.bytes() as i64;
            let setup = InstFlags::FRAME_SETUP;
            site.build(f, op::S_ADD_I32).def(frame).read(stack).imm((align - 1) * scale).flags(setup).finish();
            let mask = (-align * scale) as u32;
            site.build(f, op::S_AND_B32)
                .def(frame)
                .kill(frame)
                .imm(mask.into())
                .dead_def(reg::SCC)
                .flags(setup)
                .finish();
        } else {
            copy(f, site, frame, stack, InstFlags::FRAME_SETUP);
        }
        keeper.save_all(f, Some(frame), waiting)?;
    } else {
        keeper.save_all(f, incoming_base(f), None)?;
    }
    if isa::has_base_pointer(f) {
        copy(f, site, isa::BASE_POINTER, stack, InstFlags::FRAME_SETUP);
    }
    if has_frame_pointer && style.emits_cfi {
        cfi::frame_address_in(f, site, frame, InstFlags::FRAME_SETUP);
    }
    let size = frame_size(f);
    if has_frame_pointer && size != 0 {
        let builder = site.build(f, op::S_ADD_I32).def(stack).read(stack).imm((size * scale) as u32 as i64);
        builder.dead_def(reg::SCC).flags(InstFlags::FRAME_SETUP).finish();
    }
    keeper.finish(f);
    Ok(())
}

/// Copies the caller's frame pointer to the SGPR that keeps it for good, or else to a spare one, which is returned.
fn set_frame_pointer_aside(f: &mut Function, keeper: &mut Keeper, site: Site) -> PassResult<Option<PhysReg>> {
    let frame = f.info.frame_offset_reg;
    if let Some(&save @ PointerSave::Copy(holder)) = f.info.spills.pointer_saves.get(&frame) {
        keeper.save_scalar(f, frame, frame, save, None)?;
        keeper.hold(holder);
        return Ok(None);
    }
    let spare = keeper.take(f, class::SREG_32_XM0_XEXEC)?;
    copy(f, site, spare, frame, InstFlags::empty());
    Ok(Some(spare))
}

/// Builds the epilogue.
pub fn epilogue(f: &mut Function, block: Block, style: Style) -> PassResult {
    let last = f.bundles(block).rev().map(|inst| f.inst(inst)).find(|inst| !inst.is_debug());
    let site = Site::new(f.first_terminator(block), last.map_or(DebugLoc::None, |inst| inst.location()));
    let (stack, frame) = (f.info.stack_ptr_offset_reg, f.info.frame_offset_reg);
    let mut keeper = Keeper::closing(f, site, style);
    let has_frame_pointer = isa::has_frame_pointer(f);
    let incoming = if isa::has_base_pointer(f) { Some(isa::BASE_POINTER) } else { has_frame_pointer.then_some(frame) };
    if let Some(incoming) = incoming.filter(|_| frame_size(f) != 0) {
        copy(f, site, stack, incoming, InstFlags::FRAME_DESTROY);
    }
    let (source, flags) = match f.info.spills.pointer_saves.get(&frame) {
        None => return keeper.restore_all(f, incoming_base(f), None),
        Some(&PointerSave::Copy(holder)) => {
            keeper.hold(holder);
            keeper.restore_all(f, Some(frame), None)?;
            (holder, InstFlags::FRAME_DESTROY)
        }
        Some(_) => {
            let spare = keeper.take(f, class::SREG_32_XM0_XEXEC)?;
            keeper.restore_all(f, Some(frame), Some(spare))?;
            (spare, InstFlags::empty())
        }
    };
    if has_frame_pointer && style.emits_cfi {
        cfi::frame_address_in(f, site, stack, InstFlags::FRAME_DESTROY);
    }
    copy(f, site, frame, source, flags);
    Ok(())
}
