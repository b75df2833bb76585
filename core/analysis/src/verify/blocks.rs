//! The control-flow graph, against the branches and PHIs that depend on it.

use mird_mir::{Block, Function, InstRef, Properties};

use super::{Check, Faults};

pub(super) fn check(f: &Function, faults: &mut Faults<'_>) {
    let mut marks = Marks { stamps: vec![0; f.num_block_ids()], current: 0 };
    for &block in f.blocks() {
        faults.at_block(
            block,
            edges(f, block, &mut marks).and_then(|()| branches(f, block)).and_then(|()| live_ins(f, block)),
        );
    }
    if !f.has(Properties::NO_PHIS) {
        let mut is_reachable = vec![false; f.num_block_ids()];
        f.pre_order().into_iter().for_each(|block| is_reachable[block.0 as usize] = true);
        for inst in f.blocks().iter().flat_map(|block| f.phis(*block)).map(|inst| f.inst(inst)) {
            faults.at_inst(inst.id, phi(inst, is_reachable[inst.block().0 as usize], &mut marks));
        }
    }
}

/// A set of blocks that is emptied in constant time.
struct Marks {
    stamps: Vec<u32>,
    current: u32,
}

impl Marks {
    /// Makes it the set of `blocks`, and says whether they were all different.
    fn fill(&mut self, blocks: impl Iterator<Item = Block>) -> bool {
        self.current += 1;
        blocks
            .filter(|block| std::mem::replace(&mut self.stamps[block.0 as usize], self.current) == self.current)
            .count()
            == 0
    }

    fn contains(&self, block: Block) -> bool {
        self.stamps[block.0 as usize] == self.current
    }
}

fn edges(f: &Function, block: Block, marks: &mut Marks) -> Check {
    let successors = f[block].successors();
    require!(marks.fill(successors.iter().copied()), "a successor is listed twice");
    require!(successors.iter().all(|successor| f.position(*successor).is_some()), "a successor is not in the function");
    require!(
        successors.iter().filter(|successor| f[**successor].is_landing_pad).count() <= 1,
        "the block has two landing pads"
    );
    Ok(())
}

fn branches(f: &Function, block: Block) -> Check {
    let Some(branches) = mird_isa::analyze_branches(f, block) else { return Ok(()) };
    let ends_in_barrier = f.bundles(block).next_back().is_some_and(|last| f.inst(last).is_barrier());
    require!(
        ends_in_barrier == branches.jump.is_some(),
        "the block must end in a barrier if, and only if, it ends in a jump"
    );
    let (taken, successors) = (branches.conditional.map(|(_, target)| target), f[block].successors());
    let other = branches.jump.or(f.next_block(block));
    require!(taken.is_none() || other.is_some(), "control falls off the end of the function");
    // Without any branch, a block may end in a call that never returns.
    for target in [taken, other.filter(|_| taken.is_some() || branches.jump.is_some())].into_iter().flatten() {
        require!(successors.contains(&target), "control passes to %bb.{}, which is not a successor", f[target].number);
    }
    for &successor in successors {
        let data = &f[successor];
        let is_reached =
            [taken, other].contains(&Some(successor)) || data.is_landing_pad || data.is_inline_asm_br_target;
        require!(is_reached, "control cannot pass to the successor %bb.{}", data.number);
    }
    Ok(())
}

fn live_ins(f: &Function, block: Block) -> Check {
    let data = &f[block];
    let is_entered_from_outside = f.entry() == Some(block) || data.is_landing_pad || data.is_inline_asm_br_target;
    if f.has(Properties::TRACKS_LIVENESS) && !f.has(Properties::NO_PHIS) && !is_entered_from_outside {
        for live in &data.live_ins {
            require!(
                !f.is_allocatable(live.reg),
                "${} cannot be live into the block while there are PHIs",
                live.reg.name()
            );
        }
    }
    Ok(())
}

fn phi(inst: InstRef<'_>, is_reachable: bool, marks: &mut Marks) -> Check {
    let f = inst.function;
    let (sources, predecessors) = (|| inst.phi_inputs().map(|(.., source)| source), f[inst.block()].predecessors());
    marks.fill(predecessors.iter().copied());
    for source in sources() {
        require!(marks.contains(source), "%bb.{} is not a predecessor", f[source].number);
    }
    marks.fill(sources());
    for &predecessor in predecessors {
        require!(
            marks.contains(predecessor) || !is_reachable,
            "the PHI has no value for %bb.{}",
            f[predecessor].number
        );
    }
    Ok(())
}
