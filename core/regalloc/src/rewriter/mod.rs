//! `virtregrewriter`: replaces each virtual register by the physical one that it was assigned.
//!
//! It adds the kill flags and live-in lists that physical registers need, and removes the copies that have become
//! needless. Registers of later rounds stay as they are; after the last round none is left.
//!
//! ```text
//! %1:vreg_64 = COPY %0                  (gone, if both are in $vgpr2_vgpr3)
//! S_NOP 0, implicit %1.sub1             S_NOP 0, implicit killed renamable $vgpr3
//! ```

mod copies;
mod operands;

use mird_analysis::allocation::Assignment;
use mird_analysis::context::observer::{Place, Stretch};
use mird_analysis::{Context, LiveIntervals, LiveRange, PassError, PassResult};
use mird_mir::{Block, Function, LiveIn, Properties, Reg, VReg};

use self::operands::Renamer;

/// Rewrites the registers that have been assigned.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    cx.analyses.intervals(f);
    cx.analyses.take_debug_values(f);
    let analyses = &mut cx.analyses;
    let (Some(live), assignment) = (&mut analyses.intervals, &*analyses.assignment.get_or_insert_default()) else {
        unreachable!("the intervals were just computed")
    };
    live.add_kill_flags(f, |reg| assignment.phys(reg));
    add_live_ins(f, live, assignment);
    let mut rewritten = Vec::new();
    for (reg, phys) in
        f.vregs().filter_map(|reg| Some((reg, assignment.phys(reg)?))).filter(|(reg, _)| f.is_referenced(*reg))
    {
        cx.observer.settle(f, reg, Place::Reg(phys), || stretches(f, live, reg));
        rewritten.push(phys);
    }
    let mut renamer = Renamer { live, assignment, matrix: analyses.matrix.as_ref() };
    for block in f.blocks().to_vec() {
        cx.cancel.poll()?;
        let mut next = f.first_inst(block);
        while let Some(inst) = next {
            next = f.next_inst(inst);
            renamer.rename(f, inst)?;
            copies::unbundle(f, &mut renamer.live.indexes, inst)?;
            rewritten.extend(copies::remove_identity(f, &mut renamer.live.indexes, inst));
        }
    }
    rewritten.sort_unstable_by_key(|phys| phys.0);
    rewritten.dedup();
    rewritten.into_iter().for_each(|phys| live.units.forget(phys));
    if cx.round.is_last() {
        analyses.debug_variables.take().unwrap_or_default().restore(f, &live.indexes, assignment);
        forget_virtual_registers(f)?;
    }
    Ok(())
}

fn forget_virtual_registers(f: &mut Function) -> PassResult {
    for reg in f.vregs() {
        if let Some((at, _)) = f.refs(reg).next() {
            return Err(PassError::at(
                at.inst,
                format!("{reg} has no register: an allocator must run before virtregrewriter"),
            ));
        }
        f.for_each_ref(reg, |f, at, _| f.set_reg(at, Reg::NONE));
    }
    f.clear_vregs();
    f.properties |= Properties::NO_VREGS;
    Ok(())
}

/// The blocks that a range is live into.
fn entered_blocks(f: &Function, live: &LiveIntervals, range: &LiveRange, found: &mut Vec<Block>) {
    for (start, end) in range.spans() {
        let blocks = std::iter::successors(Some(live.indexes.block_at(start)), |block| f.next_block(*block));
        let entered = blocks.skip_while(|block| live.indexes.block_start(*block) < start);
        found.extend(entered.take_while(|block| live.indexes.block_start(*block) < end));
    }
}

fn add_live_ins(f: &mut Function, live: &LiveIntervals, assignment: &Assignment) {
    let mut blocks = Vec::new();
    for interval in live.virt.iter() {
        let Some(reg) = assignment.phys(interval.reg).filter(|_| f.is_referenced(interval.reg)) else { continue };
        if interval.is_empty() || live.only_block(interval).is_some() {
            continue;
        }
        for (lanes, range) in interval.parts() {
            entered_blocks(f, live, range, &mut blocks);
            for block in blocks.drain(..) {
                match f[block].live_ins.last_mut().filter(|last| last.reg == reg) {
                    Some(last) => last.lanes |= lanes,
                    None => f[block].live_ins.push(LiveIn { reg, lanes }),
                }
            }
        }
    }
    for block in f.blocks().to_vec() {
        f[block].sort_live_ins();
    }
}

/// Where a register is live, as the observer records it.
pub(crate) fn stretches(f: &Function, live: &LiveIntervals, reg: VReg) -> Vec<Stretch> {
    let (indexes, mut found) = (&live.indexes, Vec::new());
    for (start, end) in live[reg].spans() {
        let blocks = std::iter::successors(Some(indexes.block_at(start)), |block| f.next_block(*block));
        found.extend(blocks.take_while(|block| indexes.block_start(*block) < end).map(|block| {
            let (top, bottom) = indexes.block_range(block);
            let from = (start > top).then(|| indexes.inst_at(start)).flatten();
            Stretch { block, from, to: (end < bottom).then(|| indexes.inst_at(end)).flatten() }
        }));
    }
    found
}
