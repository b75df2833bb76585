//! Updates liveness after an instruction has moved within its block.
//!
//! Writes of different lanes may pass each other, so a def can move across other values of a main range.
//! Which value then gets which number follows llc.

use mird_mir::{Function, Inst, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::LaneMask;
use smallvec::SmallVec;

use super::{LiveIntervals, LiveRange, Segment, SlotIndex, SlotIndexes, accessed_lanes};

/// What a range describes.
#[derive(Clone, Copy)]
enum Subject {
    Lanes(VReg, LaneMask),
    Unit(usize),
}

#[derive(Clone, Copy)]
struct Move<'a> {
    indexes: &'a SlotIndexes,
    old: SlotIndex,
    new: SlotIndex,
}

impl LiveIntervals {
    /// Gives a moved instruction or bundle a new index, and updates every range that it touches.
    /// With `all_units`, the ranges of its unreserved physical registers are computed if they are not known.
    pub fn handle_move(&mut self, f: &mut Function, inst: Inst, all_units: bool) {
        let old = self.indexes.of(f, inst);
        self.indexes.remove(inst);
        let new = self.indexes.insert(f, inst);
        let mut done_lanes: SmallVec<[(VReg, LaneMask); 8]> = SmallVec::new();
        let mut done_units: SmallVec<[usize; 16]> = SmallVec::new();
        for index in 0..f.operands(inst).len() {
            let Some(operand) = f.inst(inst).reg_at(index).filter(|reg| reg.is_def() || reg.reads()) else { continue };
            if operand.is_kill() {
                f.set_flag(OperandRef::new(inst, index), RegFlags::KILL, false);
            }
            if let Some(reg) = operand.virt() {
                let lanes = accessed_lanes(f, reg, operand.sub);
                let earlier = done_lanes.iter().filter(|(done, _)| *done == reg).map(|(_, lanes)| *lanes);
                self.move_interval(f, reg, lanes, earlier.reduce(|a, b| a | b), (old, new));
                done_lanes.push((reg, lanes));
            }
            for unit in operand.phys().into_iter().flat_map(|reg| reg.units()) {
                if all_units && !f.reserved.contains_unit(unit) {
                    self.unit(f, unit);
                }
                if let Some(range) = self.units.get_mut(unit).filter(|_| !done_units.contains(&unit)) {
                    done_units.push(unit);
                    Move { indexes: &self.indexes, old, new }.update(f, range, Subject::Unit(unit));
                }
            }
        }
        if f.inst(inst).masks().next().is_some() {
            self.masks.iter_mut().filter(|(index, _)| index.same_inst(old)).for_each(|(index, _)| *index = new.reg());
        }
    }

    /// Updates the ranges of `reg` that have any of `lanes`, but not those that earlier operands have `done`.
    fn move_interval(
        &mut self,
        f: &mut Function,
        reg: VReg,
        lanes: LaneMask,
        done: Option<LaneMask>,
        (old, new): (SlotIndex, SlotIndex),
    ) {
        self.ensure(f, reg);
        let (motion, interval) = (Move { indexes: &self.indexes, old, new }, &mut self.virt[reg]);
        for sub in &mut interval.subranges {
            if sub.lanes.overlaps(lanes) && !done.is_some_and(|done| sub.lanes.overlaps(done)) {
                motion.update(f, &mut sub.range, Subject::Lanes(reg, sub.lanes));
            }
        }
        if done.is_none() {
            motion.update(f, interval, Subject::Lanes(reg, LaneMask::ALL));
        }
        // A read of some lanes that moves across a hole of the main range leaves that too short.
        if interval.subranges.iter().any(|sub| sub.lanes.overlaps(lanes) && !interval.covers(sub)) {
            self.rebuild_main_range(f, reg);
        }
    }
}

impl LiveRange {
    /// Whether it is live wherever `other` is.
    pub fn covers(&self, other: &LiveRange) -> bool {
        let mut at = 0;
        other.segments.iter().all(|wanted| {
            at = self.advance(at, wanted.start);
            let mut reached = wanted.start;
            while let Some(segment) = self.segments.get(at).filter(|segment| segment.start <= reached) {
                if segment.end >= wanted.end {
                    return true;
                }
                (reached, at) = (segment.end, at + 1);
            }
            false
        })
    }

