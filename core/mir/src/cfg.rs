//! Editing blocks, their order and the edges between them.

use crate::{At, Block, BlockData, Function, Inst, Operand, OperandRef, Probability};

impl Function {
    /// The blocks in layout order.
    #[inline]
    pub fn blocks(&self) -> &[Block] {
        &self.order
    }

    /// The first block, unless the function has none.
    pub fn entry(&self) -> Option<Block> {
        self.order.first().copied()
    }

    /// One more than the largest block id, for sizing tables.
    pub fn num_block_ids(&self) -> usize {
        self.blocks.len()
    }

    /// A block's index in [`Function::blocks`], or `None` once it is erased.
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        self[block].position.map(|position| position as usize)
    }

    /// The block that follows in the layout.
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.order.get(self.position(block)? + 1).copied()
    }

    /// The block that precedes in the layout.
    pub fn prev_block(&self, block: Block) -> Option<Block> {
        Some(self.order[self.position(block)?.checked_sub(1)?])
    }

    /// Adds an empty block at the end, with the next number.
    pub fn append_block(&mut self) -> Block {
        self.insert_block(self.order.len())
    }

    /// Adds an empty block after `block`, with the next number.
    pub fn insert_block_after(&mut self, block: Block) -> Block {
        self.insert_block(self.position(block).map_or(self.order.len(), |position| position + 1))
    }

    /// Adds an empty block at an index of the layout, with the next number.
    pub fn insert_block(&mut self, position: usize) -> Block {
        let block = self.blocks.push(BlockData { number: self.next_block_number, ..BlockData::default() });
        self.next_block_number += 1;
        self.order.insert(position, block);
        self.update_positions(position);
        block
    }

    /// Moves a block to follow `after` in the layout.
    pub fn move_block_after(&mut self, block: Block, after: Block) {
        self.order.retain(|other| *other != block);
        let position = self.order.iter().position(|other| *other == after).map_or(0, |position| position + 1);
        self.order.insert(position, block);
        self.update_positions(0);
    }

    /// Erases a block with its instructions and its edges.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(inst) = self.first_inst(block) {
            self.erase(inst);
        }
        while let Some(&successor) = self[block].successors.first() {
            self.remove_edge(block, successor);
        }
        while let Some(&predecessor) = self[block].predecessors.first() {
            self.remove_edge(predecessor, block);
        }
        if let Some(position) = self[block].position.take() {
            self.order.remove(position as usize);
            self.update_positions(position as usize);
        }
    }

    /// Numbers the blocks from 0 in layout order.
    pub fn renumber_blocks(&mut self) {
        for (number, block) in self.order.iter().enumerate() {
            self.blocks[*block].number = number as u32;
        }
        self.next_block_number = self.order.len() as u32;
    }

    fn update_positions(&mut self, from: usize) {
        for (position, block) in self.order.iter().enumerate().skip(from) {
            self.blocks[*block].position = Some(position as u32);
        }
    }

    /// Adds an edge. The probability is dropped if the block's other edges have none.
    pub fn add_edge(&mut self, from: Block, to: Block, probability: Probability) {
        let data = &mut self[from];
        if data.probabilities.len() == data.successors.len() {
            data.probabilities.push(probability);
        }
        data.successors.push(to);
        self[to].predecessors.push(from);
    }

    /// Adds an edge, and drops the probabilities of the block's other edges.
    pub fn add_edge_without_probability(&mut self, from: Block, to: Block) {
        self.add_edge(from, to, Probability::UNKNOWN);
        self[from].probabilities.clear();
    }

    /// Sets the probability of the edge to the successor at `index`, if the block's edges have any.
    pub fn set_probability(&mut self, from: Block, index: usize, probability: Probability) {
        if let Some(slot) = self[from].probabilities.get_mut(index) {
            *slot = probability;
        }
    }

    /// Removes an edge and returns its given probability. The others are not rescaled.
    pub fn remove_edge(&mut self, from: Block, to: Block) -> Option<Probability> {
        let index = self[from].successors.iter().position(|successor| *successor == to)?;
        self.remove_predecessor(to, from);
        let data = &mut self[from];
        data.successors.remove(index);
        (index < data.probabilities.len()).then(|| data.probabilities.remove(index))
    }

    fn remove_predecessor(&mut self, block: Block, predecessor: Block) {
        let list = &mut self[block].predecessors;
        if let Some(index) = list.iter().position(|other| *other == predecessor) {
            list.remove(index);
        }
    }

    /// Redirects the edge `from` → `old` to `new`, merging it with an edge that already leads there.
    pub fn redirect_edge(&mut self, from: Block, old: Block, new: Block) {
        let index_of = |f: &Function, to| f[from].successors.iter().position(|successor| *successor == to);
        let Some(index) = index_of(self, old).filter(|_| old != new) else { return };
        if index_of(self, new).is_none() {
            self.remove_predecessor(old, from);
            self[new].predecessors.push(from);
            self[from].successors[index] = new;
        } else if let (Some(share), Some(kept)) = (self.remove_edge(from, old), index_of(self, new)) {
            let kept = &mut self[from].probabilities[kept];
            if *kept != Probability::UNKNOWN {
                *kept = kept.saturating_add(share);
            }
        }
    }

    /// Redirects an edge together with the branches that take it.
    pub fn redirect_branches(&mut self, from: Block, old: Block, new: Block) {
        let branches = self.insts(from).rev().take_while(|inst| self.inst(*inst).is_terminator()).collect();
        self.replace_block_operands(branches, old, new);
        self.redirect_edge(from, old, new);
    }

    /// Makes the PHIs of `block` take from `new` what they took from `old`.
    pub fn replace_phi_source(&mut self, block: Block, old: Block, new: Block) {
        self.replace_block_operands(self.phis(block).collect(), old, new);
    }

    fn replace_block_operands(&mut self, insts: Vec<Inst>, old: Block, new: Block) {
        for inst in insts {
            for index in 0..self.operands(inst).len() {
                if self.operands(inst)[index] == Operand::Block(old) {
                    self.set_operand(OperandRef::new(inst, index), new);
                }
            }
        }
    }

    /// Moves every outgoing edge of `from` to `to`, and updates the successors' PHIs.
    pub fn transfer_successors(&mut self, from: Block, to: Block) {
        while let Some(&successor) = self[from].successors.first().filter(|_| from != to) {
            match self.remove_edge(from, successor) {
                Some(probability) => self.add_edge(to, successor, probability),
                None => self.add_edge_without_probability(to, successor),
            }
            self.replace_phi_source(successor, from, to);
        }
        self[to].normalize_probabilities();
    }

    /// Moves the instructions from `at` on, and the block's edges, to a new block that it falls into.
    pub fn split_block(&mut self, at: At) -> Block {
        let block = self.block_at(at);
        let tail = self.insert_block_after(block);
        self.move_range(at, At::End(block), At::End(tail));
        self.transfer_successors(block, tail);
        self.add_edge(block, tail, Probability::UNKNOWN);
        tail
    }

    /// The successors that the instructions imply: the blocks that they name, then the one fallen into.
    pub fn implied_successors(&self, block: Block) -> Vec<Block> {
        let insts = || self.bundles(block).map(|inst| self.inst(inst));
        let named =
            insts().filter(|inst| !inst.is_phi()).flat_map(|inst| inst.operands()).filter_map(Operand::as_block);
        let falls_through = !insts().rev().find(|inst| !inst.is_debug()).is_some_and(|inst| inst.is_barrier());
        let mut seen = rustc_hash::FxHashSet::default();
        named
            .chain(self.next_block(block).filter(|_| falls_through))
            .filter(|successor| seen.insert(*successor))
            .collect()
    }

    /// Whether the block ends in a return.
    pub fn is_return_block(&self, block: Block) -> bool {
        self.bundles(block).next_back().is_some_and(|inst| self.inst(inst).is_return())
    }

    /// The reachable blocks, each after its successors, which are visited in their listed order.
    pub fn post_order(&self) -> Vec<Block> {
        self.depth_first().1
    }

    /// The reachable blocks, each when a depth-first walk first meets it.
    pub fn pre_order(&self) -> Vec<Block> {
        self.depth_first().0
    }

    fn depth_first(&self) -> (Vec<Block>, Vec<Block>) {
        let (mut entered, mut left) = (Vec::new(), Vec::new());
        let mut seen = vec![false; self.num_block_ids()];
        let mut stack = Vec::new();
        let mut next = self.entry();
        loop {
            if let Some(block) = next.filter(|block| !std::mem::replace(&mut seen[block.0 as usize], true)) {
                entered.push(block);
                stack.push((block, self[block].successors.iter()));
            }
            let Some((block, successors)) = stack.last_mut() else { return (entered, left) };
            next = successors.next().copied();
            if next.is_none() {
                left.push(*block);
                stack.pop();
            }
        }
    }
}
