//! Makes two virtual registers one, by a [`Plan`]: merges their ranges and erases the copies between them.

use mird_analysis::{LiveInterval, LiveRange, PassError, PassResult, SlotIndex, SubRange, ValueId};
use mird_isa::set_flag_where;
use mird_mir::{Inst, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg};
use smallvec::SmallVec;

use super::pair::VirtualPair;
use super::values::{Candidates, Fate, GONE, KEPT, Plan, Value};
use super::{Coalescer, Excess};

/// An interval with this many values is tried only [`LARGE_VISITS`] times, which bounds the pass's time.
const LARGE_VALUES: usize = 100;
const LARGE_VISITS: u32 = 256;

impl Plan {
    fn side(&self, side: usize) -> impl Iterator<Item = (ValueId, &Value)> {
        self.values[side].iter().enumerate().map(|(at, value)| (ValueId(at as u32), value))
    }

    /// Merges the second range into the first, once they no longer disagree anywhere.
    fn unite(&self, [kept, gone]: [&mut LiveRange; 2]) {
        let defs: SmallVec<[SlotIndex; 8]> =
            self.survivors.iter().map(|&(side, id)| [&*kept, &*gone][side].def(id)).collect();
        let [ours, theirs] = self.values.each_ref().map(|values| -> SmallVec<[ValueId; 8]> {
            values.iter().map(|value| value.number.unwrap_or(ValueId(0))).collect()
        });
        kept.join(gone, &ours, &theirs, &defs);
    }
}

