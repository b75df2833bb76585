//! Physical liveness as an ordered set of registers, from which live-in lists are made.

use indexmap::IndexSet;
use mird_mir::{At, Block, Function, InstRef, RegMask};
use mird_target::PhysReg;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// The live registers, each with all its parts. A removal moves the last entry into the gap, as in llc.
#[derive(Clone, Default, Debug)]
pub struct LiveRegs(IndexSet<PhysReg, FxBuildHasher>);

impl LiveRegs {
    /// What the successors of a block need and, at a return, the callee-saved registers that were restored.
    pub fn at_end(f: &Function, block: Block) -> LiveRegs {
        let mut live = LiveRegs::default();
        for &successor in f[block].successors() {
            live.add_live_ins(f, successor);
        }
        if f.is_return_block(block) && f.frame.is_callee_saved_info_valid {
            f.frame.callee_saves.iter().filter(|save| save.restored).for_each(|save| live.insert(save.reg));
        }
        live
    }

    /// What is live at a place, judged from the end of its block.
    pub fn at(f: &Function, at: At) -> LiveRegs {
        let block = f.block_at(at);
        let mut live = LiveRegs::at_end(f, block);
        f.bundles_between(at, At::End(block)).rev().for_each(|inst| live.step_back(f.inst(inst)));
        live
    }

    fn add_live_ins(&mut self, f: &Function, block: Block) {
        for live in &f[block].live_ins {
            if live.lanes.is_all() || live.reg.sub_regs().next().is_none() {
                self.insert(live.reg);
            } else {
                let parts = live.reg.sub_regs_with_indexes().filter(|(index, _)| index.lanes().overlaps(live.lanes));
                parts.for_each(|(_, part)| self.insert(part));
            }
        }
    }

    /// Adds a register and its parts.
    pub fn insert(&mut self, reg: PhysReg) {
        if self.0.insert(reg) {
            self.0.extend(reg.sub_regs());
        }
    }

    /// Removes every register that overlaps `reg`.
    pub fn remove(&mut self, reg: PhysReg) {
        let mut gone: SmallVec<[PhysReg; 16]> = self.iter().filter(|live| live.overlaps(reg)).collect();
        gone.sort_unstable_by_key(|live| (*live == reg, *live));
        for live in gone {
            self.0.swap_remove(&live);
        }
    }

    fn remove_clobbered(&mut self, f: &Function, mask: RegMask) {
        let mut index = 0;
        while let Some(&reg) = self.0.get_index(index) {
            if f.pools.clobbers(mask, reg) {
                self.0.swap_remove_index(index);
            } else {
                index += 1;
            }
        }
    }

    /// The live registers and their parts.
    pub fn iter(&self) -> impl Iterator<Item = PhysReg> + '_ {
        self.0.iter().copied()
    }

    /// Goes from after the bundle that `head` starts to before it.
    pub fn step_back(&mut self, head: InstRef<'_>) {
        let f = head.function;
        for operand in f.bundle(head.id).flat_map(|member| f.operands(member)) {
            if let Some(mask) = operand.as_mask() {
                self.remove_clobbered(f, mask);
            } else if let Some(reg) = operand.as_reg().filter(|operand| operand.is_def()).and_then(|def| def.phys()) {
                self.remove(reg);
            }
        }
        let inputs = head.bundle_regs().filter(|(_, operand)| operand.reads() && !operand.is_debug());
        inputs.filter_map(|(_, operand)| operand.phys()).for_each(|reg| self.insert(reg));
    }

    /// Appends to a block's live-in list each unreserved register that is not part of another such.
    pub fn append_to_live_ins(&self, f: &mut Function, block: Block) {
        let free: Vec<PhysReg> = self.iter().filter(|reg| !f.is_reserved(*reg)).collect();
        let parts: IndexSet<PhysReg, FxBuildHasher> = free.iter().flat_map(|reg| reg.sub_regs()).collect();
        for reg in free.into_iter().filter(|reg| !parts.contains(reg)) {
            f[block].add_live_in(reg);
        }
    }
}
