//! Builds a region's graph in one walk from its last instruction to its first.

use mird_analysis::PassResult;
use mird_analysis::alias::Aliases;
use mird_analysis::context::Cancel;
use mird_mir::Function;

use super::memory::MemoryOrder;
use super::registers::RegisterOrder;
use super::{Edge, Graph, Kind, Node};
use crate::region::Region;
use crate::timing::Timing;

/// The tables that building needs, kept from one region of a function to the next.
pub struct GraphBuilder {
    registers: RegisterOrder,
    pub aliases: Aliases,
}

impl GraphBuilder {
    pub fn new(f: &Function) -> GraphBuilder {
        GraphBuilder { registers: RegisterOrder::default(), aliases: Aliases::new(f) }
    }

    /// Gives the nodes of `graph.insts` their timing and edges.
    pub fn build(&mut self, f: &Function, region: Region, graph: &mut Graph, cancel: Cancel<'_>) -> PassResult {
        let timed = |inst| Node { timing: Timing::of(f.inst(inst)), ..Node::default() };
        graph.nodes.clear();
        graph.nodes.extend(graph.insts.iter().copied().map(timed));
        graph.nodes.push(region.end.inst().map(timed).unwrap_or_default());
        graph.order.reset(graph.nodes.len());
        graph.addresses.clear();
        self.registers.start(f, region, graph);
        let mut memory = MemoryOrder::new(&mut self.aliases);
        for node in (0..graph.exit()).rev() {
            cancel.poll()?;
            self.registers.visit(f, graph, node);
            wait_for_unused_result(f, graph, node);
            memory.visit(f, graph, node);
        }
        graph.addresses.reverse();
        Ok(())
    }
}

/// A result that only later regions read still takes its time.
fn wait_for_unused_result(f: &Function, graph: &mut Graph, node: usize) {
    let (inst, latency) = (f.inst(graph.insts[node]), graph.nodes[node].timing.latency);
    if latency > 1
        && graph.nodes[node].succs.iter().all(|edge| edge.kind != Kind::Data)
        && (inst.may_load() || inst.defs().any(|(_, def)| def.reg.is_virtual()))
    {
        graph.add_newest(Edge::new(node, Kind::Artificial, latency - 1), graph.exit());
    }
}