impl Coalescer<'_> {
    /// Joins the registers of a copy, unless they interfere.
    pub(super) fn join(&mut self, copy: Inst, pair: &VirtualPair) -> PassResult<bool> {
        let (kept, gone) = (pair.kept, pair.gone);
        if self.is_worn_out(kept.reg) || self.is_worn_out(gone.reg) {
            return Ok(false);
        }
        let ranges = [&self.live[kept.reg].main, &self.live[gone.reg].main];
        let Some(mut plan) = (Candidates { f: self.f, live: self.live, pair, ranges, only_lanes: None }).plan() else {
            return Ok(false);
        };
        let mut excess = Excess { main: self.stale.contains(&gone.reg), ..Excess::default() };
        self.join_lanes(pair, &mut plan, &mut excess)
            .ok_or_else(|| PassError::at(copy, "the liveness of a register's lanes contradicts that of the whole"))?;
        self.join_main_ranges(pair, plan);
        self.f.set_class(kept.reg, pair.class);
        self.joined.push((kept.reg, pair.class));
        if kept.sub.is_some() {
            self.rename(kept.reg, kept.reg, kept.sub, &mut excess);
        }
        self.rename(gone.reg, kept.reg, gone.sub, &mut excess);
        let interval = &mut self.live.virt[kept.reg];
        if excess.lanes.any() {
            for sub in interval.subranges.iter_mut().filter(|sub| sub.lanes.overlaps(excess.lanes)) {
                sub.shrink_to_uses(self.f, &self.live.indexes, kept.reg);
                excess.main = true;
            }
            interval.remove_empty_subranges();
        }
        if excess.main {
            self.shrink(kept.reg, None);
        }
        Ok(true)
    }

    fn is_worn_out(&mut self, reg: VReg) -> bool {
        self.live[reg].num_values() >= LARGE_VALUES && {
            let visits = self.large_visits.entry(reg).or_default();
            *visits = visits.saturating_add(1);
            *visits > LARGE_VISITS
        }
    }

    /// Gives the kept register the sub-ranges of the joined one, if that needs any.
    fn join_lanes(&mut self, pair: &VirtualPair, plan: &mut Plan, excess: &mut Excess) -> Option<()> {
        let (kept, gone) = (pair.kept, pair.gone);
        let had_lanes = self.live[kept.reg].has_subranges() || self.live[gone.reg].has_subranges();
        if !had_lanes && !(pair.class.has_disjunct_sub_regs() && kept.sub.is_none() && gone.sub.is_some()) {
            return Some(());
        }
        let whole = |place: SubReg| if place.is_some() { place.lanes() } else { pair.class.lanes() };
        let interval = &mut self.live[kept.reg];
        interval.subranges.iter_mut().for_each(|sub| sub.lanes = kept.sub.compose_lanes(sub.lanes));
        if !interval.has_subranges() {
            let range = interval.main.clone();
            interval.add_subrange(whole(kept.sub), range);
        }
        if !self.live[gone.reg].has_subranges() {
            self.merge_lanes(pair, whole(gone.sub), &self.live[gone.reg].main.clone())?;
        }
        for at in 0..self.live[gone.reg].subranges.len() {
            let SubRange { lanes, range } = self.live[gone.reg].subranges[at].clone();
            self.merge_lanes(pair, gone.sub.compose_lanes(lanes), &range)?;
        }
        let mut interval = self.live.virt.take(kept.reg);
        excess.main |= mark_values_without_lanes(&interval, &mut plan.values[KEPT]);
        for side in [KEPT, GONE].into_iter().take(1 + usize::from(had_lanes)) {
            for (id, value) in
                plan.side(side).filter(|(_, value)| value.fate == Fate::Erase || value.is_spent_placeholder())
            {
                let ranges = [&interval.main, &self.live[gone.reg].main];
                let original = value.other.filter(|_| value.is_duplicate).map(|other| ranges[1 - side].def(other));
                let def = ranges[side].def(id);
                excess.lanes |= self.drop_def_from_lanes(&mut interval, def, value.fate, original);
            }
        }
        self.live.virt.put(interval);
        Some(())
    }

    /// Merges the liveness of some `lanes` of the register that goes into the sub-ranges of the kept one.
    fn merge_lanes(&mut self, pair: &VirtualPair, lanes: LaneMask, incoming: &LiveRange) -> Option<()> {
        let (reg, mut occupied) = (pair.kept.reg, SmallVec::<[LaneMask; 4]>::new());
        self.live.virt[reg].refine_subranges(self.f, &self.live.indexes, lanes, pair.kept.sub, |sub| {
            if sub.is_empty() { sub.range = incoming.clone() } else { occupied.push(sub.lanes) }
        });
        for lanes in occupied {
            let at = self.live[reg].subranges.iter().position(|sub| sub.lanes == lanes)?;
            let ranges = [&self.live[reg].subranges[at].range, incoming];
            let mut plan = Candidates { f: self.f, live: self.live, pair, ranges, only_lanes: Some(lanes) }.plan()?;
            let mut ranges = [std::mem::take(&mut self.live[reg].subranges[at].range), incoming.clone()];
            let ends = self.prune(&mut plan, ranges.each_mut());
            for side in [KEPT, GONE] {
                for (id, _) in plan.side(side).filter(|(_, value)| value.is_spent_placeholder()) {
                    ranges[side].mark_unused(id);
                    ranges[side].remove_value(id);
                }
            }
            plan.unite(ranges.each_mut());
            let [mut joined, _] = ranges;
            self.extend(&mut joined, ends);
            self.live[reg].subranges[at].range = joined;
        }
        Some(())
    }

    pub(super) fn extend(&mut self, range: &mut LiveRange, ends: Vec<SlotIndex>) {
        self.live.calculator.extend_to_all(self.f, &self.live.indexes, range, ends, &[]);
    }

    /// Prepares the sub-ranges for erasing the instruction at `def`, which may be a duplicate of that at
    /// `original`. Returns the lanes that may then be live for too long.
    fn drop_def_from_lanes(
        &mut self,
        interval: &mut LiveInterval,
        def: SlotIndex,
        fate: Fate,
        original: Option<SlotIndex>,
    ) -> LaneMask {
        let (mut excess, mut any_pruned) = (LaneMask::NONE, false);
        for sub in &mut interval.subranges {
            let query = sub.query(def);
            // Lanes that begin here were copied from undefined ones, or have a twin to take their place.
            let begins = |value: &ValueId| query.value_in.is_none() || (original.is_some() && sub.def(*value) == def);
            if query.value_out_or_dead.as_ref().is_some_and(begins) {
                let ends = sub.withdraw_value(self.f, &self.live.indexes, def);
                if original.is_some_and(|original| sub.query(original).value_out_or_dead.is_some()) {
                    self.extend(sub, ends);
                }
                excess |= sub.lanes;
                any_pruned = true;
            } else if let Some(value) = query.value_in {
                let passes_as_phi = fate == Fate::Erase && sub.is_phi(value) && query.value_out() == Some(value);
                if query.value_out().is_none() || passes_as_phi {
                    excess |= sub.lanes;
                }
            }
        }
        if any_pruned {
            interval.remove_empty_subranges();
        }
        excess
    }

    /// Cuts out what the ranges disagree about. Returns the points to extend the joined range to.
    fn prune(&self, plan: &mut Plan, ranges: [&mut LiveRange; 2]) -> Vec<SlotIndex> {
        let mut ends = Vec::new();
        if !plan.values.iter().flatten().any(|value| value.is_pruned) {
            return ends;
        }
        plan.spread_pruning();
        for side in [KEPT, GONE] {
            for (id, value) in plan.side(side) {
                let def = ranges[side].def(id);
                match value.fate {
                    Fate::Replace => {
                        ranges[1 - side].prune_value(self.f, &self.live.indexes, def, &mut ends);
                        ends.extend((!def.is_block() && !plan.replaces_placeholder(side, value)).then_some(def));
                    }
                    Fate::Erase | Fate::Merge if value.is_pruned => {
                        ranges[side].prune_value(self.f, &self.live.indexes, def, &mut ends);
                    }
                    _ => {}
                }
            }
        }
        ends
    }

    fn join_main_ranges(&mut self, pair: &VirtualPair, mut plan: Plan) {
        let mut intervals = [pair.kept.reg, pair.gone.reg].map(|reg| self.live.virt.take(reg));
        let ends = self.prune(&mut plan, intervals.each_mut().map(|interval| &mut interval.main));
        let mut sources = SmallVec::<[VReg; 4]>::new();
        for (side, interval) in intervals.iter_mut().enumerate() {
            for (id, value) in
                plan.side(side).filter(|(_, value)| value.fate != Fate::Keep || value.is_spent_placeholder())
            {
                let Some(inst) = self.live.indexes.inst_at(interval.def(id)) else { continue };
                match value.fate {
                    Fate::Replace => {
                        self.make_partial_write(inst, interval.reg, plan.replaces_placeholder(side, value))
                    }
                    Fate::Keep => remove_placeholder(interval, id, side == KEPT),
                    _ => sources.extend(self.f.inst(inst).as_copy().and_then(|(_, from)| from.virt())),
                }
                if matches!(value.fate, Fate::Keep | Fate::Erase) {
                    self.live.erase_inst(self.f, inst);
                }
            }
        }
        for reg in sources.into_iter().rev().filter(|reg| *reg != pair.kept.reg && *reg != pair.gone.reg) {
            self.shrink(reg, None);
        }
        for side in [GONE, KEPT] {
            self.debug_values.drop_those_misled(self.f, &intervals[side], &plan.values[side], &intervals[1 - side]);
            if self.has_kill_flags {
                self.f.clear_kills(intervals[side].reg);
            }
        }
        plan.unite(intervals.each_mut().map(|interval| &mut interval.main));
        let [mut joined, _] = intervals;
        self.extend(&mut joined, ends);
        self.live.virt.put(joined);
    }

    /// Other lanes now live through an instruction, unless all that they held was a placeholder.
    fn make_partial_write(&mut self, inst: Inst, reg: VReg, replaces_placeholder: bool) {
        let is_output = |operand: RegOperand| operand.is_def() && operand.reg == reg;
        set_flag_where(self.f, inst, RegFlags::DEAD, false, is_output);
        if !replaces_placeholder {
            set_flag_where(self.f, inst, RegFlags::UNDEF, false, |operand| is_output(operand) && operand.sub.is_some());
        }
    }
}

