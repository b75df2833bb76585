//! Liveness of values in SSA form: the blocks that each passes through, and the instructions that it ends at.
//!
//! A PHI reads its input at the end of the block that the input comes from.

mod compute;
mod physical;

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use mird_isa::mark_killed;
use mird_mir::{Block, Function, Inst, Reg, RegFlags, VReg};
use smallvec::SmallVec;

/// Where each virtual register is live.
#[derive(Clone, Default)]
pub struct LiveVariables {
    /// The last reader in each block that the value does not leave, or its definition if nothing reads it.
    ends: SecondaryMap<VReg, SmallVec<[Inst; 2]>>,
    /// The values that enter and leave each block.
    through: SecondaryMap<Block, FixedBitSet>,
}

/// The block that defines a value.
pub fn def_block(f: &Function, reg: VReg) -> Option<Block> {
    f.def_insts(reg).next().map(|def| f.block_of(def))
}

impl LiveVariables {
    /// Whether `reg` enters and leaves `block`.
    #[inline]
    pub fn is_live_through(&self, reg: VReg, block: Block) -> bool {
        self.through[block].contains(reg.0 as usize)
    }

    /// Says whether `reg` enters and leaves `block`.
    #[inline]
    pub fn set_live_through(&mut self, reg: VReg, block: Block, live: bool) {
        if live {
            self.through[block].grow_and_insert(reg.0 as usize);
        } else if self.is_live_through(reg, block) {
            self.through[block].remove(reg.0 as usize);
        }
    }

    /// The instructions at which `reg` ends.
    pub fn ends(&self, reg: VReg) -> &[Inst] {
        &self.ends[reg]
    }

    /// The instruction of `block` at which `reg` ends.
    pub fn end_in(&self, f: &Function, reg: VReg, block: Block) -> Option<Inst> {
        self.ends[reg].iter().copied().find(|end| f.try_block_of(*end) == Some(block))
    }

    /// Whether `reg` enters `block`, other than through a PHI.
    pub fn is_live_in(&self, f: &Function, reg: VReg, block: Block) -> bool {
        self.is_live_through(reg, block) || (def_block(f, reg) != Some(block) && self.end_in(f, reg, block).is_some())
    }

    /// Whether a successor of `block` passes `reg` on or ends it.
    pub fn is_live_out(&self, f: &Function, reg: VReg, block: Block) -> bool {
        f[block]
            .successors()
            .iter()
            .any(|next| self.is_live_through(reg, *next) || self.end_in(f, reg, *next).is_some())
    }

    /// Records an end of `reg`, and leaves the flags as they are.
    pub fn add_end(&mut self, reg: VReg, inst: Inst) {
        self.ends[reg].push(inst);
    }

    /// Forgets an end of `reg`, and leaves the flags as they are. Returns whether it was one.
    pub fn remove_end(&mut self, reg: VReg, inst: Inst) -> bool {
        let index = self.ends[reg].iter().position(|end| *end == inst);
        index.map(|index| self.ends[reg].remove(index)).is_some()
    }

    /// Notes that `new` ends `reg` if `old` did.
    pub fn move_end(&mut self, reg: Reg, old: Inst, new: Inst) {
        if let Some(reg) = reg.virt() {
            self.ends[reg].iter_mut().filter(|end| **end == old).for_each(|end| *end = new);
        }
    }

    /// Makes `inst` a last reader of `reg`, if it reads it.
    pub fn add_kill(&mut self, f: &mut Function, reg: VReg, inst: Inst) {
        if mark_killed(f, inst, reg, false) {
            self.add_end(reg, inst);
        }
    }

    /// Makes `inst` no longer a last reader of `reg`.
    pub fn remove_kill(&mut self, f: &mut Function, reg: VReg, inst: Inst) {
        let marked = f.inst(inst).uses().find(|(_, input)| input.is_kill() && input.reg == reg);
        if self.remove_end(reg, inst)
            && let Some((at, _)) = marked
        {
            f.set_flag(at, RegFlags::KILL, false);
        }
    }

    /// Notes a new block that holds no value's definition or end, and that leads only to `next`.
    pub fn add_block_before(&mut self, f: &Function, block: Block, next: Block) {
        self.through[block] = self.through[next].clone();
        self.extend_entering(f, block, next);
        for (_, input, source) in f.phis(next).flat_map(|phi| f.inst(phi).phi_inputs()) {
            if let Some(reg) = input.virt().filter(|_| source == block && input.reads()) {
                self.set_live_through(reg, block, true);
            }
        }
    }

    /// Notes that the end of `head` became the new block `tail`.
    pub fn split_block(&mut self, f: &Function, head: Block, tail: Block) {
        self.through[tail] = self.through[head].clone();
        self.extend_entering(f, head, tail);
    }

    /// Makes the values that end in `next`, and are defined in neither block, live through `block`.
    fn extend_entering(&mut self, f: &Function, block: Block, next: Block) {
        for (at, input) in f.bundles(next).flat_map(|inst| f.inst(inst).uses()) {
            if let Some(reg) = input.virt().filter(|reg| self.ends[*reg].contains(&at.inst))
                && f.def_insts(reg).all(|def| ![block, next].contains(&f.block_of(def)))
            {
                self.set_live_through(reg, block, true);
            }
        }
    }
}
