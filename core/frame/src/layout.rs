//! Gives each stack object its offset. The stack grows upwards.

use mird_analysis::{PassError, PassResult};
use mird_isa as isa;
use mird_mir::info::PointerSave;
use mird_mir::{Align, Frame, FrameIndex, FrameObject, Function, StackId};
use rustc_hash::FxHashSet;

use crate::scratch;

/// No object or offset beyond this is laid out, which keeps all sums far from overflow.
const LARGEST: u64 = 1 << 40;

fn too_large() -> PassError {
    PassError::new("the stack objects exceed the private address space")
}

/// Refuses objects that no frame could hold.
pub fn check_objects(f: &Function) -> PassResult {
    let extent = |object: &FrameObject| object.size.max(object.offset.unsigned_abs()).max(object.align.bytes());
    let largest = f.frame.live_objects().map(|(_, object)| extent(object)).fold(f.frame.max_align.bytes(), u64::max);
    if largest > LARGEST { Err(too_large()) } else { Ok(()) }
}

/// The slot in which a VGPR waits while it is borrowed, made on first use.
pub fn scavenge_slot(f: &mut Function) -> FrameIndex {
    *f.info.scavenge_slot.get_or_insert_with(|| f.frame.add_object(4, Align::new(4)))
}

/// Sends the SGPR spills that got no lanes to memory, and adds the slots that free a register when none is.
pub fn add_emergency_slots(f: &mut Function) -> Vec<FrameIndex> {
    let mut spills_scalars = false;
    for index in f.frame.indices() {
        let keeps_pointer = f.info.spills.pointer_saves.values().any(|save| *save == PointerSave::Lane(index));
        if f.frame[index].stack == StackId::SgprSpill && !keeps_pointer {
            f.frame[index].stack = StackId::Default;
            spills_scalars = true;
        }
    }
    if f.frame.live_objects().next().is_none() {
        return Vec::new();
    }
    let mut slots = vec![scavenge_slot(f)];
    // An SGPR travels through one VGPR, and a far address may need another.
    if spills_scalars && is_large(f) {
        slots.push(f.frame.add_spill_slot(4, Align::new(4)));
    }
    slots
}

fn in_memory(f: &Function) -> impl Iterator<Item = (FrameIndex, &FrameObject)> {
    f.frame.live_objects().filter(|(_, object)| object.stack == StackId::Default)
}

/// Whether the end of the frame is likely to be out of an instruction's reach. The estimate is llc's.
fn is_large(f: &Function) -> bool {
    let (mut size, mut align) = (0u64, f.frame.max_align);
    for (index, object) in in_memory(f) {
        if index.is_fixed() {
            size = size.max(object.offset.saturating_neg().max(0) as u64);
        } else {
            size = object.align.round_up(size.saturating_add(object.size).min(LARGEST));
            align = align.max(object.align);
        }
    }
    !scratch::reaches(f, (finish_size(f, size, align) as i64).wrapping_sub(1))
}

/// Adds the area for outgoing arguments, and rounds up to the alignment that the stack must keep.
fn finish_size(f: &Function, size: u64, align: Align) -> u64 {
    let frame = &f.frame;
    let holds_arguments = frame.adjusts_stack && !isa::has_frame_pointer(f);
    let arguments = frame.max_call_frame_size.filter(|_| holds_arguments).unwrap_or(0);
    let is_exposed = frame.adjusts_stack
        || frame.has_variable_sized_objects()
        || (isa::realigns_stack(f) && frame.num_objects() != 0);
    let least = if is_exposed { Frame::STACK_ALIGN } else { Align::new(4) };
    align.max(least).round_up(size.saturating_add(arguments))
}

/// Lays out callee saves, then the other objects by number. The emergency slots come last, or in a large frame
/// early, where no register is needed to address them.
pub fn place_objects(f: &mut Function, emergency: &[FrameIndex]) -> PassResult {
    let mut saves: Vec<_> = f.frame.callee_saves.iter().filter_map(|save| save.slot).collect();
    saves.sort_unstable_by(|a, b| b.cmp(a));
    let (early, late) = if is_large(f) { (emergency, &[][..]) } else { (&[][..], emergency) };
    let special: FxHashSet<_> = saves.iter().chain(emergency).chain(&f.frame.stack_protector).copied().collect();
    let ordinary = in_memory(f).map(|(index, _)| index).filter(|index| !index.is_fixed() && !special.contains(index));
    let first = saves.iter().filter(|slot| !f.frame[**slot].is_dead).chain(early).chain(&f.frame.stack_protector);
    let order: Vec<_> = first.copied().chain(ordinary).chain(late.iter().copied()).collect();

    let fixed_ends = in_memory(f).filter(|(index, _)| index.is_fixed()).map(|(_, o)| o.offset + o.size as i64);
    let mut end = fixed_ends.fold(0, i64::max) as u64;
    let mut align = f.frame.max_align;
    for index in order {
        let object = &mut f.frame[index];
        align = align.max(object.align);
        object.offset = object.align.round_up(end) as i64;
        end = object.offset as u64 + object.size;
        if end > LARGEST {
            return Err(too_large());
        }
    }
    f.frame.stack_size = finish_size(f, end, align);
    if f.frame.stack_size > u32::MAX.into() { Err(too_large()) } else { Ok(()) }
}
