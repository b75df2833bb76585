//! Replaces the stores of one value to one slot by fewer or colder ones, once all registers have their places.

use indexmap::{IndexMap, IndexSet};
use mird_analysis::allocation::Assignment;
use mird_analysis::context::observer::Decision;
use mird_analysis::live::{EditHooks, Relabel};
use mird_analysis::{LiveIntervals, LiveRange, PassResult, SlotIndex, ValueId};
use mird_mir::{At, Block, FrameIndex, Function, Inst, Probability, VReg};
use mird_target::op;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::access::{Transfer, build};
use crate::greedy::split::last_split_point;
use crate::greedy::work::Work;

/// One store in place of several is worth it even if it runs a little more often: they count as this share.
const MERGED_PERCENT: u64 = 90;

type Group = IndexSet<Inst, FxBuildHasher>;

/// Every store that the spiller has made, by slot and by the value of the slot's original.
#[derive(Default)]
pub struct Stores {
    /// Each slot's original, with its liveness at the first store. It may have been cleared since.
    originals: FxHashMap<FrameIndex, (VReg, LiveRange)>,
    groups: IndexMap<(FrameIndex, Option<ValueId>), Group, FxBuildHasher>,
}

impl Stores {
    fn group(&mut self, work: &Work, store: Inst, slot: FrameIndex) -> Option<&mut Group> {
        let value = self.originals.get(&slot)?.1.value_at(work.live.index(work.f, store).reg());
        Some(self.groups.entry((slot, value)).or_default())
    }

    pub fn note(&mut self, work: &Work, store: Inst, slot: FrameIndex, original: VReg) {
        self.originals.entry(slot).or_insert_with(|| (original, work.live[original].main.clone()));
        if let Some(group) = self.group(work, store, slot) {
            group.insert(store);
        }
    }

    pub fn forget(&mut self, work: &Work, store: Inst, slot: FrameIndex) {
        if let Some(group) = self.group(work, store, slot) {
            group.swap_remove(&store);
        }
    }

    pub fn relabel(&mut self, relabel: &Relabel) {
        self.originals.values_mut().for_each(|(_, range)| range.relabel(relabel));
    }

    pub fn merge(self, work: &mut Work) -> PassResult {
        let mut siblings: FxHashMap<VReg, Vec<VReg>> = FxHashMap::default();
        for reg in work.f.vregs().filter(|reg| !self.groups.is_empty() && work.f.defs(*reg).next().is_some()) {
            if let Some(original) = work.seats.assignment.split_from(reg) {
                siblings.entry(original).or_default().push(reg);
            }
        }
        for ((slot, value), mut stores) in self.groups {
            work.cancel.poll()?;
            stores.retain(|store| work.f.try_block_of(*store).is_some());
            let (Some(value), Some((original, range)), Some(&first)) =
                (value, self.originals.get(&slot), stores.first())
            else {
                continue;
            };
            let holders = siblings.get(original).map_or(&[][..], Vec::as_slice);
            let Plan { mut surplus, hoisted } = Value { work, range, def: range.def(value), holders }.plan(stores);
            if !surplus.is_empty() {
                work.slots.cover(slot, range, Some(value));
            }
            for (block, reg) in hoisted {
                let point = last_split_point(work.f, work.live, range, block);
                let at = work.live.indexes.inst_at(point).map_or(At::End(block), At::Before);
                let inst =
                    build(work, Transfer::Store { kills: false }, (reg.into(), work.f.class(reg)), slot, at, first)?;
                work.live.indexes.insert(work.f, inst);
                work.observer.record(work.f, reg, || Decision::Stored { inst, slot });
            }
            surplus.iter().for_each(|&store| work.f.set_opcode(store, op::KILL));
            work.live.eliminate_dead_defs(work.f, &mut surplus, &[], &mut KeepPlaces(work.seats.assignment));
        }
        Ok(())
    }
}

/// Leaves the pieces of a register that falls apart where it was.
struct KeepPlaces<'a>(&'a mut Assignment);

