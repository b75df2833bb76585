//! The graph of dependences between the instructions of a region.
//!
//! Nodes are numbered in the order of the input. One more, the exit, stands for what follows the region.
//! The order of each node's edges is llc's, since it decides the order in which nodes become ready.

mod address;
mod build;
mod memory;
mod reach;
mod registers;

pub use address::Address;
pub use build::GraphBuilder;
use mird_mir::{Inst, Reg};
use smallvec::SmallVec;

use crate::timing::Timing;

/// Why one instruction comes before another.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// The second reads what the first writes.
    Data,
    /// The second overwrites what the first reads.
    Anti,
    /// Both write one register.
    Output,
    /// One of them has effects that nothing may pass.
    Barrier,
    /// They may access the same memory.
    Memory,
    /// A heuristic wants it so.
    Artificial,
    /// They should be neighbours. This alone is a wish and no constraint.
    Cluster,
}

/// An edge, as one of its ends sees it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    other: u32,
    /// The register that the dependence is about, if any.
    pub reg: Reg,
    latency: u16,
    pub kind: Kind,
}

impl Edge {
    /// An edge whose other end is `node`.
    #[inline]
    pub fn new(node: usize, kind: Kind, latency: u32) -> Edge {
        Edge { other: node as u32, reg: Reg::NONE, latency: latency.try_into().unwrap_or(u16::MAX), kind }
    }

    /// The same edge, about a register.
    #[inline]
    pub fn through(self, reg: Reg) -> Edge {
        Edge { reg, ..self }
    }

    /// The other end.
    #[inline]
    pub fn node(self) -> usize {
        self.other as usize
    }

    #[inline]
    pub fn latency(self) -> u32 {
        self.latency.into()
    }

    #[inline]
    fn seen_from_other_end(self, this_end: usize) -> Edge {
        Edge { other: this_end as u32, ..self }
    }

    #[inline]
    fn repeats(self, other: Edge) -> bool {
        (self.other, self.kind, self.reg) == (other.other, other.kind, other.reg)
    }
}

pub type Edges = SmallVec<[Edge; 4]>;

/// An instruction or bundle, or the exit.
#[derive(Default)]
pub struct Node {
    pub timing: Timing,
    pub preds: Edges,
    pub succs: Edges,
    /// The group of nodes that it should be next to, or 0.
    pub cluster: u32,
    /// The latency of the longest path that leads to it.
    pub depth: u32,
    /// The latency of the longest path that starts at it.
    pub height: u32,
}

/// The dependences of one region.
#[derive(Default)]
pub struct Graph {
    /// The instruction of each node but the exit.
    pub insts: Vec<Inst>,
    pub nodes: Vec<Node>,
    /// The address of each node that accesses memory at a known one, in node order.
    pub addresses: Vec<(usize, Address)>,
    num_clusters: u32,
    order: reach::Order,
}

impl Graph {
    /// The exit node, which is also the number of the others.
    #[inline]
    pub fn exit(&self) -> usize {
        self.insts.len()
    }

    /// The number of a new cluster.
    pub fn new_cluster(&mut self) -> u32 {
        self.num_clusters += 1;
        self.num_clusters
    }

    #[inline]
    fn push_edge(&mut self, pred: Edge, node: usize) {
        self.nodes[node].preds.push(pred);
        self.nodes[pred.node()].succs.push(pred.seen_from_other_end(node));
    }

    /// Adds an edge from the node that is being built, whose edges are the last of every list of predecessors.
    #[inline]
    fn add_newest(&mut self, pred: Edge, node: usize) {
        let mut recent = self.nodes[node].preds.iter().rev().take_while(|edge| edge.other == pred.other);
        match recent.find(|edge| edge.repeats(pred)) {
            None => self.push_edge(pred, node),
            Some(old) if old.latency < pred.latency => self.set_latency(pred, node),
            Some(_) => {}
        }
    }

    /// Adds an edge that agrees with the present order, or lengthens the one that it repeats.
    fn add_forward(&mut self, pred: Edge, node: usize) {
        let is_needless = |edge: &Edge| pred.kind == Kind::Artificial || (edge.kind, edge.reg) == (pred.kind, pred.reg);
        let repeated = self.edges_between(pred.node(), node).find(is_needless);
        match repeated {
            None => self.push_edge(pred, node),
            Some(old) if old.latency < pred.latency => self.set_latency(pred, node),
            Some(_) => {}
        }
    }

    /// The edges from one node to another, as whichever has the shorter list sees them.
    pub fn edges_between(&self, from: usize, to: usize) -> impl Iterator<Item = Edge> + '_ {
        let (succs, preds) = (&self.nodes[from].succs, &self.nodes[to].preds);
        let (edges, other) = if succs.len() < preds.len() { (succs, to) } else { (preds, from) };
        edges.iter().copied().filter(move |edge| edge.node() == other)
    }

    /// Gives the edge that `pred` repeats its latency.
    pub fn set_latency(&mut self, pred: Edge, node: usize) {
        let mut update = |edges: fn(&mut Node) -> &mut Edges, at: usize, new: Edge| {
            if let Some(edge) = edges(&mut self.nodes[at]).iter_mut().rfind(|edge| edge.repeats(new)) {
                *edge = new;
            }
        };
        update(|node| &mut node.preds, node, pred);
        update(|node| &mut node.succs, pred.node(), pred.seen_from_other_end(node));
    }

    /// Removes the edge that `pred` repeats.
    pub fn remove(&mut self, pred: Edge, node: usize) {
        let remove = |edges: &mut Edges, gone: Edge| {
            if let Some(position) = edges.iter().rposition(|edge| edge.repeats(gone)) {
                edges.remove(position);
            }
        };
        remove(&mut self.nodes[node].preds, pred);
        remove(&mut self.nodes[pred.node()].succs, pred.seen_from_other_end(node));
    }

    /// Orders two nodes with no latency, unless that would close a cycle. Returns whether they are now ordered.
    pub fn try_order(&mut self, from: usize, to: usize, kind: Kind) -> bool {
        let possible = from != to && self.order.put_before(&self.nodes, from, to);
        if possible {
            self.add_forward(Edge::new(from, kind, 0), to);
        }
        possible
    }

    /// Whether a path leads from one node to another.
    pub fn reaches(&mut self, from: usize, to: usize) -> bool {
        self.order.reaches(&self.nodes, from, to)
    }

    /// Computes depths and heights once the edges are final, and lists each node's deepest input first.
    pub fn measure(&mut self) {
        for node in self.order.nodes() {
            let preds = &self.nodes[node].preds;
            let depth_of = |edge: &Edge| self.nodes[edge.node()].depth;
            let depth = preds.iter().map(|edge| depth_of(edge) + edge.latency()).max().unwrap_or(0);
            let inputs = || preds.iter().enumerate().filter(|(_, edge)| edge.kind == Kind::Data);
            let deepest = inputs().nth(1).and_then(|_| inputs().rev().max_by_key(|(_, edge)| depth_of(edge)));
            if let Some((position, _)) = deepest.filter(|(_, edge)| depth_of(edge) > depth_of(&preds[0])) {
                self.nodes[node].preds.swap(0, position);
            }
            self.nodes[node].depth = depth;
        }
        for node in self.order.nodes().rev() {
            let through = |edge: &Edge| self.nodes[edge.node()].height + edge.latency();
            self.nodes[node].height = self.nodes[node].succs.iter().map(through).max().unwrap_or(0);
        }
    }
}
