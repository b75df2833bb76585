//! Decides, value by value, whether two live ranges can become one. Nothing is changed here.
//!
//! Two values overlap only if one is defined while the other is live, so each def is checked against the
//! one value of the other range that is live there. That value is judged first.

use mird_analysis::live::Query;
use mird_analysis::{LiveIntervals, LiveRange, SlotIndex, ValueId};
use mird_mir::{Function, InstRef, VReg};
use mird_target::LaneMask;

use super::pair::{Member, VirtualPair};
use super::plan::{Fate, GONE, KEPT, Plan, Step, Value};

/// The two ranges of a pair, or two sub-ranges.
pub(super) struct Candidates<'a> {
    pub f: &'a Function,
    pub live: &'a LiveIntervals,
    pub pair: &'a VirtualPair,
    pub ranges: [&'a LiveRange; 2],
    /// The lanes of the sub-ranges. Within them, lanes are not told apart.
    pub only_lanes: Option<LaneMask>,
}

impl Candidates<'_> {
    /// Fills the plan, unless the ranges interfere.
    pub fn plan(&self, plan: &mut Plan) -> Option<()> {
        plan.reset(self.ranges);
        for side in [KEPT, GONE] {
            for id in self.ranges[side].value_ids() {
                if !plan.values[side][id.index()].is_started {
                    self.judge(plan, side, id)?;
                }
            }
        }
        for side in [KEPT, GONE].into_iter().filter(|_| !self.pair.class.has_disjunct_sub_regs()) {
            for id in self.ranges[side].value_ids() {
                if plan.values[side][id.index()].fate == Fate::Doubtful {
                    self.overwritten_lanes_are_unread(plan, side, id).then_some(())?;
                    plan.values[side][id.index()].fate = Fate::Replace;
                }
            }
        }
        Some(())
    }

    fn member(&self, side: usize) -> Member {
        [self.pair.kept, self.pair.gone][side]
    }

    #[inline]
    fn def_inst(&self, def: SlotIndex) -> Option<InstRef<'_>> {
        Some(def)
            .filter(|def| !def.is_block() && *def != SlotIndex::MAX)
            .and_then(|def| self.live.indexes.inst_at(def))
            .map(|inst| self.f.inst(inst))
    }

    /// Judges a value after those that it depends on. `None` is interference.
    fn judge(&self, plan: &mut Plan, side: usize, id: ValueId) -> Option<()> {
        let mut next = Some((side, id, None));
        while let Some((side, id, resume)) = next {
            let def = self.ranges[side].def(id);
            next = match self.prepare(plan, (side, id), def, resume) {
                Err((step, first_side, first)) => {
                    plan.waiting.push((side, id, step));
                    Some((first_side, first, None))
                }
                Ok(there) => {
                    let fate = self.decide(plan, (side, id), def, there)?;
                    plan.settle(side, id, fate)?;
                    plan.waiting.pop().map(|(side, id, step)| (side, id, Some(step)))
                }
            };
        }
        Some(())
    }

    /// Gathers what is needed to decide on a value, and returns what the other side does at its def.
    /// If another value is to be judged first, returns the step to resume at and that value instead.
    #[inline]
    fn prepare(
        &self,
        plan: &mut Plan,
        (side, id): (usize, ValueId),
        def: SlotIndex,
        resume: Option<Step>,
    ) -> Result<Query, (Step, usize, ValueId)> {
        let values = &mut plan.values[side];
        if resume.is_none() {
            self.start(&mut values[id.index()], side, def);
        }
        if let Some(amended) = values[id.index()].amends.filter(|_| resume != Some(Step::Decide)) {
            let Value { is_started, defined, .. } = values[amended.index()];
            if !is_started {
                return Err((Step::Amend, side, amended));
            }
            values[id.index()].defined |= defined;
        }
        let there = if def == SlotIndex::MAX { Query::default() } else { self.ranges[1 - side].query(def) };
        let other = there.value_defined().or(there.value_in);
        values[id.index()].other = other;
        let comes_first = |other: &ValueId| there.value_defined().is_none() || self.ranges[1 - side].def(*other) < def;
        match other.filter(|other| !plan.values[1 - side][other.index()].is_started).filter(comes_first) {
            Some(other) => Err((Step::Decide, 1 - side, other)),
            None => Ok(there),
        }
    }

    /// Notes which lanes a def writes, and which value it amends.
    #[inline]
    fn start(&self, value: &mut Value, side: usize, def: SlotIndex) {
        let (member, inst) = (self.member(side), self.def_inst(def));
        value.is_started = true;
        value.is_placeholder = inst.is_some_and(InstRef::is_implicit_def);
        if self.only_lanes.is_some() {
            value.written = LaneMask::ALL;
            value.defined = if value.is_placeholder { LaneMask::NONE } else { LaneMask::ALL };
            return;
        }
        let Some(inst) = inst else {
            (value.written, value.defined) = (member.sub.lanes(), member.sub.lanes());
            return;
        };
        for (_, output) in inst.defs().filter(|(_, output)| output.reg == member.reg) {
            value.written |= member.sub.compose(output.sub).lanes();
            if output.reads() {
                value.amends = self.ranges[side].query(def).value_in;
            }
        }
        value.defined = value.written;
    }

    #[inline]
    fn decide(&self, plan: &mut Plan, (side, id): (usize, ValueId), def: SlotIndex, there: Query) -> Option<Fate> {
        let Some(other_id) = plan.values[side][id.index()].other else { return Some(Fate::Keep) };
        let [kept, gone] = &mut plan.values;
        let (ours, theirs) = if side == KEPT { (kept, gone) } else { (gone, kept) };
        let (value, other) = (&mut ours[id.index()], &mut theirs[other_id.index()]);
        let other_def = self.ranges[1 - side].def(other_id);
        if there.value_defined().is_some() {
            // Both are defined here. An early clobber must not meet a value that is still being read.
            return match other.number {
                _ if def < other_def && there.value_in.is_some() => None,
                None => Some(Fate::Keep),
                Some(_) => (def.is_block() || !value.defined.overlaps(other.defined)).then_some(Fate::Merge),
            };
        }
        let inst = self.def_inst(def);
        if other.is_placeholder {
            self.review_placeholder(other, other_def, side, inst);
        }
        // Any real conflict with a PHI value shows in a predecessor.
        let Some(inst) = inst else { return Some(Fate::Replace) };
        if inst.is_implicit_def() {
            Some(Fate::Erase)
        } else if self.pair.makes_idle(inst) {
            value.defined &= !value.written | other.defined;
            Some(Fate::Erase)
        } else if there.is_kill && there.end.is_some_and(|end| end <= def) {
            Some(Fate::Keep)
        } else if inst.is_full_copy()
            && !self.pair.is_partial
            && self.source_of(side, def) == self.source_of(1 - side, other_def)
        {
            value.is_duplicate = true;
            Some(Fate::Erase)
        } else if self.only_lanes.is_some() || !value.written.overlaps(other.defined) {
            Some(Fate::Replace)
        } else {
            self.judge_overwrite(self.member(1 - side), value.written, def, there)
        }
    }

    /// A placeholder that is live at another def leaves its lanes undefined, unless it reaches beyond its
    /// block or overwrites a value that enters the block. Then it counts as a real value.
    fn review_placeholder(&self, placeholder: &mut Value, def: SlotIndex, side: usize, meeting: Option<InstRef<'_>>) {
        let Some(inst) = self.def_inst(def) else { return };
        let block = inst.block();
        if meeting.is_some_and(|other| other.block() != block || self.live.is_live_in(self.ranges[side], block))
            || self.f[block].successors().iter().any(|next| self.f[*next].is_landing_pad)
        {
            placeholder.is_placeholder = false;
            placeholder.defined = inst.result().map_or(LaneMask::ALL, |result| result.sub.lanes());
        } else {
            placeholder.defined &= !placeholder.written;
        }
    }

    /// Judges a def that writes lanes in which the `victim` has a value. They may be dead.
    fn judge_overwrite(&self, victim: Member, written: LaneMask, def: SlotIndex, there: Query) -> Option<Fate> {
        if there.is_kill || written.contains(victim.sub.lanes()) {
            return None;
        }
        if !self.pair.class.has_disjunct_sub_regs() {
            return Some(Fate::Doubtful);
        }
        let interval = &self.live[victim.reg];
        let mut hit = interval.subranges.iter().filter(|sub| victim.sub.compose_lanes(sub.lanes).overlaps(written));
        let is_needed = if interval.has_subranges() {
            hit.any(|sub| {
                let lanes = sub.query(def);
                lanes.value_in.is_some() && lanes.end.is_some_and(|end| end > def)
            })
        } else {
            victim.sub.lanes().overlaps(written)
        };
        (!is_needed).then_some(Fate::Replace)
    }

    /// Follows full copies back from a def to a register and its def, or to a register that is undefined.
    fn source_of(&self, side: usize, mut def: SlotIndex) -> (VReg, Option<SlotIndex>) {
        let Member { mut reg, sub: place } = self.member(side);
        // Only unreachable code could lead in a circle.
        for _ in 0..self.f.num_inst_ids() {
            let copy = self.def_inst(def).filter(|inst| inst.is_full_copy()).and_then(InstRef::as_copy);
            let Some(source) = copy.and_then(|(_, from)| from.virt()) else { break };
            let interval = &self.live[source];
            let incoming = |range: &LiveRange| range.query(def).value_in.map(|value| range.def(value));
            let found = match self.only_lanes.filter(|_| interval.has_subranges()) {
                None => incoming(interval),
                Some(lanes) => {
                    let parts = interval.subranges.iter().filter(|sub| place.compose_lanes(sub.lanes).overlaps(lanes));
                    let mut defs = parts.filter_map(|sub| incoming(sub));
                    let first = defs.next();
                    if defs.next().is_some() {
                        break;
                    }
                    first
                }
            };
            let Some(earlier) = found else { return (source, None) };
            (reg, def) = (source, earlier);
        }
        (reg, Some(def))
    }

    /// Without sub-ranges to ask: whether the lanes that a value overwrites die in its block, unread.
    fn overwritten_lanes_are_unread(&self, plan: &Plan, side: usize, id: ValueId) -> bool {
        let (value, def, indexes) = (plan.values[side][id.index()], self.ranges[side].def(id), &self.live.indexes);
        let (victim, range, theirs) = (self.member(1 - side), self.ranges[1 - side], &plan.values[1 - side]);
        let block_end = indexes.block_end(indexes.block_at(def));
        let mut spoilt = value.written & value.other.map_or(LaneMask::NONE, |other| theirs[other.index()].defined);
        let mut from = if def.is_early() { def } else { indexes.next_index(def) };
        for (n, segment) in range.segments[range.find(def)..].iter().enumerate() {
            if n > 0 {
                let later = theirs[segment.value.index()];
                spoilt &= !later.written;
                if segment.start >= block_end || later.amends.is_none() || spoilt.is_empty() {
                    break;
                }
            }
            let reads_spoilt = |(_, inst)| {
                let mut inputs = self.f.inst(inst).uses().filter(|(_, input)| input.reg == victim.reg && input.reads());
                inputs.any(|(_, input)| victim.sub.compose(input.sub).lanes().overlaps(spoilt))
            };
            if segment.end.is_dead() {
                break;
            } else if segment.end >= block_end || indexes.insts_between(from, segment.end).any(reads_spoilt) {
                return false;
            }
            from = indexes.next_index(segment.end);
        }
        true
    }
}
