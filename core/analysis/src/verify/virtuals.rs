//! A virtual register is read only where a def reaches on every path, with no kill on the way.
//!
//! One walk over each block notes what it does to each register. The registers that a block needs from
//! its predecessors are then traced backwards, 64 at a time.

use mird_mir::{Block, Function, InstFlags, InstRef, Properties, VReg};

use super::{Check, Faults};

/// What a block does to a register.
#[derive(Clone, Copy)]
struct Summary {
    reg: VReg,
    block: Block,
    /// It is read before the block gives it a value.
    is_needed: bool,
    /// The block has given it a value that still lives.
    is_live: bool,
    is_killed: bool,
}

struct Walk {
    summaries: Vec<Summary>,
    /// By register: the index of its latest summary.
    latest: Vec<u32>,
    /// By register: whether some block needs it from another.
    is_global: Vec<bool>,
    /// The kills, dead defs and other defs of the current bundle, by summary.
    killed: Vec<usize>,
    dead: Vec<usize>,
    written: Vec<usize>,
}

pub(super) fn check(f: &Function, faults: &mut Faults<'_>) {
    if f.num_vregs() == 0 {
        return;
    }
    let (latest, is_global) = (vec![u32::MAX; f.num_vregs()], vec![false; f.num_vregs()]);
    let mut walk =
        Walk { summaries: Vec::new(), latest, is_global, killed: Vec::new(), dead: Vec::new(), written: Vec::new() };
    if f.has(Properties::TRACKS_LIVENESS) {
        for &block in f.blocks() {
            for inst in f.insts(block).map(|inst| f.inst(inst)) {
                if !inst.is_debug() {
                    faults.at_inst(inst.id, walk.step(inst, block));
                }
                if !inst.has(InstFlags::BUNDLED_NEXT) {
                    walk.finish_bundle();
                }
            }
        }
    }
    let phi_inputs = f.blocks().iter().flat_map(|block| f.phis(*block)).flat_map(|phi| f.inst(phi).phi_inputs());
    let mut from_edges: Vec<_> =
        phi_inputs.filter_map(|(_, input, source)| Some((input.virt().filter(|_| input.reads())?, source))).collect();
    from_edges.iter().for_each(|(reg, _)| walk.is_global[reg.0 as usize] = true);
    walk.summaries.retain(|summary| walk.is_global[summary.reg.0 as usize]);
    walk.summaries.sort_unstable_by_key(|summary| summary.reg);
    from_edges.sort_unstable();

    let mut trace =
        Trace { f, sets: vec![Sets::default(); f.num_block_ids()], touched: Vec::new(), pending: Vec::new() };
    let (mut summaries, mut from_edges) = (&walk.summaries[..], &from_edges[..]);
    for first in (0..f.num_vregs() as u32).step_by(64) {
        let (batch, edges);
        (batch, summaries) = summaries.split_at(summaries.partition_point(|summary| summary.reg.0 < first + 64));
        (edges, from_edges) = from_edges.split_at(from_edges.partition_point(|(reg, _)| reg.0 < first + 64));
        trace.run(first, batch, edges, faults);
    }
}

impl Walk {
    #[inline]
    fn summary(&mut self, reg: VReg, block: Block) -> usize {
        let latest = &mut self.latest[reg.0 as usize];
        if self.summaries.get(*latest as usize).is_none_or(|summary| summary.block != block) {
            *latest = self.summaries.len() as u32;
            self.summaries.push(Summary { reg, block, is_needed: false, is_live: false, is_killed: false });
        }
        *latest as usize
    }

    #[inline]
    fn step(&mut self, inst: InstRef<'_>, block: Block) -> Check {
        let f = inst.function;
        for (_, operand) in inst.regs() {
            let Some(reg) = operand.virt() else { continue };
            let index = self.summary(reg, block);
            if operand.is_def() {
                if operand.is_dead() { &mut self.dead } else { &mut self.written }.push(index);
                require!(
                    !f.has(Properties::IS_SSA) || f.defs(reg).nth(1).is_none(),
                    "{reg} has several defs in SSA form"
                );
            }
            if !operand.reads() {
                continue;
            }
            self.killed.extend(operand.is_kill().then_some(index));
            let summary = &mut self.summaries[index];
            if !summary.is_live {
                require!(f.defs(reg).next().is_some(), "{reg} is read, but nothing defines it");
                require!(!summary.is_killed, "{reg} is read after it was killed");
                summary.is_needed |= !inst.is_phi();
                self.is_global[reg.0 as usize] = true;
            }
        }
        Ok(())
    }

    #[inline]
    fn finish_bundle(&mut self) {
        while let Some(index) = self.killed.pop() {
            (self.summaries[index].is_killed, self.summaries[index].is_live) = (true, false);
        }
        while let Some(index) = self.dead.pop() {
            self.summaries[index].is_live = false;
        }
        while let Some(index) = self.written.pop() {
            self.summaries[index].is_live = true;
        }
    }
}

/// Sets of the 64 registers at hand, for one block.
#[derive(Clone, Copy, Default)]
struct Sets {
    live_out: u64,
    killed: u64,
    /// Needed after the block, which does not give them a value.
    passing: u64,
    /// Those of `passing` that the predecessors have not been asked for yet.
    fresh: u64,
}

struct Trace<'f> {
    f: &'f Function,
    sets: Vec<Sets>,
    touched: Vec<Block>,
    pending: Vec<Block>,
}

impl Trace<'_> {
    /// Traces the 64 registers from `first` on.
    fn run(&mut self, first: u32, summaries: &[Summary], from_edges: &[(VReg, Block)], faults: &mut Faults<'_>) {
        let (f, bit) = (self.f, |reg: VReg| 1u64 << (reg.0 - first));
        for summary in summaries {
            let sets = &mut self.sets[summary.block.0 as usize];
            sets.live_out |= if summary.is_live { bit(summary.reg) } else { 0 };
            sets.killed |= if summary.is_killed { bit(summary.reg) } else { 0 };
            self.touched.push(summary.block);
        }
        for summary in summaries.iter().filter(|summary| summary.is_needed) {
            f[summary.block].predecessors().iter().for_each(|predecessor| self.ask(*predecessor, bit(summary.reg)));
        }
        from_edges.iter().for_each(|(reg, source)| self.ask(*source, bit(*reg)));
        while let Some(block) = self.pending.pop() {
            let fresh = std::mem::take(&mut self.sets[block.0 as usize].fresh);
            f[block].predecessors().iter().for_each(|predecessor| self.ask(*predecessor, fresh));
        }
        for block in self.touched.drain(..) {
            let Sets { passing, killed, .. } = std::mem::take(&mut self.sets[block.0 as usize]);
            let lowest = |set: u64| VReg(first + set.trailing_zeros());
            if passing & killed != 0 {
                faults.at_block(
                    block,
                    Err(format!("{} is killed in the block, but read after it", lowest(passing & killed))),
                );
            } else if passing != 0 && f.entry() == Some(block) {
                faults.at_block(
                    block,
                    Err(format!("{} is read where a path from here has not defined it", lowest(passing))),
                );
            }
        }
    }

    /// Notes that `regs` are needed at the end of `block`.
    #[inline]
    fn ask(&mut self, block: Block, regs: u64) {
        let sets = &mut self.sets[block.0 as usize];
        let new = regs & !(sets.live_out | sets.passing);
        if new != 0 {
            self.touched.extend((sets.passing == 0).then_some(block));
            self.pending.extend((sets.fresh == 0).then_some(block));
            sets.passing |= new;
            sets.fresh |= new;
        }
    }
}
