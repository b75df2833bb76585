//! `phi-node-elimination`: replaces PHIs by copies, and so leaves SSA form.
//!
//! Each PHI gets a register of its own, which every predecessor writes at its end. Where liveness is known,
//! critical edges are split first if that lets the coalescer remove a copy, and liveness is kept up to date.
//!
//! ```text
//! bb.0:                               bb.0:  %3 = COPY %0
//! bb.1:                               bb.1:  %3 = COPY %1
//! bb.2:                               bb.2:
//!   %2 = PHI %0, %bb.0, %1, %bb.1       %2 = COPY %3
//! ```

mod edges;
mod lower;

use mird_analysis::{Context, PassResult};
use mird_mir::Function;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut merges = f.blocks().to_vec();
    merges.retain(|block| f.phis(*block).next().is_some());
    if cx.analyses.live_variables.is_some() || cx.analyses.intervals.is_some() {
        edges::split_where_useful(f, cx, &merges)?;
    }
    let mut lowering = lower::Lowering::new(f, &mut cx.analyses, &merges);
    for block in merges {
        cx.cancel.poll()?;
        lowering.lower_block(f, block)?;
    }
    lowering.finish(f);
    Ok(())
}