impl Plan {
    fn replaces_placeholder(&self, side: usize, value: &Value) -> bool {
        let other = value.other.map(|other| &self.values[1 - side][other.index()]);
        other.is_some_and(|other| other.is_placeholder && other.fate == Fate::Keep)
    }
}

/// Marks as pruned the values of the main range that no sub-range defines any more. Returns whether any is.
fn mark_values_without_lanes(interval: &LiveInterval, values: &mut [Value]) -> bool {
    let mut any = false;
    for (id, def) in interval.values().filter(|(_, def)| !def.is_block()) {
        let defines = |sub: &SubRange| sub.query(def).value_out_or_dead.is_some_and(|value| sub.def(value) == def);
        if values[id.index()].fate == Fate::Keep && !interval.subranges.iter().any(defines) {
            values[id.index()].is_pruned = true;
            any = true;
        }
    }
    any
}

/// Removes a placeholder from a main range. With `bridge`, the value before it carries on in its place for
/// as long as some lanes are live across it.
fn remove_placeholder(interval: &mut LiveInterval, id: ValueId, bridge: bool) {
    let def = interval.def(id);
    let own_end = interval.segment_at(def).map_or(def, |segment| segment.end);
    interval.remove_value(id);
    interval.mark_unused(id);
    let next = || interval.subranges.iter().filter_map(|sub| sub.segments.get(sub.find(def)));
    let live_until = next().filter(|segment| segment.start <= def).map(|segment| segment.end).max();
    let next_def = next().map(|segment| segment.start).filter(|start| *start > def).min().unwrap_or(SlotIndex::MAX);
    if let Some((end, before)) = live_until.zip(interval.find(def).checked_sub(1)).filter(|_| bridge) {
        interval.segments[before].end = own_end.min(end).min(next_def);
    }
}
