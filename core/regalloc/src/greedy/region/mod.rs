//! Splits a range that spans blocks around a region in which it can keep one register.

mod conflicts;
mod junctions;
mod vote;

use fixedbitset::FixedBitSet;
use mird_analysis::PassResult;
use mird_analysis::context::observer::SplitKind;
use mird_isa::is_trivially_rematerializable;
use mird_mir::Block;
use mird_target::PhysReg;

pub use self::conflicts::Conflict;
use self::conflicts::Conflicts;
use self::junctions::Junctions;
use self::vote::{Vote, Wish};
use super::order::Order;
use super::queue::Stage;
use super::split::{BlockUses, Editor, Piece, Placement, Splitter, Uses};
use super::work::Work;

/// A constant whose range has more segments than this is not worth the search.
const HUGE_RANGE: usize = 5000;
/// How many blocks the growth of one region may look at.
const GROWTH_BUDGET: usize = 10_000;
/// llc hands blocks to the vote in batches of this size, which decides the order of its steps.
const BATCH: usize = 8;

/// The junctions at which a value is in one register.
pub struct Region {
    junctions: Vec<usize>,
    /// The blocks without uses that it touches, by their positions in [`Uses::crossed`].
    crossed: Vec<usize>,
    /// Where others need that register, for each of [`Uses::blocks`] and of [`Uses::crossed`].
    conflicts: [Vec<Conflict>; 2],
}

/// What region splits keep from one register to the next.
#[derive(Default)]
pub struct Regions {
    junctions: Junctions,
    vote: Vote,
    /// For each block, its position in [`Uses::crossed`], if that has it.
    positions: Vec<u32>,
    reached: FixedBitSet,
}

/// What a block with uses wants at its ends, and how many copies it needs even then.
#[inline]
fn wishes(block: &BlockUses, conflict: Conflict) -> ([Wish; 2], u64) {
    let wish = |wants_register| if wants_register { Wish::Register } else { Wish::Indifferent };
    let (mut wishes, mut copies) = ([wish(block.is_live_in), wish(block.is_live_out && !block.ends_undefined)], 0);
    if conflict.is_none() {
        return (wishes, 0);
    }
    if block.is_live_in {
        copies += u64::from(conflict.first < block.last.max(block.first) || conflict.first <= block.bounds.start);
        if conflict.first <= block.bounds.start {
            wishes[0] = Wish::MustStack;
        } else if conflict.first < block.first {
            wishes[0] = Wish::Stack;
        }
    }
    if block.is_live_out {
        copies += u64::from(conflict.last > block.first.min(block.last) || conflict.last >= block.bounds.last_split);
        if conflict.last >= block.bounds.last_split {
            wishes[1] = Wish::MustStack;
        } else if conflict.last > block.last {
            wishes[1] = Wish::Stack;
        }
    }
    (wishes, copies)
}

impl Regions {
    fn prepare(&mut self, work: &Work, uses: &Uses) {
        if self.junctions.count() == 0 {
            self.junctions = Junctions::new(work.f);
            self.vote = Vote::new(&self.junctions, work.flow.frequencies.entry());
            self.positions = vec![0; work.f.num_block_ids()];
        }
        for (position, bounds) in uses.crossed.iter().enumerate() {
            self.positions[bounds.block.0 as usize] = position as u32;
        }
        self.reached.grow(uses.crossed.len());
    }

    /// The regions to split around: the best for any register, and the one that only hugs the uses.
    pub fn choose(&mut self, work: &mut Work, uses: &Uses, order: &Order) -> PassResult<Vec<Region>> {
        let is_constant = |def| is_trivially_rematerializable(work.f.inst(def));
        if work.live[uses.reg].segments.len() > HUGE_RANGE && work.f.unique_def(uses.reg).is_some_and(is_constant) {
            return Ok(Vec::new());
        }
        let compact = self.compact(work, uses);
        let budget = if compact.is_some() { u64::MAX } else { uses.spill_cost(work.flow) };
        Ok(self.cheapest(work, uses, order.iter(), budget)?.into_iter().chain(compact).collect())
    }

    /// The region that is left when the value avoids the blocks that do not use it.
    fn compact(&mut self, work: &Work, uses: &Uses) -> Option<Region> {
        if uses.crossed.is_empty() {
            return None;
        }
        self.prepare(work, uses);
        let conflicts = [uses.blocks.len(), uses.crossed.len()].map(|count| vec![Conflict::NONE; count]);
        let mut crossed = Vec::new();
        let is_grown = self.open_vote(uses, &conflicts[0]) && self.grow(work, uses, None, &mut crossed);
        let junctions: Vec<usize> = self.vote.winners().collect();
        (is_grown && !junctions.is_empty()).then_some(Region { junctions, crossed, conflicts })
    }

