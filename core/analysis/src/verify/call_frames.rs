//! `ADJCALLSTACKUP` and `ADJCALLSTACKDOWN` pair up on every path.

use mird_mir::{Function, InstRef, Properties};
use mird_target::op;

use super::{Check, Faults};

/// The size of the call frame that has been set up and not yet taken down.
type Open = Option<i64>;

pub(super) fn check(f: &Function, faults: &mut Faults<'_>) {
    let mut on_entry: Vec<Option<Open>> = vec![None; f.num_block_ids()];
    for block in f.pre_order() {
        let mut open = *on_entry[block.0 as usize].get_or_insert(None);
        if open.unwrap_or(0) != f[block].call_frame_size.into() {
            faults.at_block(block, Err("'call-frame-size' differs from the frame that is open on entry".into()));
        }
        for inst in f.bundles(block).map(|inst| f.inst(inst)) {
            if matches!(inst.opcode(), op::ADJCALLSTACKUP | op::ADJCALLSTACKDOWN) {
                faults.at_inst(inst.id, step(inst, &mut open));
            }
        }
        if open.is_some() && f.is_return_block(block) {
            faults.at_block(block, Err("the block returns with a call frame open".into()));
        }
        for &successor in f[block].successors() {
            if *on_entry[successor.0 as usize].get_or_insert(open) != open {
                faults.at_block(successor, Err("the block's predecessors leave different call frames open".into()));
            }
        }
    }
}

fn step(inst: InstRef<'_>, open: &mut Open) -> Check {
    let amount = |index: usize| inst.operands()[index].as_imm().unwrap_or(0);
    if inst.opcode() == op::ADJCALLSTACKUP {
        require!(open.replace(amount(0).wrapping_add(amount(1))).is_none(), "a call frame is already open");
    } else {
        require!(open.take() == Some(amount(0)), "no call frame of this size is open");
    }
    let f = inst.function;
    require!(
        f.frame.adjusts_stack || f.has(Properties::IS_SSA),
        "a function with a call frame needs 'adjustsStack: true'"
    );
    Ok(())
}
