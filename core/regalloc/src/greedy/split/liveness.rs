//! Renames the operands of a split register, and gives each piece its liveness.

use mird_analysis::live::{accessed_lanes, undef_points};
use mird_analysis::{LiveRange, PassResult, Segment, SlotIndex, ValueId};
use mird_mir::{Block, Function, OperandRef, Reg, RegOperand};
use mird_target::LaneMask;

use super::editor::{Editor, Heir, Placement};
use super::zones::Piece;

/// Gives each def of the parent to the piece whose zone it is in.
pub fn inherit_defs(editor: &mut Editor) {
    for (value, def) in editor.parent.values().collect::<Vec<_>>() {
        editor.define(editor.zones.piece_at(def), value, def, true);
        if editor.is_rematerialized[value.index()] {
            // Fewer uses need it now, and so fewer need what flows into it.
            for source in sources(editor, value) {
                (0..editor.regs.len()).for_each(|piece| editor.recompute(Piece(piece), source));
            }
        }
    }
}

/// A value of the parent, and those that flow into it through PHI values.
fn sources(editor: &Editor, value: ValueId) -> Vec<ValueId> {
    let (parent, indexes) = (&editor.parent, &editor.work.live.indexes);
    let (mut found, mut next) = (indexmap::IndexSet::from([value]), 0);
    while let Some(&value) = found.get_index(next) {
        next += 1;
        if parent.is_phi(value) {
            let blocks = editor.work.f[indexes.block_at(parent.def(value))].predecessors();
            found.extend(blocks.iter().filter_map(|block| parent.value_before(indexes.block_end(*block))));
        }
    }
    found.into_iter().collect()
}

/// Does the rest, once all copies are in place.
pub fn complete(editor: &mut Editor) -> PassResult {
    editor.splitter.calculators.iter_mut().for_each(|calculator| calculator.reset());
    let needs_uses = inherit_segments(editor);
    rename_operands(editor, needs_uses)?;
    if needs_uses {
        extend_to_phis(editor);
        erase_unused_defs(editor);
    }
    Ok(())
}

fn calculator_of(editor: &Editor, piece: Piece) -> usize {
    usize::from(editor.placement != Placement::AtBorders && piece != Piece::REST)
}

/// Deals out the parent's segments. Returns whether any were left to be worked out from the uses.
fn inherit_segments(editor: &mut Editor) -> bool {
    let mut needs_uses = false;
    for Segment { mut start, end: segment_end, value } in editor.parent.segments.clone() {
        while start < segment_end {
            let (piece, zone_end) = editor.zones.lookup(start);
            let end = segment_end.min(zone_end);
            match editor.heirs.get(&(piece, value)) {
                Some(&Heir::Only(only)) => {
                    editor.work.live[editor.regs[piece.0]].add_segment(Segment::new(start, end, only));
                }
                Some(Heir::Recomputed) => needs_uses = true,
                Some(Heir::Several) | None => inherit_among_several(editor, piece, Segment::new(start, end, value)),
            }
            start = end;
        }
    }
    for calculator in &mut editor.splitter.calculators {
        calculator.resolve(editor.work.f, &editor.work.live.indexes, &mut editor.work.live.virt);
    }
    needs_uses
}

/// Makes a piece live in a stretch, and leaves it to the calculator which of its defs enters each block.
fn inherit_among_several(editor: &mut Editor, piece: Piece, stretch: Segment) {
    let (number, reg, def) = (calculator_of(editor, piece), editor.regs[piece.0], editor.parent.def(stretch.value));
    let (calculator, live) = (&mut editor.splitter.calculators[number], &mut *editor.work.live);
    let blocks =
        std::iter::successors(Some(live.indexes.block_at(stretch.start)), |block| editor.work.f.next_block(*block));
    for block in blocks.take_while(|block| live.indexes.block_start(*block) < stretch.end) {
        let (start, end) = live.indexes.block_range(block);
        let mut leaving = None;
        if start < stretch.start || start == def {
            let range = &mut live.virt[reg];
            leaving =
                range.extend_in_block(&[], start, end.min(stretch.end)).value().map(|value| (value, range.def(value)));
        } else {
            calculator.add_live_in(reg.0 as usize, block, (stretch.end < end).then_some(stretch.end));
        }
        if end <= stretch.end {
            calculator.set_live_out(block, leaving);
        }
    }
}

/// Up to where an operand needs the value that its register had before, if it does.
fn read_point(
    f: &Function,
    parent: &LiveRange,
    (at, operand): (OperandRef, RegOperand),
    index: SlotIndex,
) -> Option<SlotIndex> {
    if operand.is_undef() {
        None
    } else if operand.is_def() {
        let may_read = operand.sub.is_some() || operand.is_early_clobber();
        (may_read && parent.value_before(index).is_some()).then_some(index)
    } else {
        let output = operand.tied_to().and_then(|output| f.inst(at.inst).reg_at(output));
        Some(index.def(output.is_some_and(RegOperand::is_early_clobber)))
    }
}

