//! Values that the second arm of a divergent branch reads last.

use indexmap::IndexSet;
use mird_analysis::live_variables::def_block;
use mird_analysis::{Dominators, LiveVariables, Loops};
use mird_mir::{Block, Function, Inst, Operand, OperandRef, VReg};
use mird_target::op;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Blocks, branch_target, continue_in_phi, vector_inputs, vector_value};

/// A divergent branch with two arms.
pub struct Diamond {
    /// The block that ends in `SI_IF`.
    head: Block,
    first_arm: Blocks,
    /// The block between the arms, which ends in `SI_ELSE`.
    flow: Block,
    second_arm: Blocks,
    join: Block,
}

/// The blocks that can be reached from `from` along `edges` without entering `wall`, in the order found.
fn reach<'f>(from: Block, wall: Block, depth_first: bool, edges: impl Fn(Block) -> &'f [Block]) -> Blocks {
    let (mut found, mut pending) = (Blocks::default(), std::collections::VecDeque::from([from]));
    while let Some(block) = if depth_first { pending.pop_back() } else { pending.pop_front() } {
        pending.extend(edges(block).iter().filter(|other| **other != wall && found.insert(**other)));
    }
    found
}

/// The block that a PHI's input comes from, or `None` for an input of another instruction.
fn phi_source(f: &Function, at: OperandRef) -> Option<Block> {
    f.operands(at.inst).get(at.index + 1).and_then(Operand::as_block).filter(|_| f.inst(at.inst).is_phi())
}

impl Diamond {
    /// The branch that `head` ends in, if it has this shape.
    pub fn at(f: &Function, dominators: &Dominators, head: Block) -> Option<Diamond> {
        let flow = branch_target(f, head, op::SI_IF)?;
        let join = branch_target(f, flow, op::SI_ELSE).filter(|join| *join != flow)?;
        (dominators.dominates(head, flow) && dominators.dominates(flow, join)).then(|| Diamond {
            head,
            first_arm: reach(head, flow, true, |block| f[block].successors()),
            flow,
            second_arm: reach(join, flow, false, |block| f[block].predecessors()),
            join,
        })
    }

    /// Ends in the first arm each vector value that only the second arm still needs.
    pub fn shorten(&self, f: &mut Function, live: &mut LiveVariables, loops: &Loops) {
        for reg in self.candidates(f, live, loops) {
            let in_second_arm = |user: mird_mir::InstRef| {
                if user.block() == self.join { user.is_phi() } else { self.second_arm.contains(&user.block()) }
            };
            let new = continue_in_phi(f, reg, self.flow, |source| source == self.head, in_second_arm);
            live.set_live_through(reg, self.flow, false);
            self.hand_over_second_arm(f, live, reg, new);
            self.recompute_first_arm(f, live, reg);
        }
    }

    fn candidates(&self, f: &Function, live: &LiveVariables, loops: &Loops) -> Vec<VReg> {
        let merged = f.phis(self.join).flat_map(|phi| f.inst(phi).phi_inputs());
        let merged =
            merged.filter(|(.., source)| *source != self.flow).filter_map(|(_, input, _)| vector_value(f, input));
        let dies_here = |reg: &VReg| {
            def_block(f, *reg).is_some_and(|home| {
                (home == self.head || live.is_live_through(*reg, self.head))
                    && loops.loop_of(home) == loops.loop_of(self.head)
                    && !live.is_live_in(f, *reg, self.join)
            })
        };
        let mut dying: IndexSet<VReg, FxBuildHasher> =
            vector_inputs(f, &self.second_arm).chain(merged).filter(dies_here).collect();
        // llc's set keeps the order of insertion up to eight entries, and is sorted beyond.
        if dying.len() > 8 {
            dying.sort_unstable();
        }
        dying.into_iter().filter(|reg| !self.outlives_first_arm(f, *reg)).collect()
    }

    /// Whether the lanes of the first arm read `reg` after it.
    fn outlives_first_arm(&self, f: &Function, reg: VReg) -> bool {
        f.uses(reg).filter(|(_, input)| input.reads()).any(|(at, _)| {
            let (block, source) = (f.block_of(at.inst), phi_source(f, at));
            (block == self.flow && source != Some(self.head))
                || (block == self.join && source.is_none_or(|source| source == self.flow))
        })
    }

    fn hand_over_second_arm(&self, f: &Function, live: &mut LiveVariables, old: VReg, new: VReg) {
        for &block in &self.second_arm {
            live.set_live_through(new, block, live.is_live_through(old, block));
            live.set_live_through(old, block, false);
        }
        for end in ends_within(f, live, old, &self.second_arm) {
            live.remove_end(old, end);
            live.add_end(new, end);
        }
    }

    fn recompute_first_arm(&self, f: &mut Function, live: &mut LiveVariables, reg: VReg) {
        self.first_arm.iter().for_each(|block| live.set_live_through(reg, *block, false));
        let reads = f.uses(reg).filter(|(at, input)| input.reads() && self.first_arm.contains(&f.block_of(at.inst)));
        let reads: Vec<OperandRef> = reads.map(|(at, _)| at).collect();
        for &block in &self.first_arm {
            let readers = reads.iter().map(|at| f.inst(at.inst)).filter(|user| user.block() == block && !user.is_phi());
            let readers: SmallVec<[Inst; 4]> = readers.map(|user| user.id).collect();
            if !readers.is_empty()
                && let Some(last) = f.bundles(block).rfind(|inst| readers.contains(inst))
            {
                live.extend_to(f, reg, last);
            }
            if reads.iter().any(|at| phi_source(f, *at) == Some(block)) {
                live.extend_through(f, reg, &[block]);
            }
        }
        for end in ends_within(f, live, reg, &self.first_arm) {
            mird_isa::mark_killed(f, end, reg, false);
        }
    }
}

fn ends_within(f: &Function, live: &LiveVariables, reg: VReg, blocks: &Blocks) -> SmallVec<[Inst; 2]> {
    let is_within = |end: &Inst| f.try_block_of(*end).is_some_and(|block| blocks.contains(&block));
    live.ends(reg).iter().copied().filter(is_within).collect()
}
