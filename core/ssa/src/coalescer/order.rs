//! The order in which copies are tried: those that would cost most, and are hardest to remove, come first.

use std::cmp::Reverse;

use mird_analysis::{Loops, PassResult};
use mird_mir::{Block, Function, Inst, VReg};

use super::pair::Move;
use super::{Coalescer, Outcome};

/// Each block with its loop depth: deepest first, then those with more edges.
pub(super) fn blocks_by_priority(f: &Function, loops: &Loops) -> Vec<(Block, u32)> {
    let mut blocks: Vec<_> = f.blocks().iter().map(|block| (*block, loops.depth(*block))).collect();
    blocks.sort_unstable_by_key(|&(block, depth)| {
        (Reverse((depth, f[block].predecessors().len() + f[block].successors().len())), f[block].number)
    });
    blocks
}

/// Whether more than one copy names a register.
fn has_other_copies(f: &Function, reg: VReg, copy: Inst) -> bool {
    f.refs(reg).any(|(at, _)| at.inst != copy && f.inst(at.inst).is_copy_like())
}

impl Coalescer<'_> {
    /// Tries every copy. Those of a register that lives in one block wait for the end of their loop depth.
    pub(super) fn join_all(&mut self, blocks: &[(Block, u32)]) -> PassResult {
        let (mut failed, mut local, mut global) = (Vec::new(), Vec::new(), Vec::new());
        for same_depth in blocks.chunk_by(|a, b| a.1 == b.1) {
            self.try_each(&mut local)?;
            failed.append(&mut local);
            for (block, _) in same_depth {
                self.collect_copies(*block, &mut local, &mut global)?;
                self.try_each(&mut global)?;
                failed.append(&mut global);
            }
        }
        self.shrink_stale();
        self.try_each(&mut local)?;
        failed.append(&mut local);
        while self.try_each(&mut failed)? {}
        self.shrink_stale();
        Ok(())
    }

    /// Tries some copies and leaves those that are worth another try. Returns whether any was removed.
    fn try_each(&mut self, copies: &mut Vec<Inst>) -> PassResult<bool> {
        let (mut kept, mut any_removed) = (0, false);
        for at in 0..copies.len() {
            self.cancel.poll()?;
            if self.f.try_block_of(copies[at]).is_none() {
                continue;
            }
            if let Some(relabel) = self.live.spread_if_crowded() {
                self.debug_values.relabel(&relabel);
            }
            match self.try_copy(copies[at])? {
                Outcome::Removed => any_removed = true,
                Outcome::Retry => {
                    copies[kept] = copies[at];
                    kept += 1;
                }
                Outcome::Settled => {}
            }
        }
        copies.truncate(kept);
        Ok(any_removed)
    }

    fn collect_copies(&mut self, block: Block, local: &mut Vec<Inst>, global: &mut Vec<Inst>) -> PassResult {
        let mut last = Vec::new();
        for copy in self.f.bundles(block).filter(|inst| self.f.inst(*inst).is_copy_like()) {
            self.cancel.poll()?;
            match (self.would_block_another(copy), self.is_local(copy)) {
                (true, is_local) => last.push((copy, is_local)),
                (false, true) => local.push(copy),
                (false, false) => global.push(copy),
            }
        }
        for (copy, is_local) in last {
            if is_local { local.push(copy) } else { global.push(copy) }
        }
        Ok(())
    }

    /// Whether a copy is between virtual registers, one of which lives within a block.
    fn is_local(&self, copy: Inst) -> bool {
        let operands = self.f.inst(copy).as_copy().filter(|(_, from)| !from.is_undef());
        operands
            .and_then(|(to, from)| to.virt().zip(from.virt()))
            .is_some_and(|(to, from)| [from, to].into_iter().any(|reg| self.live.only_block(&self.live[reg]).is_some()))
    }

    /// Whether a copy leads to no other, and removing it would keep one in its block that does lead on.
    fn would_block_another(&self, copy: Inst) -> bool {
        let f = &*self.f;
        let Some((to, from)) = Move::of(f.inst(copy)).and_then(|copy| copy.to.virt().zip(copy.from.virt())) else {
            return false;
        };
        !has_other_copies(f, to, copy)
            && f.ref_insts(from).filter(|inst| *inst != copy).any(|inst| {
                let Some(other) = Move::of(f.inst(inst)).filter(|_| f.block_of(inst) == f.block_of(copy)) else {
                    return false;
                };
                let partner = if other.to == from { other.from } else { other.to };
                partner
                    .virt()
                    .is_some_and(|reg| self.live[reg].overlaps(&self.live[to]) && has_other_copies(f, reg, inst))
            })
    }
}
