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
use rustc_hash::FxHashSet;

pub use self::conflicts::Conflict;
use self::conflicts::{Memory, Obstacles, Squeeze, Survey};
use self::junctions::Junctions;
use self::vote::{Vote, Wish};
use super::order::Order;
use super::queue::Stage;
use super::split::{BlockUses, Bounds, Editor, Piece, Placement, Splitter, Uses};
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
    /// The register that it is meant for, if any.
    phys: Option<PhysReg>,
}

/// What region splits keep from one register to the next.
#[derive(Default)]
pub struct Regions {
    junctions: Junctions,
    vote: Vote,
    /// For each block, its position in [`Uses::crossed`], if that has it.
    positions: Vec<u32>,
    reached: FixedBitSet,
    memory: Memory,
}

/// What a block with uses wants at its entry and at its exit.
#[inline]
fn wishes(block: &BlockUses, squeeze: Squeeze) -> [Wish; 2] {
    let wish = |is_live, beyond_uses, at_end| match (squeeze.contains(at_end), squeeze.contains(beyond_uses)) {
        (true, _) => Wish::MustStack,
        (_, true) => Wish::Stack,
        _ if is_live => Wish::Register,
        _ => Wish::Indifferent,
    };
    [
        wish(block.is_live_in, Squeeze::BEFORE_FIRST_USE, Squeeze::AT_ENTRY),
        wish(block.is_live_out && !block.ends_undefined, Squeeze::AFTER_LAST_USE, Squeeze::AT_EXIT),
    ]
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
        let mut crossed = Vec::new();
        let is_grown = self.open_vote(uses, &Obstacles::none(uses)) && self.grow(work, uses, None, &mut crossed);
        let junctions: Vec<usize> = self.vote.winners().collect();
        (is_grown && !junctions.is_empty()).then_some(Region { junctions, crossed, phys: None })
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
        let mut memory = std::mem::take(&mut self.memory);
        let mut survey = Survey::new(work, &mut memory, uses);
        let (mut best, mut crossed, mut tried) = (None, Vec::new(), FxHashSet::default());
        for phys in candidates {
            work.cancel.poll()?;
            let obstacles = survey.of(work, phys);
            let Some(inner_cost) = inner_cost(uses, obstacles, budget) else { continue };
            if tried.contains(obstacles) {
                continue;
            }
            tried.insert(obstacles.clone());
            let is_grown = self.open_vote(uses, obstacles) && self.grow(work, uses, Some(obstacles), &mut crossed);
            if !is_grown || self.vote.winners().next().is_none() {
                continue;
            }
            let cost = inner_cost.saturating_add(self.border_cost(uses, obstacles, &crossed));
            if cost < budget {
                let junctions = self.vote.winners().collect();
                (best, budget) = (Some(Region { junctions, crossed: crossed.clone(), phys: Some(phys) }), cost);
            }
        }
        self.memory = memory;
        Ok(best)
    }

    /// Lets the blocks with uses vote. Returns whether any junction wants the register.
    fn open_vote(&mut self, uses: &Uses, obstacles: &Obstacles) -> bool {
        self.vote.restart();
        for (block, &squeeze) in uses.blocks.iter().zip(&obstacles.squeezes) {
            self.vote.cast(self.junctions.around(block.bounds.block), wishes(block, squeeze), block.bounds.frequency);
        }
        self.vote.first_count()
    }

    /// Brings the blocks around the winning junctions into the vote until no more win. With no `obstacles`,
    /// all of those are against the register. Returns false if the region is not to be had.
    fn grow(&mut self, work: &Work, uses: &Uses, obstacles: Option<&Obstacles>, crossed: &mut Vec<usize>) -> bool {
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
            match (&crossed[known..], obstacles) {
                ([], _) => return true,
                (new, Some(obstacles)) if !self.add_crossings(uses, obstacles, new) => return false,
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
    fn add_crossings(&mut self, uses: &Uses, obstacles: &Obstacles, new: &[usize]) -> bool {
        let mut batches = [([0; BATCH], 0); 2];
        let flush = |vote: &mut Vote, (positions, count): &mut ([usize; BATCH], usize)| {
            for bounds in positions[..std::mem::take(count)].iter().map(|&position| &uses.crossed[position]) {
                let wish = |is_taken| if is_taken { Wish::MustStack } else { Wish::Stack };
                match (obstacles.crossing(bounds), self.junctions.around(bounds.block)) {
                    ([false, ..], around) => vote.link(around, bounds.frequency),
                    ([_, entry, exit], around) => vote.cast(around, [wish(entry), wish(exit)], bounds.frequency),
                }
            }
        };
        for &position in new {
            let [has_conflict, ..] = obstacles.crossing(&uses.crossed[position]);
            if has_conflict && uses.crossed[position].has_prologue {
                return false;
            }
            let batch = &mut batches[usize::from(!has_conflict)];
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
    fn border_cost(&self, uses: &Uses, obstacles: &Obstacles, crossed: &[usize]) -> u64 {
        let sides = |block: Block| {
            let [entry, exit] = self.junctions.around(block);
            [self.vote.is_in_register(entry), self.vote.is_in_register(exit)]
        };
        let with_uses = uses.blocks.iter().zip(&obstacles.squeezes).map(|(block, &squeeze)| {
            let ([enters, leaves], [entry, exit]) = (sides(block.bounds.block), wishes(block, squeeze));
            let copies = u64::from(block.is_live_in && enters != (entry == Wish::Register))
                + u64::from(block.is_live_out && leaves != (exit == Wish::Register));
            block.bounds.frequency.saturating_mul(copies)
        });
        let without_uses = crossed.iter().map(|&position| &uses.crossed[position]).map(|bounds| {
            let copies = match sides(bounds.block) {
                [true, true] => 2 * u64::from(obstacles.crossing(bounds)[0]),
                [enters, leaves] => u64::from(enters != leaves),
            };
            bounds.frequency.saturating_mul(copies)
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
        let ends = |work: &Work, bounds: &Bounds| {
            let conflict =
                |region: &Region| region.phys.map_or(Conflict::NONE, |phys| Conflict::over(work, phys, bounds));
            self.junctions.around(bounds.block).map(|at| owners[at].map(|(piece, region)| (piece, conflict(region))))
        };
        for block in &uses.blocks {
            let [entry, exit] = ends(editor.work, &block.bounds);
            editor.route_with_uses(block, entry.filter(|_| block.is_live_in), exit.filter(|_| block.is_live_out))?;
        }
        self.reached.clear();
        for &position in used.iter().flat_map(|region| &region.crossed).filter(|position| !self.reached.put(**position))
        {
            let [entry, exit] = ends(editor.work, &uses.crossed[position]);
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
fn inner_cost(uses: &Uses, obstacles: &Obstacles, budget: u64) -> Option<u64> {
    let mut cost = 0u64;
    for (block, &squeeze) in uses.blocks.iter().zip(&obstacles.squeezes) {
        let copies = (squeeze & (Squeeze::BEFORE_LAST_USE | Squeeze::AFTER_FIRST_USE)).bits().count_ones();
        cost = cost.saturating_add(block.bounds.frequency.saturating_mul(copies.into()));
        if cost >= budget || (block.is_used_in_prologue && squeeze.contains(Squeeze::BEFORE_FIRST_USE)) {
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
