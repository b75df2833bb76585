//! Extends live ranges from their defs to their uses, adding PHI values where different values meet.

use mird_mir::{Block, Function};

use super::build::Accesses;
use super::flood::Flood;
use super::range_edit::any_between;
use super::{LiveRange, Reach, Segment, SlotIndex, SlotIndexes, ValueId};
use crate::Dominators;

/// What is known to leave a block.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Outgoing {
    /// Whatever enters it, which is not known yet.
    #[default]
    Pending,
    Undefined,
    /// The def tells apart the values of different ranges.
    Value(ValueId, SlotIndex),
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    /// The rest is meaningful only if this is the calculator's epoch.
    epoch: u32,
    is_seen: bool,
    outgoing: Outgoing,
    is_defined_on_entry: bool,
    is_undefined_on_entry: bool,
    /// The last search for a def that queued this block.
    search: u32,
}

/// A block into which some value must be live.
#[derive(Clone, Copy)]
struct Demand {
    block: Block,
    owner: usize,
    /// Where the value dies, unless it is live through the block.
    kill: Option<SlotIndex>,
    value: Outgoing,
    has_phi: bool,
}

/// The ranges that [`RangeCalculator::resolve`] adds to, by the numbers that their owners were given.
pub trait RangeOwners {
    /// The range of one owner.
    fn range_mut(&mut self, owner: usize) -> &mut LiveRange;
}

impl RangeOwners for LiveRange {
    fn range_mut(&mut self, _: usize) -> &mut LiveRange {
        self
    }
}

/// Finds which value reaches each use. It remembers what leaves each block until it is reset, so it serves
/// one range, or several that never overlap. Keep one around: a reset is free, and a new one is not.
#[derive(Clone, Default)]
pub struct RangeCalculator {
    blocks: Vec<BlockState>,
    epoch: u32,
    searches: u32,
    demands: Vec<Demand>,
    /// Made when two values first meet, and again if the number of blocks has changed since.
    dominators: Option<(Dominators, [usize; 2])>,
    region: Vec<Block>,
    queue: Vec<Block>,
    pub(super) accesses: Accesses,
    pub(super) flood: Flood,
}

impl RangeCalculator {
    /// Forgets all that it learnt about values.
    #[inline]
    pub fn reset(&mut self) {
        self.epoch += 1;
        self.demands.clear();
    }

    #[inline]
    fn state(&mut self, block: Block) -> &mut BlockState {
        if self.blocks.len() <= block.0 as usize {
            self.blocks.resize(block.0 as usize + 1, BlockState::default());
        }
        let state = &mut self.blocks[block.0 as usize];
        if state.epoch != self.epoch {
            *state = BlockState { epoch: self.epoch, ..BlockState::default() };
        }
        state
    }

    fn settle(&mut self, block: Block, outgoing: Outgoing) {
        let state = self.state(block);
        (state.is_seen, state.outgoing) = (true, outgoing);
    }

    /// States which value, defined where, leaves a block. `None` says that one passes through it.
    pub fn set_live_out(&mut self, block: Block, value: Option<(ValueId, SlotIndex)>) {
        self.settle(block, value.map_or(Outgoing::Pending, |(value, def)| Outgoing::Value(value, def)));
    }

    /// Asks [`RangeCalculator::resolve`] to make the range of `owner` live into a block, up to `kill` or through it.
    pub fn add_live_in(&mut self, owner: usize, block: Block, kill: Option<SlotIndex>) {
        self.demands.push(Demand { block, owner, kill, value: Outgoing::Pending, has_phi: false });
    }

    /// Makes `range` live up to `to`, from the defs that reach it without passing an `undefined` point.
    #[inline]
    pub fn extend(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        range: &mut LiveRange,
        to: SlotIndex,
        undefined: &[SlotIndex],
    ) {
        let block = indexes.block_before(to);
        if range.extend_in_block(undefined, indexes.block_start(block), to) == Reach::Nothing {
            self.extend_across_blocks(f, indexes, range, (block, to), undefined);
        }
    }

