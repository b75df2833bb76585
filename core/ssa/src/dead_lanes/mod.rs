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

use flow::Flow;
use mird_analysis::{Context, PassResult};
use mird_mir::{Function, RegFlags};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    loop {
        let flow = Flow::solve(f);
        mark_values(f, &flow);
        if !mark_ignored_inputs(f, &flow) {
            return Ok(());
        }
        cx.poll()?;
    }
}

/// Sets the flags of the values that have lanes that do not matter.
fn mark_values(f: &mut Function, flow: &Flow) {
    for (reg, value) in f.vregs().zip(&flow.values).filter(|(_, value)| value.defined & value.used != value.all) {
        f.for_each_ref(reg, |f, at, operand| {
            let is_dead = operand.is_def() && value.used.is_empty();
            let is_undefined = operand.reads() && !(value.defined & value.used).overlaps(operand.sub.lanes());
            if !f.inst(at.inst).is_inside_bundle() {
                f.set_flag(at, RegFlags::DEAD.when(is_dead) | RegFlags::UNDEF.when(is_undefined), true);
            }
        });
    }
}

/// Marks the inputs of copies that give no used lane. Returns whether one was from an unrelated class, which the
/// flow had counted as a real use.
fn mark_ignored_inputs(f: &mut Function, flow: &Flow) -> bool {
    let mut again = false;
    for edge in &flow.edges {
        let result = &flow.values[edge.result.0 as usize];
        if result.is_copy && edge.needed(result).is_empty() && !f.inst(edge.at.inst).is_inside_bundle() {
            let input = f.reg_operand(edge.at);
            again |= edge.crosses_classes && input.reads();
            f.set_flag(edge.at, RegFlags::UNDEF.when(input.reg.is_virtual()), true);
        }
    }
    again
}
