//! Finds a function's regions, what is live into each, and their pressure before scheduling.

use mird_analysis::live::LiveIntervals;
use mird_analysis::pressure::{Downward, LiveLanes, live_at_each};
use mird_mir::{At, Block, Function};
use rustc_hash::FxHashMap;

use super::RegionState;
use crate::region::Region;

pub fn regions(f: &Function, live: &LiveIntervals, walker: &mut Downward) -> Vec<RegionState> {
    let blocks: Vec<Vec<Region>> = f.blocks().iter().map(|block| Region::all_in(f, *block)).collect();
    let first_regions = || blocks.iter().filter_map(|regions| regions.last());
    let starts: Vec<_> = first_regions().map(|region| live.indexes.at_or_after(f, region.start(f))).collect();
    let live_ins = live_at_each(f, live, &starts);
    // A walk can keep lanes that no sub-range has. llc carries those into a block that only this one leads to.
    let mut handed_down: FxHashMap<Block, LiveLanes> = FxHashMap::default();
    let mut states = Vec::new();
    for ((first, live_in), regions) in
        first_regions().zip(live_ins).zip(blocks.iter().filter(|regions| !regions.is_empty()))
    {
        let (mut position, live_in) = match handed_down.remove(&first.block) {
            Some(inherited) => (f.start(first.block), inherited),
            None => (first.start(f), live_in),
        };
        walker.reset(f, &live_in);
        let block_start = states.len();
        for &region in regions.iter().rev() {
            walker.advance(f, live, position, region.start(f));
            let live_in = walker.live.entries().to_vec();
            walker.peak = Default::default();
            walker.advance(f, live, region.start(f), region.end);
            states.push(RegionState {
                region,
                live_in,
                pressure: walker.peak,
                is_tight: false,
                spills: false,
                is_affected: false,
            });
            position = region.end;
        }
        states[block_start..].reverse();
        if let Some(successor) = sole_follower(f, first.block) {
            walker.advance(f, live, position, At::End(first.block));
            handed_down.insert(successor, walker.live.entries().to_vec());
        }
    }
    states
}

/// The only successor of a block, if it comes later and has no other predecessor.
fn sole_follower(f: &Function, block: Block) -> Option<Block> {
    let [successor] = *f[block].successors() else { return None };
    (f[successor].predecessors().len() == 1 && f.position(block) < f.position(successor)).then_some(successor)
}