    fn extend_across_blocks(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        range: &mut LiveRange,
        (use_block, to): (Block, SlotIndex),
        undefined: &[SlotIndex],
    ) {
        let mut region = std::mem::take(&mut self.region);
        region.clear();
        region.push(use_block);
        let (mut kill, mut found) = (Some(to), Outgoing::Pending);
        let (mut is_mixed, mut may_be_undefined) = (false, false);
        let mut next = 0;
        while let Some(&block) = region.get(next) {
            next += 1;
            may_be_undefined |= f[block].predecessors().is_empty();
            for &source in f[block].predecessors() {
                let BlockState { is_seen, mut outgoing, .. } = *self.state(source);
                if !is_seen {
                    let (start, end) = indexes.block_range(source);
                    match range.extend_in_block(undefined, start, end) {
                        Reach::Value(value) => outgoing = Outgoing::Value(value, range.def(value)),
                        Reach::Undefined => {
                            may_be_undefined = true;
                            self.settle(source, Outgoing::Undefined);
                            continue;
                        }
                        Reach::Nothing if source == use_block => kill = None,
                        Reach::Nothing => region.push(source),
                    }
                    self.settle(source, outgoing);
                }
                if outgoing != Outgoing::Pending {
                    is_mixed |= found != Outgoing::Pending && found != outgoing;
                    found = outgoing;
                }
            }
        }
        may_be_undefined |= !matches!(found, Outgoing::Value(..));
        // The order decides the numbers of PHI values, and llc sorts only a long list.
        if region.len() > 4 {
            region.sort_unstable_by_key(|block| f[*block].number);
        }
        let kill_in = |block| kill.filter(|_| block == use_block);
        self.demands.clear();
        if is_mixed || (may_be_undefined && !undefined.is_empty()) {
            for &block in &region {
                if undefined.is_empty() || self.is_defined_on_entry(f, indexes, range, undefined, block) {
                    self.add_live_in(0, block, kill_in(block));
                }
            }
            self.resolve(f, indexes, range);
        } else if let Outgoing::Value(value, _) = found {
            range.add_segments(
                region.iter().map(|&block| self.live_in_segment(indexes, block, kill_in(block), value, found)),
            );
        }
        self.region = region;
    }

    /// The segment of a value that enters a block. If it also leaves, that is noted.
    fn live_in_segment(
        &mut self,
        indexes: &SlotIndexes,
        block: Block,
        kill: Option<SlotIndex>,
        value: ValueId,
        outgoing: Outgoing,
    ) -> Segment {
        if kill.is_none() {
            self.state(block).outgoing = outgoing;
        }
        let (start, end) = indexes.block_range(block);
        Segment::new(start, kill.unwrap_or(end), value)
    }

    /// Whether some def reaches the start of `block` without passing an `undefined` point.
    fn is_defined_on_entry(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        range: &LiveRange,
        undefined: &[SlotIndex],
        block: Block,
    ) -> bool {
        let known = *self.state(block);
        if known.is_defined_on_entry || known.is_undefined_on_entry {
            return known.is_defined_on_entry;
        }
        self.searches += 1;
        self.queue.clear();
        self.queue_predecessors(f, block);
        let mut next = 0;
        while let Some(&source) = self.queue.get(next) {
            next += 1;
            let state = *self.state(source);
            let (start, end) = indexes.block_range(source);
            let earlier = &range.segments[..range.segments.partition_point(|segment| segment.start < end)];
            let leaves_defined = if state.is_seen && matches!(state.outgoing, Outgoing::Value(..)) {
                true
            } else if let Some(last) = earlier.last().filter(|segment| segment.end > start) {
                !any_between(undefined, last.end, end)
            } else if state.is_undefined_on_entry || any_between(undefined, start, end) {
                self.state(source).is_undefined_on_entry = true;
                false
            } else {
                if !state.is_defined_on_entry {
                    self.queue_predecessors(f, source);
                }
                state.is_defined_on_entry
            };
            if leaves_defined {
                for &entered in f[source].successors().iter().chain([&block]) {
                    self.state(entered).is_defined_on_entry = true;
                }
                return true;
            }
        }
        self.state(block).is_undefined_on_entry = true;
        false
    }

