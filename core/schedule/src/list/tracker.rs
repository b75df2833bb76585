//! The estimate of register pressure that steers each choice.
//!
//! It is coarser than [`mird_analysis::pressure`], and llc's to the last quirk: a register counts in full while
//! any lane is live, and one that the region does not name does not count. What a node would change is worked out
//! only near a limit, and then kept until a node that shares a register with it is scheduled.

use std::ops::Range;

use mird_analysis::live::{LiveIntervals, LiveRange, SlotIndex, accessed_lanes};
use mird_mir::{Function, Inst, InstRef, VReg};
use mird_target::{LaneMask, NUM_UNITS, PhysReg, unit_pressure_sets, unit_weight};
use smallvec::SmallVec;

use super::load::Load;
use super::zone::Side;
use crate::region::Region;

/// A virtual register or a unit of a physical one that the region names.
#[derive(Default)]
struct Value {
    /// A unit, or [`NUM_UNITS`] more than the number of a virtual register.
    key: usize,
    weight: Load,
    all_lanes: LaneMask,
    /// By [`Side`], the lanes that are live at the edge of what is scheduled.
    live: [LaneMask; 2],
    live_out: LaneMask,
    /// The nodes that read it without writing it.
    users: SmallVec<[u32; 4]>,
    /// The nodes that read it and the lanes that they name, the last first. Scheduled ones leave from the end.
    reads: SmallVec<[(u32, LaneMask); 2]>,
    /// The nodes whose known change rests on it.
    watchers: SmallVec<[u32; 4]>,
}

impl Value {
    fn virt(&self) -> Option<VReg> {
        self.key.checked_sub(NUM_UNITS).map(|number| VReg(number as u32))
    }

    /// The lanes whose range passes `test`, or `None` for a unit whose range was never computed.
    /// Only ranges that have some of the lanes `among` are tried.
    #[inline]
    fn lanes_where(
        &self,
        live: &LiveIntervals,
        among: LaneMask,
        test: impl Fn(&LiveRange) -> bool,
    ) -> Option<LaneMask> {
        let whole = match self.virt() {
            None => live.units.get(self.key)?,
            Some(reg) => match live.virt.get(reg)? {
                interval if interval.has_subranges() => {
                    let passing =
                        interval.subranges.iter().filter(|part| part.lanes.overlaps(among) && test(&part.range));
                    return Some(passing.fold(LaneMask::NONE, |lanes, part| lanes | part.lanes));
                }
                interval => &interval.main,
            },
        };
        Some(if test(whole) { self.all_lanes } else { LaneMask::NONE })
    }

    #[inline]
    fn live_at(&self, live: &LiveIntervals, among: LaneMask, index: SlotIndex) -> LaneMask {
        self.lanes_where(live, among, |range| range.live_at(index)).unwrap_or(LaneMask::ALL)
    }

    fn last_read_at(&self, live: &LiveIntervals, among: LaneMask, index: SlotIndex) -> LaneMask {
        let ends = |range: &LiveRange| range.segment_at(index).is_some_and(|segment| segment.end == index.reg());
        self.lanes_where(live, among, ends).unwrap_or_default()
    }

    fn live_through(&self, live: &LiveIntervals, index: SlotIndex) -> LaneMask {
        let passes = |range: &LiveRange| {
            range
                .segment_at(index.reg())
                .is_some_and(|segment| segment.start < index.early() && segment.end != index.dead())
        };
        self.lanes_where(live, LaneMask::ALL, passes).unwrap_or_default()
    }

    /// The lanes outside `known` that are live into an access which reads. As in llc, it is taken to read them all.
    #[inline]
    fn needed(&self, live: &LiveIntervals, access: Access, known: LaneMask, index: SlotIndex) -> LaneMask {
        if access.reads.any() && !known.contains(self.all_lanes) {
            self.live_at(live, !known, index)
        } else {
            LaneMask::NONE
        }
    }

    /// What an access would add at the bottom.
    fn change_above(&self, live: &LiveIntervals, access: Access, index: SlotIndex) -> Load {
        let below = self.live[Side::Bottom as usize];
        if below.any() && !access.writes.contains(below) {
            return Load::default();
        }
        let (read, written) = (self.needed(live, access, LaneMask::NONE, index), self.given(live, access, index));
        self.weight.when(below.is_empty() && read.any())
            - self.weight.when(below.any() && (below & (!written | read)).is_empty())
    }

