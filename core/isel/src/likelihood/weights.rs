//! Weighs blocks that are known to run rarely, and spreads those weights to what leads only there.

use mird_analysis::alias::Values;
use mird_analysis::{Dominators, Loop, Loops};
use mird_ir::{Attr, BlockId, Opcode};
use mird_mir::{Block, Function};
use rustc_hash::FxHashMap;

pub(super) const NEVER: u32 = 0;
pub(super) const AT_MOST_ONCE: u32 = 1;
const COLD: u32 = 0xffff;
pub(super) const USUAL: u32 = 0xf_ffff;

/// The innermost cycle that a block is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cycle {
    Loop(Loop),
    /// One with several entries, by its first block.
    Irreducible(Block),
}

/// A function's control flow as empty machine blocks, each with the id of its IR block.
pub(super) struct Graph {
    pub f: Function,
    pub loops: Loops,
    dominators: Dominators,
    /// The dominators of the graph with every edge turned round.
    post_dominators: Dominators,
    cycles: Vec<Option<Cycle>>,
}

impl Graph {
    /// `empty` is a function with no blocks.
    pub fn new(empty: &Function, ir: Values) -> Graph {
        let (mut f, mut reversed) = (empty.clone(), empty.clone());
        for _ in ir.body.blocks() {
            f.append_block();
            reversed.append_block();
        }
        for from in ir.body.blocks() {
            for to in ir.body.successors(from) {
                f.add_edge_without_probability(Block(from.0), Block(to.0));
                reversed.add_edge_without_probability(Block(to.0), Block(from.0));
            }
        }
        let order = f.post_order();
        add_common_exit(&f, &order, &mut reversed);
        let dominators = Dominators::compute(&f);
        let loops = Loops::compute(&f, &dominators);
        let cycles = find_cycles(&f, &order, &loops);
        Graph { post_dominators: Dominators::compute(&reversed), f, loops, dominators, cycles }
    }

    fn cycle(&self, block: Block) -> Option<Cycle> {
        self.cycles[block.0 as usize]
    }

    fn enters_cycle(&self, from: Block, to: Block) -> bool {
        match self.cycle(to) {
            Some(Cycle::Loop(id)) => !self.loops.contains(id, from),
            cycle => cycle.is_some() && cycle != self.cycle(from),
        }
    }

    pub fn leaves_cycle(&self, from: Block, to: Block) -> bool {
        self.enters_cycle(to, from)
    }

    fn members(&self, cycle: Cycle) -> Vec<Block> {
        match cycle {
            Cycle::Loop(id) => self.loops[id].blocks.clone(),
            Cycle::Irreducible(_) => {
                self.f.blocks().iter().copied().filter(|&block| self.cycle(block) == Some(cycle)).collect()
            }
        }
    }
}

/// Marks every block that reaches `start` and has no mark yet.
fn mark_ancestors(f: &Function, start: Block, marks: &mut [Option<Block>]) {
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if marks[block.0 as usize].is_none() {
            marks[block.0 as usize] = Some(start);
            pending.extend(f[block].predecessors());
        }
    }
}

/// Gives the reversed graph an entry that leads to each way out, and into each endless loop.
fn add_common_exit(f: &Function, post_order: &[Block], reversed: &mut Function) {
    let exit = reversed.insert_block(0);
    let mut marks = vec![None; f.num_block_ids()];
    for &block in post_order.iter().filter(|&&block| f[block].successors().is_empty()).chain(post_order) {
        if marks[block.0 as usize].is_none() {
            reversed.add_edge_without_probability(exit, block);
            mark_ancestors(f, block, &mut marks);
        }
    }
}

fn find_cycles(f: &Function, post_order: &[Block], loops: &Loops) -> Vec<Option<Cycle>> {
    let mut components: Vec<_> = f.blocks().iter().copied().map(Some).collect();
    post_order.iter().for_each(|block| components[block.0 as usize] = None);
    post_order.iter().rev().for_each(|&block| mark_ancestors(f, block, &mut components));
    let cycle = |&block: &Block| {
        let component = components[block.0 as usize];
        let is_cyclic = f[block].successors().iter().any(|next| components[next.0 as usize] == component);
        loops.loop_of(block).map(Cycle::Loop).or(component.filter(|_| is_cyclic).map(Cycle::Irreducible))
    };
    f.blocks().iter().map(cycle).collect()
}

