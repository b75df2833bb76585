//! The two growing ends of a schedule: their clocks, the units that they have used, and their ready nodes.
//!
//! Every model issues one operation a cycle and has one of each unit, so all counts are in cycles.

use std::collections::BinaryHeap;

use mird_mir::Function;

use crate::graph::{Edges, Graph, Kind, Node};

/// The most kinds of unit in a model. Number 0 stands for issue itself.
pub const MAX_RESOURCES: usize = 16;
/// The most nodes that compete at once.
pub const MAX_READY: usize = 256;

/// An end of the region.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    Top,
    Bottom,
}

impl Side {
    #[inline]
    pub fn other(self) -> Side {
        if self == Side::Top { Side::Bottom } else { Side::Top }
    }

    /// A node's edges to those that this side schedules after it.
    #[inline]
    pub fn ahead(self, node: &Node) -> &Edges {
        if self == Side::Top { &node.succs } else { &node.preds }
    }

    /// A node's edges to those that this side schedules before it.
    #[inline]
    pub fn behind(self, node: &Node) -> &Edges {
        self.other().ahead(node)
    }
}

/// A node as one side sees it.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// The first cycle in which its inputs are there.
    pub ready_at: u32,
    /// The latency of the longest path between it and this side's end.
    pub behind: u32,
    /// The latency of the longest path between it and the other end.
    pub ahead: u32,
    /// The edges that still hold it back.
    pub blockers: u32,
    /// The cluster edges that would have it wait.
    pub wishes: u32,
    pub cluster: u32,
    /// The cycles for which it needs each unit.
    pub unit_cycles: [u8; MAX_RESOURCES],
    /// The cycles for which it needs the matrix pipeline.
    reserves: Option<u16>,
    pub stalls: bool,
    pub is_scheduled: bool,
    /// Whether it is in the waiting list or the ready one, and where.
    queued: Option<(bool, u32)>,
}

/// One end of the schedule.
pub struct Zone {
    side: Side,
    has_model: bool,
    pub entries: Vec<Entry>,
    /// The nodes that could issue now.
    pub ready: Vec<u32>,
    /// The nodes that wait for a unit, for their inputs, or for room among the ready ones.
    pub waiting: Vec<u32>,
    /// Whether a node has joined either list since this was last cleared.
    pub has_news: bool,
    /// The latency ahead of each node that was ever in those lists.
    by_latency: BinaryHeap<(u32, u32)>,
    clock_has_moved: bool,
    pub cycle: u32,
    earliest_ready: u32,
    /// The longest latency behind a scheduled node.
    elapsed_latency: u32,
    /// What is left of the longest latency ahead of a scheduled node.
    owed_latency: u32,
    used: [u32; MAX_RESOURCES],
    busiest: usize,
    is_resource_bound: bool,
    /// At the top, when the matrix pipeline is free again. At the bottom, when it was last taken.
    pipeline: Option<u32>,
    /// The cluster of the node that was scheduled last.
    pub cluster: u32,
}

/// What a side should favour in its next choice. A unit of 0 is none.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Policy {
    pub shorten_latency: bool,
    pub spare_unit: usize,
    pub feed_unit: usize,
}

impl Zone {
    fn new(side: Side, graph: &Graph, has_model: bool) -> Zone {
        let entry = |node: &Node| {
            let wishes = side.behind(node).iter().filter(|edge| edge.kind == Kind::Cluster).count();
            let (behind, ahead) = if side == Side::Top { (node.depth, node.height) } else { (node.height, node.depth) };
            let mut unit_cycles = [0; MAX_RESOURCES];
            node.timing
                .resources()
                .iter()
                .for_each(|used| unit_cycles[usize::from(used.resource)] = used.release_at as u8);
            Entry {
                unit_cycles,
                behind,
                ahead,
                blockers: (side.behind(node).len() - wishes) as u32,
                wishes: wishes as u32,
                cluster: node.cluster,
                reserves: node.timing.reserves.map(|used| used.release_at),
                stalls: node.timing.stalls,
                ..Entry::default()
            }
        };
        Zone {
            side,
            has_model,
            entries: graph.nodes.iter().map(entry).collect(),
            ready: Vec::new(),
            waiting: Vec::new(),
            has_news: false,
            by_latency: BinaryHeap::new(),
            clock_has_moved: false,
            cycle: 0,
            earliest_ready: u32::MAX,
            elapsed_latency: 0,
            owed_latency: 0,
            used: [0; MAX_RESOURCES],
            busiest: 0,
            is_resource_bound: false,
            pipeline: None,
            cluster: 0,
        }
    }

