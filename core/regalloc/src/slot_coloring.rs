//! `stack-slot-coloring`: lets spill slots that never hold values at the same time share memory.
//!
//! It takes the slots that an allocator has made since it last ran. The busiest are placed first, each in the
//! first slot of its stack that is free for it. A store of what was just loaded from the same slot goes.

use mird_analysis::allocation::SlotRanges;
use mird_analysis::{Context, Frequencies, LiveRange, PassResult, SlotIndex, SlotIndexes, ValueId};
use mird_isa::{stack_load, stack_store};
use mird_mir::{Block, FrameIndex, Function, Inst, ObjectKind, OperandRef, Pointer, Properties, StackId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The slot that each one's values move to.
type Colors = FxHashMap<FrameIndex, FrameIndex>;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let Some(ranges) = cx.analyses.slot_ranges.take().filter(|ranges| !ranges.0.is_empty()) else { return Ok(()) };
    if f.has(Properties::EXPOSES_RETURNS_TWICE) {
        return Ok(());
    }
    let weights = weigh(f, cx.analyses.frequencies(f));
    let mut colors = Colors::default();
    for (stack, _) in StackId::SPELLINGS {
        let slots: Vec<_> =
            ranges.0.keys().copied().filter(|slot| !f.frame[*slot].is_dead && f.frame[*slot].stack == stack).collect();
        let mut by_weight = slots.clone();
        by_weight.sort_by(|a, b| weights[b.0 as usize].total_cmp(&weights[a.0 as usize]));
        color(f, cx, &ranges, &slots, &by_weight, &mut colors)?;
    }
    colors.retain(|old, new| old != new);
    if !colors.is_empty() {
        f.all_insts().collect::<Vec<_>>().into_iter().for_each(|inst| redirect(f, inst, &colors));
        let indexes = cx.analyses.indexes(f);
        f.blocks().to_vec().into_iter().for_each(|block| drop_round_trips(f, indexes, block));
    }
    Ok(())
}

/// How often each stack object is accessed for one run of the function.
fn weigh(f: &Function, frequencies: &Frequencies) -> Vec<f32> {
    let mut weights = vec![0f32; f.frame.num_objects()];
    for &block in f.blocks() {
        let insts = f.bundles(block).map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug());
        for slot in insts
            .flat_map(|inst| inst.operands())
            .filter_map(|operand| operand.as_frame())
            .filter(|slot| !slot.is_fixed())
        {
            weights[slot.0 as usize] += frequencies.relative(block) as f32;
        }
    }
    weights
}

/// Places the values of one stack's `slots` in as few of the first of them as it can, and removes the others.
fn color(
    f: &mut Function,
    cx: &Context,
    ranges: &SlotRanges,
    slots: &[FrameIndex],
    by_weight: &[FrameIndex],
    colors: &mut Colors,
) -> PassResult {
    let shapes: Vec<_> = by_weight.iter().map(|slot| (f.frame[*slot].size, f.frame[*slot].align)).collect();
    let probes = probes(slots.iter().map(|slot| &ranges.0[slot].range));
    // For each slot in use: where it is taken, and at which probes. Sharing a probe settles most overlaps.
    let (mut occupied, mut hits) = (Vec::<LiveRange>::new(), Vec::<u64>::new());
    for (&slot, (size, align)) in by_weight.iter().zip(shapes) {
        cx.poll()?;
        let range = &ranges.0[&slot].range;
        let own_hits = probes.iter().fold(0, |hits, probe| hits << 1 | u64::from(range.live_at(*probe)));
        let is_free = |(hits, taken): (&u64, &LiveRange)| hits & own_hits == 0 && !taken.overlaps(range);
        let free = hits.iter().zip(&occupied).position(is_free).filter(|_| !cx.options.no_slot_sharing);
        let home = slots[free.unwrap_or(occupied.len())];
        let object = &mut f.frame[home];
        if let Some(free) = free {
            occupied[free].merge_as_value(range, None, ValueId(0));
            hits[free] |= own_hits;
            (object.size, object.align) = (object.size.max(size), object.align.max(align));
        } else {
            occupied.push(range.clone());
            hits.push(own_hits);
            (object.size, object.align) = (size, align);
        }
        if object.stack == StackId::Default {
            f.frame.max_align = f.frame.max_align.max(align);
        }
        colors.insert(slot, home);
    }
    slots[occupied.len()..].iter().for_each(|unused| f.frame.remove(*unused));
    Ok(())
}

/// At most 64 indexes, spread evenly over the starts of the ranges' segments.
fn probes<'a>(ranges: impl Iterator<Item = &'a LiveRange>) -> Vec<SlotIndex> {
    let mut starts: Vec<SlotIndex> = ranges.flat_map(|range| &range.segments).map(|segment| segment.start).collect();
    starts.sort_unstable();
    starts.iter().copied().step_by(starts.len() / u64::BITS as usize + 1).collect()
}

fn redirect(f: &mut Function, inst: Inst, colors: &Colors) {
    for at in (0..f.operands(inst).len()).map(|index| OperandRef::new(inst, index)) {
        if let Some(&home) = f.operand(at).as_frame().and_then(|slot| colors.get(&slot)) {
            f.set_operand(at, home);
        }
    }
    let moved = |pointer| {
        if let Pointer::Frame(slot) = pointer { colors.get(&slot).copied().map(Pointer::Frame) } else { None }
    };
    if f.inst(inst).memory().iter().any(|access| moved(access.pointer).is_some()) {
        let mut accesses = SmallVec::<[_; 2]>::from(f.inst(inst).memory());
        accesses.iter_mut().for_each(|access| access.pointer = moved(access.pointer).unwrap_or(access.pointer));
        f.set_memory(inst, &accesses);
    }
}

/// Erases each store that puts back what the instruction before it loaded, and the load if nothing else needs it.
fn drop_round_trips(f: &mut Function, indexes: &mut SlotIndexes, block: Block) {
    let insts: Vec<Inst> = f.bundles(block).filter(|inst| !f.inst(*inst).is_debug()).collect();
    for pair in insts.windows(2) {
        let (load, store) = (pair[0], pair[1]);
        let Some((reg, slot)) = stack_load(f.inst(load)).filter(|loaded| stack_store(f.inst(store)) == Some(*loaded))
        else {
            continue;
        };
        if f.frame[slot].kind == ObjectKind::SpillSlot {
            let is_last_reader = f.inst(store).uses().any(|(_, input)| input.reg == reg && input.is_kill());
            for inst in [store].into_iter().chain(is_last_reader.then_some(load)) {
                indexes.remove(inst);
                f.erase(inst);
            }
        }
    }
}