/// The weights of the blocks and cycles of which something is known.
pub(super) struct Weights<'g> {
    graph: &'g Graph,
    blocks: Vec<Option<u32>>,
    cycles: FxHashMap<Cycle, u32>,
    pending_blocks: Vec<Block>,
    /// A block of each cycle that may have become known.
    pending_cycles: Vec<Block>,
}

/// The weight that a block's own code implies.
fn own_weight(ir: Values, block: BlockId) -> Option<u32> {
    let calls = |attr| {
        let mut calls = ir.body.block_insts(block).filter_map(|(_, inst)| Some((inst, inst.call()?)));
        calls.any(|(inst, call)| match ir.intrinsic(inst) {
            _ if call.attributes.has(attr) => true,
            Some(intrinsic) => intrinsic.attributes().split(' ').any(|word| word == attr.name()),
            None => ir.callee(inst).is_some_and(|callee| callee.attributes.has(attr)),
        })
    };
    match ir.body.terminator(block).opcode {
        Opcode::Unreachable => Some(if calls(Attr::NoReturn) { AT_MOST_ONCE } else { NEVER }),
        _ => calls(Attr::Cold).then_some(COLD),
    }
}

impl<'g> Weights<'g> {
    pub fn estimate(graph: &'g Graph, ir: Values) -> Weights<'g> {
        let blocks = vec![None; graph.f.num_block_ids()];
        let mut weights = Weights {
            graph,
            blocks,
            cycles: FxHashMap::default(),
            pending_blocks: Vec::new(),
            pending_cycles: Vec::new(),
        };
        for block in graph.f.post_order().into_iter().rev() {
            if let Some(weight) = own_weight(ir, BlockId(block.0)) {
                weights.spread(block, weight);
            }
        }
        while !weights.pending_blocks.is_empty() || !weights.pending_cycles.is_empty() {
            while let Some(member) = weights.pending_cycles.pop() {
                weights.weigh_cycle(member);
            }
            while let Some(block) = weights.pending_blocks.pop() {
                let heaviest = weights.heaviest(block, graph.f[block].successors().iter().copied());
                if let Some(weight) = heaviest.filter(|_| weights.blocks[block.0 as usize].is_none()) {
                    weights.spread(block, weight);
                }
            }
        }
        weights
    }

    pub fn of_edge(&self, from: Block, to: Block) -> Option<u32> {
        if self.graph.enters_cycle(from, to) {
            self.cycles.get(&self.graph.cycle(to)?).copied()
        } else {
            self.blocks[to.0 as usize]
        }
    }

    /// The weight of the heaviest edge, if all are known.
    fn heaviest(&self, from: Block, mut targets: impl Iterator<Item = Block>) -> Option<u32> {
        targets.try_fold(None, |most, to| Some(most.max(Some(self.of_edge(from, to)?))))?
    }

    fn weigh_cycle(&mut self, member: Block) {
        let graph = self.graph;
        let Some(cycle) = graph.cycle(member).filter(|cycle| !self.cycles.contains_key(cycle)) else { return };
        let members = graph.members(cycle);
        let exits = members
            .iter()
            .flat_map(|&block| graph.f[block].successors())
            .copied()
            .filter(|&to| graph.leaves_cycle(member, to));
        if let Some(weight) = self.heaviest(member, exits) {
            self.cycles.insert(cycle, weight.max(AT_MOST_ONCE));
            let entries = members
                .iter()
                .flat_map(|&block| graph.f[block].predecessors())
                .filter(|&&from| graph.enters_cycle(from, member));
            self.pending_blocks.extend(entries);
        }
    }

    /// Gives a weight to a block and to each that always runs with it.
    fn spread(&mut self, block: Block, weight: u32) {
        let graph = self.graph;
        let earlier = std::iter::successors(Some(block), |&block| graph.dominators.parent(block));
        for partner in earlier.take_while(|&partner| graph.post_dominators.dominates(block, partner)) {
            if graph.leaves_cycle(partner, block) {
                self.pending_cycles.push(partner);
            } else if !graph.enters_cycle(partner, block) {
                if self.blocks[partner.0 as usize].is_some() {
                    break;
                }
                self.blocks[partner.0 as usize] = Some(weight);
                for &from in graph.f[partner].predecessors() {
                    if graph.leaves_cycle(from, partner) {
                        self.pending_cycles.push(from)
                    } else {
                        self.pending_blocks.push(from)
                    }
                }
            }
        }
    }
}
