//! Chooses the next node: the best of each side by the strategy's ranking, and then one of the two.

use std::cmp::{Ordering, Reverse};

use mird_analysis::live::LiveIntervals;
use mird_mir::{Function, InstRef};

use super::load::{Gauge, Limits, Overshoot};
use super::tracker::Tracker;
use super::zone::{Entry, MAX_READY, Policy, Side, Work, Zone};
use crate::graph::Graph;

/// What a schedule aims at.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Strategy {
    /// Few registers, and within that little waiting.
    Occupancy,
    /// Little waiting, short of spilling.
    Latency,
    /// Long runs of memory accesses.
    MemoryClauses,
}

/// A node, and the side that it goes to.
#[derive(Clone, Copy)]
pub struct Pick {
    pub node: usize,
    pub side: Side,
}

/// How a node relates to physical registers, whose live ranges should be short.
#[derive(Clone, Copy)]
struct PhysicalRole {
    /// By [`Side`]: it is a copy whose physical register is towards that end.
    faces: [bool; 2],
    /// It puts a constant in a physical register.
    is_constant: bool,
}

impl PhysicalRole {
    fn of(inst: InstRef<'_>) -> PhysicalRole {
        let faces = inst.as_copy().map_or([false; 2], |(to, from)| [from.reg.is_physical(), to.reg.is_physical()]);
        let mut results = inst.operands()[..inst.num_explicit_defs()].iter();
        PhysicalRole {
            faces,
            is_constant: inst.desc().is_move_immediate() && results.all(|def| def.reg().is_physical()),
        }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    node: usize,
    /// -1 to take it at once for a physical register's sake, and 1 to put it off.
    delay: i32,
    excess: Overshoot,
    critical: Overshoot,
}

pub struct Chooser<'g> {
    graph: &'g Graph,
    strategy: Strategy,
    limits: Limits,
    roles: Vec<PhysicalRole>,
    /// Each side's last winner. As in llc, it stands until it is taken or a node is released.
    best: [Option<Candidate>; 2],
    /// The policy under which each of those would win again, unless its side or the pressure has news.
    wins_again: [Option<Policy>; 2],
    pub met_high_pressure: bool,
}

impl<'g> Chooser<'g> {
    pub fn new(f: &Function, graph: &'g Graph, strategy: Strategy, limits: Limits) -> Chooser<'g> {
        let roles = graph.insts.iter().map(|inst| PhysicalRole::of(f.inst(*inst))).collect();
        Chooser { graph, strategy, limits, roles, best: [None; 2], wins_again: [None; 2], met_high_pressure: false }
    }

    pub fn pick(&mut self, f: &Function, live: &LiveIntervals, work: &mut Work, tracker: &mut Tracker) -> Option<Pick> {
        for side in [Side::Bottom, Side::Top] {
            work.zones[side as usize].refresh();
            if let ([node], []) = (&work.zones[side as usize].ready[..], contenders_that_wait(work, side)) {
                return Some(Pick { node: *node as usize, side });
            }
        }
        let (bottom, bottom_waits) = self.best_of(f, live, work, tracker, Side::Bottom)?;
        let (top, top_waits) = self.best_of(f, live, work, tracker, Side::Top)?;
        let standing = |candidate: Candidate, side: Side| {
            let (zone, delay) = (&work.zones[side as usize], self.delay(work, candidate.node, side));
            let (excess, critical) = (candidate.excess >= Overshoot::NONE, candidate.critical >= Overshoot::NONE);
            (delay, excess, critical, leaves_cluster(zone, candidate.node))
        };
        let (above, below) = (standing(top, Side::Top), standing(bottom, Side::Bottom));
        let (side, must_wait) = match (top_waits, bottom_waits) {
            (false, false) => (if above < below { Side::Top } else { Side::Bottom }, false),
            (_, true) => (Side::Top, top_waits),
            (true, false) => (Side::Bottom, (above.0, above.1, above.2) != (below.0, below.1, below.2)),
        };
        let node = if side == Side::Top { top.node } else { bottom.node };
        if must_wait {
            work.zones[side as usize].wait_for(node);
        }
        Some(Pick { node, side })
    }

    /// A side's best node, and whether that is one that has to wait.
    fn best_of(
        &mut self,
        f: &Function,
        live: &LiveIntervals,
        work: &mut Work,
        tracker: &mut Tracker,
        side: Side,
    ) -> Option<(Candidate, bool)> {
        let policy = work.policy(side);
        let has_news = std::mem::take(&mut work.zones[side as usize].has_news);
        let zone = &work.zones[side as usize];
        let standing = self.best[side as usize].filter(|best| !zone.entries[best.node].is_scheduled);
        let contenders = contenders_that_wait(work, side);
        let is_settled =
            !tracker.has_news[side as usize] && contenders.is_empty() && self.wins_again[side as usize] == Some(policy);
        if let Some(best) = standing.filter(|_| !has_news && (is_settled || policy == Policy::default())) {
            return Some((best, false));
        }
        let ranking = Ranking { f, graph: self.graph, zone, side, policy, is_latency_bound: work.is_latency_bound };
        let gauge = Gauge::new(tracker.load(side), self.limits);
        let (mut best, mut waits) = (None, false);
        // The ranking of memory clauses is no total order, so there the winner depends on the losers.
        let mut is_stable = contenders.is_empty() && self.strategy != Strategy::MemoryClauses;
        tracker.has_news[side as usize] = false;
        for (nodes, are_waiting) in [(&zone.ready[..], false), (contenders, true)] {
            for node in nodes.iter().map(|node| *node as usize) {
                let change = tracker.change(f, live, node, side, gauge.harmless);
                let (excess, critical) =
                    change.map_or((Overshoot::NONE, Overshoot::NONE), |change| gauge.overshoot(change));
                self.met_high_pressure |= excess != Overshoot::NONE || critical != Overshoot::NONE;
                is_stable &= !self.roles[node].faces[side.other() as usize];
                let candidate = Candidate { node, delay: self.delay(work, node, side), excess, critical };
                let order = match &best {
                    None => Ordering::Less,
                    Some(best) if are_waiting => {
                        by_registers(&candidate, best).then_with(|| ranking.by_units(&candidate, best))
                    }
                    Some(best) => ranking.compare(self.strategy, &candidate, best),
                };
                if order.is_lt() {
                    (best, waits) = (Some(candidate), are_waiting);
                }
            }
        }
        let best = best?;
        self.best[side as usize] = Some(best);
        self.wins_again[side as usize] = is_stable.then_some(policy);
        Some((best, waits))
    }

    #[inline]
    fn delay(&self, work: &Work, node: usize, side: Side) -> i32 {
        let (role, other) = (self.roles[node], side.other() as usize);
        match role.faces {
            [false, false] if !role.is_constant => 0,
            faces if faces[side as usize] => -1,
            // A copy that nothing is behind belongs at the other end. Others free what waits for them.
            faces if faces[other] && work.zones[other].entries[node].blockers == 0 => 1,
            faces if faces[other] => -1,
            _ if side == Side::Top => 1,
            _ => -1,
        }
    }
}

/// The waiting nodes of a side, if there are few enough for them to compete with the ready ones.
fn contenders_that_wait(work: &Work, side: Side) -> &[u32] {
    let zone = &work.zones[side as usize];
    if work.has_model && zone.ready.len() + zone.waiting.len() <= MAX_READY { &zone.waiting } else { &[] }
}

#[inline]
fn leaves_cluster(zone: &Zone, node: usize) -> bool {
    zone.cluster == 0 || zone.entries[node].cluster != zone.cluster
}

#[inline]
fn by_registers(a: &Candidate, b: &Candidate) -> Ordering {
    let rank = |it: &Candidate| (i64::from(it.delay) << 48) + (i64::from(it.excess.0) << 24) + i64::from(it.critical.0);
    rank(a).cmp(&rank(b))
}

/// Compares the candidates of one side. The lesser is the better.
struct Ranking<'a> {
    f: &'a Function,
    graph: &'a Graph,
    zone: &'a Zone,
    side: Side,
    policy: Policy,
    is_latency_bound: bool,
}

