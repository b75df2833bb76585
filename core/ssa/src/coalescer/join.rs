//! Makes two virtual registers one, by a [`Plan`]: merges their ranges and erases the copies between them.

use mird_analysis::{LiveInterval, LiveRange, PassError, PassResult, SlotIndex, SlotIndexes, SubRange, ValueId};
use mird_isa::set_flag_where;
use mird_mir::{Function, Inst, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg};
use smallvec::SmallVec;

use super::Coalescer;
use super::pair::VirtualPair;
use super::shortcut::Shortcut;
use super::values::{Candidates, Fate, GONE, KEPT, Plan, Value};

/// An interval with this many values is tried only [`LARGE_VISITS`] times, which bounds the pass's time.
const LARGE_VALUES: usize = 100;
const LARGE_VISITS: u32 = 256;

impl Plan {
    fn side(&self, side: usize) -> impl Iterator<Item = (ValueId, &Value)> {
        self.values[side].iter().enumerate().map(|(at, value)| (ValueId(at as u32), value))
    }

    fn replaces_placeholder(&self, side: usize, value: &Value) -> bool {
        let other = value.other.map(|other| &self.values[1 - side][other.index()]);
        other.is_some_and(|other| other.is_placeholder && other.fate == Fate::Keep)
    }

    /// Cuts out what the ranges disagree about. Returns the points to extend the joined range to.
    fn prune(&mut self, f: &Function, indexes: &SlotIndexes, ranges: &mut [&mut LiveRange; 2]) -> Vec<SlotIndex> {
        let mut ends = Vec::new();
        if !self.prunes {
            return ends;
        }
        self.spread_pruning();
        for side in [KEPT, GONE] {
            for (id, value) in self.side(side) {
                let def = ranges[side].def(id);
                match value.fate {
                    Fate::Replace => {
                        ranges[1 - side].prune_value(f, indexes, def, &mut ends);
                        ends.extend((!def.is_block() && !self.replaces_placeholder(side, value)).then_some(def));
                    }
                    Fate::Erase | Fate::Merge if value.is_pruned => {
                        ranges[side].prune_value(f, indexes, def, &mut ends);
                    }
                    _ => {}
                }
            }
        }
        ends
    }

    /// Merges the second range into the first, once they no longer disagree anywhere.
    fn unite(&self, kept: &mut LiveRange, gone: &LiveRange) {
        let defs: SmallVec<[SlotIndex; 32]> =
            self.survivors.iter().map(|&(side, id)| [&*kept, gone][side].def(id)).collect();
        let number = |side: usize| move |id: ValueId| self.values[side][id.index()].number.unwrap_or(id);
        kept.join(gone, number(KEPT), number(GONE), &defs);
    }
}

