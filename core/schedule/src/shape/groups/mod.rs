//! The programmer's own orders: `sched_barrier`, `sched_group_barrier` and `iglp_opt`.
//!
//! The last two describe a pipeline: a row of groups, each of which takes a number of instructions of some kinds.
//! Instructions are assigned to groups, and edges then order the groups wherever no dependence forbids it.

mod assign;
mod attention;
mod gemm;
mod kinds;
mod rules;

use indexmap::IndexMap;
use mird_analysis::context::Cancel;
use mird_analysis::{PassError, PassResult};
use mird_mir::{Function, InstRef};
use mird_target::op;

use self::kinds::{Kinds, is_matrix};
use self::rules::Rule;
use crate::graph::{Graph, Kind};
use crate::hash_order::hash_order;

/// A place in a pipeline.
struct Group {
    kinds: Kinds,
    capacity: usize,
    /// The `SCHED_GROUP_BARRIER` that asks for it. Only nodes before that may join.
    marker: Option<usize>,
    rules: Vec<Rule>,
    members: Vec<usize>,
}

impl Group {
    fn new(kinds: Kinds, capacity: usize) -> Group {
        Group { kinds, capacity, marker: None, rules: Vec::new(), members: Vec::new() }
    }

    fn with(mut self, rule: Rule) -> Group {
        self.rules.push(rule);
        self
    }

    fn has_room_for(&self, node: usize, inst: InstRef<'_>) -> bool {
        self.members.len() < self.capacity && self.marker.is_none_or(|marker| node < marker) && self.kinds.admits(inst)
    }
}

/// Pipelines by their synchronization id.
type Pipelines = IndexMap<u32, Vec<Group>>;

/// What the `iglp_opt` strategies remember of a function's earlier regions.
#[derive(Default)]
pub struct Recipes {
    writes: gemm::Writes,
    first_matrix_input: Option<usize>,
}

/// A function and the graph of one of its regions.
struct View<'a> {
    f: &'a Function,
    graph: &'a mut Graph,
}

impl<'a> View<'a> {
    /// Whether a node is an instruction that passes `test`.
    fn is(&self, node: usize, test: impl Fn(InstRef<'a>) -> bool) -> bool {
        self.graph.insts.get(node).is_some_and(|inst| test(self.f.inst(*inst)))
    }

    fn all(&self, test: impl Fn(InstRef<'a>) -> bool) -> Vec<usize> {
        (0..self.graph.exit()).filter(|node| self.is(*node, &test)).collect()
    }

    fn preds(&self, node: usize, test: impl Fn(InstRef<'a>) -> bool) -> Vec<usize> {
        self.graph.nodes[node].preds.iter().map(|edge| edge.node()).filter(|node| self.is(*node, &test)).collect()
    }

    fn succs(&self, node: usize, test: impl Fn(InstRef<'a>) -> bool) -> Vec<usize> {
        self.graph.nodes[node].succs.iter().map(|edge| edge.node()).filter(|node| self.is(*node, &test)).collect()
    }
}

pub fn apply(f: &Function, graph: &mut Graph, recipes: &mut Recipes, is_retry: bool, cancel: Cancel<'_>) -> PassResult {
    let mut view = View { f, graph };
    let mut pipelines = Pipelines::new();
    // Whether the groups are listed from the last to the first.
    let (mut is_backwards, mut is_first_order) = (true, true);
    for node in (0..view.graph.exit()).rev() {
        let inst = f.inst(view.graph.insts[node]);
        let argument =
            |index: usize| inst.operands().get(index).and_then(|operand| operand.as_imm()).unwrap_or(0) as u32;
        match inst.opcode() {
            op::SCHED_BARRIER => {
                cancel.poll()?;
                let barred = Kinds::barred_by(argument(0));
                for other in view.all(|other| barred.admits(other)) {
                    view.graph.try_order(other.min(node), other.max(node), Kind::Artificial);
                }
            }
            op::SCHED_GROUP_BARRIER => {
                let group = Group::new(Kinds::from_bits_truncate(argument(0)), argument(1) as usize);
                pipelines.entry(argument(2)).or_default().push(Group { marker: Some(node), ..group });
            }
            op::IGLP_OPT if is_first_order => {
                is_backwards = matches!(argument(0), 0 | 3);
                pipelines = match argument(0) {
                    0 => alternate_with_matrix(&view, Kinds::DS, 2),
                    1 => gemm::single_wave(&view, &mut recipes.writes, is_retry),
                    2 => attention::interleave(&mut view, &mut recipes.first_matrix_input),
                    3 => alternate_with_matrix(&view, Kinds::TRANS, 1),
                    other => return Err(PassError::at(inst.id, format!("there is no iglp_opt strategy {other}"))),
                };
            }
            _ => continue,
        }
        is_first_order = false;
    }
    if pipelines.is_empty() {
        return Ok(());
    }
    let ids = hash_order(pipelines.keys().copied());
    let mut rows: Vec<Vec<Group>> = ids.iter().rev().filter_map(|id| pipelines.swap_remove(id)).collect();
    rows.iter_mut().filter(|_| is_backwards).for_each(|row| row.reverse());
    assign::solve(&mut view, &mut rows, cancel)
}

/// Puts `count` instructions of some kinds beside each matrix instruction.
fn alternate_with_matrix(view: &View<'_>, kinds: Kinds, count: usize) -> Pipelines {
    let pairs =
        (0..3 * view.all(is_matrix).len()).flat_map(|_| [Group::new(kinds, count), Group::new(Kinds::MATRIX, 1)]);
    Pipelines::from([(0, pairs.collect())])
}
