//! `livevars`: sets every kill and dead flag anew, and keeps what it found for the passes that leave SSA form.
//!
//! It needs SSA form, and first erases unreachable blocks.

use mird_analysis::{Context, LiveVariables, PassResult};
use mird_mir::Function;

/// Runs the pass, unless its result is still valid.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    if cx.analyses.live_variables.is_none() {
        crate::unreachable_blocks::run(f, cx)?;
        cx.analyses.live_variables = Some(LiveVariables::compute(f, cx.cancel)?);
    }
    Ok(())
}