impl Coalescer<'_> {
    /// Joins the registers of a copy, unless they interfere.
    pub(super) fn join(&mut self, copy: Inst, pair: &VirtualPair) -> PassResult<bool> {
        let (kept, gone) = (pair.kept, pair.gone);
        if self.is_worn_out(kept.reg) || self.is_worn_out(gone.reg) {
            return Ok(false);
        }
        let mut plan = self.spare_plans.pop().unwrap_or_default();
        let joined = self.join_intervals(copy, pair, &mut plan);
        self.spare_plans.push(plan);
        let Some(mut needs_shrinking) = joined? else { return Ok(false) };
        self.f.set_class(kept.reg, pair.class);
        self.joined.push((kept.reg, pair.class));
        if kept.sub.is_some() {
            needs_shrinking |= self.rename(kept.reg, kept.reg, kept.sub);
        }
        needs_shrinking |= self.rename(gone.reg, kept.reg, gone.sub);
        if needs_shrinking || self.stale.contains(&gone.reg) {
            self.shrink(kept.reg, None);
        }
        Ok(true)
    }

    /// Joins the intervals and erases the copies between them. Returns whether the result may be too long,
    /// or `None` if they interfere.
    fn join_intervals(&mut self, copy: Inst, pair: &VirtualPair, plan: &mut Plan) -> PassResult<Option<bool>> {
        let (kept, gone, index) = (pair.kept.reg, pair.gone.reg, self.live.index(self.f, copy));
        let is_plain = !self.has_kill_flags && !self.debug_values.names(kept) && !self.debug_values.names(gone);
        let shortcut = Shortcut::find_for_main(&self.live[kept], &self.live[gone], index).filter(|_| is_plain);
        if shortcut.is_none() && self.plan_main_ranges(pair, plan).is_none() {
            return Ok(None);
        }
        let contradiction = || PassError::at(copy, "the liveness of a register's lanes contradicts that of the whole");
        let had_lanes = self.live[kept].has_subranges() || self.live[gone].has_subranges();
        let has_lanes =
            had_lanes || (pair.class.has_disjunct_sub_regs() && pair.kept.sub.is_none() && pair.gone.sub.is_some());
        let mut orphans = SmallVec::new();
        if has_lanes {
            self.join_lanes(pair, index).ok_or_else(contradiction)?;
            orphans = values_without_lanes(&self.live[kept]);
        }
        if let Some(shortcut) = shortcut {
            if orphans.iter().all(|value| self.live[kept].def(*value).same_inst(index)) {
                let is_loose = (had_lanes || shortcut.is_copied_in)
                    && self.drop_def_from_lanes(kept, index.reg(), Fate::Erase, None);
                self.live.erase_inst(self.f, copy);
                let interval = self.live.virt.take(gone);
                shortcut.take(&mut self.live[kept], &interval);
                return Ok(Some(is_loose));
            }
            self.plan_main_ranges(pair, plan).ok_or_else(contradiction)?;
        }
        let mut is_loose = false;
        for value in orphans {
            let value = &mut plan.values[KEPT][value.index()];
            if value.fate == Fate::Keep {
                (value.is_pruned, plan.prunes, is_loose) = (true, true, true);
            }
        }
        for side in [KEPT, GONE].into_iter().take(usize::from(has_lanes) + usize::from(had_lanes)) {
            for (id, value) in
                plan.side(side).filter(|(_, value)| value.fate == Fate::Erase || value.is_spent_placeholder())
            {
                let ranges = [&self.live[kept], &self.live[gone]];
                let original = value.other.filter(|_| value.is_duplicate).map(|other| ranges[1 - side].def(other));
                is_loose |= self.drop_def_from_lanes(kept, ranges[side].def(id), value.fate, original);
            }
        }
        self.join_main_ranges(pair, plan);
        Ok(Some(is_loose))
    }

    fn plan_main_ranges(&self, pair: &VirtualPair, plan: &mut Plan) -> Option<()> {
        let ranges = [&self.live[pair.kept.reg].main, &self.live[pair.gone.reg].main];
        Candidates { f: self.f, live: self.live, pair, ranges, only_lanes: None }.plan(plan)
    }

    fn is_worn_out(&mut self, reg: VReg) -> bool {
        self.live[reg].num_values() >= LARGE_VALUES && {
            let visits = self.large_visits.entry(reg).or_default();
            *visits = visits.saturating_add(1);
            *visits > LARGE_VISITS
        }
    }

    /// Gives the kept register the sub-ranges of the joined one.
    fn join_lanes(&mut self, pair: &VirtualPair, copy: SlotIndex) -> Option<()> {
        let (kept, gone) = (pair.kept, pair.gone);
        let whole = |place: SubReg| if place.is_some() { place.lanes() } else { pair.class.lanes() };
        let interval = &mut self.live[kept.reg];
        if kept.sub.is_some() {
            interval.subranges.iter_mut().for_each(|sub| sub.lanes = kept.sub.compose_lanes(sub.lanes));
        }
        if !interval.has_subranges() {
            let range = interval.main.clone();
            interval.add_subrange(whole(kept.sub), range);
        }
        if !self.live[gone.reg].has_subranges() {
            self.merge_lanes(pair, copy, whole(gone.sub), &self.live[gone.reg].main.clone())?;
        }
        for at in 0..self.live[gone.reg].subranges.len() {
            let SubRange { lanes, range } = self.live[gone.reg].subranges[at].clone();
            self.merge_lanes(pair, copy, gone.sub.compose_lanes(lanes), &range)?;
        }
        Some(())
    }

    /// Merges the liveness of some `lanes` of the register that goes into the sub-ranges of the kept one.
    fn merge_lanes(
        &mut self,
        pair: &VirtualPair,
        copy: SlotIndex,
        lanes: LaneMask,
        incoming: &LiveRange,
    ) -> Option<()> {
        let (reg, mut occupied) = (pair.kept.reg, SmallVec::<[LaneMask; 4]>::new());
        self.live.virt[reg].refine_subranges(self.f, &self.live.indexes, lanes, pair.kept.sub, |sub| {
            if sub.is_empty() {
                sub.range = incoming.clone();
            } else if let Some(shortcut) = Shortcut::find(sub, incoming, copy) {
                shortcut.take(sub, incoming);
            } else {
                occupied.push(sub.lanes);
            }
        });
        for lanes in occupied {
            let at = self.live[reg].subranges.iter().position(|sub| sub.lanes == lanes)?;
            let (ranges, mut plan) =
                ([&self.live[reg].subranges[at].range, incoming], self.spare_plans.pop().unwrap_or_default());
            Candidates { f: self.f, live: self.live, pair, ranges, only_lanes: Some(lanes) }.plan(&mut plan)?;
            let range = &mut self.live.virt[reg].subranges[at].range;
            if plan.prunes {
                let mut ranges = [range, &mut incoming.clone()];
                let ends = plan.prune(self.f, &self.live.indexes, &mut ranges);
                for side in [KEPT, GONE] {
                    for (id, _) in plan.side(side).filter(|(_, value)| value.is_spent_placeholder()) {
                        ranges[side].remove_value(id);
                        ranges[side].mark_unused(id);
                    }
                }
                let [range, incoming] = ranges;
                plan.unite(range, incoming);
                self.live.calculator.extend_to_all(self.f, &self.live.indexes, range, ends, &[]);
            } else {
                plan.unite(range, incoming);
            }
            self.spare_plans.push(plan);
        }
        Some(())
    }

    /// Prepares the sub-ranges of `reg` for erasing the instruction at `def`, which may be a duplicate of that
    /// at `original`. Returns whether some may then be too long.
    fn drop_def_from_lanes(&mut self, reg: VReg, def: SlotIndex, fate: Fate, original: Option<SlotIndex>) -> bool {
        let (interval, mut excess, mut any_pruned) = (&mut self.live.virt[reg], LaneMask::NONE, false);
        for sub in &mut interval.subranges {
            let query = sub.query(def);
            // Lanes that begin here were copied from undefined ones, or have a twin to take their place.
            let begins = |value: &ValueId| query.value_in.is_none() || (original.is_some() && sub.def(*value) == def);
            if query.value_out_or_dead.as_ref().is_some_and(begins) {
                let ends = sub.withdraw_value(self.f, &self.live.indexes, def);
                if original.is_some_and(|original| sub.query(original).value_out_or_dead.is_some()) {
                    self.live.calculator.extend_to_all(self.f, &self.live.indexes, sub, ends, &[]);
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
        excess.any() && interval.subranges.iter().any(|sub| sub.lanes.overlaps(excess))
    }

    fn join_main_ranges(&mut self, pair: &VirtualPair, plan: &mut Plan) {
        let (mut kept, mut gone) = (self.live.virt.take(pair.kept.reg), self.live.virt.take(pair.gone.reg));
        let ends = plan.prune(self.f, &self.live.indexes, &mut [&mut kept, &mut gone]);
        let mut intervals = [&mut kept, &mut gone];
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
            self.debug_values.drop_those_misled(self.f, intervals[side], &plan.values[side], intervals[1 - side]);
            if self.has_kill_flags {
                self.f.clear_kills(intervals[side].reg);
            }
        }
        plan.unite(&mut kept, &gone);
        self.live.calculator.extend_to_all(self.f, &self.live.indexes, &mut kept, ends, &[]);
        self.live.virt.put(kept);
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

/// The values of the main range, PHI values aside, that no sub-range defines.
fn values_without_lanes(interval: &LiveInterval) -> SmallVec<[ValueId; 4]> {
    let segments = &interval.segments[..];
    let mut is_missing: SmallVec<[bool; 64]> = segments.iter().map(|segment| !segment.start.is_block()).collect();
    let mut missing = is_missing.iter().filter(|is_missing| **is_missing).count();
    for sub in &interval.subranges {
        for segment in sub.segments.iter().filter(|segment| !segment.start.is_block()) {
            if let Ok(at) = segments.binary_search_by_key(&segment.start, |main| main.start) {
                missing -= usize::from(std::mem::take(&mut is_missing[at]));
            }
        }
        if missing == 0 {
            return SmallVec::new();
        }
    }
    segments.iter().zip(is_missing).filter(|(_, is_missing)| *is_missing).map(|(segment, _)| segment.value).collect()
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
