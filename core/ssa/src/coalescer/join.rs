//! Makes two virtual registers one, by a [`Plan`]: merges their ranges and erases the copies between them.

use mird_analysis::{LiveInterval, PassError, PassResult, SlotIndex, ValueId};
use mird_isa::set_flag_where;
use mird_mir::{Inst, RegFlags, RegOperand, VReg};
use mird_target::LaneMask;
use smallvec::SmallVec;

use super::Coalescer;
use super::lanes::values_without_lanes;
use super::pair::VirtualPair;
use super::plan::{Fate, GONE, KEPT, Plan};
use super::shortcut::Shortcut;
use super::values::Candidates;

/// An interval with this many values is tried only [`LARGE_VISITS`] times, which bounds the pass's time.
const LARGE_VALUES: usize = 100;
const LARGE_VISITS: u32 = 256;

/// What joining two intervals has left to do.
#[derive(Default)]
struct Aftermath {
    /// The interval may be longer than its uses need.
    is_loose: bool,
    /// That may hold for any lanes, not only those of the register that went.
    erased_placeholder: bool,
}

impl Coalescer<'_> {
    /// Joins the registers of a copy, unless they interfere.
    pub(super) fn join(&mut self, copy: Inst, pair: &VirtualPair) -> PassResult<bool> {
        let (kept, gone) = (pair.kept, pair.gone);
        if self.is_worn_out(kept.reg) || self.is_worn_out(gone.reg) {
            return Ok(false);
        }
        let shortcut = self.shortcut(copy, pair);
        let mut plan = self.spare_plans.pop().unwrap_or_default();
        let is_possible = shortcut.is_some() || self.plan_main_ranges(pair, &mut plan).is_some();
        if is_possible {
            let (trimmed, num_subranges) = (self.trimmed.take(self.f, kept.reg), self.live[kept.reg].subranges.len());
            self.trimmed.take(self.f, gone.reg);
            let aftermath = self.join_intervals(copy, pair, shortcut, &mut plan).ok_or_else(|| {
                PassError::at(copy, "the liveness of a register's lanes contradicts that of the whole")
            })?;
            let is_contained = !aftermath.erased_placeholder
                && kept.sub.is_none()
                && self.live[kept.reg].subranges.len() == num_subranges;
            self.finish_join(
                pair,
                aftermath.is_loose,
                if is_contained { trimmed & !gone.sub.lanes() } else { LaneMask::NONE },
            );
        }
        self.spare_plans.push(plan);
        Ok(is_possible)
    }

    /// Renames the operands, and shrinks all but the `trimmed` lanes if the interval may be too long.
    fn finish_join(&mut self, pair: &VirtualPair, mut is_loose: bool, mut trimmed: LaneMask) {
        let (kept, gone) = (pair.kept, pair.gone);
        self.f.set_class(kept.reg, pair.class);
        self.joined.push((kept.reg, pair.class));
        if kept.sub.is_some() {
            is_loose |= self.rename(kept.reg, kept.reg, kept.sub);
        }
        is_loose |= self.rename(gone.reg, kept.reg, gone.sub);
        if is_loose || self.stale.contains(&gone.reg) {
            if self.live.shrink_lanes_to_uses(self.f, kept.reg, !trimmed, None) {
                self.live.split_components(self.f, kept.reg);
            }
            trimmed = if self.live[kept.reg].has_subranges() { LaneMask::ALL } else { LaneMask::NONE };
        }
        self.trimmed.put(self.f, kept.reg, trimmed);
    }

    fn shortcut(&self, copy: Inst, pair: &VirtualPair) -> Option<Shortcut> {
        let (kept, gone) = (pair.kept.reg, pair.gone.reg);
        if self.has_kill_flags || self.debug_values.names(kept) || self.debug_values.names(gone) {
            return None;
        }
        Shortcut::find_for_main(&self.live[kept], &self.live[gone], self.live.index(self.f, copy))
    }

    /// Joins the intervals, by the shortcut or else the plan, and erases the copies between them.
    /// Fails if sub-ranges interfere although the main ranges do not.
    fn join_intervals(
        &mut self,
        copy: Inst,
        pair: &VirtualPair,
        shortcut: Option<Shortcut>,
        plan: &mut Plan,
    ) -> Option<Aftermath> {
        let (kept, gone, index) = (pair.kept.reg, pair.gone.reg, self.live.index(self.f, copy));
        let had_lanes = self.live[kept].has_subranges() || self.live[gone].has_subranges();
        let gains_lanes = pair.class.has_disjunct_sub_regs() && pair.kept.sub.is_none() && pair.gone.sub.is_some();
        let mut orphans = SmallVec::new();
        if had_lanes || gains_lanes {
            self.join_lanes(pair, index)?;
            orphans = values_without_lanes(&self.live[kept]);
        }
        if let Some(shortcut) = shortcut {
            if orphans.iter().all(|value| self.live[kept].def(*value).same_inst(index)) {
                let is_loose = (had_lanes || shortcut.is_copied_in)
                    && self.drop_def_from_lanes(kept, index.reg(), Fate::Erase, None);
                self.live.erase_inst(self.f, copy);
                let interval = self.live.virt.take(gone);
                shortcut.take(&mut self.live[kept], &interval);
                return Some(Aftermath { is_loose, erased_placeholder: false });
            }
            self.plan_main_ranges(pair, plan)?;
        }
        let mut aftermath = Aftermath::default();
        for value in orphans {
            let value = &mut plan.values[KEPT][value.index()];
            if value.fate == Fate::Keep {
                (value.is_pruned, plan.prunes, aftermath.is_loose) = (true, true, true);
            }
        }
        // Where the sub-ranges are new, llc looks only at the defs of the kept register.
        for side in [KEPT, GONE].into_iter().filter(|side| had_lanes || (gains_lanes && *side == KEPT)) {
            for (id, value) in plan.side(side).filter(|(_, value)| value.is_erased()) {
                let ranges = [&self.live[kept], &self.live[gone]];
                let original = value.other.filter(|_| value.is_duplicate).map(|other| ranges[1 - side].def(other));
                let def = ranges[side].def(id);
                aftermath.erased_placeholder |=
                    self.live.indexes.inst_at(def).is_some_and(|inst| self.f.inst(inst).is_implicit_def());
                aftermath.is_loose |= self.drop_def_from_lanes(kept, def, value.fate, original);
            }
        }
        self.join_main_ranges(pair, plan);
        Some(aftermath)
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
