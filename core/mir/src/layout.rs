//! The order of instructions in their blocks, and bundles.

use crate::inst::InstNode;
use crate::{Block, DebugLoc, Function, Inst, InstFlags};

/// A place between instructions.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum At {
    /// Just before an instruction.
    Before(Inst),
    /// After the last instruction of a block.
    End(Block),
}

impl At {
    /// The instruction that follows this place in its block.
    #[inline]
    pub fn inst(self) -> Option<Inst> {
        if let At::Before(inst) = self { Some(inst) } else { None }
    }
}

impl From<Inst> for At {
    #[inline]
    fn from(inst: Inst) -> At {
        At::Before(inst)
    }
}

/// The instructions from one to another of a block, both included.
#[derive(Clone)]
struct Span<'f> {
    nodes: &'f [InstNode],
    ends: Option<(Inst, Inst)>,
}

impl Iterator for Span<'_> {
    type Item = Inst;

    #[inline]
    fn next(&mut self) -> Option<Inst> {
        let (first, last) = self.ends?;
        self.ends = self.nodes[first.0 as usize].next.expand().filter(|_| first != last).map(|next| (next, last));
        Some(first)
    }
}

impl DoubleEndedIterator for Span<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Inst> {
        let (first, last) = self.ends?;
        self.ends = self.nodes[last.0 as usize].prev.expand().filter(|_| first != last).map(|prev| (first, prev));
        Some(last)
    }
}

impl Function {
    /// One more than the largest instruction id, for sizing tables.
    #[inline]
    pub fn num_inst_ids(&self) -> usize {
        self.insts.len()
    }

    /// The block that holds an instruction, or `None` if it is detached or erased.
    #[inline]
    pub fn try_block_of(&self, inst: Inst) -> Option<Block> {
        self.nodes[inst.0 as usize].block.expand()
    }