    /// The lanes that an access writes for instructions below.
    #[inline]
    fn given(&self, live: &LiveIntervals, access: Access, index: SlotIndex) -> LaneMask {
        if access.writes.any() {
            access.writes & self.live_at(live, access.writes, index.dead())
        } else {
            LaneMask::NONE
        }
    }
}

/// The lanes of a value that an instruction's operands name. Those of dead writes are left out.
#[derive(Clone, Copy)]
struct Access {
    value: usize,
    reads: LaneMask,
    writes: LaneMask,
}

#[derive(Clone, Copy, Default)]
struct Effect {
    /// At least as much as the node can add.
    bound: Load,
    /// What it would add at the bottom, by bookkeeping alone.
    tally: Load,
    /// Whether that is trusted: the node names no physical register and writes no sub-register.
    trusts_tally: bool,
    is_scheduled: bool,
    /// By [`Side`], what it would add according to the live intervals.
    known: [Option<Load>; 2],
}

/// The pressure at both edges of a growing schedule.
#[derive(Default)]
pub struct Tracker {
    /// For each key, where its value is if it has one.
    slots: Vec<u32>,
    values: Vec<Value>,
    insts: Vec<Inst>,
    effects: Vec<Effect>,
    accesses: Vec<Access>,
    /// For each node, where its accesses are, unless a flag that they rest on may change as instructions move.
    spans: Vec<Option<Range<usize>>>,
    loads: [Load; 2],
    /// By [`Side`], whether its load, or a change that was asked for, may differ since this was last cleared.
    pub has_news: [bool; 2],
}

impl Tracker {
    /// Finds what is live into and out of a region, whose nodes are `insts`.
    pub fn start(&mut self, f: &Function, live: &LiveIntervals, region: Region, insts: &[Inst]) {
        self.slots.resize(NUM_UNITS + f.num_vregs(), 0);
        self.values.clear();
        insts.clone_into(&mut self.insts);
        self.accesses.clear();
        self.spans.clear();
        self.spans.resize(insts.len(), None);
        self.effects.clear();
        self.effects.resize(insts.len(), Effect::default());
        if let Some(boundary) = region.end.inst() {
            self.survey(f.inst(boundary), live, None);
        }
        for (node, inst) in insts.iter().enumerate().rev() {
            self.effects[node] = self.survey(f.inst(*inst), live, Some(node as u32));
        }
        self.loads = Default::default();
        for value in &mut self.values {
            value.live[Side::Bottom as usize] = value.live_out;
            self.loads[Side::Top as usize] += value.weight.when(value.live[Side::Top as usize].any());
            if value.live_out.any() {
                self.loads[Side::Bottom as usize] += value.weight;
                value.users.iter().for_each(|user| self.effects[*user as usize].tally += -value.weight);
            }
        }
        if let Some(boundary) = region.end.inst() {
            for position in self.list_accesses(f.inst(boundary)) {
                self.pass_upwards(live, self.accesses[position], live.indexes.of(f, boundary));
            }
        }
    }

    /// Takes the lanes that are live at the top up past an instruction, and notes those that it shows to be live out.
    fn survey(&mut self, inst: InstRef<'_>, live: &LiveIntervals, node: Option<u32>) -> Effect {
        let index = live.indexes.of(inst.function, inst.id);
        let mut explicit = inst.regs().map(|(_, operand)| operand).filter(|operand| !operand.is_implicit());
        let trusts_tally =
            !explicit.any(|operand| operand.reg.is_physical() || (operand.is_def() && operand.sub.is_some()));
        let mut effect = Effect { trusts_tally, ..Effect::default() };
        let span = self.list_accesses(inst);
        let is_fickle =
            inst.is_bundled() || inst.defs().any(|(_, def)| def.is_undef() || (def.is_dead() && def.reg.is_virtual()));
        if let Some(node) = node.filter(|_| !is_fickle) {
            self.spans[node as usize] = Some(span.clone());
        }
        for &access in &self.accesses[span] {
            let value = &mut self.values[access.value];
            let (below, written) = (value.live[Side::Top as usize], value.given(live, access, index));
            let read = value.needed(live, access, below & !written, index);
            value.live_out |= written & !below;
            if read.any() && (below & !written).is_empty() {
                value.live_out |= value.live_through(live, index);
            }
            value.live[Side::Top as usize] = below & !written | read;
            effect.bound += value.weight;
            effect.tally += value.weight.when(access.reads.any()) - value.weight.when(written.any());
            if let Some(node) = node.filter(|_| access.reads.any() && value.virt().is_some()) {
                value.reads.push((node, access.reads));
                value.users.extend(access.writes.is_empty().then_some(node));
            }
        }
        effect
    }