    /// The latency that the scheduled nodes cover.
    #[inline]
    pub fn covered_latency(&self) -> u32 {
        self.elapsed_latency.max(self.cycle)
    }

    /// The first cycle in which the matrix pipeline can take a node, or 0 if that does not need it.
    #[inline]
    fn pipeline_free_at(&self, node: usize) -> u32 {
        match (self.pipeline, self.entries[node].reserves) {
            (Some(taken), Some(cycles)) if self.side == Side::Bottom => taken + u32::from(cycles),
            (Some(free), Some(_)) => free,
            _ => 0,
        }
    }

    fn enqueue(&mut self, node: usize, waits: bool) {
        let list = if waits { &mut self.waiting } else { &mut self.ready };
        self.entries[node].queued = Some((waits, list.len() as u32));
        list.push(node as u32);
    }

    fn dequeue(&mut self, node: usize) {
        let Some((waits, position)) = self.entries[node].queued.take() else { return };
        let list = if waits { &mut self.waiting } else { &mut self.ready };
        list.swap_remove(position as usize);
        if let Some(moved) = list.get(position as usize) {
            self.entries[*moved as usize].queued = Some((waits, position));
        }
    }

    /// Notes a node's ready cycle, and tells whether it must wait.
    fn must_wait(&mut self, node: usize) -> bool {
        let ready_at = self.entries[node].ready_at;
        self.earliest_ready = self.earliest_ready.min(ready_at);
        (!self.has_model && ready_at > self.cycle)
            || self.pipeline_free_at(node) > self.cycle
            || self.ready.len() >= MAX_READY
    }

    fn release(&mut self, node: usize) {
        if !self.entries[node].is_scheduled {
            let waits = self.must_wait(node);
            self.enqueue(node, waits);
            self.by_latency.push((self.entries[node].ahead, node as u32));
            self.has_news = true;
        }
    }

    fn admit_waiting(&mut self) {
        if self.ready.is_empty() {
            self.earliest_ready = u32::MAX;
        }
        let mut position = 0;
        while let Some(node) = self.waiting.get(position).map(|node| *node as usize) {
            if !self.must_wait(node) {
                self.dequeue(node);
                self.enqueue(node, false);
            } else if self.ready.len() >= MAX_READY {
                break;
            } else {
                position += 1;
            }
        }
        self.clock_has_moved = false;
    }

    /// Brings the lists up to date, and lets time pass until some node is ready.
    pub fn refresh(&mut self) {
        if self.clock_has_moved {
            self.admit_waiting();
        }
        let mut position = 0;
        while let Some(node) = self.pipeline.and(self.ready.get(position)).map(|node| *node as usize) {
            if self.pipeline_free_at(node) > self.cycle {
                self.dequeue(node);
                self.enqueue(node, true);
            } else {
                position += 1;
            }
        }
        while self.ready.is_empty() && !self.waiting.is_empty() {
            self.advance_to(self.cycle + 1);
            self.admit_waiting();
        }
    }

    /// Lets time pass until a node can issue.
    pub fn wait_for(&mut self, node: usize) {
        let cycle = self.entries[node].ready_at.max(self.pipeline_free_at(node));
        if cycle > self.cycle {
            self.advance_to(cycle);
        }
        self.admit_waiting();
    }

    fn advance_to(&mut self, cycle: u32) {
        let cycle =
            if self.has_model || self.earliest_ready == u32::MAX { cycle } else { cycle.max(self.earliest_ready) };
        self.owed_latency = self.owed_latency.saturating_sub(cycle - self.cycle);
        self.cycle = cycle;
        self.clock_has_moved = true;
        self.update_bound();
    }

    fn update_bound(&mut self) {
        self.is_resource_bound = self.used[self.busiest] > self.covered_latency();
    }

    /// Accounts for the time and the units that a node takes.
    fn issue(&mut self, data: &Node, node: usize) {
        let entry = &mut self.entries[node];
        entry.ready_at = entry.ready_at.max(self.cycle);
        let entry = *entry;
        self.cluster = entry.cluster;
        self.used[0] += data.timing.issue;
        if self.used[0] > self.used[self.busiest] {
            self.busiest = 0;
        }
        for used in data.timing.resources() {
            let unit = usize::from(used.resource);
            self.used[unit] += u32::from(used.release_at);
            if self.used[unit] > self.used[self.busiest] {
                self.busiest = unit;
            }
        }
        let start = if self.has_model { entry.ready_at.max(self.pipeline_free_at(node)) } else { self.cycle };
        if let Some(cycles) = entry.reserves {
            self.pipeline = Some(if self.side == Side::Top { start + u32::from(cycles) } else { start });
        }
        self.elapsed_latency = self.elapsed_latency.max(entry.behind);
        self.owed_latency = self.owed_latency.max(entry.ahead);
        if start + data.timing.issue > self.cycle {
            self.advance_to(start + data.timing.issue);
        } else {
            self.update_bound();
        }
    }

