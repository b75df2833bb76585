//! `greedy`: chooses a register or a spill slot for each virtual register of a round.
//!
//! It needs code without PHIs. It leaves its choices in the assignment map for `virtregrewriter`, with the
//! copies, spills and reloads that they take in place, and live intervals up to date.
//!
//! ```text
//! %0:vgpr_32 = V_ADD_U32_e32 …          %7:vgpr_32 = V_ADD_U32_e32 …
//! …                                     SI_SPILL_V32_SAVE %7, %stack.0, …
//! S_NOP 0, implicit %0                  …
//!                                       %8:vgpr_32 = SI_SPILL_V32_RESTORE %stack.0, …
//!                                       S_NOP 0, implicit %8
//! ```
//!
//! `docs/allocator.md` explains the algorithm.

mod bits;
mod copies;
mod evict;
mod exhausted;
mod grid;
mod order;
mod queue;
mod recolor;
mod region;
mod seats;
mod select;
mod spill;
mod split;
mod weights;
mod work;

use mird_analysis::{Analyses, Context, PassResult};
use mird_mir::Function;

use self::order::Orders;
use self::queue::Queue;
use self::seats::Seats;
use self::select::{Choice, Selector};
use self::weights::Weigher;
use self::work::{Flow, Work};

/// Allocates the registers of `cx.round`.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let round = cx.round;
    cx.analyses.intervals(f);
    cx.analyses.take_debug_values(f);
    mird_isa::refresh_reserved(f);
    if !f.vregs().any(|reg| f.is_referenced(reg) && round.allocates(f, reg)) {
        return Ok(());
    }
    cx.analyses.frequencies(f);
    cx.analyses.loops(f);
    cx.analyses.dominators(f);
    cx.analyses.allocation(f).0.indexes.pack();
    let Analyses {
        intervals: Some(live),
        assignment: Some(assignment),
        matrix: Some(matrix),
        dominators: Some(dominators),
        loops: Some(loops),
        frequencies: Some(frequencies),
        debug_variables: Some(debug_variables),
        slot_ranges,
        ..
    } = &mut cx.analyses
    else {
        unreachable!("these analyses were just computed")
    };
    let orders = Orders::new(f, cx.options.stress_regalloc);
    let mut work = Work {
        seats: Seats::new(assignment, matrix, live),
        queue: Queue::new(round),
        weigher: Weigher::default(),
        flow: Flow { dominators, loops, frequencies },
        orders: &orders,
        slots: slot_ranges.get_or_insert_default(),
        debug_variables,
        observer: &mut cx.observer,
        kept_for_remat: Vec::new(),
        options: cx.options,
        cancel: cx.cancel,
        f,
        live,
    };
    work.seed()?;
    allocate(&mut work)
}

fn allocate(work: &mut Work) -> PassResult {
    let mut selector = Selector::new(work);
    let mut requeued = Vec::new();
    while let Some(reg) = work.queue.pop() {
        work.cancel.poll()?;
        if !work.f.is_referenced(reg) {
            work.live.remove(reg);
            continue;
        }
        selector.make_room(work)?;
        match selector.choose_afresh(work, reg, &mut requeued)? {
            Choice::Register(phys) => work.assign(reg, phys),
            Choice::Later => {}
            Choice::Impossible => return Err(exhausted::error(work, reg)),
        }
        for reg in requeued.drain(..) {
            if work.f.is_referenced(reg) { work.enqueue(reg) } else { work.live.remove(reg) }
        }
    }
    selector.finish(work)?;
    for inst in std::mem::take(&mut work.kept_for_remat) {
        work.live.erase_inst(work.f, inst);
    }
    Ok(())
}
