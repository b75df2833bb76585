//! The natural loops of a function, and how they nest.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use mird_mir::{Block, Function};

use crate::{Analyses, Dominators};

/// A natural loop. `loops[id]` gives its [`LoopData`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

/// One loop's blocks and its place in the forest.
#[derive(Clone, Debug)]
pub struct LoopData {
    /// The block that dominates all the others.
    pub header: Block,
    /// The loop directly around it.
    pub parent: Option<Loop>,
    /// The loops directly inside it, in reverse post-order of their headers.
    pub children: Vec<Loop>,
    /// Its blocks and those of inner loops, in reverse post-order.
    pub blocks: Vec<Block>,
    /// 1 for an outermost loop.
    pub depth: u32,
}

/// The loop forest. Cycles with several entries are not loops.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    roots: Vec<Loop>,
    innermost: Vec<Option<Loop>>,
}

impl Loops {
    /// Finds the loops among the reachable blocks.
    pub fn compute(f: &Function, dominators: &Dominators) -> Loops {
        let post_order = f.post_order();
        let mut reachable = vec![false; f.num_block_ids()];
        post_order.iter().for_each(|block| reachable[block.0 as usize] = true);
        let mut forest = Loops { innermost: vec![None; f.num_block_ids()], ..Loops::default() };
        for &header in &post_order {
            let closes_loop = |from: &Block| reachable[from.0 as usize] && dominators.dominates(header, *from);
            let latches: Vec<Block> = f[header].predecessors().iter().copied().filter(closes_loop).collect();
            if !latches.is_empty() {
                forest.claim_body(f, header, latches, &reachable);
            }
        }
        post_order.iter().rev().for_each(|block| forest.list_block(*block));
        forest.roots.reverse();
        forest
    }

    /// Makes a loop of everything that reaches a latch without passing the header. Inner loops exist already.
    fn claim_body(&mut self, f: &Function, header: Block, mut work: Vec<Block>, reachable: &[bool]) {
        let id = self.loops.push(LoopData { header, parent: None, children: Vec::new(), blocks: Vec::new(), depth: 1 });
        self.innermost[header.0 as usize] = Some(id);
        while let Some(mut block) = work.pop() {
            match self.around(block).last() {
                Some(outermost) if outermost == id => continue,
                Some(outermost) => {
                    self.loops[outermost].parent = Some(id);
                    block = self.loops[outermost].header;
                }
                None => self.innermost[block.0 as usize] = Some(id),
            }
            work.extend(f[block].predecessors().iter().filter(|from| reachable[from.0 as usize]));
        }
    }

    fn list_block(&mut self, block: Block) {
        if let Some(id) = self.loop_of(block).filter(|id| self.loops[*id].header == block) {
            match self.loops[id].parent {
                Some(parent) => {
                    self.loops[parent].children.push(id);
                    self.loops[id].depth = self.loops[parent].depth + 1;
                }
                None => self.roots.push(id),
            }
        }
        self.add_block(block, self.loop_of(block));
    }

    /// Records a new block as the last one of `innermost` and of the loops around that.
    pub fn add_block(&mut self, block: Block, innermost: Option<Loop>) {
        let index = block.0 as usize;
        self.innermost.resize(self.innermost.len().max(index + 1), None);
        self.innermost[index] = innermost;
        let mut next = innermost;
        while let Some(id) = next {
            self.loops[id].blocks.push(block);
            next = self.loops[id].parent;
        }
    }

    /// Every loop, inner ones before those around them.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        self.loops.keys()
    }

    /// The outermost loops, in post-order of their headers.
    pub fn roots(&self) -> &[Loop] {
        &self.roots
    }

    /// The innermost loop that holds a block.
    #[inline]
    pub fn loop_of(&self, block: Block) -> Option<Loop> {
        self.innermost.get(block.0 as usize).copied().flatten()
    }

    /// The loops that hold a block, from the innermost outwards.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> + '_ {
        std::iter::successors(self.loop_of(block), |id| self.loops[*id].parent)
    }

    /// The number of loops that hold a block.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.loop_of(block).map_or(0, |id| self.loops[id].depth)
    }

    /// Whether a block is the header of a loop.
    pub fn is_header(&self, block: Block) -> bool {
        self.loop_of(block).is_some_and(|id| self.loops[id].header == block)
    }

    /// Whether a block is in the loop, or in one inside it.
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.around(block).any(|around| around == id)
    }

    /// Whether a block of the loop has a successor outside it.
    pub fn is_exiting(&self, f: &Function, id: Loop, block: Block) -> bool {
        f[block].successors().iter().any(|to| !self.contains(id, *to))
    }

    /// The edges that leave the loop.
    pub fn exits<'a>(&'a self, f: &'a Function, id: Loop) -> impl Iterator<Item = (Block, Block)> + 'a {
        let edges = self.loops[id].blocks.iter().flat_map(|from| f[*from].successors().iter().map(|to| (*from, *to)));
        edges.filter(move |(_, to)| !self.contains(id, *to))
    }

    /// The blocks of the loop that branch back to its header.
    pub fn latches<'a>(&'a self, f: &'a Function, id: Loop) -> impl Iterator<Item = Block> + 'a {
        f[self.loops[id].header].predecessors().iter().copied().filter(move |from| self.contains(id, *from))
    }

    /// The only block outside the loop that leads into it.
    pub fn predecessor(&self, f: &Function, id: Loop) -> Option<Block> {
        let mut outside = f[self.loops[id].header].predecessors().iter().filter(|from| !self.contains(id, **from));
        let first = *outside.next()?;
        outside.all(|other| *other == first).then_some(first)
    }

    /// The loop's only predecessor, if that leads nowhere else and code may be hoisted into it.
    pub fn preheader(&self, f: &Function, id: Loop) -> Option<Block> {
        let header = &f[self.loops[id].header];
        let is_plain_entry = !header.is_landing_pad && !header.is_inline_asm_br_target;
        self.predecessor(f, id)
            .filter(|block| is_plain_entry && f[*block].successors().len() == 1 && !f.is_return_block(*block))
    }
}

impl Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}

impl Analyses {
    /// The loop forest, computed with the dominators if it is absent.
    pub fn loops(&mut self, f: &Function) -> &Loops {
        let loops = self.loops.take().unwrap_or_else(|| Loops::compute(f, self.dominators(f)));
        self.loops.insert(loops)
    }
}
