//! `amdgpu-mark-last-scratch-load`: marks the reload after which a spill slot's value is dead.
//!
//! From gfx12 on, such a load lets the cache drop the line without writing it back. The pass needs the slots'
//! live ranges, so it runs before they are colored.

use mird_analysis::{Context, PassResult, Segment, SlotIndexes};
use mird_isa::stack_load;
use mird_mir::{FrameIndex, Function, Inst, MemFlags};
use mird_target::Generation;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    cx.analyses.intervals(f);
    let (Some(live), Some(ranges)) = (&cx.analyses.intervals, &cx.analyses.slot_ranges) else { return Ok(()) };
    for (&slot, life) in ranges.0.iter().filter(|_| f.subtarget.generation() >= Generation::Gfx12).collect::<Vec<_>>() {
        cx.poll()?;
        for segment in life.range.segments.iter().filter(|segment| !segment.end.is_block()) {
            let Some(load) = last_load(f, &live.indexes, slot, segment) else { continue };
            let mut accesses = f.inst(load).memory().to_vec();
            if let Some(access) = accesses.first_mut() {
                access.flags |= MemFlags::LAST_USE;
                f.set_memory(load, &accesses);
            }
        }
    }
    Ok(())
}

/// The last reload in the block that a segment ends in.
fn last_load(f: &Function, indexes: &SlotIndexes, slot: FrameIndex, segment: &Segment) -> Option<Inst> {
    // The instruction at the end may have been erased.
    let end = indexes.inst_at(segment.end).or_else(|| indexes.inst_at(indexes.next_inst_index(segment.end)))?;
    let start = indexes.inst_at(segment.start);
    let mut backwards =
        std::iter::successors(Some(end), |inst| f.prev_inst(*inst)).take_while(|inst| Some(*inst) != start);
    backwards.find(|inst| stack_load(f.inst(*inst)).is_some_and(|(_, from)| from == slot))
}