    /// The region of the first of the `candidates` that needs the fewest copies, if they cost less than `budget`.
    pub fn cheapest(
        &mut self,
        work: &mut Work,
        uses: &Uses,
        candidates: impl Iterator<Item = PhysReg>,
        mut budget: u64,
    ) -> PassResult<Option<Region>> {
        self.prepare(work, uses);
        let mut in_uses = Conflicts::new(work.live, uses.blocks.iter().map(|block| block.bounds));
        let mut in_crossed = Conflicts::new(work.live, uses.crossed.iter().copied());
        let (mut best, mut crossed) = (None, Vec::new());
        for phys in candidates {
            work.cancel.poll()?;
            let conflicts = in_uses.of(work.f, work.live, work.seats.matrix, phys);
            let Some(inner_cost) = inner_cost(uses, conflicts, budget) else { continue };
            if !self.open_vote(uses, conflicts) {
                continue;
            }
            let crossings = in_crossed.of(work.f, work.live, work.seats.matrix, phys);
            if !self.grow(work, uses, Some(crossings), &mut crossed) || self.vote.winners().next().is_none() {
                continue;
            }
            let cost = inner_cost.saturating_add(self.border_cost(uses, [conflicts, crossings], &crossed));
            if cost < budget {
                let (junctions, conflicts) = (self.vote.winners().collect(), [conflicts.to_vec(), crossings.to_vec()]);
                (best, budget) = (Some(Region { junctions, crossed: crossed.clone(), conflicts }), cost);
            }
        }
        Ok(best)
    }

    /// Lets the blocks with uses vote. Returns whether any junction wants the register.
    fn open_vote(&mut self, uses: &Uses, conflicts: &[Conflict]) -> bool {
        self.vote.restart();
        for (block, &conflict) in uses.blocks.iter().zip(conflicts) {
            self.vote.cast(
                self.junctions.around(block.bounds.block),
                wishes(block, conflict).0,
                block.bounds.frequency,
            );
        }
        self.vote.first_count()
    }

    /// Brings the blocks around the winning junctions into the vote until no more win. With no `conflicts`,
    /// all of those are against the register. Returns false if the region is not to be had.
    fn grow(&mut self, work: &Work, uses: &Uses, conflicts: Option<&[Conflict]>, crossed: &mut Vec<usize>) -> bool {
        crossed.clear();
        self.reached.clear();
        let mut looked_at = 0;
        loop {
            let known = crossed.len();
            for &junction in &self.vote.won {
                looked_at += self.junctions.blocks(junction).len();
                if looked_at >= GROWTH_BUDGET {
                    return false;
                }
                for &block in self.junctions.blocks(junction) {
                    let position = self.positions[block.0 as usize] as usize;
                    if uses.crossed.get(position).is_some_and(|bounds| bounds.block == block)
                        && !self.reached.put(position)
                    {
                        crossed.push(position);
                    }
                }
            }
            match (&crossed[known..], conflicts) {
                ([], _) => return true,
                (new, Some(conflicts)) if !self.add_crossings(uses, conflicts, new) => return false,
                (new, None) if !stays_in_own_loop(work, uses, new) => {
                    for bounds in new.iter().map(|&position| uses.crossed[position]) {
                        self.vote.cast(
                            self.junctions.around(bounds.block),
                            [Wish::Stack; 2],
                            bounds.frequency.saturating_mul(2),
                        );
                    }
                }
                _ => {}
            }
            self.vote.settle();
        }
    }

    /// Returns false if the value would have to leave the register within a block's prologue.
    fn add_crossings(&mut self, uses: &Uses, conflicts: &[Conflict], new: &[usize]) -> bool {
        let mut batches = [([0; BATCH], 0); 2];
        let flush = |vote: &mut Vote, (positions, count): &mut ([usize; BATCH], usize)| {
            for &position in &positions[..std::mem::take(count)] {
                let (bounds, conflict) = (uses.crossed[position], conflicts[position]);
                let wish = |is_taken| if is_taken { Wish::MustStack } else { Wish::Stack };
                let wishes = [wish(conflict.first <= bounds.start), wish(conflict.last >= bounds.last_split)];
                let around = self.junctions.around(bounds.block);
                if conflict.is_none() {
                    vote.link(around, bounds.frequency)
                } else {
                    vote.cast(around, wishes, bounds.frequency)
                }
            }
        };
        for &position in new {
            let is_free = conflicts[position].is_none();
            if !is_free && uses.crossed[position].has_prologue {
                return false;
            }
            let batch = &mut batches[usize::from(is_free)];
            batch.0[batch.1] = position;
            batch.1 += 1;
            if batch.1 == BATCH {
                flush(&mut self.vote, batch);
            }
        }
        batches.iter_mut().for_each(|batch| flush(&mut self.vote, batch));
        true
    }

