//! Joins the sub-ranges of two registers whose main ranges are known not to interfere.

use mird_analysis::{LiveInterval, LiveRange, SlotIndex, SubRange, ValueId};
use mird_mir::VReg;
use mird_target::{LaneMask, SubReg};
use smallvec::SmallVec;

use super::Coalescer;
use super::pair::VirtualPair;
use super::plan::{Fate, GONE, KEPT};
use super::shortcut::Shortcut;
use super::values::Candidates;

impl Coalescer<'_> {
    /// Gives the kept register the sub-ranges of the joined one.
    pub(super) fn join_lanes(&mut self, pair: &VirtualPair, copy: SlotIndex) -> Option<()> {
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
    pub(super) fn drop_def_from_lanes(
        &mut self,
        reg: VReg,
        def: SlotIndex,
        fate: Fate,
        original: Option<SlotIndex>,
    ) -> bool {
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
}

/// The values of the main range, PHI values aside, that no sub-range defines.
pub(super) fn values_without_lanes(interval: &LiveInterval) -> SmallVec<[ValueId; 4]> {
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
