//! The registers that wait for a decision, and how far each has come.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use mird_analysis::allocation::Assignment;
use mird_analysis::{LiveIntervals, Round, SlotIndexes};
use mird_mir::{Function, VReg};

use super::order::Orders;

/// What may still be tried for a register. It moves down this list, which is why allocation ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub enum Stage {
    /// It was never queued.
    #[default]
    New,
    /// A free register, or an eviction.
    Assign,
    /// Any kind of split.
    Split,
    /// Only a split that makes it smaller.
    SplitSmaller,
    /// A spill.
    Spill,
    /// Nothing but moving others.
    Done,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    stage: Stage,
    /// A register evicts only those of an earlier generation, and they then join its own. 0 is none yet.
    generation: u32,
}

/// Registers by priority, the lowest number first among equals.
pub type Heap = BinaryHeap<(u32, Reverse<VReg>)>;

pub struct Queue {
    pub round: Round,
    heap: Heap,
    progress: Vec<Progress>,
    last_generation: u32,
}

impl Queue {
    pub fn new(round: Round) -> Queue {
        Queue { round, heap: Heap::new(), progress: Vec::new(), last_generation: 0 }
    }

    #[inline]
    fn get(&self, reg: VReg) -> Progress {
        self.progress.get(reg.0 as usize).copied().unwrap_or_default()
    }

    #[inline]
    fn entry(&mut self, reg: VReg) -> &mut Progress {
        if self.progress.len() <= reg.0 as usize {
            self.progress.resize(reg.0 as usize + 1, Progress::default());
        }
        &mut self.progress[reg.0 as usize]
    }

    #[inline]
    pub fn stage(&self, reg: VReg) -> Stage {
        self.get(reg).stage
    }

    pub fn set_stage(&mut self, reg: VReg, stage: Stage) {
        self.entry(reg).stage = stage;
    }

    /// Sets the stage of a register that has none yet.
    pub fn start_at(&mut self, reg: VReg, stage: Stage) {
        let progress = self.entry(reg);
        if progress.stage == Stage::New {
            progress.stage = stage;
        }
    }

    #[inline]
    pub fn generation(&self, reg: VReg) -> u32 {
        self.get(reg).generation
    }

    /// The generation that `reg` has, or would get by evicting.
    pub fn evicting_generation(&self, reg: VReg) -> u32 {
        Some(self.generation(reg)).filter(|generation| *generation != 0).unwrap_or(self.last_generation + 1)
    }

    /// Notes that `evictor` takes a register from `evicted`.
    pub fn note_eviction(&mut self, evictor: VReg, evicted: &[VReg]) {
        let generation = self.evicting_generation(evictor);
        self.last_generation = self.last_generation.max(generation);
        for &reg in evicted.iter().chain([&evictor]) {
            self.entry(reg).generation = generation;
        }
    }

    /// Gives the pieces of a register that fell apart a fresh chance, unless it is newer than all that were queued.
    pub fn note_piece(&mut self, new: VReg, old: VReg) {
        if let Some(progress) = self.progress.get_mut(old.0 as usize) {
            progress.stage = Stage::Assign;
            *self.entry(new) = *progress;
        }
    }

    /// The place of `reg` in a [`Heap`].
    pub fn rank(&mut self, ranking: Ranking, reg: VReg) -> (u32, Reverse<VReg>) {
        self.start_at(reg, Stage::Assign);
        (ranking.priority(reg, self.stage(reg)), Reverse(reg))
    }

    /// Queues a register, unless it has been assigned or belongs to another round.
    pub fn push(&mut self, ranking: Ranking, reg: VReg) {
        if ranking.assignment.phys(reg).is_none() && self.round.allocates(ranking.f, reg) {
            let rank = self.rank(ranking, reg);
            self.heap.push(rank);
        }
    }

    pub fn pop(&mut self) -> Option<VReg> {
        self.heap.pop().map(|(_, Reverse(reg))| reg)
    }
}

/// What priorities depend on.
#[derive(Clone, Copy)]
pub struct Ranking<'a> {
    pub f: &'a Function,
    pub live: &'a LiveIntervals,
    pub assignment: &'a Assignment,
    pub orders: &'a Orders,
}

impl Ranking<'_> {
    /// Those that wait to be split come last. The others go by hint, then reach, class and size.
    fn priority(self, reg: VReg, stage: Stage) -> u32 {
        let (interval, indexes, class) = (&self.live[reg], &self.live.indexes, self.f.class(reg));
        let size = interval.size(indexes);
        if stage == Stage::Split {
            return size;
        }
        let is_giant =
            class.has_global_priority() || (size / SlotIndexes::STRIDE) as usize > 2 * self.orders.get(class).len();
        let is_local = stage == Stage::Assign && !is_giant && self.live.only_block(interval).is_some();
        // Taking the ranges of one block from the top down colors them without waste.
        let measure = if is_local { indexes.inst_distance(interval.start(), indexes.last()) as u32 } else { size };
        let is_hinted = self.assignment.has_known_preference(self.f, reg);
        let class_rank = u32::from(class.allocation_priority());
        1 << 31
            | u32::from(is_hinted) << 30
            | u32::from(!is_local) << 29
            | class_rank << 24
            | measure.min((1 << 24) - 1)
    }
}