impl Ranking<'_> {
    #[inline]
    fn compare(&self, strategy: Strategy, a: &Candidate, b: &Candidate) -> Ordering {
        let (first, second) = (&self.zone.entries[a.node], &self.zone.entries[b.node]);
        let stall = |entry: &Entry| if entry.stalls { entry.ready_at.saturating_sub(self.zone.cycle) } else { 0 };
        let by_stall = || stall(first).cmp(&stall(second));
        let by_cluster = || leaves_cluster(self.zone, a.node).cmp(&leaves_cluster(self.zone, b.node));
        let by_wishes = || first.wishes.cmp(&second.wishes);
        let by_units = || self.by_units(a, b);
        let covered = self.zone.covered_latency();
        let latency = |entry: &Entry| (entry.behind.max(covered), Reverse(entry.ahead));
        let by_latency_if =
            |applies: bool| if applies { latency(first).cmp(&latency(second)) } else { Ordering::Equal };
        let by_loop_latency = || by_latency_if(self.is_latency_bound);
        let by_needed_latency = || by_latency_if(self.policy.shorten_latency);
        let order = match strategy {
            Strategy::Occupancy => by_registers(a, b)
                .then_with(by_loop_latency)
                .then_with(by_stall)
                .then_with(by_cluster)
                .then_with(by_wishes)
                .then_with(by_units)
                .then_with(by_needed_latency),
            Strategy::Latency => (a.excess, a.delay)
                .cmp(&(b.excess, b.delay))
                .then_with(by_stall)
                .then_with(by_units)
                .then_with(|| by_latency_if(true))
                .then_with(by_wishes)
                .then_with(by_cluster)
                .then(a.critical.cmp(&b.critical)),
            Strategy::MemoryClauses => by_registers(a, b)
                .then_with(by_cluster)
                .then_with(by_loop_latency)
                .then_with(|| self.towards_top(self.is_much_slower_load(b, a).cmp(&self.is_much_slower_load(a, b))))
                .then_with(by_stall)
                .then_with(by_wishes)
                .then_with(by_units)
                .then_with(by_needed_latency),
        };
        order.then_with(|| self.towards_top(a.node.cmp(&b.node)))
    }

    /// Turns an order of which should come first in the region into one of which this side takes first.
    #[inline]
    fn towards_top(&self, order: Ordering) -> Ordering {
        if self.side == Side::Top { order } else { order.reverse() }
    }

    fn is_much_slower_load(&self, load: &Candidate, other: &Candidate) -> bool {
        let latency = |candidate: &Candidate| self.graph.nodes[candidate.node].timing.latency;
        latency(load) > 10 * latency(other) && self.f.inst(self.graph.insts[load.node]).may_load()
    }

    #[inline]
    fn by_units(&self, a: &Candidate, b: &Candidate) -> Ordering {
        if self.policy.spare_unit == 0 && self.policy.feed_unit == 0 {
            return Ordering::Equal;
        }
        let rank = |candidate: &Candidate| {
            let cycles = &self.zone.entries[candidate.node].unit_cycles;
            (cycles[self.policy.spare_unit], Reverse(cycles[self.policy.feed_unit]))
        };
        rank(a).cmp(&rank(b))
    }
}
