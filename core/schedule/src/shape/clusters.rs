//! Chains accesses with one base in the order of their offsets, so that the hardware can issue them as a clause.

use std::cmp::Ordering;

use indexmap::IndexMap;
use mird_analysis::PassResult;
use mird_analysis::alias::Aliases;
use mird_analysis::context::Cancel;
use mird_ir::{Constant, Value};
use mird_mir::{Function, InstRef, Operand};
use rustc_hash::FxBuildHasher;

use crate::graph::{Address, Graph, Kind};
use crate::hash_order::hash_order;

/// From this many accesses times nodes on, no paths between accesses are searched for.
const LARGE_REGION: usize = 1_001_000;
/// The size limit of a cluster whose accesses have no base.
const DEFAULT_DWORDS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Of {
    Loads,
    Stores,
}

/// The cluster that ends at an access.
#[derive(Clone, Copy)]
struct Chain {
    number: Option<u32>,
    length: u32,
    bytes: u32,
}

type Access = (usize, Address);

pub fn apply(f: &Function, graph: &mut Graph, aliases: &mut Aliases, of: Of, cancel: Cancel<'_>) -> PassResult {
    let addresses = std::mem::take(&mut graph.addresses);
    let is_wanted = |inst: InstRef<'_>| if of == Of::Loads { inst.may_load() } else { inst.may_store() };
    let accesses: Vec<&Access> = addresses.iter().filter(|(node, _)| is_wanted(f.inst(graph.insts[*node]))).collect();
    let is_large = accesses.len() * graph.exit() >= LARGE_REGION;
    let groups = if is_large { by_ordering_predecessor(f, graph, accesses, of) } else { vec![accesses] };
    for mut group in groups {
        group.sort_by(|(_, a), (_, b)| compare_bases(&a.bases, &b.bases).then(a.offset.cmp(&b.offset)));
        let mut chains: Vec<Option<Chain>> = vec![None; group.len()];
        for (position, &(node, address)) in group.iter().enumerate() {
            cancel.poll()?;
            let mut unclaimed = (position + 1..group.len()).filter(|next| chains[*next].is_none());
            let mut is_independent = |other| is_large || !(graph.reaches(*node, other) || graph.reaches(other, *node));
            let Some(next) = unclaimed.find(|next| is_independent(group[*next].0)) else { continue };
            let so_far = chains[position].unwrap_or(Chain { number: None, length: 1, bytes: address.bytes });
            let (length, bytes) = (so_far.length + 1, so_far.bytes + group[next].1.bytes);
            let limit = if address.bases.is_empty() { DEFAULT_DWORDS } else { f.info.max_memory_cluster_dwords };
            let pair = (*node.min(&group[next].0), *node.max(&group[next].0));
            if (bytes / length).div_ceil(4) * length <= limit
                && share_base(f, graph, aliases, group[position], group[next])
                && join(graph, pair, of)
            {
                let number = so_far.number.unwrap_or_else(|| graph.new_cluster());
                (graph.nodes[pair.0].cluster, graph.nodes[pair.1].cluster) = (number, number);
                chains[next] = Some(Chain { number: Some(number), length, bytes });
            }
        }
    }
    graph.addresses = addresses;
    Ok(())
}

/// Groups the accesses that wait for the same node, and so are taken not to wait for each other.
fn by_ordering_predecessor<'a>(f: &Function, graph: &Graph, accesses: Vec<&'a Access>, of: Of) -> Vec<Vec<&'a Access>> {
    let mut groups: IndexMap<u32, Vec<&Access>, FxBuildHasher> = IndexMap::default();
    for access in accesses {
        let ordering =
            graph.nodes[access.0].preds.iter().filter(|edge| !matches!(edge.kind, Kind::Data | Kind::Artificial));
        let first =
            ordering.map(|edge| edge.node()).find(|node| of == Of::Loads || f.inst(graph.insts[*node]).may_store());
        groups.entry(first.unwrap_or(graph.exit()) as u32).or_default().push(access);
    }
    hash_order(groups.keys().copied()).iter().map(|key| std::mem::take(&mut groups[key])).collect()
}

fn compare_bases(a: &[Operand], b: &[Operand]) -> Ordering {
    let rank = |base: &Operand| match base {
        Operand::Reg(base) => (0, i64::from(base.reg.number())),
        Operand::Frame(index) => (2, i64::from(index.0)),
        _ => (1, 0),
    };
    a.iter().map(rank).cmp(b.iter().map(rank))
}

/// Whether two accesses have the same main base, or point into the same object of the IR.
fn share_base(f: &Function, graph: &Graph, aliases: &mut Aliases, a: &Access, b: &Access) -> bool {
    let (first, second) = (a.1.bases.first(), b.1.bases.first());
    if first == second || first.is_none() || second.is_none() {
        return first == second;
    }
    let ([a], [b]) = (f.inst(graph.insts[a.0]).memory(), f.inst(graph.insts[b.0]).memory()) else { return false };
    let is_undefined = |object| matches!(object, Value::Constant(id) if matches!(f.module.constant(id), Constant::Undef | Constant::Poison));
    a.address_space == b.address_space
        && aliases
            .underlying_object(f, a)
            .is_some_and(|object| !is_undefined(object) && Some(object) == aliases.underlying_object(f, b))
}

/// Ties two accesses together, and keeps the users of a load and the inputs of a store from coming between.
fn join(graph: &mut Graph, (first, second): (usize, usize), of: Of) -> bool {
    if !graph.try_order(first, second, Kind::Cluster) {
        return false;
    }
    if of == Of::Loads {
        for position in 0..graph.nodes[first].succs.len() {
            graph.try_order(second, graph.nodes[first].succs[position].node(), Kind::Artificial);
        }
    } else {
        for position in 0..graph.nodes[second].preds.len() {
            graph.try_order(graph.nodes[second].preds[position].node(), first, Kind::Artificial);
        }
    }
    true
}
