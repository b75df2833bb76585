//! Keeps a carry or select next to the instruction that computes its condition, which can then live in `$vcc`.

use mird_mir::Function;
use mird_target::{Name, op};

use crate::graph::{Edge, Edges, Graph, Kind};

pub fn apply(f: &Function, graph: &mut Graph) {
    for user in 0..graph.exit() {
        let inst = f.inst(graph.insts[user]);
        let reads_condition = matches!(
            inst.opcode(),
            op::V_ADDC_U32_e64 | op::V_SUBB_U32_e64 | op::V_SUBBREV_U32_e64 | op::V_CNDMASK_B32_e64
        );
        let Some(condition) = reads_condition.then(|| inst.reg(Name::Src2)).flatten() else { continue };
        let is_clustered = |edges: &Edges| edges.iter().any(|edge| edge.kind == Kind::Cluster);
        let producer = needed(&graph.nodes[user].preds).find(|node| {
            let producer = &graph.nodes[*node];
            f.inst(graph.insts[*node]).defines(condition.reg)
                && !is_clustered(&producer.preds)
                && !is_clustered(&producer.succs)
        });
        if let Some(producer) = producer.filter(|_| !is_clustered(&graph.nodes[user].preds)) {
            fuse(graph, producer, user);
        }
    }
}

/// The other ends of the edges that do more than guard the reuse of a register.
fn needed(edges: &Edges) -> impl Iterator<Item = usize> + '_ {
    edges.iter().filter(|edge| !matches!(edge.kind, Kind::Cluster | Kind::Anti | Kind::Output)).map(|edge| edge.node())
}

fn fuse(graph: &mut Graph, first: usize, second: usize) {
    graph.try_order(first, second, Kind::Cluster);
    let cluster = graph.new_cluster();
    (graph.nodes[first].cluster, graph.nodes[second].cluster) = (cluster, cluster);
    for edge in graph.edges_between(first, second).collect::<Edges>() {
        graph.set_latency(Edge::new(first, edge.kind, 0).through(edge.reg), second);
    }
    for later in needed(&graph.nodes[first].succs.clone()) {
        if later != graph.exit() {
            graph.try_order(second, later, Kind::Artificial);
        }
    }
    for earlier in needed(&graph.nodes[second].preds.clone()) {
        graph.try_order(earlier, first, Kind::Artificial);
    }
}