    #[inline]
    fn accesses_of(&mut self, f: &Function, node: usize) -> Range<usize> {
        self.spans[node].clone().unwrap_or_else(|| self.list_accesses(f.inst(self.insts[node])))
    }

    /// Appends an instruction's accesses to the list, and tells where they are.
    fn list_accesses(&mut self, inst: InstRef<'_>) -> Range<usize> {
        let (f, start) = (inst.function, self.accesses.len());
        let mut note = |operand: mird_mir::RegOperand| {
            if operand.is_use() && !operand.reads() {
                return;
            }
            let (keys, lanes) = match (operand.virt(), operand.phys()) {
                (Some(reg), _) => {
                    let sub = if operand.is_undef() { Default::default() } else { operand.sub };
                    (NUM_UNITS + reg.0 as usize..NUM_UNITS + reg.0 as usize + 1, accessed_lanes(f, reg, sub))
                }
                (_, Some(reg)) if f.is_allocatable(reg) => (reg.units(), LaneMask::ALL),
                _ => return,
            };
            for key in keys {
                let value = self.value_of(f, key);
                let accesses = &mut self.accesses;
                let position =
                    (start..accesses.len()).find(|known| accesses[*known].value == value).unwrap_or_else(|| {
                        accesses.push(Access { value, reads: LaneMask::NONE, writes: LaneMask::NONE });
                        accesses.len() - 1
                    });
                if operand.is_use() {
                    accesses[position].reads |= lanes;
                } else if !operand.is_dead() {
                    accesses[position].writes |= lanes;
                }
            }
        };
        if inst.is_bundled() {
            inst.bundle_regs().for_each(|(_, operand)| note(operand));
        } else {
            inst.regs().for_each(|(_, operand)| note(operand));
        }
        start..self.accesses.len()
    }

    #[inline]
    fn value_of(&mut self, f: &Function, key: usize) -> usize {
        let slot = self.slots[key] as usize;
        if self.values.get(slot).is_some_and(|value| value.key == key) {
            return slot;
        }
        let mut value = Value { key, all_lanes: LaneMask::ALL, ..Value::default() };
        match value.virt().map(|reg| f.try_class(reg)) {
            None => value.weight = Load::in_sets(unit_weight(key), unit_pressure_sets(key)),
            Some(Some(class)) => {
                (value.weight, value.all_lanes) = (Load::in_sets(class.weight(), class.pressure_sets()), class.lanes())
            }
            Some(None) => {}
        }
        self.slots[key] = self.values.len() as u32;
        self.values.push(value);
        self.values.len() - 1
    }

    /// The virtual registers that are live out of the region, each with the nodes that only read it.
    pub fn live_outs(&self) -> impl Iterator<Item = (VReg, &[u32])> {
        self.values
            .iter()
            .filter(|value| value.live_out.any())
            .filter_map(|value| Some((value.virt()?, &value.users[..])))
    }

    /// The pressure at the edge of what a side has scheduled.
    #[inline]
    pub fn load(&self, side: Side) -> Load {
        self.loads[side as usize]
    }

    /// What scheduling a node would add at a side, or `None` if that is sure to be less than `harmless`.
    #[inline]
    pub fn change(
        &mut self,
        f: &Function,
        live: &LiveIntervals,
        node: usize,
        side: Side,
        harmless: Option<Load>,
    ) -> Option<Load> {
        let effect = &self.effects[node];
        if side == Side::Bottom && effect.trusts_tally {
            Some(effect.tally)
        } else if harmless.is_some_and(|room| effect.bound.sgprs < room.sgprs && effect.bound.vgprs < room.vgprs) {
            None
        } else {
            effect.known[side as usize].or_else(|| Some(self.work_out_change(f, live, node, side)))
        }
    }