    /// Makes the segment at `at`, and its value, start at `start`.
    fn restart(&mut self, at: usize, start: SlotIndex) {
        self.segments[at].start = start;
        self.set_def(self.segments[at].value, start);
    }

    /// Inserts the first segment of a value.
    fn insert_def(&mut self, at: usize, segment: Segment) {
        self.segments.insert(at, segment);
        self.set_def(segment.value, segment.start);
    }

    fn starts_at(&self, at: usize, inst: SlotIndex) -> bool {
        self.segments.get(at).is_some_and(|segment| segment.start.same_inst(inst))
    }
}

impl Move<'_> {
    fn update(self, f: &mut Function, range: &mut LiveRange, subject: Subject) {
        let mut at = range.find(self.old);
        let Some(first) = range.segments.get(at).filter(|first| !self.old.is_earlier_inst(first.start)) else { return };
        let is_down = self.old < self.new;
        if first.start.is_earlier_inst(self.old) {
            let ended_here = if is_down { self.sink_read(f, range, at) } else { self.lift_read(f, range, at, subject) };
            at += 1;
            if !ended_here || !range.starts_at(at, self.old) {
                return;
            }
        }
        if is_down { self.sink_def(range, at) } else { self.lift_def(f, range, at) }
    }

    fn clear_flags(self, f: &mut Function, index: SlotIndex, flag: RegFlags) {
        let Some(inst) = self.indexes.inst_at(index) else { return };
        let flagged = f.inst(inst).bundle_regs().filter(|(_, operand)| operand.flags.contains(flag));
        for at in flagged.map(|(at, _)| at).collect::<SmallVec<[_; 4]>>() {
            f.set_flag(at, flag, false);
        }
    }

    /// Lengthens the incoming segment at `at`. Returns whether it ended at the old place.
    fn sink_read(self, f: &mut Function, range: &mut LiveRange, at: usize) -> bool {
        let end = range.segments[at].end;
        if !end.is_earlier_inst(self.new) {
            return false;
        }
        self.clear_flags(f, end, RegFlags::KILL);
        let next_start = range.segments.get(at + 1).map(|next| next.start);
        if let Some(passed) = next_start.filter(|start| !start.same_inst(self.old) && start.is_earlier_inst(self.new)) {
            let after = range.advance(at + 1, self.new);
            if !range.segments.get(after).is_some_and(|segment| segment.start.is_earlier_inst(self.new)) {
                range.segments[after - 1].end = self.new.reg();
            }
            range.segments[at].end = passed;
            return false;
        }
        range.segments[at].end = self.new.def(end.is_early());
        end.same_inst(self.old)
    }

    /// Moves down the def that starts the segment at `at`.
    fn sink_def(self, range: &mut LiveRange, at: usize) {
        let moved = range.segments[at];
        let def = self.new.def(moved.start.is_early());
        if def.is_earlier_inst(moved.end) {
            return range.restart(at, def);
        }
        let after = range.advance(at, self.new.reg());
        if !moved.end.is_dead() && moved.end.is_earlier_inst(def) {
            self.sink_def_past_others(range, at, after, def);
        } else if range.starts_at(after, def) {
            range.remove_value(moved.value);
        } else {
            range.segments.remove(at);
            range.insert_def(after.max(at + 1) - 1, Segment::new(def, def.dead(), moved.value));
        }
    }

    /// Moves a def that is read down past the end of its segment. The segment at `after` is the first to
    /// end beyond the new place.
    fn sink_def_past_others(self, range: &mut LiveRange, at: usize, after: usize, def: SlotIndex) {
        let moved = range.segments.remove(at);
        if at > 0 && !range.segments[at - 1].end.is_earlier_inst(moved.start) {
            range.segments[at - 1].end = moved.end;
        } else if at < range.segments.len() {
            range.restart(at, moved.end);
        }
        let after = after - 1;
        match range.segments.get(after).copied() {
            None => {
                range.segments.last_mut().into_iter().for_each(|last| last.end = def);
                range.insert_def(after, Segment::new(def, def.dead(), moved.value));
            }
            Some(around) if around.start.is_earlier_inst(def) => {
                range.restart(after, def);
                range.insert_def(after, Segment::new(around.start, def, moved.value));
            }
            Some(later) => range.insert_def(after, Segment::new(def, later.start, moved.value)),
        }
    }

    /// Shortens the incoming segment at `at` if it ended at the old place, and returns whether it did.
    fn lift_read(self, f: &Function, range: &mut LiveRange, at: usize, subject: Subject) -> bool {
        let Segment { start, end, .. } = range.segments[at];
        if end.same_inst(self.old) {
            let earliest = start.dead().max(self.new.def(end.is_early()));
            range.segments[at].end = self.last_read_after(f, earliest, subject).map_or(earliest, SlotIndex::reg);
        }
        end.same_inst(self.old)
    }

    /// The last instruction after `earliest` and before the old place that needs the subject.
    fn last_read_after(self, f: &Function, earliest: SlotIndex, subject: Subject) -> Option<SlotIndex> {
        match subject {
            Subject::Lanes(reg, lanes) => f
                .uses(reg)
                .filter(|(_, input)| !input.is_undef() && input.sub.lanes().overlaps(lanes))
                .map(|(at, _)| self.indexes.of(f, at.inst))
                .filter(|index| earliest < *index && *index < self.old)
                .max(),
            Subject::Unit(unit) => {
                let names = |operand: RegOperand| operand.phys().is_some_and(|reg| reg.units().contains(&unit));
                let touches =
                    |inst| f.inst(inst).bundle_regs().any(|(_, operand)| !operand.is_undef() && names(operand));
                std::iter::successors(Some(self.old), |index| Some(self.indexes.prev_index(*index)))
                    .take_while(|index| earliest.is_earlier_inst(*index))
                    .find(|index| self.indexes.inst_at(*index).is_some_and(touches))
            }
        }
    }

    /// Moves up the def that starts the segment at `at`.
    fn lift_def(self, f: &mut Function, range: &mut LiveRange, at: usize) {
        let moved = range.segments[at];
        let def = self.new.def(moved.start.is_early());
        let target = range.find(self.new.reg()).min(at);
        let around = range.segments[target];
        let previous = at.checked_sub(1).map(|at| range.segments[at]);
        if around.start.same_inst(self.new) {
            if !moved.end.is_dead() {
                range.restart(at, def);
            }
            range.remove_value(if moved.end.is_dead() { moved.value } else { around.value });
        } else if moved.end.is_dead() {
            range.segments.remove(at);
            if around.start.is_earlier_inst(self.new) && self.new.is_earlier_inst(around.end) {
                // Other lanes are live here, so the value is no longer dead.
                range.segments[target].end = def.reg();
                range.segments.insert(target + 1, Segment::new(def.reg(), around.end, moved.value));
                range.set_def(moved.value, def);
                range.segments[target + 1..=at].iter_mut().for_each(|segment| segment.value = moved.value);
                self.clear_flags(f, self.new, RegFlags::DEAD);
            } else {
                range.insert_def(target, Segment::new(def, def.dead(), moved.value));
            }
        } else if previous.is_some_and(|previous| def.is_earlier_inst(previous.start)) {
            self.lift_def_past_others(range, at, target.min(at - 1), def);
        } else {
            range.restart(at, def);
            if previous.is_some_and(|previous| self.new.is_earlier_inst(previous.end)) {
                range.segments[at - 1].end = def;
            }
        }
    }

    /// Moves a def that is read up past other defs, to the segment at `target` or the hole before it.
    /// The last def that it passes takes over its value, and it takes that def's.
    fn lift_def_past_others(self, range: &mut LiveRange, at: usize, target: usize, def: SlotIndex) {
        let (passed, following) = (range.segments[at - 1], range.segments[target + 1]);
        let forwards_lanes = at > 1 && self.new.is_earlier_inst(range.segments[at - 2].end);
        let end = if forwards_lanes { passed.start.min(following.start) } else { following.end };
        range.restart(at, passed.start);
        range.segments.remove(at - 1);
        let around = range.segments[target];
        if around.start.is_earlier_inst(self.new) {
            range.segments[target].end = def;
            range.insert_def(target + 1, Segment::new(def, end, passed.value));
        } else {
            range.insert_def(target, Segment::new(def, around.start, passed.value));
        }
    }
}
