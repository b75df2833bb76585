//! `dead-mi-elimination`: erases the instructions whose results nothing reads and that do nothing else.
//!
//! Blocks are walked backwards in post-order, again and again until none goes. Debug values keep naming
//! registers that are no longer defined.

use mird_analysis::physical::LiveUnits;
use mird_analysis::{Context, PassResult};
use mird_mir::{At, Block, Function};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let order = f.post_order();
    loop {
        let before = f.edits();
        // As in llc, what is live at the top of one block stays live at the end of the next one visited.
        let mut live = LiveUnits::default();
        for &block in &order {
            cx.poll()?;
            live.union_with(&LiveUnits::at_end(f, block));
            sweep(f, block, &mut live);
        }
        if f.edits() == before {
            return Ok(());
        }
    }
}

fn sweep(f: &mut Function, block: Block, live: &mut LiveUnits) {
    let mut next = f.prev_bundle(At::End(block));
    while let Some(inst) = next {
        next = f.prev_bundle(inst);
        if mird_isa::is_dead(f.inst(inst), |reg| live.is_free(reg)) {
            f.erase_bundle(inst);
        } else {
            live.step_back(f.inst(inst));
        }
    }
}
