//! The edges that keep memory accesses and side effects in order.
//!
//! The accesses since the last barrier are listed by the object that they touch. When there are too many, the
//! later half is put behind a barrier, which bounds the number of pairs that are compared.

use indexmap::IndexMap;
use mird_analysis::alias::{Aliases, Object};
use mird_mir::{Function, Inst, InstRef, Operand};
use mird_target::op;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::address::{Address, Footprint};
use super::{Edge, Graph, Kind};

/// The number of listed accesses at which half are dropped.
const LIMIT: usize = 1000;

#[derive(Clone, Copy)]
struct Access {
    node: usize,
    inst: Inst,
    footprint: Footprint,
}

/// Accesses by object, the last instruction first. `None` is an unknown object.
#[derive(Default)]
struct Lists {
    by_object: IndexMap<Option<Object>, Vec<Access>, FxBuildHasher>,
    len: usize,
}

impl Lists {
    fn push(&mut self, object: Option<Object>, access: Access) {
        self.by_object.entry(object).or_default().push(access);
        self.len += 1;
    }

    fn all(&self) -> impl Iterator<Item = &Access> {
        self.by_object.values().flatten()
    }

    fn on(&self, object: Option<Object>) -> impl Iterator<Item = &Access> {
        self.by_object.get(&object).into_iter().flatten()
    }
}

/// Where the lists of each kind are in [`MemoryOrder::lists`]. Loads follow their stores.
const SHARED: usize = 0;
/// For objects that no IR value points to, such as spill slots.
const PRIVATE: usize = 2;
/// For instructions that may raise a floating-point exception. They conflict only with barriers.
const TRAPPING: usize = 4;

pub struct MemoryOrder<'a> {
    aliases: &'a mut Aliases,
    lists: [Lists; 5],
    /// The nearest later node that no access may pass.
    barrier: Option<usize>,
    base_numbers: FxHashMap<SmallVec<[Operand; 3]>, u32>,
}

fn is_barrier(inst: InstRef<'_>, is_invariant: bool) -> bool {
    let only_guides_scheduler = matches!(inst.opcode(), op::SCHED_BARRIER | op::SCHED_GROUP_BARRIER | op::IGLP_OPT);
    !only_guides_scheduler && (inst.has_unmodeled_side_effects() || (inst.has_ordered_memory_access() && !is_invariant))
}

fn barrier_edge(f: &Function, graph: &Graph, from: usize, to: usize) -> Edge {
    let load_follows_store = f.inst(graph.insts[from]).may_store() && f.inst(graph.insts[to]).may_load();
    Edge::new(from, Kind::Barrier, load_follows_store.into())
}

