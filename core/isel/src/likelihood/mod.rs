//! Guesses how likely each branch of the IR is.
//!
//! The first of these that applies decides: `!prof` weights; loop exits and rarely run targets;
//! what the branch compares. Otherwise every successor is as likely as the next.

mod weights;

use mird_analysis::alias::Values;
use mird_ir::{BlockId, Body, Detail, Inst, Opcode, Predicate, Value};
use mird_mir::{Block, Function, Probability};
use weights::{AT_MOST_ONCE, Graph, NEVER, USUAL, Weights};

use crate::fold::{self, Int};

/// How often a loop is assumed to go round for each time that it is left.
const TRIP_COUNT: u32 = 31;
const LIKELY: [u32; 2] = [20, 12];
const UNLIKELY: [u32; 2] = [12, 20];
const NEARLY_ALWAYS: u32 = (1 << 20) - 1;
/// How many operations on a phi are followed to predict a comparison.
const MAX_CHAIN: usize = 64;

/// The probability of each successor of each block about which something is known.
#[derive(Default)]
pub(crate) struct Likelihood {
    blocks: Vec<Option<Vec<Probability>>>,
}

fn shares(weights: &[u32]) -> Vec<Probability> {
    let sum: u64 = weights.iter().copied().map(u64::from).sum();
    let scale = if sum > u32::MAX.into() { sum / u64::from(u32::MAX) + 1 } else { 1 };
    let scaled = || weights.iter().map(|&weight| u64::from(weight) / scale);
    scaled().map(|weight| Probability::ratio(weight, scaled().sum())).collect()
}

impl Likelihood {
    /// `empty` is the machine function, which has no blocks yet.
    pub fn estimate(empty: &Function, ir: Values) -> Likelihood {
        let has_choice = |block| ir.body.successors(block).nth(1).is_some();
        if !ir.body.blocks().any(has_choice) {
            return Likelihood::default();
        }
        let graph = Graph::new(empty, ir);
        let estimator = Estimator { ir, graph: &graph, weights: Weights::estimate(&graph, ir) };
        let estimate = |block| {
            let branch = Some(ir.body.terminator(block)).filter(|_| has_choice(block))?;
            estimator
                .by_profile(branch)
                .or_else(|| estimator.by_weights(branch))
                .or_else(|| Some(shares(&estimator.by_condition(branch)?)))
        };
        Likelihood { blocks: ir.body.blocks().map(estimate).collect() }
    }

    pub fn of_successor(&self, block: BlockId, index: usize) -> Option<Probability> {
        self.blocks.get(block.index())?.as_ref()?.get(index).copied()
    }

    pub fn between(&self, body: &Body, from: BlockId, to: BlockId) -> Probability {
        let edges = || body.successors(from).enumerate().filter(|edge| edge.1 == to);
        let known = edges()
            .try_fold(Probability::ZERO, |sum, (index, _)| Some(sum.saturating_add(self.of_successor(from, index)?)));
        known.unwrap_or_else(|| Probability::ratio(edges().count() as u64, body.successors(from).count() as u64))
    }
}

struct Estimator<'a, 'g> {
    ir: Values<'a>,
    graph: &'g Graph,
    weights: Weights<'g>,
}

