//! Takes a register from virtual registers that need it less.

use std::ops::ControlFlow;

use mird_analysis::LiveRange;
use mird_analysis::allocation::Tenancy;
use mird_analysis::context::observer::Decision;
use mird_mir::VReg;
use mird_target::PhysReg;
use smallvec::SmallVec;

use super::order::Order;
use super::queue::Stage;
use super::seats::Calls;
use super::weights::heavier;
use super::work::Work;

/// With this many rivals in one unit, one is sure to be heavier.
const TOO_MANY_RIVALS: usize = 10;
/// How many broken hints it is worth to evict a later generation.
const GENERATION_PENALTY: u32 = 10;

/// What an eviction costs. Fields are compared in order.
#[derive(Clone, Copy, PartialEq, PartialOrd, Default)]
struct Cost {
    /// Copy costs, counted once for each unit that a rival shares.
    broken_hints: u32,
    max_weight: f32,
}

/// What it takes to clear one column.
#[derive(Clone, Copy, Default)]
struct Toll {
    cost: Cost,
    has_rivals: bool,
}

impl Toll {
    #[inline]
    fn is_below(self, limit: Option<Cost>) -> bool {
        !self.has_rivals || limit.is_none_or(|limit| self.cost < limit)
    }
}

/// One register's attempt to evict.
struct Bid<'a> {
    reg: VReg,
    weight: f32,
    generation: u32,
    is_local: bool,
    /// Registers that must stay where they are.
    pinned: &'a [VReg],
    /// Whether it is after its hint, for which it may evict heavier registers that can still be split.
    wants_hint: bool,
    /// The cost to beat, if there is one.
    limit: Option<Cost>,
}

impl Bid<'_> {
    fn new<'a>(work: &Work, reg: VReg, pinned: &'a [VReg], limit: Option<Cost>) -> Bid<'a> {
        let interval = &work.live[reg];
        let is_local = interval.is_empty() || work.live.only_block(interval).is_some();
        let generation = work.queue.evicting_generation(reg);
        Bid { reg, weight: interval.weight, generation, is_local, pinned, wants_hint: false, limit }
    }

    /// A register that cannot be spilled may evict any that can, or that has more registers to choose from.
    #[inline]
    fn is_urgent(&self, work: &Work, rival: VReg, weight: f32) -> bool {
        let choices = |reg| work.orders.get(work.f.class(reg)).len();
        self.weight == f32::INFINITY && (weight != f32::INFINITY || choices(self.reg) < choices(rival))
    }

    /// What evicting one rival adds to the broken hints, if it may be evicted.
    #[inline]
    fn penalty(&self, work: &Work, rival: VReg, weight: f32) -> Option<u32> {
        let (stage, generation) = (work.queue.stage(rival), work.queue.generation(rival));
        let (is_urgent, is_later) = (self.is_urgent(work, rival, weight), generation > self.generation);
        if stage == Stage::Done
            || generation == self.generation
            || (is_later && !is_urgent)
            || self.pinned.contains(&rival)
        {
            return None;
        }
        let breaks_hint = work.seats.assignment.follows_hint(work.f, rival);
        let yields_hint = self.wants_hint && stage < Stage::Spill && !breaks_hint;
        let copies = GENERATION_PENALTY * u32::from(is_later) + u32::from(breaks_hint);
        (is_urgent || yields_hint || self.weight > weight)
            .then(|| if copies == 0 { 0 } else { copies * copy_cost(work, rival) })
    }

    /// The toll of a column, unless it cannot be cleared, or not for less than the limit.
    #[inline]
    fn toll(&self, work: &Work, range: &LiveRange, column: usize) -> Option<Toll> {
        let mut rivals: SmallVec<[VReg; TOO_MANY_RIVALS]> = SmallVec::new();
        let mut cost = Cost::default();
        let limit = self.limit.filter(|limit| limit.broken_hints == 0).map_or(f32::INFINITY, |limit| limit.max_weight);
        let ceiling = if self.wants_hint { limit } else { limit.min(self.weight) };
        let walk = work.seats.matrix.column(column).try_overlaps(range, |&Tenancy { reg: rival, weight, .. }| {
            if weight >= ceiling && ceiling != f32::INFINITY {
                return ControlFlow::Break(());
            }
            if rivals.contains(&rival) {
                return ControlFlow::Continue(());
            }
            rivals.push(rival);
            if rivals.len() == TOO_MANY_RIVALS {
                return ControlFlow::Break(());
            }
            let Some(penalty) = self.penalty(work, rival, weight) else { return ControlFlow::Break(()) };
            cost = Cost { broken_hints: cost.broken_hints + penalty, max_weight: heavier(cost.max_weight, weight) };
            ControlFlow::Continue(())
        });
        walk.is_continue().then_some(Toll { cost, has_rivals: !rivals.is_empty() })
    }

    /// Once there is a limit, a range within one block evicts another such only if that can go elsewhere.
    fn leaves_locals_a_place(&self, work: &Work, phys: PhysReg) -> bool {
        let is_stuck = |&rival: &VReg| {
            let interval = &work.live[rival];
            !self.is_urgent(work, rival, interval.weight)
                && work.live.only_block(interval).is_some()
                && !work.seats.has_vacancy(interval, &work.orders.of_class(work.f.class(rival)), phys)
        };
        self.limit.is_none() || !self.is_local || !rivals(work, self.reg, phys).iter().any(is_stuck)
    }
}

