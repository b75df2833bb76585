//! Lengthens the edges into fences and barrier waits, so that other work fills the time that they would wait.

use mird_mir::{Function, InstRef};
use mird_target::op;

use crate::graph::{Edge, Graph, Kind};

const LOAD_TO_FENCE: u32 = 2000;
const SIGNAL_TO_WAIT: u32 = 16;

/// The numbers of the synchronization scopes within one wave, whose fences wait for nothing.
pub struct NarrowScopes([usize; 4]);

impl NarrowScopes {
    /// A fence names its scope by number, and llc numbers scopes as it first meets them.
    fn of(f: &Function) -> NarrowScopes {
        let mut names: Vec<&str> = f.module.sync_scopes();
        let mut number = |name| {
            names.iter().position(|known| *known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            })
        };
        for scope in f.all_insts().flat_map(|inst| f.inst(inst).memory()).filter_map(|access| access.sync_scope) {
            number(f.pools.text(scope));
        }
        NarrowScopes(["singlethread", "wavefront", "wavefront-one-as", "singlethread-one-as"].map(number))
    }

    fn has_scope_of(&self, fence: InstRef<'_>) -> bool {
        let scope = fence.operands().get(1).and_then(|scope| scope.as_imm());
        scope.is_some_and(|scope| self.0.contains(&usize::from(scope as u8)))
    }
}

fn is_signal(inst: InstRef<'_>) -> bool {
    matches!(
        inst.opcode(),
        op::S_BARRIER
            | op::S_BARRIER_SIGNAL_IMM
            | op::S_BARRIER_SIGNAL_M0
            | op::S_BARRIER_SIGNAL_ISFIRST_IMM
            | op::S_BARRIER_SIGNAL_ISFIRST_M0
    )
}

pub fn apply(f: &Function, graph: &mut Graph, narrow: &mut Option<NarrowScopes>) {
    for node in 0..graph.exit() {
        let inst = f.inst(graph.insts[node]);
        if inst.opcode() == op::S_BARRIER_WAIT {
            lengthen(f, graph, node, SIGNAL_TO_WAIT, |_, from| is_signal(from));
        } else if inst.opcode() == op::ATOMIC_FENCE
            && !narrow.get_or_insert_with(|| NarrowScopes::of(f)).has_scope_of(inst)
        {
            lengthen(f, graph, node, LOAD_TO_FENCE, |kind, from| {
                kind == Kind::Barrier && from.may_load() && !from.may_store()
            });
        }
    }
}

fn lengthen(f: &Function, graph: &mut Graph, node: usize, extra: u32, applies: impl Fn(Kind, InstRef<'_>) -> bool) {
    for edge in graph.nodes[node].preds.clone() {
        if applies(edge.kind, f.inst(graph.insts[edge.node()])) {
            graph.set_latency(Edge::new(edge.node(), edge.kind, edge.latency() + extra).through(edge.reg), node);
        }
    }
}
