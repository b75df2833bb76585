//! Drops a restore of EXEC that a wider one follows before any instruction depends on it.

use mird_analysis::Analyses;
use mird_isa::{analyze_branches, branch_location, may_read_exec};
use mird_mir::{At, Block, Function, Inst, Reg};
use mird_target::{Name, op};
use rustc_hash::FxHashSet;

use crate::upkeep::Upkeep;

/// Erases the needless ones among `restores`, and the blocks that they leave empty. `if_masks` hold every lane
/// of their regions; the mask of a second arm does not.
pub fn drop_inner_restores(
    f: &mut Function,
    analyses: &mut Analyses,
    restores: &[Inst],
    if_masks: &FxHashSet<Reg>,
    stale: &mut Vec<Reg>,
) {
    let all: FxHashSet<Inst> = restores.iter().copied().collect();
    let mask_of = |f: &Function, restore: Inst| f.inst(restore).reg(Name::Src1).map_or(Reg::NONE, |mask| mask.reg);
    for &restore in restores.iter().rev() {
        let Some(block) = f.try_block_of(restore) else { continue };
        let outer = next_reader_of_exec(f, restore).filter(|next| all.contains(next)).map(|next| mask_of(f, next));
        if !outer
            .is_some_and(|mask| if_masks.contains(&mask) && mask.virt().and_then(|reg| f.unique_def(reg)).is_some())
        {
            continue;
        }
        analyses.erase(f, restore);
        if let (Some(live), Some(mask)) = (&mut analyses.live_variables, mask_of(f, restore).virt()) {
            live.recompute(f, mask);
        }
        bypass_if_empty(f, analyses, block, stale);
    }
}

/// The next instruction that depends on EXEC, if control goes straight to it.
fn next_reader_of_exec(f: &Function, inst: Inst) -> Option<Inst> {
    let (mut at, mut seen) = (f.after(inst), FxHashSet::from_iter([f.block_of(inst)]));
    loop {
        match f.skip_while(at, |inst| !may_read_exec(inst)) {
            At::Before(reader) => return Some(reader),
            At::End(block) => match *f[block].successors() {
                [next] if seen.insert(next) => at = f.start(next),
                _ => return None,
            },
        }
    }
}

fn falls_into(f: &Function, from: Block, to: Block) -> bool {
    f.next_block(from) == Some(to)
        && match analyze_branches(f, from) {
            Some(branches) => branches.jump.is_none(),
            None => f.prev_bundle(At::End(from)).is_none_or(|last| !f.inst(last).is_barrier()),
        }
}

fn bypass_if_empty(f: &mut Function, analyses: &mut Analyses, block: Block, stale: &mut Vec<Reg>) {
    let is_empty = f.insts(block).all(|inst| f.inst(inst).is_debug() || f.inst(inst).desc().is_unconditional_branch());
    let (&[next], true) = (f[block].successors(), is_empty) else { return };
    if next == block {
        return;
    }
    let mut fallen_from = None;
    for source in f[block].predecessors().to_vec() {
        fallen_from = Some(source).filter(|source| falls_into(f, *source, block)).or(fallen_from);
        f.redirect_branches(source, block, next);
    }
    if let Some(live) = &analyses.intervals {
        let crossing = live.virt.iter().filter(|interval| live.is_live_in(interval, block));
        stale.extend(crossing.map(|interval| Reg::from(interval.reg)));
    }
    while let Some(inst) = f.first_inst(block) {
        analyses.erase(f, inst);
    }
    f.erase_block(block);
    analyses.edges_changed();
    if let Some(source) = fallen_from.filter(|source| f.next_block(*source) != Some(next)) {
        let location = branch_location(f, source);
        let jump = f.build(At::End(source), op::S_BRANCH).location(location).operand(next).finish();
        analyses.inserted(f, &[jump]);
    }
}
