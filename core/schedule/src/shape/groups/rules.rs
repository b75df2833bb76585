//! What the groups of the `iglp_opt` strategies ask of an instruction, beyond its kind.

use mird_mir::InstRef;
use mird_target::{Opcode, op};

use super::kinds::is_matrix;
use super::{Group, View};
use crate::graph::{Graph, Kind};

/// A matrix instruction, by the first of its chain of accumulations and its distance from that.
#[derive(Clone, Copy)]
pub struct Link {
    pub start: usize,
    pub steps: usize,
}

impl Link {
    fn resolve(&mut self, view: &View<'_>) -> Option<usize> {
        let node = (0..self.steps).try_fold(self.start, |node, _| view.succs(node, is_matrix).first().copied())?;
        *self = Link { start: node, steps: 0 };
        Some(node)
    }
}

/// A condition on a node. A distance counts groups backwards from the one that has the rule.
pub enum Rule {
    /// It has one of these opcodes.
    OneOf(&'static [Opcode]),
    /// It is this node or a later one.
    From(usize),
    /// A path leads from it to one of these.
    LeadsToAny(Vec<usize>),
    /// A path leads from it to this matrix instruction.
    LeadsTo(Link),
    /// It is this matrix instruction.
    Is(Link),
    /// Whether its result, or with `indirect` that of a successor, has eight readers or more.
    WidelyRead { wanted: bool, indirect: bool },
    /// It reads a result of the group at this distance.
    ReadsGroup(usize),
    /// A path leads to it from the group at this distance.
    DependsOnGroup(usize),
    /// An edge leads to it from the group before.
    FollowsPrevious,
    /// It is a `V_PERM` that feeds the same LDS write as the group's first, which fed those listed.
    PermutesForWrite(Vec<usize>),
    /// It waits for a `V_PERM`, listed once known, that feeds the group at this distance.
    RefillsGroup(usize, Vec<usize>),
    /// With it, the group loads at most 128 bits.
    FitsOneLoad,
}

pub fn is_permute(inst: InstRef<'_>) -> bool {
    inst.opcode() == op::V_PERM_B32_e64
}

fn is_widely_read(graph: &Graph, node: usize) -> bool {
    graph.nodes[node].succs.iter().filter(|edge| edge.kind == Kind::Data).count() >= 8
}

impl Rule {
    /// Whether a node may join the last of `groups`.
    pub(super) fn allows(&mut self, view: &mut View<'_>, groups: &[Group], node: usize) -> bool {
        let members = |distance: usize| groups.iter().nth_back(distance).map(|group| &group.members[..]);
        let own = members(0).unwrap_or_default();
        let any_if_filled = |distance, test: &mut dyn FnMut(usize) -> bool| {
            members(distance).is_some_and(|members| members.is_empty() || members.iter().copied().any(test))
        };
        match self {
            Rule::OneOf(opcodes) => view.is(node, |inst| opcodes.contains(&inst.opcode())),
            Rule::From(first) => node >= *first,
            Rule::LeadsToAny(targets) => targets.iter().any(|target| view.graph.reaches(node, *target)),
            Rule::LeadsTo(link) => link.resolve(view).is_some_and(|target| view.graph.reaches(node, target)),
            Rule::Is(link) => link.resolve(view) == Some(node),
            Rule::WidelyRead { wanted, indirect } => {
                let successors = view.graph.nodes[node].succs.iter().filter(|_| *indirect).map(|edge| edge.node());
                successors.chain([node]).any(|node| is_widely_read(view.graph, node)) == *wanted
            }
            Rule::ReadsGroup(distance) => any_if_filled(*distance, &mut |member| {
                view.graph.edges_between(member, node).any(|edge| edge.kind == Kind::Data)
            }),
            Rule::DependsOnGroup(distance) => any_if_filled(*distance, &mut |member| view.graph.reaches(member, node)),
            Rule::FollowsPrevious => {
                any_if_filled(1, &mut |member| view.graph.edges_between(member, node).next().is_some())
            }
            Rule::PermutesForWrite(writes) => {
                let fed = view.succs(node, |inst| inst.desc().is_ds() && inst.may_store());
                if view.is(node, is_permute) && own.is_empty() {
                    writes.extend(&fed);
                }
                view.is(node, is_permute) && fed.iter().any(|write| writes.contains(write))
            }
            Rule::RefillsGroup(distance, permutes) => {
                if permutes.is_empty() {
                    permutes.extend(
                        members(*distance).into_iter().flatten().flat_map(|write| view.preds(*write, is_permute)),
                    );
                }
                members(*distance).is_some_and(<[_]>::is_empty)
                    || permutes.iter().any(|permute| view.graph.reaches(*permute, node))
            }
            Rule::FitsOneLoad => {
                let bits = |node: &usize| {
                    let first = view.f.inst(view.graph.insts[*node]).reg_at(0);
                    first
                        .and_then(|first| mird_isa::accessed_class(view.f, first))
                        .map_or(0, |class| class.size_in_bits())
                };
                !view.is(node, InstRef::is_bundle)
                    && (own.is_empty() || own.iter().chain([&node]).map(bits).sum::<u32>() <= 128)
            }
        }
    }
}