    /// Lets the nodes that waited for `node` know that it has issued.
    fn release_ahead(&mut self, graph: &Graph, node: usize) {
        let issued_at = self.entries[node].ready_at;
        for edge in self.side.ahead(&graph.nodes[node]) {
            let entry = &mut self.entries[edge.node()];
            if edge.kind == Kind::Cluster {
                entry.wishes -= 1;
                continue;
            }
            entry.ready_at = entry.ready_at.max(issued_at + edge.latency());
            entry.blockers -= 1;
            if entry.blockers == 0 && edge.node() != graph.exit() {
                self.release(edge.node());
            }
        }
    }

    /// The longest latency that this side has yet to cover.
    fn remaining_latency(&mut self) -> u32 {
        while self.by_latency.peek().is_some_and(|(_, node)| self.entries[*node as usize].is_scheduled) {
            self.by_latency.pop();
        }
        self.by_latency.peek().map_or(0, |(latency, _)| *latency).max(self.owed_latency)
    }
}

/// Both ends of a schedule, and the work between them.
pub struct Work {
    /// By [`Side`].
    pub zones: [Zone; 2],
    /// Whether the processor has a model. Without one, a node is not ready until its inputs are.
    pub has_model: bool,
    /// The issue cycles of all nodes, before any is scheduled.
    pub unissued: u32,
    /// The cycles that all nodes need of each unit.
    total: [u32; MAX_RESOURCES],
    pub critical_path: u32,
    /// Whether the region is a loop that mostly waits.
    pub is_latency_bound: bool,
}

impl Work {
    pub fn new(f: &Function, graph: &Graph) -> Work {
        let has_model = f.subtarget.sched_model().has_classes();
        let [mut top, mut bottom] = [Side::Top, Side::Bottom].map(|side| Zone::new(side, graph, has_model));
        let mut total = [0; MAX_RESOURCES];
        for (node, data) in graph.nodes[..graph.exit()].iter().enumerate() {
            total[0] += data.timing.issue;
            data.timing
                .resources()
                .iter()
                .for_each(|used| total[usize::from(used.resource)] += u32::from(used.release_at));
            if top.entries[node].blockers == 0 {
                top.release(node);
            }
        }
        for node in (0..graph.exit()).rev() {
            if bottom.entries[node].blockers == 0 {
                bottom.release(node);
            }
        }
        bottom.release_ahead(graph, graph.exit());
        let depths = bottom.ready.iter().map(|node| graph.nodes[*node as usize].depth);
        let critical_path = depths.fold(graph.nodes[graph.exit()].depth, u32::max);
        Work { zones: [top, bottom], has_model, unissued: total[0], total, critical_path, is_latency_bound: false }
    }

    /// Adds a node to a side.
    pub fn issue(&mut self, graph: &Graph, node: usize, side: Side) {
        for zone in &mut self.zones {
            zone.dequeue(node);
            zone.entries[node].is_scheduled = true;
        }
        let zone = &mut self.zones[side as usize];
        zone.issue(&graph.nodes[node], node);
        zone.release_ahead(graph, node);
    }

    /// Weighs the latency that a side has yet to cover against the work outside it.
    pub fn policy(&mut self, side: Side) -> Policy {
        let zone = &mut self.zones[side as usize];
        let (mut busiest_outside, mut most) = (0, 0);
        for (unit, (total, used)) in self.total.iter().zip(zone.used).enumerate().filter(|_| self.has_model) {
            if total - used > most {
                (busiest_outside, most) = (unit, total - used);
            }
        }
        let remaining = zone.remaining_latency();
        let outside_is_bound = most > remaining + 1;
        let is_late =
            zone.cycle > self.critical_path || (zone.cycle != 0 && zone.cycle + remaining > self.critical_path);
        let differ = zone.busiest != busiest_outside;
        Policy {
            shorten_latency: !outside_is_bound && is_late,
            spare_unit: if differ && zone.is_resource_bound { zone.busiest } else { 0 },
            feed_unit: if differ && outside_is_bound { busiest_outside } else { 0 },
        }
    }
}
