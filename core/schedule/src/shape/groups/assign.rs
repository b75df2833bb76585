//! Assigns each instruction in turn to the first group where it is least at odds with those before it.

use mird_analysis::PassResult;
use mird_analysis::context::Cancel;

use super::{Group, View};
use crate::graph::{Edge, Graph, Kind};

/// Edges that were added on trial.
type Trial = Vec<(usize, usize)>;

/// Fills the groups of each pipeline, and then orders them.
pub(super) fn solve(view: &mut View<'_>, pipelines: &mut [Vec<Group>], cancel: Cancel<'_>) -> PassResult {
    let (mut trial, mut has_candidates) = (Trial::new(), false);
    for groups in pipelines.iter_mut() {
        for node in 0..view.graph.exit() {
            let inst = view.f.inst(view.graph.insts[node]);
            let mut best: Option<(usize, usize)> = None;
            for index in 0..groups.len() {
                let has_room = groups[index].has_room_for(node, inst);
                has_candidates |= has_room;
                if has_room && obeys_rules(view, groups, index, node) {
                    cancel.poll()?;
                    let kept = trial.len();
                    let conflicts = place(view.graph, groups, index, node, &mut trial);
                    undo(view.graph, &mut trial, kept);
                    best = best.filter(|best| best.0 <= conflicts).or(Some((conflicts, index)));
                    if conflicts == 0 {
                        break;
                    }
                }
            }
            if let Some((_, index)) = best {
                place(view.graph, groups, index, node, &mut trial);
                groups[index].members.push(node);
            }
        }
    }
    undo(view.graph, &mut trial, 0);
    if has_candidates { order_groups(view.graph, pipelines, cancel) } else { Ok(()) }
}

fn obeys_rules(view: &mut View<'_>, groups: &mut [Group], index: usize, node: usize) -> bool {
    let mut rules = std::mem::take(&mut groups[index].rules);
    let obeys = rules.iter_mut().all(|rule| rule.allows(view, &groups[..=index], node));
    groups[index].rules = rules;
    obeys
}

/// Orders a node as a member of one group against the members of the others. Returns how many it cannot be.
fn place(graph: &mut Graph, groups: &[Group], index: usize, node: usize, trial: &mut Trial) -> usize {
    let before = groups[..index].iter().flat_map(|group| &group.members).map(|member| (*member, node));
    let after = groups[index + 1..].iter().flat_map(|group| &group.members).map(|member| (node, *member));
    let mut conflicts = 0;
    for (from, to) in before.chain(after) {
        if graph.reaches(from, to) {
            continue;
        }
        if graph.try_order(from, to, Kind::Artificial) {
            trial.push((from, to));
        } else {
            conflicts += 1;
        }
    }
    conflicts
}

fn undo(graph: &mut Graph, trial: &mut Trial, kept: usize) {
    for (from, to) in trial.drain(kept..).rev() {
        graph.remove(Edge::new(from, Kind::Artificial, 0), to);
    }
}

/// Puts each group's members before its marker, and before everything in the later groups.
fn order_groups(graph: &mut Graph, pipelines: &[Vec<Group>], cancel: Cancel<'_>) -> PassResult {
    let mut order = |group: &Group, later: usize| {
        for member in &group.members {
            graph.try_order(*member, later, Kind::Artificial);
        }
    };
    for groups in pipelines {
        groups.iter().rev().for_each(|group| group.marker.into_iter().for_each(|marker| order(group, marker)));
    }
    for groups in pipelines {
        for (index, group) in groups.iter().enumerate().filter(|(_, group)| !group.members.is_empty()) {
            cancel.poll()?;
            let later = groups[index + 1..].iter().flat_map(|later| later.marker.iter().chain(&later.members));
            later.for_each(|later| order(group, *later));
        }
    }
    Ok(())
}
