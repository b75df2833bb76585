//! The decision about one register: a free register, an eviction, a split, a spill, or moving others aside.

use indexmap::IndexSet;
use mird_analysis::PassResult;
use mird_analysis::context::observer::{Decision, SplitKind};
use mird_ir::Attr;
use mird_mir::{Probability, VReg};
use mird_target::PhysReg;
use rustc_hash::FxBuildHasher;

use super::copies;
use super::evict::{Evictor, evict};
use super::order::Order;
use super::queue::Stage;
use super::recolor::{self, Session};
use super::region::Regions;
use super::spill::Spiller;
use super::split::{self, Splitter, Uses};
use super::work::Work;

/// What the first use of a callee-saved register costs, where the entry block has `USUAL_ENTRY_FREQUENCY`.
const CALLEE_SAVED_COST: u64 = 100;
const USUAL_ENTRY_FREQUENCY: u64 = 1 << 14;
/// A split around a hint must cost less than this share of the copies that it removes.
const HINT_SPLIT_PERCENT: u64 = 75;

/// What became of a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// It is to have this one, which is free now.
    Register(PhysReg),
    /// It, or what replaces it, is to be queued again.
    Later,
    /// Nothing helps.
    Impossible,
}

/// The phases, each with what it keeps from one register to the next.
pub struct Selector {
    evictor: Evictor,
    regions: Regions,
    splitter: Splitter,
    spiller: Spiller,
    /// The registers that did not get their hints.
    disappointed: IndexSet<VReg, FxBuildHasher>,
    callee_saved_cost: u64,
}

impl Work<'_> {
    /// Whether using `phys` would add a register to those that the prologue saves.
    pub fn is_fresh_callee_saved(&self, phys: PhysReg) -> bool {
        self.orders.is_callee_saved(phys) && !self.seats.matrix.is_used(phys)
    }
}

fn callee_saved_cost(entry: u64) -> u64 {
    if entry < USUAL_ENTRY_FREQUENCY {
        Probability::ratio(entry, USUAL_ENTRY_FREQUENCY).scale(CALLEE_SAVED_COST)
    } else if entry <= u32::MAX.into() {
        CALLEE_SAVED_COST * u64::from(Probability::ONE.0)
            / u64::from(Probability::ratio(USUAL_ENTRY_FREQUENCY, entry).0)
    } else {
        CALLEE_SAVED_COST * (entry / USUAL_ENTRY_FREQUENCY)
    }
}

impl Selector {
    pub fn new(work: &Work) -> Selector {
        Selector {
            evictor: Evictor::default(),
            regions: Regions::default(),
            splitter: Splitter::default(),
            spiller: Spiller::default(),
            disappointed: IndexSet::default(),
            callee_saved_cost: callee_saved_cost(work.flow.frequencies.entry()),
        }
    }

    /// Makes room between the slot indexes for what the next decision inserts.
    #[inline]
    pub fn make_room(&mut self, work: &mut Work) -> PassResult {
        work.live.indexes.check_room()?;
        if let Some(relabel) = work.live.spread_if_crowded() {
            work.seats.relabel(work.live, &relabel);
            work.slots.relabel(&relabel);
            work.debug_variables.relabel(&relabel);
            self.spiller.relabel(&relabel);
        }
        Ok(())
    }

    /// Tidies up once every register has its place.
    pub fn finish(mut self, work: &mut Work) -> PassResult {
        for &reg in &self.disappointed {
            copies::spread_color(work, reg)?;
        }
        self.make_room(work)?;
        self.spiller.merge_stores(work)
    }

    /// Decides about a register from the queue. Registers that need a decision in turn are added to `requeued`.
    pub fn choose_afresh(&mut self, work: &mut Work, reg: VReg, requeued: &mut Vec<VReg>) -> PassResult<Choice> {
        self.choose(work, reg, requeued, &mut Session::default())
    }

    /// Like [`Selector::choose_afresh`], within an attempt to move registers aside.
    pub fn choose(
        &mut self,
        work: &mut Work,
        reg: VReg,
        requeued: &mut Vec<VReg>,
        session: &mut Session,
    ) -> PassResult<Choice> {
        let order = work.orders.of(work.f, work.seats.assignment, reg);
        let free = self.take_free(work, reg, &order, requeued, &session.pinned)?;
        let mut spares_callee_saved = false;
        if let Some(phys) = free {
            if !requeued.is_empty() || !self.avoid_callee_saved(work, reg, &order, phys, requeued)? {
                return Ok(Choice::Register(phys));
            }
            spares_callee_saved = true;
        }
        if !requeued.is_empty() {
            return Ok(Choice::Later);
        }
        let stage = work.queue.stage(reg);
        if stage != Stage::Split
            && let Some(phys) = self.evictor.cheapest(work, (reg, &order), &session.pinned, spares_callee_saved)
        {
            evict(work, reg, phys, requeued);
            if work.f[reg].hints.plain().is_some_and(|hint| hint != phys) {
                self.disappointed.insert(reg);
            }
            return Ok(Choice::Register(phys));
        }
        if stage < Stage::Split {
            // Where to split is clearer once the smaller ranges have their registers.
            work.queue.set_stage(reg, Stage::Split);
            work.observer.record(work.f, reg, || Decision::Deferred);
            requeued.push(reg);
        } else if stage < Stage::Spill && !work.live[reg].is_empty() {
            *requeued = self.split(work, reg, &order)?;
        }
        if !requeued.is_empty() {
            return Ok(Choice::Later);
        }
        if stage == Stage::Done || !work.live[reg].is_spillable() {
            return recolor::last_chance(self, work, (reg, &order), requeued, session);
        }
        *requeued = self.spiller.spill(work, reg)?;
        requeued.iter().for_each(|&new| work.queue.start_at(new, Stage::Done));
        Ok(Choice::Later)
    }

