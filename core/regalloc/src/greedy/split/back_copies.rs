//! Merges the copies that bring one value back into the rest of a split. Each would become a store.

use mird_analysis::{PassResult, SlotIndex, ValueId};
use mird_mir::Block;

use super::editor::{Editor, Heir, Placement};
use super::uses::last_split_point;
use super::zones::Piece;
use crate::greedy::work::Flow;

/// What is to become of the rest's defs of one value of the parent.
#[derive(Clone, Copy, Default)]
enum Plan {
    #[default]
    KeepAll,
    /// One def dominates the others, which go.
    KeepOne(Block, SlotIndex),
    /// They are to be replaced by a new one in this block, which dominates them.
    Hoist(Block),
    /// Those that another dominates go.
    Prune,
}

/// Each def of the rest, with the value of the parent that it holds.
fn defs_of_rest(editor: &Editor) -> Vec<(SlotIndex, ValueId)> {
    let rest = &editor.work.live[editor.regs[Piece::REST.0]];
    rest.values().filter_map(|(_, def)| Some((def, editor.parent.value_at(def)?))).collect()
}

pub fn merge(editor: &mut Editor) -> PassResult {
    let mut plans = Vec::new();
    for (number, (plan, saving)) in survey(editor).into_iter().enumerate() {
        let value = ValueId(number as u32);
        plans.push(if let Plan::Hoist(block) = plan { hoist(editor, value, block, saving)? } else { plan });
    }
    let (mut defs, mut surplus) = (defs_of_rest(editor), Vec::new());
    surplus.extend(
        defs.iter().filter(|(def, value)| matches!(plans[value.index()], Plan::KeepOne(_, kept) if kept != *def)),
    );
    if editor.placement == Placement::Fastest {
        defs.retain(|(_, value)| matches!(plans[value.index()], Plan::Prune));
        defs.sort_by_key(|(_, value)| *value);
        for equals in defs.chunk_by(|a, b| a.1 == b.1) {
            surplus.extend(dominated(editor, equals));
        }
    }
    surplus.iter().for_each(|&(_, value)| editor.recompute(Piece::REST, value));
    surplus.into_iter().for_each(|(def, value)| remove(editor, def, value));
    Ok(())
}

/// The plan for each value of the parent, and how often the copies run that hoisting would remove.
fn survey(editor: &Editor) -> Vec<(Plan, u64)> {
    let (flow, mut plans) = (editor.work.flow, vec![(Plan::KeepAll, 0u64); editor.parent.num_values()]);
    for (def, value) in defs_of_rest(editor).into_iter().filter(|(_, value)| !editor.is_rematerialized[value.index()]) {
        let (block, (plan, saving)) = (editor.work.live.indexes.block_at(def), &mut plans[value.index()]);
        *plan = match *plan {
            _ if def == editor.parent.def(value) => Plan::KeepOne(block, def),
            _ if matches!(editor.heirs.get(&(Piece::REST, value)), Some(Heir::Only(_))) => continue,
            Plan::KeepOne(top, kept) if top == block => Plan::KeepOne(block, kept.min(def)),
            Plan::KeepOne(top, _) | Plan::Hoist(top) if top != block => {
                *saving = saving.saturating_add(flow.frequencies.of(block));
                match flow.dominators.nearest_common(top, block) {
                    Some(common) if common == block => Plan::KeepOne(block, def),
                    Some(common) if common == top => *plan,
                    Some(common) => Plan::Hoist(common),
                    None => Plan::KeepAll,
                }
            }
            _ => Plan::KeepOne(block, def),
        };
    }
    plans
}

fn hoist(editor: &mut Editor, value: ValueId, block: Block, saving: u64) -> PassResult<Plan> {
    let (work, def) = (&*editor.work, editor.parent.def(value));
    let block = shallowest_dominator(work.flow, block, work.live.indexes.block_at(def));
    let point = last_split_point(work.f, work.live, &editor.parent, block);
    if point <= def || (editor.placement == Placement::Fastest && work.flow.frequencies.of(block) > saving) {
        return Ok(Plan::Prune);
    }
    Ok(Plan::KeepOne(block, editor.hand_over(Piece::REST, value, point, editor.place_before(point))?))
}

/// The dominator of `block`, no higher than `top`, that is in the fewest loops.
fn shallowest_dominator(flow: Flow, mut block: Block, top: Block) -> Block {
    let mut best = block;
    while let Some(id) = flow.loops.loop_of(block).filter(|id| Some(*id) != flow.loops.loop_of(top)) {
        if flow.loops.depth(block) < flow.loops.depth(best) {
            best = block;
        }
        match flow.dominators.parent(flow.loops[id].header).filter(|above| flow.dominators.dominates(top, *above)) {
            Some(above) => block = above,
            None => return best,
        }
    }
    block
}

/// Those of some defs of one value that another of them dominates.
fn dominated(editor: &Editor, defs: &[(SlotIndex, ValueId)]) -> Vec<(SlotIndex, ValueId)> {
    let blocks: Vec<Block> = defs.iter().map(|(def, _)| editor.work.live.indexes.block_at(*def)).collect();
    let dominates = |a: usize, b: usize| {
        if blocks[a] == blocks[b] {
            defs[a].0 < defs[b].0
        } else {
            editor.work.flow.dominators.dominates(blocks[a], blocks[b])
        }
    };
    let (mut kept, mut found) = (Vec::from_iter(0..defs.len()), Vec::new());
    while !kept.is_empty() {
        let first = kept.remove(0);
        let rival = kept.iter().position(|&other| dominates(other, first));
        found.extend(kept.extract_if(..rival.unwrap_or(kept.len()), |other| dominates(first, *other)));
        found.extend(rival.map(|_| first));
    }
    found.into_iter().map(|number| defs[number]).collect()
}

/// Erases a copy, and ends the zone that it read where that is last needed.
fn remove(editor: &mut Editor, def: SlotIndex, value: ValueId) {
    let (f, live) = (&mut *editor.work.f, &mut *editor.work.live);
    let Some(copy) = live.indexes.inst_at(def) else { return };
    let previous =
        f.bundles_between(f.start(f.block_of(copy)), copy.into()).rev().find(|inst| !f.inst(*inst).is_debug());
    live[editor.regs[Piece::REST.0]].remove_def_at(def);
    live.erase_inst(f, copy);
    let Some(zone) = editor.zones.ending_at(def) else { return };
    let reader = previous.filter(|inst| f.inst(*inst).reads_and_writes(editor.parent.reg).0);
    match reader.map(|inst| live.index(f, inst).reg()).filter(|end| *end > zone.start) {
        Some(end) => zone.end = end,
        None => {
            let piece = zone.piece;
            editor.recompute(piece, value);
        }
    }
}
