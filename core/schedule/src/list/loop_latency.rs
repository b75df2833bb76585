//! Tells whether a loop of one block spends its time waiting, so that latency should come before all else.

use mird_analysis::live::LiveIntervals;
use mird_mir::Function;
use rustc_hash::FxHashMap;

use super::tracker::Tracker;
use super::zone::Work;
use crate::graph::Graph;
use crate::region::Region;

/// Whether hiding an iteration's longest path would take more instructions in flight than the hardware has.
pub fn is_latency_bound(
    f: &Function,
    live: &LiveIntervals,
    region: Region,
    graph: &Graph,
    tracker: &Tracker,
    work: &Work,
) -> bool {
    if !work.has_model || !f[region.block].successors().contains(&region.block) {
        return false;
    }
    let carried = longest_carried_path(f, live, region, graph, tracker);
    let iteration = carried.max(work.unissued);
    carried != 0
        && carried < work.critical_path
        && work.critical_path.wrapping_mul(work.unissued).div_ceil(iteration) > 1
}

/// The longest latency from a read of a value that the last iteration left to the write of its successor.
fn longest_carried_path(f: &Function, live: &LiveIntervals, region: Region, graph: &Graph, tracker: &Tracker) -> u32 {
    let node_of: FxHashMap<_, _> = graph.insts.iter().zip(&graph.nodes).map(|(inst, node)| (*inst, node)).collect();
    let end = live.indexes.block_end(region.block);
    let mut longest = 0;
    for (interval, users) in tracker.live_outs().filter_map(|(reg, users)| Some((live.virt.get(reg)?, users))) {
        let writer = interval.value_before(end).and_then(|value| live.indexes.inst_at(interval.def(value)));
        let Some(writer) = writer.and_then(|inst| node_of.get(&inst)) else { continue };
        for &user in users {
            let read = interval.query(live.indexes.of(f, graph.insts[user as usize])).value_in;
            if read.is_some_and(|value| interval.is_phi(value)) {
                let (reader, latency) = (&graph.nodes[user as usize], writer.timing.latency);
                let by_depth = (writer.depth + latency).saturating_sub(reader.depth);
                longest = longest.max(by_depth.min((reader.height + latency).saturating_sub(writer.height)));
            }
        }
    }
    longest
}