    fn queue_predecessors(&mut self, f: &Function, block: Block) {
        let search = self.searches;
        for &source in f[block].predecessors() {
            if std::mem::replace(&mut self.state(source).search, search) != search {
                self.queue.push(source);
            }
        }
    }

    /// Gives a value to every block of [`RangeCalculator::add_live_in`]: that of its dominator, or a new PHI value.
    pub fn resolve(&mut self, f: &Function, indexes: &SlotIndexes, ranges: &mut impl RangeOwners) {
        if self.demands.is_empty() {
            return;
        }
        let shape = [f.num_block_ids(), f.blocks().len()];
        let cached = self.dominators.take().filter(|(_, old_shape)| *old_shape == shape);
        let dominators = cached.map_or_else(|| Dominators::compute(f), |(dominators, _)| dominators);
        let mut demands = std::mem::take(&mut self.demands);
        demands.retain(|demand| dominators.is_reachable(demand.block));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for demand in demands.iter_mut().filter(|demand| !demand.has_phi) {
                let incoming = self.inherited_value(f, indexes, &dominators, demand.block);
                demand.has_phi = incoming.is_none();
                demand.value = match incoming {
                    Some(value @ Outgoing::Value(..)) => value,
                    Some(_) => continue,
                    None => {
                        let start = indexes.block_start(demand.block);
                        Outgoing::Value(ranges.range_mut(demand.owner).new_value(start), start)
                    }
                };
                changed |= demand.has_phi;
                if demand.kill.is_none() {
                    changed |= std::mem::replace(&mut self.state(demand.block).outgoing, demand.value) != demand.value;
                }
            }
        }
        demands.sort_by_key(|demand| demand.owner);
        for group in demands.chunk_by(|a, b| a.owner == b.owner) {
            ranges.range_mut(group[0].owner).add_segments(group.iter().filter_map(|demand| {
                let Outgoing::Value(value, _) = demand.value else { return None };
                Some(self.live_in_segment(indexes, demand.block, demand.kill, value, demand.value))
            }));
        }
        demands.clear();
        (self.demands, self.dominators) = (demands, Some((dominators, shape)));
    }

    /// What leaves the immediate dominator of `block`, or `None` if something else can enter `block` too.
    fn inherited_value(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        dominators: &Dominators,
        block: Block,
    ) -> Option<Outgoing> {
        let parent = dominators.parent(block)?;
        let inherited = Some(*self.state(parent)).filter(|state| state.is_seen)?.outgoing;
        let has_rival = f[block].predecessors().iter().any(|source| match self.state(*source).outgoing {
            outgoing if outgoing == inherited => false,
            Outgoing::Pending => false,
            Outgoing::Undefined => true,
            // One that is defined higher up only means that the dominator's value has not arrived yet.
            Outgoing::Value(_, def) => dominators.dominates(parent, indexes.block_at(def)),
        });
        (!has_rival).then_some(inherited)
    }
}

/// Whether every path from the entry to the end of `block` passes through a block with one of the `points`.
pub fn jointly_dominate(f: &Function, indexes: &SlotIndexes, points: &[SlotIndex], block: Block) -> bool {
    let mut closed: rustc_hash::FxHashSet<Block> = points.iter().map(|point| indexes.block_at(*point)).collect();
    let mut stack = vec![block];
    while let Some(block) = stack.pop() {
        if closed.insert(block) {
            if Some(block) == f.entry() {
                return false;
            }
            stack.extend(f[block].predecessors());
        }
    }
    true
}
