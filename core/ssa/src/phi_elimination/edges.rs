//! Splits the critical edges on which a PHI's copy would interfere with its source.

use mird_analysis::{Analyses, Context, PassResult};
use mird_isa::split_critical_edge;
use mird_mir::{At, Block, Function, Inst, Reg, VReg};

use crate::upkeep::Upkeep;

/// Looks at each input of the PHIs in `merges`.
pub fn split_where_useful(f: &mut Function, cx: &mut Context, merges: &[Block]) -> PassResult {
    let blocks_before = f.blocks().len();
    for &block in merges {
        cx.poll()?;
        let inputs: Vec<_> = f.phis(block).flat_map(|phi| f.inst(phi).phi_inputs()).collect();
        for (at, input, _) in inputs {
            // An earlier split may have changed the source.
            if let (Some(reg), Some(source)) = (input.virt(), f.operands(at.inst)[at.index + 1].as_block())
                && is_worth_splitting(f, &cx.analyses, reg, source, block)
                && f[source].successors().contains(&block)
            {
                split(f, &mut cx.analyses, source, block);
            }
        }
    }
    if f.blocks().len() != blocks_before {
        cx.analyses.edges_changed();
    }
    Ok(())
}

fn is_worth_splitting(f: &Function, analyses: &Analyses, reg: VReg, from: Block, to: Block) -> bool {
    if f[from].successors().len() == 1 || from == to {
        return false;
    }
    let loops = analyses.loops.as_ref();
    let left = loops.and_then(|loops| Some((loops, loops.loop_of(from)?)));
    if left.is_some_and(|(loops, left)| loops.is_header(to) && loops.loop_of(to) == Some(left)) {
        return false;
    }
    let (is_needed_later, enters) = match (&analyses.intervals, &analyses.live_variables) {
        (Some(live), _) => {
            let enters = |block: Block| live.virt.get(reg).is_some_and(|interval| live.is_live_in(interval, block));
            (f[from].successors().iter().copied().any(enters), enters(to))
        }
        (_, Some(live)) => (live.is_live_out(f, reg, from), live.is_live_in(f, reg, to)),
        _ => return false,
    };
    // A value that enters `to` keeps its copy anyway. Splitting then only moves the copy out of a loop.
    is_needed_later && (!enters || left.is_some_and(|(loops, left)| !loops.contains(left, to)))
}

fn split(f: &mut Function, analyses: &mut Analyses, from: Block, to: Block) {
    let old_terminators: Vec<Inst> = f.insts_between(f.first_terminator(from), At::End(from)).collect();
    let Some(middle) = split_critical_edge(f, from, to) else { return };
    if let Some(indexes) = analyses.existing_indexes() {
        old_terminators.iter().filter(|inst| f.try_block_of(**inst).is_none()).for_each(|inst| indexes.remove(*inst));
        indexes.insert_block(f, middle);
        [from, middle].into_iter().for_each(|block| indexes.repair(f, f.first_terminator(block), At::End(block)));
    }
    // A rebuilt branch reads no virtual register, and has the flags of the old one.
    if let Some(live) = &mut analyses.live_variables {
        live.add_block_before(f, middle, to);
    }
    if let Some(live) = &analyses.intervals {
        let crossing = live.virt.iter().filter(|interval| live.is_live_out(interval, from));
        let crossing: Vec<Reg> = crossing.map(|interval| interval.reg.into()).collect();
        analyses.refresh(f, crossing);
    }
}