    /// The block that holds an instruction.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.try_block_of(inst).expect("the instruction is in a block")
    }

    /// The block that a place is in.
    #[inline]
    pub fn block_at(&self, at: At) -> Block {
        match at {
            At::Before(inst) => self.block_of(inst),
            At::End(block) => block,
        }
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self[block].first.expand()
    }

    /// The last instruction of a block, which may be inside a bundle.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self[block].last.expand()
    }

    /// The next instruction in the block, stepping into bundles.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.nodes[inst.0 as usize].next.expand()
    }

    /// The previous instruction in the block, stepping into bundles.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.nodes[inst.0 as usize].prev.expand()
    }

    /// The first instruction of the bundle that holds `inst`. One that stands alone is its own bundle.
    #[inline]
    pub fn bundle_head(&self, mut inst: Inst) -> Inst {
        while let Some(prev) = self.prev_inst(inst).filter(|_| self.inst(inst).is_inside_bundle()) {
            inst = prev;
        }
        inst
    }

    /// The last instruction of the bundle that holds `inst`.
    #[inline]
    pub fn bundle_last(&self, mut inst: Inst) -> Inst {
        while let Some(next) = self.next_inst(inst).filter(|_| self.inst(inst).has(InstFlags::BUNDLED_NEXT)) {
            inst = next;
        }
        inst
    }

    /// The head of the next bundle in the block.
    #[inline]
    pub fn next_bundle(&self, inst: Inst) -> Option<Inst> {
        self.next_inst(self.bundle_last(inst))
    }

    /// The head of the bundle before a place in its block.
    #[inline]
    pub fn prev_bundle(&self, at: impl Into<At>) -> Option<Inst> {
        self.inst_before(at.into()).map(|inst| self.bundle_head(inst))
    }

    #[inline]
    fn inst_before(&self, at: At) -> Option<Inst> {
        match at {
            At::Before(inst) => self.prev_inst(inst),
            At::End(block) => self.last_inst(block),
        }
    }

    /// The place before the first instruction of a block.
    #[inline]
    pub fn start(&self, block: Block) -> At {
        self.first_inst(block).map_or(At::End(block), At::Before)
    }

    /// The place after the bundle that holds `inst`.
    #[inline]
    pub fn after(&self, inst: Inst) -> At {
        self.next_bundle(inst).map_or_else(|| At::End(self.block_of(inst)), At::Before)
    }

    /// The instructions between two places of one block, those inside bundles too.
    #[inline]
    pub fn insts_between(&self, from: At, to: At) -> impl DoubleEndedIterator<Item = Inst> + Clone + '_ {
        Span { nodes: &self.nodes, ends: from.inst().filter(|_| from != to).zip(self.inst_before(to)) }
    }

    /// The heads of the bundles between two places of one block.
    #[inline]
    pub fn bundles_between(&self, from: At, to: At) -> impl DoubleEndedIterator<Item = Inst> + Clone + '_ {
        self.insts_between(from, to).filter(|inst| !self.inst(*inst).is_inside_bundle())
    }

    /// Every instruction of a block, those inside bundles too.
    #[inline]
    pub fn insts(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> + Clone + '_ {
        self.insts_between(self.start(block), At::End(block))
    }

    /// The heads of a block's bundles: every instruction that is not inside one.
    #[inline]
    pub fn bundles(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> + Clone + '_ {
        self.bundles_between(self.start(block), At::End(block))
    }

    /// Every instruction of the function, in layout order.
    pub fn all_insts(&self) -> impl DoubleEndedIterator<Item = Inst> + '_ {
        self.order.iter().flat_map(|block| self.insts(*block))
    }

    /// The instructions of the bundle that holds `inst`, its head first.
    #[inline]
    pub fn bundle(&self, inst: Inst) -> impl DoubleEndedIterator<Item = Inst> + Clone + '_ {
        Span { nodes: &self.nodes, ends: Some((self.bundle_head(inst), self.bundle_last(inst))) }
    }

    /// The PHIs at the top of a block.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.insts(block).take_while(|inst| self.inst(*inst).is_phi())
    }

    /// The first place from `at` on that is not before a bundle for which `skip` holds.
    pub fn skip_while(&self, mut at: At, mut skip: impl FnMut(crate::InstRef<'_>) -> bool) -> At {
        while let Some(inst) = at.inst().filter(|inst| skip(self.inst(*inst))) {
            at = self.after(inst);
        }
        at
    }

    /// The place after a block's PHIs.
    pub fn after_phis(&self, block: Block) -> At {
        self.skip_while(self.start(block), |inst| inst.is_phi())
    }

    /// The place before a block's first terminator, or its end.
    pub fn first_terminator(&self, block: Block) -> At {
        let tail = self.bundles(block).rev().map(|inst| self.inst(inst));
        let first =
            tail.take_while(|inst| inst.is_terminator() || inst.is_debug()).filter(|inst| !inst.is_debug()).last();
        first.map_or(At::End(block), |inst| At::Before(inst.id))
    }

    /// The source position of the first instruction from `at` on that is not a debug instruction.
    pub fn location_at(&self, at: At) -> DebugLoc {
        self.skip_while(at, |inst| inst.is_debug()).inst().map_or(DebugLoc::None, |inst| self.inst(inst).location())
    }

    /// Puts a detached instruction into a block. Between two members of a bundle, it joins the bundle.
    pub fn insert(&mut self, inst: Inst, at: impl Into<At>) {
        self.link_node(inst, at.into());
        for position in self.insts[inst].operand_range() {
            self.uses.link(position, &self.operands[position]);
        }
    }

    /// Takes one instruction out of its block and its bundle. It can be inserted again.
    pub fn detach(&mut self, inst: Inst) {
        for position in self.insts[inst].operand_range() {
            self.uses.unlink(position, &self.operands[position]);
        }
        self.unlink_node(inst);
    }

    /// Removes one instruction for good, if it is in a block. Its opcode and operands stay readable.
    pub fn erase(&mut self, inst: Inst) {
        if self.try_block_of(inst).is_some() {
            self.detach(inst);
        }
    }

    /// Removes the whole bundle that holds `inst`.
    pub fn erase_bundle(&mut self, inst: Inst) {
        for member in self.bundle(inst).collect::<smallvec::SmallVec<[_; 4]>>() {
            self.detach(member);
        }
    }

    /// Moves the bundle that `head` starts. The order of use lists does not change.
    pub fn move_bundle(&mut self, head: Inst, to: impl Into<At>) {
        self.move_range(At::Before(head), self.after(head), to.into());
    }

    /// Moves the whole bundles between two places of one block. The order of use lists does not change.
    pub fn move_range(&mut self, from: At, until: At, to: At) {
        let mut next = from.inst().filter(|_| to != from && to != until);
        let last = self.inst_before(until);
        while let Some(inst) = next.filter(|_| from != until) {
            next = self.next_inst(inst).filter(|_| Some(inst) != last);
            self.splice_out(inst);
            self.splice_in(inst, to);
        }
    }

    /// Joins an instruction and the one before it in one bundle, or parts them.
    pub fn set_bundled_with_prev(&mut self, inst: Inst, bundled: bool) {
        if let Some(prev) = self.prev_inst(inst) {
            self.insts[inst].flags.set(InstFlags::BUNDLED_PREV, bundled);
            self.insts[prev].flags.set(InstFlags::BUNDLED_NEXT, bundled);
            self.edits += 1;
        }
    }

    fn link_node(&mut self, inst: Inst, at: At) {
        let joins = at.inst().is_some_and(|next| self.inst(next).is_inside_bundle());
        self.insts[inst].flags.set(InstFlags::BUNDLED, joins);
        self.splice_in(inst, at);
    }

    fn unlink_node(&mut self, inst: Inst) {
        match (self.insts[inst].flags & InstFlags::BUNDLED, self.next_inst(inst)) {
            (InstFlags::BUNDLED_PREV, _) => self.set_bundled_with_prev(inst, false),
            (InstFlags::BUNDLED_NEXT, Some(next)) => self.set_bundled_with_prev(next, false),
            _ => self.insts[inst].flags.remove(InstFlags::BUNDLED),
        }
        self.splice_out(inst);
    }

    #[inline]
    fn splice_in(&mut self, inst: Inst, at: At) {
        let (block, prev, next) = (self.block_at(at), self.inst_before(at), at.inst());
        self.nodes[inst.0 as usize] = InstNode { block: block.into(), prev: prev.into(), next: next.into() };
        self.join(block, prev, Some(inst));
        self.join(block, Some(inst), next);
    }

    fn splice_out(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        let node = std::mem::take(&mut self.nodes[inst.0 as usize]);
        self.join(block, node.prev.expand(), node.next.expand());
    }

    #[inline]
    fn join(&mut self, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        self.edits += 1;
        match prev {
            Some(prev) => self.nodes[prev.0 as usize].next = next.into(),
            None => self.blocks[block].first = next.into(),
        }
        match next {
            Some(next) => self.nodes[next.0 as usize].prev = prev.into(),
            None => self.blocks[block].last = prev.into(),
        }
    }
}
