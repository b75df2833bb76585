//! Orders one region by list scheduling from both of its ends.
//!
//! Each step takes a ready node for the top or for the bottom, and moves its instruction there at once.

mod choice;
mod load;
mod loop_latency;
mod tracker;
mod zone;

pub use choice::Strategy;
pub use load::{Limits, Load};
use mird_analysis::PassResult;
use mird_analysis::context::Cancel;
use mird_analysis::live::LiveIntervals;
use mird_mir::{At, Function, Inst};
pub use tracker::Tracker;
#[cfg(test)]
pub use zone::MAX_RESOURCES;

use self::choice::{Chooser, Pick};
use self::zone::{Side, Work};
use crate::graph::{Graph, Kind};
use crate::region::{Region, mark_undef_writes, move_inst};

/// A region that is ready to be ordered.
pub struct Job<'a> {
    pub region: Region,
    pub graph: &'a Graph,
    pub tracker: &'a mut Tracker,
    pub strategy: Strategy,
    pub limits: Limits,
}

/// Reorders the region's instructions. Returns whether some candidate would have reached a pressure limit.
pub fn schedule(f: &mut Function, live: &mut LiveIntervals, job: Job<'_>, cancel: Cancel<'_>) -> PassResult<bool> {
    let Job { region, graph, tracker, strategy, limits } = job;
    let mut work = Work::new(f, graph);
    work.is_latency_bound = loop_latency::is_latency_bound(f, live, region, graph, tracker, &work);
    let mut chooser = Chooser::new(f, graph, strategy, limits);
    let mut gap = Gap { top: f.skip_while(region.start(f), |inst| inst.is_debug()), bottom: region.end };
    for _ in 0..graph.exit() {
        cancel.poll()?;
        let Some(Pick { node, side }) = chooser.pick(f, live, &mut work, tracker) else { break };
        let inst = graph.insts[node];
        gap.place(f, live, inst, side);
        mark_undef_writes(f, live, inst);
        tracker.pass(f, live, node, side);
        pull_in_copies(f, live, graph, node, side);
        work.issue(graph, node, side);
    }
    Ok(chooser.met_high_pressure)
}

/// The instructions that are not scheduled yet lie from `top` up to `bottom`.
struct Gap {
    top: At,
    bottom: At,
}

impl Gap {
    fn place(&mut self, f: &mut Function, live: &mut LiveIntervals, inst: Inst, side: Side) {
        let is_first = self.top == At::Before(inst);
        let is_in_place = match side {
            Side::Top => is_first,
            Side::Bottom => {
                f.bundles_between(self.top, self.bottom).rfind(|other| !f.inst(*other).is_debug()) == Some(inst)
            }
        };
        if is_first {
            self.top = f.skip_while(f.after(inst), |other| other.is_debug());
        }
        if !is_in_place {
            move_inst(f, live, inst, if side == Side::Top { self.top } else { self.bottom });
        }
        if side == Side::Bottom {
            self.bottom = At::Before(inst);
        }
    }
}

/// Moves next to a node the scheduled copies that only pass it a physical register, or take one from it.
fn pull_in_copies(f: &mut Function, live: &mut LiveIntervals, graph: &Graph, node: usize, side: Side) {
    let to = if side == Side::Top { At::Before(graph.insts[node]) } else { f.after(graph.insts[node]) };
    for edge in side.behind(&graph.nodes[node]).iter().filter(|edge| edge.kind == Kind::Data && edge.reg.is_physical())
    {
        let Some(&copy) = graph.insts.get(edge.node()) else { continue };
        let is_copy = f.inst(copy).is_copy() || f.inst(copy).desc().is_move_immediate();
        if is_copy && side.ahead(&graph.nodes[edge.node()]).len() == 1 {
            move_inst(f, live, copy, to);
        }
    }
}