fn rename_operands(editor: &mut Editor, needs_uses: bool) -> PassResult {
    // The lanes must wait until every def that leaves some of them undefined has its new name.
    let mut lane_reads: Vec<Vec<(SlotIndex, LaneMask)>> = vec![Vec::new(); editor.regs.len()];
    for (at, operand) in editor.work.f.all_refs(editor.parent.reg).collect::<Vec<_>>() {
        if operand.is_debug() {
            editor.work.f.set_reg(at, Reg::NONE);
            continue;
        }
        let base = editor.work.live.index(editor.work.f, at.inst);
        let index = if operand.is_def() || operand.is_undef() { base.def(operand.is_early_clobber()) } else { base };
        let piece = editor.zones.piece_at(index);
        let (number, reg) = (calculator_of(editor, piece), editor.regs[piece.0]);
        let (f, live) = (&mut *editor.work.f, &mut *editor.work.live);
        f.set_reg(at, reg);
        let Some(point) = read_point(f, &editor.parent, (at, operand), index).filter(|_| needs_uses) else { continue };
        if !live[reg].has_subranges() {
            editor.splitter.calculators[number].extend(f, &live.indexes, &mut live.virt[reg], point, &[]);
        } else if operand.is_use() {
            lane_reads[piece.0].push((point, accessed_lanes(f, reg, operand.sub)));
        }
    }
    let (f, live) = (&mut *editor.work.f, &mut *editor.work.live);
    for (&reg, reads) in editor.regs.iter().zip(lane_reads) {
        editor.work.cancel.poll()?;
        if !live[reg].has_subranges() {
            continue;
        }
        live[reg].remove_empty_subranges();
        for sub in &mut live.virt[reg].subranges {
            let (lanes, undefined) = (sub.lanes, undef_points(f, &live.indexes, reg, sub.lanes));
            for &(point, _) in reads.iter().filter(|(_, read)| read.overlaps(lanes)) {
                live.calculator.extend_to_all(f, &live.indexes, sub, [point], &undefined);
            }
        }
        live.rebuild_main_range(f, reg);
    }
    Ok(())
}

/// Removes the PHI value at `def` if nothing reads it. Returns whether one is live there still.
fn keep_phi(range: &mut LiveRange, def: SlotIndex) -> bool {
    let Some(&segment) = range.segment_at(def) else { return false };
    if segment.end == def.dead() {
        range.remove_span(segment.start, segment.end);
        range.remove_value_if_dead(segment.value);
    }
    segment.end != def.dead()
}

/// Makes the pieces live out of the blocks that feed the PHI values which they inherited.
fn extend_to_phis(editor: &mut Editor) {
    let f = &*editor.work.f;
    let phis = |range: &LiveRange| Vec::from_iter(range.values().map(|(_, def)| def).filter(|def| def.is_block()));
    let feeding = |range: &LiveRange, indexes: &mird_analysis::SlotIndexes, def| -> Vec<SlotIndex> {
        let ends = f[indexes.block_at(def)].predecessors().iter().map(|block: &Block| indexes.block_end(*block));
        ends.filter(|end| range.value_before(*end).is_some()).collect()
    };
    for def in phis(&editor.parent) {
        let piece = editor.zones.piece_at(def);
        let (number, reg) = (calculator_of(editor, piece), editor.regs[piece.0]);
        let live = &mut *editor.work.live;
        if keep_phi(&mut live[reg], def) {
            for end in feeding(&editor.parent, &live.indexes, def) {
                editor.splitter.calculators[number].extend(f, &live.indexes, &mut live.virt[reg], end, &[]);
            }
        }
    }
    let live = &mut *editor.work.live;
    for source in &editor.parent.subranges {
        for def in phis(source) {
            let reg = editor.regs[editor.zones.piece_at(def).0];
            let Some(sub) = live.virt[reg].subranges.iter_mut().find(|sub| sub.lanes == source.lanes) else { continue };
            if keep_phi(sub, def) {
                let undefined = undef_points(f, &live.indexes, reg, source.lanes);
                live.calculator.extend_to_all(f, &live.indexes, sub, feeding(source, &live.indexes, def), &undefined);
            }
        }
    }
}

/// Erases the defs whose uses all compute the value again.
fn erase_unused_defs(editor: &mut Editor) {
    let (f, live, mut dead) = (&mut *editor.work.f, &*editor.work.live, Vec::new());
    for &reg in &editor.regs {
        let defs = live[reg].segments.iter().map(|segment| (live[reg].def(segment.value), segment.end));
        for inst in defs
            .filter(|(def, end)| !def.is_block() && *end == def.dead())
            .filter_map(|(def, _)| live.indexes.inst_at(def))
        {
            mird_isa::mark_dead(f, inst, reg, false);
            dead.extend(f.inst(inst).all_defs_dead().then_some(inst));
        }
    }
    editor.work.erase_dead(&mut dead, &[], &mut editor.regs);
}