impl EditHooks for KeepPlaces<'_> {
    fn did_split_off(&mut self, _: &Function, _: &LiveIntervals, new: VReg, old: VReg) {
        if let Some(original) = self.0.split_from(old) {
            self.0.set_split_from(new, original);
        }
        self.0.set_phys(new, self.0.phys(old));
    }
}

#[derive(Default)]
struct Plan {
    surplus: Vec<Inst>,
    /// The blocks at whose ends to store instead, and from which register.
    hoisted: Vec<(Block, VReg)>,
}

/// The stores that a subtree of the dominator tree keeps, and how often they run.
#[derive(Default)]
struct Subtree {
    old: Vec<Inst>,
    new: Vec<(Block, VReg)>,
    cost: u64,
}

/// One value of an original.
struct Value<'v, 'a> {
    work: &'v Work<'a>,
    range: &'v LiveRange,
    def: SlotIndex,
    /// The registers that were split from the original.
    holders: &'v [VReg],
}

impl Value<'_, '_> {
    fn plan(&self, stores: Group) -> Plan {
        let (flow, mut plan) = (self.work.flow, Plan::default());
        let root = self.work.live.indexes.block_at(self.def);
        let firsts = self.first_in_each_block(stores, &mut plan.surplus);
        // By depth, so that the last entry never has a descendant left.
        let mut subtrees = std::collections::BTreeMap::new();
        for (&block, &store) in firsts.iter().filter(|(block, _)| flow.dominators.is_reachable(**block)) {
            let above =
                std::iter::successors(Some(block), |block| flow.dominators.parent(*block).filter(|_| *block != root));
            if above.skip(1).any(|block| firsts.contains_key(&block)) {
                plan.surplus.push(store);
            } else if flow.dominators.dominates(root, block) {
                let own = Subtree { old: vec![store], new: Vec::new(), cost: flow.frequencies.of(block) };
                subtrees.insert((flow.dominators.depth(block), block), own);
            }
        }
        while let Some(((depth, block), mut subtree)) = subtrees.pop_last() {
            let share = if subtree.old.len() + subtree.new.len() > 1 { MERGED_PERCENT } else { 100 };
            if !firsts.contains_key(&block)
                && subtree.cost > Probability::ratio(share, 100).scale(flow.frequencies.of(block))
                && let Some(holder) = self.holder_at_end(block)
            {
                plan.surplus.append(&mut subtree.old);
                (subtree.new, subtree.cost) = (vec![(block, holder)], flow.frequencies.of(block));
            }
            let Some(parent) = flow.dominators.parent(block).filter(|_| block != root) else {
                return Plan { hoisted: subtree.new, ..plan };
            };
            let above: &mut Subtree = subtrees.entry((depth - 1, parent)).or_default();
            above.old.append(&mut subtree.old);
            above.new.append(&mut subtree.new);
            above.cost = above.cost.saturating_add(subtree.cost);
        }
        plan
    }

    fn first_in_each_block(&self, stores: Group, later: &mut Vec<Inst>) -> IndexMap<Block, Inst, FxBuildHasher> {
        let (f, mut firsts) = (&*self.work.f, IndexMap::default());
        for store in stores {
            let first = firsts.entry(f.block_of(store)).or_insert(store);
            if self.work.live.index(f, store) < self.work.live.index(f, *first) {
                later.push(std::mem::replace(first, store));
            } else if *first != store {
                later.push(store);
            }
        }
        firsts
    }

    /// A register that has all of the value where a store at the end of `block` would go.
    fn holder_at_end(&self, block: Block) -> Option<VReg> {
        let point = Some(last_split_point(self.work.f, self.work.live, self.range, block))
            .filter(|point| *point >= self.def)?;
        self.holders.iter().copied().find(|&reg| {
            let interval = &self.work.live[reg];
            interval.live_at(point) && interval.subranges.iter().all(|sub| sub.live_at(point))
        })
    }
}