    #[inline(never)]
    fn work_out_change(&mut self, f: &Function, live: &LiveIntervals, node: usize, side: Side) -> Load {
        let index = live.indexes.of(f, self.insts[node]);
        let (mut change, mut lasts) = (Load::default(), true);
        for position in self.accesses_of(f, node) {
            let access = self.accesses[position];
            let value = &mut self.values[access.value];
            let now = value.live[side as usize];
            value.watchers.push(node as u32);
            if side == Side::Bottom {
                change += value.change_above(live, access, index);
            } else if now.is_empty() {
                change += value.weight.when(value.given(live, access, index).any());
            } else if access.reads.any()
                && value.last_read_at(live, now & (access.reads | access.writes), index).contains(now)
            {
                let (weight, is_unit) = (value.weight, value.virt().is_none());
                let is_read_earlier = self.is_read_earlier(f, access.value, node);
                change += -weight.when(!is_read_earlier);
                lasts &= !(is_unit && is_read_earlier);
            }
        }
        self.has_news[side as usize] |= !lasts;
        self.effects[node].known[side as usize] = lasts.then_some(change);
        change
    }

    /// Whether an unscheduled node before `node` reads a lane of a value that is live at the top.
    fn is_read_earlier(&mut self, f: &Function, value: usize, node: usize) -> bool {
        let (value, effects) = (&mut self.values[value], &self.effects);
        if value.virt().is_none() {
            // llc looks for reads of the register that has the unit's number.
            let namesake = PhysReg(value.key as u16);
            let unscheduled = self.insts[..node].iter().zip(effects).filter(|(_, effect)| !effect.is_scheduled);
            let mut operands = unscheduled.flat_map(|(inst, _)| f.inst(*inst).bundle_regs());
            return operands.any(|(_, operand)| operand.reg == namesake && operand.is_use() && !operand.is_undef());
        }
        while value.reads.last().is_some_and(|(reader, _)| effects[*reader as usize].is_scheduled) {
            value.reads.pop();
        }
        let mut earlier = value.reads.iter().rev().take_while(|(reader, _)| (*reader as usize) < node);
        earlier.any(|(reader, lanes)| {
            !effects[*reader as usize].is_scheduled && lanes.overlaps(value.live[Side::Top as usize])
        })
    }

    /// Takes a side's edge past a node, whose instruction is in its place.
    pub fn pass(&mut self, f: &Function, live: &LiveIntervals, node: usize, side: Side) {
        let index = live.indexes.of(f, self.insts[node]);
        self.effects[node] = Effect { is_scheduled: true, ..Effect::default() };
        self.has_news[side as usize] = true;
        for position in self.accesses_of(f, node) {
            let access = self.accesses[position];
            for watcher in self.values[access.value].watchers.drain(..) {
                let forgotten = std::mem::take(&mut self.effects[watcher as usize].known);
                self.has_news = [0, 1].map(|side| self.has_news[side] || forgotten[side].is_some());
            }
            match side {
                Side::Top => self.pass_downwards(live, access, index),
                Side::Bottom => self.pass_upwards(live, access, index),
            }
        }
    }

    fn pass_downwards(&mut self, live: &LiveIntervals, access: Access, index: SlotIndex) {
        let value = &mut self.values[access.value];
        let above = value.live[Side::Top as usize];
        let (read, written) = (value.needed(live, access, above, index), value.given(live, access, index));
        let ended = if access.reads.any() {
            value.last_read_at(live, access.reads | access.writes, index)
        } else {
            LaneMask::NONE
        };
        let kept = (above | read) & !ended;
        let load = &mut self.loads[Side::Top as usize];
        *load += value.weight.when(above.is_empty() && read.any());
        *load += -value.weight.when(above.any() && ended.contains(above));
        *load += value.weight.when(kept.is_empty() && written.any());
        value.live[Side::Top as usize] = kept | written;
    }

    fn pass_upwards(&mut self, live: &LiveIntervals, access: Access, index: SlotIndex) {
        let value = &mut self.values[access.value];
        let (below, written) = (value.live[Side::Bottom as usize], value.given(live, access, index));
        let kept = below & !written;
        let read = value.needed(live, access, kept, index);
        let (dies, is_born) = (written.any() && kept.is_empty(), read.any() && kept.is_empty());
        let change = value.weight.when(is_born) - value.weight.when(dies);
        // A write of lanes that were not known to be live shows that they were.
        self.loads[Side::Bottom as usize] += change + value.weight.when(!below.contains(written));
        value.live[Side::Bottom as usize] = kept | read;
        if dies != is_born {
            value.users.iter().for_each(|user| self.effects[*user as usize].tally += -change);
        }
    }
}