    /// A free register, or the hinted one if that is cheap to clear. `reg` may instead be split around its hint.
    fn take_free(
        &mut self,
        work: &mut Work,
        reg: VReg,
        order: &Order,
        requeued: &mut Vec<VReg>,
        pinned: &[VReg],
    ) -> PassResult<Option<PhysReg>> {
        let Some(free) = work.seats.first_free(work.f, work.live, reg, order) else { return Ok(None) };
        let missed = work.f[reg].hints.plain().and_then(|hint| hint.phys());
        let Some(hint) = missed.filter(|hint| order.hints.contains(hint) && !order.hints.contains(&free)) else {
            return Ok(Some(free));
        };
        if self.evictor.can_clear_hint(work, reg, hint, pinned) {
            evict(work, reg, hint, requeued);
            return Ok(Some(hint));
        }
        let wants_small_code = [Attr::OptSize, Attr::MinSize].into_iter().any(|attr| work.f.ir().attributes.has(attr));
        if !wants_small_code && work.queue.stage(reg) < Stage::SplitSmaller {
            let budget = Probability::ratio(HINT_SPLIT_PERCENT, 100).scale(copies::saved_by_hint(work, reg, hint));
            if self.split_below(work, reg, &[hint], budget, SplitKind::AroundHint, requeued)? {
                return Ok(None);
            }
        }
        self.disappointed.insert(reg);
        Ok(Some(free))
    }

    /// Whether a spill, or a split that this makes, is cheaper than saving the free register `phys`.
    fn avoid_callee_saved(
        &mut self,
        work: &mut Work,
        reg: VReg,
        order: &Order,
        phys: PhysReg,
        requeued: &mut Vec<VReg>,
    ) -> PassResult<bool> {
        if self.callee_saved_cost == 0 || !work.is_fresh_callee_saved(phys) {
            return Ok(false);
        }
        match work.queue.stage(reg) {
            Stage::Spill if work.live[reg].is_spillable() => {
                Ok(Uses::of(work, reg).spill_cost(work.flow) < self.callee_saved_cost)
            }
            Stage::New | Stage::Assign => {
                let others: Vec<PhysReg> = order.iter().filter(|other| !work.is_fresh_callee_saved(*other)).collect();
                self.split_below(work, reg, &others, self.callee_saved_cost, SplitKind::AroundCalleeSaved, requeued)
            }
            _ => Ok(false),
        }
    }

    /// Splits `reg` around a region for one of the `candidates`, if the copies cost less than `budget`.
    fn split_below(
        &mut self,
        work: &mut Work,
        reg: VReg,
        candidates: &[PhysReg],
        budget: u64,
        kind: SplitKind,
        requeued: &mut Vec<VReg>,
    ) -> PassResult<bool> {
        if budget == 0 && kind == SplitKind::AroundHint {
            return Ok(false);
        }
        let uses = Uses::of(work, reg);
        let Some(region) = self.regions.cheapest(work, &uses, candidates.iter().copied(), budget)? else {
            return Ok(false);
        };
        requeued.extend(self.regions.split(work, &mut self.splitter, &uses, &[region], kind)?);
        Ok(true)
    }

    /// Tries the kinds of split from the coarsest to the finest. Returns the new registers.
    fn split(&mut self, work: &mut Work, reg: VReg, order: &Order) -> PassResult<Vec<VReg>> {
        let uses = Uses::of(work, reg);
        if work.live.only_block(&work.live[reg]).is_some() {
            let new = split::around_busiest_uses(work, &mut self.splitter, &uses, order)?;
            return if new.is_empty() { split::around_instructions(work, &mut self.splitter, &uses) } else { Ok(new) };
        }
        if work.queue.stage(reg) < Stage::SplitSmaller {
            let regions = self.regions.choose(work, &uses, order)?;
            if !regions.is_empty() {
                return self.regions.split(work, &mut self.splitter, &uses, &regions, SplitKind::Region);
            }
        }
        split::around_blocks(work, &mut self.splitter, &uses)
    }
}