impl<'a> Estimator<'a, '_> {
    fn edges(&self, branch: &Inst) -> impl Iterator<Item = (Block, Block)> {
        let from = Block(branch.block.0);
        self.graph.f[from].successors().iter().map(move |&to| (from, to))
    }

    fn by_profile(&self, branch: &Inst) -> Option<Vec<Probability>> {
        let module = self.ir.module;
        let fields = &module.metadata(self.ir.body.attachment(branch, "prof")?)?.fields;
        let mut given: Vec<_> =
            fields.iter().filter_map(|field| Some(module.unsigned_value(field.as_constant()?)? as u32)).collect();
        let is_dead: Vec<_> =
            self.edges(branch).map(|(from, to)| self.weights.of_edge(from, to) == Some(NEVER)).collect();
        if fields.first()?.as_str() != Some("branch_weights") || given.len() != is_dead.len() {
            return None;
        }
        let live_count = is_dead.iter().filter(|&&is_dead| !is_dead).count() as u64;
        if live_count == 0 || given.iter().all(|&weight| weight == 0) {
            given.fill(1);
        }
        let mut all: Vec<Probability> = shares(&given);
        if live_count == 0 || live_count == all.len() as u64 {
            return Some(all);
        }
        // An edge to `unreachable` keeps the least probability there is, and the others share the rest.
        let (mut old, mut new) = (0u64, u64::from(Probability::ONE.0));
        for (share, &is_dead) in all.iter_mut().zip(&is_dead) {
            if is_dead {
                share.0 = share.0.min(1);
                new -= u64::from(share.0);
            } else {
                old += u64::from(share.0);
            }
        }
        for (share, _) in all.iter_mut().zip(&is_dead).filter(|pair| !*pair.1) {
            let scaled: u64 = new * u64::from(share.0) + old / 2;
            share.0 = scaled.checked_div(old).unwrap_or(new / live_count) as u32;
        }
        Some(all)
    }

    fn by_weights(&self, branch: &Inst) -> Option<Vec<Probability>> {
        let reduced = |weight: Option<u32>, by: u32| {
            if weight == Some(NEVER) { weight } else { Some((weight.unwrap_or(USUAL) / by).max(AT_MOST_ONCE)) }
        };
        let weights = self.edges(branch).enumerate().map(|(index, (from, to))| {
            let weight = self.weights.of_edge(from, to);
            let weight = if self.graph.leaves_cycle(from, to) { reduced(weight, TRIP_COUNT) } else { weight };
            if self.undoes_its_condition(branch, to, index == 0).is_some() { reduced(weight, 2) } else { weight }
        });
        let weights: Vec<_> = weights.collect();
        let is_informed = weights.iter().any(Option::is_some) && weights.iter().any(|&weight| weight != Some(NEVER));
        is_informed.then(|| shares(&weights.iter().map(|weight| weight.unwrap_or(USUAL)).collect::<Vec<_>>()))
    }

    /// The comparison that a two-way branch tests: its instruction, predicate and operands.
    fn comparison(&self, branch: &Inst) -> Option<(&'a Inst, Predicate, Value, Value)> {
        let compare = self.ir.inst(self.ir.body.operands(branch)[0]).filter(|_| branch.opcode == Opcode::Br)?;
        match (&compare.detail, self.ir.body.operands(compare)) {
            (&Detail::Compare(predicate), &[left, right]) => Some((compare, predicate, left, right)),
            _ => None,
        }
    }

    /// `Some` if going to `target` gives a phi of the loop a constant with which the branch goes the
    /// other way next time, as resetting a counter does.
    fn undoes_its_condition(&self, branch: &Inst, target: Block, taken_if: bool) -> Option<()> {
        let (ir, loops) = (self.ir, &self.graph.loops);
        let around = loops.loop_of(Block(branch.block.0))?;
        let in_loop = |value| ir.inst(value).filter(|inst| loops.contains(around, Block(inst.block.0)));
        let int = |value| Some(Int { bits: ir.module.size_in_bits(ir.ty(value)) as u32, value: ir.int(value)? });
        let (_, predicate, mut source, bound) = self.comparison(branch)?;
        let (bound, mut steps) = (int(bound)?, Vec::new());
        while let Some(step) = in_loop(source).filter(|inst| inst.opcode.is_binary() && steps.len() < MAX_CHAIN) {
            steps.push((crate::operations::counterpart(step.opcode)?, int(ir.body.operands(step)[1])?));
            source = ir.body.operands(step)[0];
        }
        let (mut phis, mut visited) = (vec![source], 0);
        while let Some(&phi) = phis.get(visited).filter(|_| visited < MAX_CHAIN) {
            visited += 1;
            let inputs =
                in_loop(phi).filter(|inst| inst.opcode == Opcode::Phi).map_or(&[][..], |inst| ir.body.operands(inst));
            for pair in inputs
                .chunks_exact(2)
                .filter(|pair| pair[1].as_block().is_some_and(|from| loops.contains(around, Block(from.0))))
            {
                let evaluate = |value: Int, &(opcode, operand)| {
                    Some(Int {
                        value: fold::signed(fold::int_arithmetic(opcode, value, operand)?, value.bits),
                        ..value
                    })
                };
                let next = int(pair[0])
                    .filter(|_| pair[1] == Value::Block(BlockId(target.0)))
                    .and_then(|start| steps.iter().rev().try_fold(start, evaluate));
                if next.is_some_and(|next| fold::compare(predicate.name(), next, bound) != taken_if) {
                    return Some(());
                }
                if ir.opcode(pair[0]) == Some(Opcode::Phi) && !phis.contains(&pair[0]) {
                    phis.push(pair[0]);
                }
            }
        }
        None
    }

    /// Pointers and floats are rarely equal, floats are rarely NaN, and integers are rarely zero or negative.
    fn by_condition(&self, branch: &Inst) -> Option<[u32; 2]> {
        use Predicate::*;
        let ir = self.ir;
        let (compare, predicate, left, right) = self.comparison(branch)?;
        if compare.opcode == Opcode::FCmp || ir.is_pointer(left) {
            return match predicate {
                // llc takes `oeq` for an inequality, since it is false for some equal operands.
                Ne | Oeq | One | Une => Some(LIKELY),
                Eq | Ueq => Some(UNLIKELY),
                Ord => Some([NEARLY_ALWAYS, 1]),
                Uno => Some([1, NEARLY_ALWAYS]),
                _ => None,
            };
        }
        let mask = ir
            .inst(left)
            .filter(|inst| inst.opcode == Opcode::And)
            .and_then(|inst| ir.body.operands(inst)[1].as_constant());
        if mask.and_then(|mask| ir.module.unsigned_value(mask)).is_some_and(u64::is_power_of_two) {
            return None;
        }
        let constant = if ir.ty(right) == mird_ir::TypeId::I1 { ir.int(right)? & 1 } else { ir.int(right)? };
        match (constant, predicate) {
            (0 | -1, Ne | Sgt) => Some(LIKELY),
            (0 | -1, Eq) | (0 | 1, Slt) => Some(UNLIKELY),
            _ => None,
        }
    }
}
