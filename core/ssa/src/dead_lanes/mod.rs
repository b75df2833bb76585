//! `detect-dead-lanes`: marks values and inputs none of whose lanes matter.
//!
//! It needs SSA form, and changes only flags. Afterwards a result whose lanes reach no real reader is `dead`,
//! and an input that brings no lane that is both written and read is `undef`.
//!
//! ```text
//! %2 = REG_SEQUENCE %0, sub0, %1, sub1        %2 = REG_SEQUENCE %0, sub0, undef %1, sub1
//! S_NOP 0, implicit %2.sub0                   S_NOP 0, implicit %2.sub0
//! ```

mod flow;
mod transfer;

use flow::LaneTable;
use mird_analysis::{Context, PassResult};
use mird_mir::{Function, InstRef, RegFlags, VReg};
use transfer::{Placement, copy_result};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    while mark(f, &flow::solve(f)) {
        cx.poll()?;
    }
    Ok(())
}

/// Sets the flags. Returns whether a copy between unrelated classes stopped reading its input, which the
/// flow had counted as a real use.
fn mark(f: &mut Function, lanes: &LaneTable) -> bool {
    let (mut marks, mut again) = (Vec::new(), false);
    for inst in f.blocks().iter().flat_map(|block| f.bundles(*block)).map(|inst| f.inst(inst)) {
        for (at, operand) in inst.regs() {
            let Some(known) = operand.virt().map(|reg| lanes[reg]) else { continue };
            if operand.is_def() && known.used.is_empty() {
                marks.push((at, RegFlags::DEAD));
            }
            if !operand.reads() {
                continue;
            }
            if !(known.defined & known.used).overlaps(operand.sub.lanes()) {
                marks.push((at, RegFlags::UNDEF));
            } else if let Some(result) = result_ignoring(inst, at.index, lanes).filter(|_| operand.is_use()) {
                marks.push((at, RegFlags::UNDEF));
                again |= flow::is_cross_copy(inst, at.index, operand, result);
            }
        }
    }
    for (at, flag) in marks {
        f.set_flag(at, flag, true);
    }
    again
}

/// The result of a copy-like instruction, if none of its used lanes comes from the operand at `index`.
fn result_ignoring(inst: InstRef, index: usize, lanes: &LaneTable) -> Option<VReg> {
    let result = copy_result(inst).filter(|result| lanes[*result].copy.is_some())?;
    Placement::of(inst, index).backward(lanes[result].used, inst.function.class(result)).is_empty().then_some(result)
}