    /// The cost of the copies that the outcome of the vote adds to [`inner_cost`].
    fn border_cost(&self, uses: &Uses, [in_uses, in_crossed]: [&[Conflict]; 2], crossed: &[usize]) -> u64 {
        let sides = |block: Block| self.junctions.around(block).map(|junction| self.vote.is_in_register(junction));
        let with_uses = uses.blocks.iter().zip(in_uses).map(|(block, &conflict)| {
            let ([enters, leaves], [entry, exit]) = (sides(block.bounds.block), wishes(block, conflict).0);
            let copies = u64::from(block.is_live_in && enters != (entry == Wish::Register))
                + u64::from(block.is_live_out && leaves != (exit == Wish::Register));
            block.bounds.frequency.saturating_mul(copies)
        });
        let without_uses = crossed.iter().map(|&position| {
            let copies = match sides(uses.crossed[position].block) {
                [true, true] => 2 * u64::from(!in_crossed[position].is_none()),
                [enters, leaves] => u64::from(enters != leaves),
            };
            uses.crossed[position].frequency.saturating_mul(copies)
        });
        with_uses.chain(without_uses).fold(0, u64::saturating_add)
    }

    /// Gives each region a register of its own. A junction in two belongs to the first. Returns the new registers.
    pub fn split(
        &mut self,
        work: &mut Work,
        splitter: &mut Splitter,
        uses: &Uses,
        regions: &[Region],
        kind: SplitKind,
    ) -> PassResult<Vec<mird_mir::VReg>> {
        let mut editor = Editor::new(work, splitter, uses.reg, Placement::Fastest);
        let (mut owners, mut used) = (vec![None; self.junctions.count()], Vec::new());
        for region in regions {
            if region.junctions.iter().any(|&junction| owners[junction].is_none()) {
                let owner = (editor.open(), region);
                region.junctions.iter().for_each(|&junction| owners[junction] = owners[junction].or(Some(owner)));
                used.push(region);
            }
        }
        let ends = |block: Block, table: usize, position: usize| {
            self.junctions
                .around(block)
                .map(|junction| owners[junction].map(|(piece, region)| (piece, region.conflicts[table][position])))
        };
        for (position, block) in uses.blocks.iter().enumerate() {
            let [entry, exit] = ends(block.bounds.block, 0, position);
            editor.route_with_uses(block, entry.filter(|_| block.is_live_in), exit.filter(|_| block.is_live_out))?;
        }
        self.reached.clear();
        for &position in used.iter().flat_map(|region| &region.crossed).filter(|position| !self.reached.put(**position))
        {
            let [entry, exit] = ends(uses.crossed[position].block, 1, position);
            editor.route_across(uses.crossed[position], entry, exit)?;
        }
        let pieces = editor.finish(kind)?;
        for &(reg, piece) in &pieces {
            // The rest is not split again, and a region only while it keeps getting smaller.
            let is_stalled = piece.0 <= used.len() && Uses::count_blocks(work, reg) >= uses.live_blocks;
            let stage = if is_stalled { Stage::SplitSmaller } else { Stage::New };
            work.queue.start_at(reg, if piece == Piece::REST { Stage::Spill } else { stage });
        }
        Ok(pieces.into_iter().map(|(reg, _)| reg).collect())
    }
}

/// The cost of the copies within the blocks with uses, unless it reaches `budget` or one has no place.
#[inline]
fn inner_cost(uses: &Uses, conflicts: &[Conflict], budget: u64) -> Option<u64> {
    let mut cost = 0u64;
    for (block, &conflict) in uses.blocks.iter().zip(conflicts) {
        let ([entry, _], copies) = wishes(block, conflict);
        cost = cost.saturating_add(block.bounds.frequency.saturating_mul(copies));
        if cost >= budget || (block.is_used_in_prologue && matches!(entry, Wish::Stack | Wish::MustStack)) {
            return None;
        }
    }
    Some(cost)
}

/// Whether `new` is the header and other blocks of one loop, around which an induction variable should stay.
fn stays_in_own_loop(work: &Work, uses: &Uses, new: &[usize]) -> bool {
    let (loops, block) = (work.flow.loops, |position: usize| uses.crossed[position].block);
    let [first, rest @ ..] = new else { return false };
    uses.is_induction_variable
        && !rest.is_empty()
        && loops.is_header(block(*first))
        && rest.iter().all(|&position| loops.loop_of(block(position)) == loops.loop_of(block(*first)))
}
