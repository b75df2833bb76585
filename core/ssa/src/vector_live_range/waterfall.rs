//! Values that a waterfall loop reads last.

use indexmap::IndexSet;
use mird_analysis::LiveVariables;
use mird_analysis::live_variables::def_block;
use mird_mir::{Block, Function, VReg};
use mird_target::op;
use rustc_hash::FxBuildHasher;

use super::{Blocks, branch_target, continue_in_phi, vector_inputs};

/// The blocks of the waterfall loop whose back edge leaves `latch`, if they form a straight line.
pub fn body_ending_at(f: &Function, latch: Block) -> Option<Blocks> {
    let header = branch_target(f, latch, op::SI_WATERFALL_LOOP)?;
    let (mut body, mut block) = (Blocks::default(), header);
    while body.insert(block) {
        if block == latch {
            return Some(body);
        }
        let entries = if block == header { 2 } else { 1 };
        let (&[next], true) = (f[block].successors(), f[block].predecessors().len() == entries) else { break };
        block = next;
    }
    None
}

/// Ends, at its last reader in the loop, each vector value that comes from outside and is dead afterwards.
pub fn shorten(f: &mut Function, live: &mut LiveVariables, body: &Blocks) {
    let (header, latch) = (body[0], body[body.len() - 1]);
    let exits = || f[latch].successors().iter().filter(|next| !body.contains(*next));
    let is_outer = |reg: &VReg| def_block(f, *reg).is_some_and(|home| !body.contains(&home));
    let dying =
        vector_inputs(f, body).filter(is_outer).filter(|reg| !exits().any(|exit| live.is_live_in(f, *reg, *exit)));
    for reg in dying.collect::<IndexSet<VReg, FxBuildHasher>>() {
        let new =
            continue_in_phi(f, reg, header, |source| !body.contains(&source), |user| body.contains(&user.block()));
        let backwards = body.iter().rev().flat_map(|block| f.bundles(*block).rev());
        let Some(last) = backwards.map(|inst| f.inst(inst)).find(|inst| !inst.is_debug() && inst.reads(new)) else {
            continue;
        };
        let (last, last_block) = (last.id, last.block());
        mird_isa::mark_killed(f, last, new, false);
        live.add_end(new, last);
        body.iter().for_each(|block| live.set_live_through(reg, *block, false));
        for &block in body.iter().take_while(|block| **block != last_block).skip(1) {
            live.set_live_through(new, block, true);
        }
    }
}
