//! The dominator tree.

use mird_mir::{Block, Function};

use crate::Analyses;

const NONE: u32 = u32::MAX;

/// A block's place in the tree. Those that the entry does not reach have none.
#[derive(Clone, Copy)]
struct Node {
    parent: Option<Block>,
    /// The block's subtree is `walk[enter..leave]`.
    enter: u32,
    leave: u32,
    depth: u32,
}

/// Which blocks lie on every path from the entry to another.
#[derive(Clone, Default)]
pub struct Dominators {
    nodes: Vec<Option<Node>>,
    walk: Vec<Block>,
}

impl Dominators {
    /// The tree of a function. Children are in the order in which a depth-first walk meets them, as in llc.
    pub fn compute(f: &Function) -> Dominators {
        let order = f.pre_order();
        let parents = immediate_dominators(f, &order);
        let mut sizes = vec![1; order.len()];
        for node in (1..order.len()).rev() {
            sizes[parents[node] as usize] += sizes[node];
        }
        let mut tree = Dominators { nodes: vec![None; f.num_block_ids()], walk: order.clone() };
        let mut next_child = vec![0; order.len()];
        for (node, block) in order.iter().enumerate() {
            let parent = (node > 0).then(|| order[parents[node] as usize]);
            let enter = next_child[parents[node] as usize];
            next_child[parents[node] as usize] += sizes[node];
            next_child[node] = enter + 1;
            let depth = parent.and_then(|parent| tree.node(parent)).map_or(0, |parent| parent.depth + 1);
            tree.nodes[block.0 as usize] = Some(Node { parent, enter, leave: enter + sizes[node], depth });
            tree.walk[enter as usize] = *block;
        }
        tree
    }

    #[inline]
    fn node(&self, block: Block) -> Option<Node> {
        *self.nodes.get(block.0 as usize)?
    }

    /// Whether the entry reaches a block.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.node(block).is_some()
    }

    /// The immediate dominator of a block.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.node(block)?.parent
    }

    /// The number of blocks that strictly dominate a block.
    pub fn depth(&self, block: Block) -> u32 {
        self.node(block).map_or(0, |node| node.depth)
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let mut rest = self.subtree(block).get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let child = *rest.first()?;
            rest = &rest[self.subtree(child).len()..];
            Some(child)
        })
    }

    /// The blocks that `block` dominates, each before its children.
    pub fn subtree(&self, block: Block) -> &[Block] {
        self.node(block).map_or(&[], |node| &self.walk[node.enter as usize..node.leave as usize])
    }

    /// Every reachable block, each before its children.
    pub fn pre_order(&self) -> &[Block] {
        &self.walk
    }

    /// Whether every path to `block` passes `dominator`. That holds for itself, and if there is no path.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(inner) = self.node(block) else { return true };
        self.node(dominator).is_some_and(|outer| (outer.enter..outer.leave).contains(&inner.enter))
    }

    /// The deepest block that dominates both, if both are reachable.
    pub fn nearest_common(&self, a: Block, b: Block) -> Option<Block> {
        self.node(a).and(self.node(b))?;
        std::iter::successors(Some(a), |block| self.parent(*block)).find(|block| self.dominates(*block, b))
    }
}

/// For each position in the depth-first `order`, that of the immediate dominator, by the semi-NCA algorithm.
fn immediate_dominators(f: &Function, order: &[Block]) -> Vec<u32> {
    let mut positions = vec![NONE; f.num_block_ids()];
    for (position, block) in order.iter().enumerate() {
        positions[block.0 as usize] = position as u32;
    }
    let sources = |node: usize| {
        f[order[node]].predecessors().iter().map(|block| positions[block.0 as usize]).filter(|source| *source != NONE)
    };
    // The walk came to each block from the last of its predecessors that it had met before.
    let mut parents: Vec<u32> =
        (0..order.len()).map(|node| sources(node).filter(|source| *source < node as u32).max().unwrap_or(0)).collect();
    let mut ancestors = parents.clone();
    let mut semis: Vec<u32> = (0..order.len() as u32).collect();
    let mut lowest = semis.clone();
    let mut path = Vec::new();
    for node in (1..order.len()).rev() {
        for source in sources(node) {
            let mut top = source as usize;
            while ancestors[top] as usize > node {
                path.push(top);
                top = ancestors[top] as usize;
            }
            while let Some(below) = path.pop() {
                lowest[below] = lowest[below].min(lowest[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semis[node] = semis[node].min(lowest[source as usize]);
        }
        lowest[node] = semis[node];
    }
    for node in 1..order.len() {
        while parents[node] > semis[node] {
            parents[node] = parents[parents[node] as usize];
        }
    }
    parents
}

impl Analyses {
    /// The dominator tree, computed if it is absent.
    pub fn dominators(&mut self, f: &Function) -> &Dominators {
        self.dominators.get_or_insert_with(|| Dominators::compute(f))
    }
}
