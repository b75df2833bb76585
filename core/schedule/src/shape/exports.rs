//! Chains a region's exports, those of positions first, and frees other instructions to pass them.

use mird_mir::Function;
use mird_target::Name;

use crate::graph::{Edges, Graph, Kind};

/// The export targets `pos0` to `pos4`.
const POSITIONS: std::ops::RangeInclusive<i64> = 12..=16;

fn is_export(f: &Function, graph: &Graph, node: usize) -> bool {
    graph.insts.get(node).is_some_and(|inst| f.inst(*inst).desc().is_exp())
}

pub fn apply(f: &Function, graph: &mut Graph) {
    let mut chain: Vec<usize> = (0..graph.exit()).filter(|node| is_export(f, graph, *node)).collect();
    for &export in &chain {
        stop_waiting_for_exports(f, graph, export);
        for edge in graph.nodes[export].succs.clone() {
            stop_waiting_for_exports(f, graph, edge.node());
        }
    }
    chain.sort_by_key(|node| {
        !f.inst(graph.insts[*node]).imm(Name::Tgt).is_some_and(|target| POSITIONS.contains(&target))
    });
    for pair in chain.windows(2) {
        for input in graph.nodes[pair[1]].preds.clone() {
            if input.kind != Kind::Cluster && !is_export(f, graph, input.node()) {
                graph.try_order(input.node(), chain[0], Kind::Artificial);
            }
        }
        graph.try_order(pair[0], pair[1], Kind::Barrier);
        graph.try_order(pair[0], pair[1], Kind::Cluster);
    }
}

/// Removes a node's barrier edges from exports. Unless it is one itself, it waits for what they waited for.
fn stop_waiting_for_exports(f: &Function, graph: &mut Graph, node: usize) {
    let barriers = |graph: &Graph, node: usize, from_exports: bool| -> Edges {
        let edges = graph.nodes[node].preds.iter().copied().filter(|edge| edge.kind == Kind::Barrier);
        edges.filter(|edge| is_export(f, graph, edge.node()) == from_exports).collect()
    };
    let removed = barriers(graph, node, true);
    removed.iter().for_each(|edge| graph.remove(*edge, node));
    if !is_export(f, graph, node) {
        let inherited: Edges = removed.iter().flat_map(|edge| barriers(graph, edge.node(), false)).collect();
        for edge in inherited {
            graph.try_order(edge.node(), node, Kind::Barrier);
        }
    }
}