impl<'a> MemoryOrder<'a> {
    pub fn new(aliases: &'a mut Aliases) -> MemoryOrder<'a> {
        MemoryOrder { aliases, lists: Default::default(), barrier: None, base_numbers: FxHashMap::default() }
    }

    /// Orders a node before the later ones that it may conflict with.
    pub fn visit(&mut self, f: &Function, graph: &mut Graph, node: usize) {
        let inst = f.inst(graph.insts[node]);
        let (loads, stores) = (inst.may_load(), inst.may_store());
        let address = if loads || stores { Address::of(inst) } else { None };
        let is_invariant = loads && mird_isa::is_invariant_load(inst);
        if is_barrier(inst, is_invariant) {
            self.become_barrier(f, graph, node);
        } else {
            if inst.may_raise_fp_exception() {
                self.precede_barrier(f, graph, node);
                self.lists[TRAPPING].push(None, Access { node, inst: inst.id, footprint: Footprint::new(inst, None) });
                self.limit(f, graph, TRAPPING..TRAPPING + 1);
            }
            if stores || (loads && !is_invariant) {
                let place = address.as_ref().map(|address| (self.number(address), address.offset));
                self.precede_barrier(f, graph, node);
                self.order_access(f, graph, Access { node, inst: inst.id, footprint: Footprint::new(inst, place) });
                self.limit(f, graph, SHARED..SHARED + 2);
                self.limit(f, graph, PRIVATE..PRIVATE + 2);
            }
        }
        graph.addresses.extend(address.map(|address| (node, address)));
    }

    fn number(&mut self, address: &Address) -> u32 {
        let next = self.base_numbers.len() as u32;
        *self.base_numbers.entry(address.bases.clone()).or_insert(next)
    }

    fn precede_barrier(&self, f: &Function, graph: &mut Graph, node: usize) {
        if let Some(barrier) = self.barrier {
            graph.add_forward(barrier_edge(f, graph, node, barrier), barrier);
        }
    }

    fn become_barrier(&mut self, f: &Function, graph: &mut Graph, node: usize) {
        self.precede_barrier(f, graph, node);
        self.barrier = Some(node);
        for lists in self.lists.iter_mut().filter(|lists| lists.len != 0) {
            lists.all().for_each(|later| graph.add_newest(barrier_edge(f, graph, node, later.node), later.node));
            lists.by_object.clear();
            lists.len = 0;
        }
    }

    fn order_access(&mut self, f: &Function, graph: &mut Graph, access: Access) {
        let is_store = f.inst(access.inst).may_store();
        let objects = self.aliases.objects(f, access.inst);
        let lists = &self.lists;
        let mut order = |kind: usize, later: &Access| {
            let is_load = kind % 2 == 1;
            if (is_store || !is_load)
                && !access.footprint.misses(&later.footprint)
                && self.aliases.may_alias(f, access.inst, later.inst)
            {
                graph.add_newest(Edge::new(access.node, Kind::Memory, is_load.into()), later.node);
            }
        };
        let conflicting = |kind: &usize| is_store || kind.is_multiple_of(2);
        let own = usize::from(!is_store);
        let Some(objects) = objects else {
            for kind in [SHARED, PRIVATE, SHARED + 1, PRIVATE + 1].into_iter().filter(conflicting) {
                lists[kind].all().for_each(|later| order(kind, later));
            }
            return self.lists[SHARED + own].push(None, access);
        };
        let family = |is_shared: bool| if is_shared { SHARED } else { PRIVATE };
        for &(object, is_shared) in &objects {
            for kind in [family(is_shared), family(is_shared) + 1].into_iter().filter(conflicting) {
                lists[kind].on(Some(object)).for_each(|later| order(kind, later));
            }
        }
        for kind in [SHARED + 1, SHARED].into_iter().filter(conflicting) {
            lists[kind].on(None).for_each(|later| order(kind, later));
        }
        objects.iter().for_each(|(object, is_shared)| self.lists[family(*is_shared) + own].push(Some(*object), access));
    }

    /// If some lists together are too long, makes their middle access a barrier for those after it.
    fn limit(&mut self, f: &Function, graph: &mut Graph, kinds: std::ops::Range<usize>) {
        if self.lists[kinds.clone()].iter().map(|lists| lists.len).sum::<usize>() < LIMIT {
            return;
        }
        let mut nodes: Vec<usize> =
            self.lists[kinds.clone()].iter().flat_map(Lists::all).map(|access| access.node).collect();
        nodes.sort_unstable();
        let middle = nodes[nodes.len() - LIMIT / 2];
        let barrier = self.barrier.map_or(middle, |old| old.min(middle));
        if self.barrier != Some(barrier) {
            self.precede_barrier(f, graph, barrier);
            self.barrier = Some(barrier);
        }
        for lists in &mut self.lists[kinds] {
            for later in lists.all().filter(|later| later.node > barrier) {
                graph.add_forward(barrier_edge(f, graph, barrier, later.node), later.node);
            }
            lists.by_object.retain(|_, accesses| {
                accesses.retain(|access| access.node < barrier);
                !accesses.is_empty()
            });
            lists.len = lists.all().count();
        }
    }
}
