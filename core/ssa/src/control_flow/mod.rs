//! `si-lower-control-flow`: expands the pseudo-instructions of divergent control flow into changes of EXEC.
//!
//! It runs after PHI elimination, and keeps live variables or intervals up to date. A region that ends just
//! before the region around it does is left to the outer one to close.
//!
//! ```text
//! %1 = SI_IF %0, %bb.2        %1 = COPY $exec, implicit-def $exec
//!                             %2 = S_AND_B64 %1, %0
//!                             $exec = S_MOV_B64_term %2
//!                             S_CBRANCH_EXECZ %bb.2
//! bb.2:                       bb.2:
//!   SI_END_CF %1                $exec = S_OR_B64 $exec, %1
//! ```

mod collapse;
mod expand;
mod masks;

use mird_analysis::{Context, PassResult};
use mird_mir::{At, Function};
use mird_target::{op, reg};

use crate::upkeep::Upkeep;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut pseudos =
        f.blocks().iter().flat_map(|block| f.bundles(*block)).map(|inst| f.inst(inst)).collect::<Vec<_>>();
    let kill_blocks = expand::kill_blocks(f, &pseudos);
    pseudos.retain(|inst| {
        matches!(
            inst.opcode(),
            op::SI_IF | op::SI_ELSE | op::SI_IF_BREAK | op::SI_LOOP | op::SI_WATERFALL_LOOP | op::SI_END_CF
        )
    });
    let pseudos: Vec<_> = pseudos.into_iter().map(|inst| inst.id).collect();
    if pseudos.is_empty() {
        return Ok(());
    }
    let mut expansion = expand::Expansion::new(f, &mut cx.analyses, kill_blocks);
    for inst in pseudos {
        cx.cancel.poll()?;
        let (block, before) = (f.block_of(inst), f.prev_bundle(inst));
        expansion.expand(f, inst)?;
        masks::simplify_from(f, expansion.analyses, before.map_or(f.start(block), At::Before), &mut expansion.stale);
    }
    let expand::Expansion { analyses, restores, if_masks, mut stale, .. } = expansion;
    if cx.options.opt_level > 0 && cx.options.remove_redundant_end_cf {
        collapse::drop_inner_restores(f, analyses, &restores, &if_masks, &mut stale);
    }
    analyses.refresh(f, stale.into_iter().chain([reg::EXEC.into(), reg::SCC.into()]));
    Ok(())
}