fn copy_cost(work: &Work, reg: VReg) -> u32 {
    work.f.class(reg).copy_cost().cast_unsigned().into()
}

/// The registers that hold any part of `phys` while any part of `reg` is live.
pub fn rivals(work: &Work, reg: VReg, phys: PhysReg) -> SmallVec<[VReg; 8]> {
    let mut rivals = SmallVec::new();
    for column in work.seats.matrix.columns_of(phys) {
        let _ = work.seats.matrix.column(column).try_overlaps(&work.live[reg], |&Tenancy { reg: rival, .. }| {
            if !rivals.contains(&rival) {
                rivals.push(rival);
            }
            ControlFlow::Continue(())
        });
    }
    rivals
}

/// Finds what to evict. It works out each column's toll once for each bid, however many tuples share it.
#[derive(Default)]
pub struct Evictor {
    /// Each with the bid that it is for.
    tolls: Vec<(u32, Option<Toll>)>,
    bids: u32,
    /// The last column that this bid found it could not clear.
    obstacle: Option<usize>,
}

impl Evictor {
    fn open(&mut self) {
        (self.bids, self.obstacle) = (self.bids + 1, None);
    }

    /// The cost of clearing `phys` of virtual registers, if that is allowed and beats the limit.
    #[inline]
    fn cost(&mut self, work: &Work, bid: &Bid, phys: PhysReg) -> Option<Cost> {
        let (mut cost, mut has_rivals) = (Cost::default(), false);
        // An obstacle in the last column also rules out the most tuples after this one.
        for column in work.seats.matrix.columns_of(phys).rev() {
            if self.tolls.len() <= column {
                self.tolls.resize(column + 1, (0, None));
            }
            let entry = &mut self.tolls[column];
            if entry.0 != self.bids {
                *entry = (self.bids, bid.toll(work, &work.live[bid.reg], column));
            }
            let Some(toll) = entry.1.filter(|toll| toll.is_below(bid.limit)) else {
                self.obstacle = Some(column);
                return None;
            };
            cost.broken_hints += toll.cost.broken_hints;
            cost.max_weight = heavier(cost.max_weight, toll.cost.max_weight);
            has_rivals |= toll.has_rivals;
        }
        cost.broken_hints *= work.seats.matrix.units_per_column(phys);
        (Toll { cost, has_rivals }.is_below(bid.limit) && bid.leaves_locals_a_place(work, phys)).then_some(cost)
    }

    /// Whether `reg` may clear its hint without breaking another's.
    pub fn can_clear_hint(&mut self, work: &mut Work, reg: VReg, hint: PhysReg, pinned: &[VReg]) -> bool {
        let limit = Cost { broken_hints: copy_cost(work, reg), max_weight: 0.0 };
        let bid = Bid { wants_hint: true, ..Bid::new(work, reg, pinned, Some(limit)) };
        let calls = Calls::across(work.live, &work.live[reg]);
        self.open();
        !work.seats.is_barred(work.f, work.live, reg, &calls, hint) && self.cost(work, &bid, hint).is_some()
    }

    /// The register that is cheapest to clear, or the first hint that can be cleared.
    ///
    /// With `spares_callee_saved`, it must be one that is used already, and only lighter rivals may go.
    pub fn cheapest(
        &mut self,
        work: &mut Work,
        (reg, order): (VReg, &Order),
        pinned: &[VReg],
        spares_callee_saved: bool,
    ) -> Option<PhysReg> {
        let limit = spares_callee_saved.then(|| Cost { broken_hints: 0, max_weight: work.live[reg].weight });
        let (mut bid, mut best) = (Bid::new(work, reg, pinned, limit), None);
        let calls = Calls::across(work.live, &work.live[reg]);
        self.open();
        for (position, phys) in order.iter().enumerate() {
            let is_blocked = self.obstacle.is_some_and(|column| phys.units().contains(&column));
            if is_blocked || calls.clobber(work.f, phys) || (spares_callee_saved && work.is_fresh_callee_saved(phys)) {
                continue;
            }
            let Some(cost) = self.cost(work, &bid, phys) else { continue };
            if !work.seats.matrix.is_named_while_live(work.f, work.live, reg, phys) {
                (bid.limit, best) = (Some(cost), Some(phys));
                if position < order.hints.len() {
                    break;
                }
            }
        }
        best
    }
}

/// Clears `phys` for `reg`, and adds those that had it to `requeued`.
pub fn evict(work: &mut Work, reg: VReg, phys: PhysReg, requeued: &mut Vec<VReg>) {
    let rivals = rivals(work, reg, phys);
    work.queue.note_eviction(reg, &rivals);
    for rival in rivals {
        let Some(phys) = work.seats.unassign(work.live, rival) else { continue };
        let (weight, by_weight) = (work.live[rival].weight, work.live[reg].weight);
        work.observer.record(work.f, rival, || Decision::Evicted { phys, weight, by: reg, by_weight });
        requeued.push(rival);
    }
}
