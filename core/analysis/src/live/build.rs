//! Computes the interval of a virtual register from its operands.

use mird_mir::{Function, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::LaneMask;
use smallvec::SmallVec;

use super::{
    LiveInterval, LiveRange, RangeCalculator, SlotIndex, SlotIndexes, SubRange, UndefPoints, ValueId, tracks_lanes,
};

/// An operand that writes the register or needs its value.
#[derive(Clone, Copy)]
struct Access {
    /// The moment at which it writes, and up to which it needs the value.
    at: SlotIndex,
    /// The lanes that it names: [`LaneMask::ALL`] if it has no sub-register index.
    lanes: LaneMask,
    reads: bool,
}

/// The accesses of one register in use-list order, so defs first. Walking that list is slow, so it is done once.
#[derive(Clone, Default)]
pub(super) struct Accesses {
    all: Vec<Access>,
    num_defs: usize,
    /// Whether any has a sub-register index.
    any_partial: bool,
}

/// The moment at which an operand writes, and up to which it needs its value.
#[inline]
pub(super) fn access_index(f: &Function, indexes: &SlotIndexes, at: OperandRef, operand: RegOperand) -> SlotIndex {
    let inst = f.inst(at.inst);
    if inst.is_phi()
        && operand.is_use()
        && let Some(source) = inst.operands().get(at.index + 1).and_then(|source| source.as_block())
    {
        return indexes.block_end(source);
    }
    let written = if operand.is_def() { Some(operand) } else { operand.tied_to().and_then(|def| inst.reg_at(def)) };
    indexes.of(f, at.inst).def(written.is_some_and(RegOperand::is_early_clobber))
}

impl Accesses {
    /// Lists the accesses of a register, and clears its kill flags.
    fn gather(&mut self, f: &mut Function, indexes: &SlotIndexes, reg: VReg) {
        self.all.clear();
        (self.num_defs, self.any_partial) = (0, false);
        let mut kills = SmallVec::<[OperandRef; 4]>::new();
        for (at, operand) in f.refs(reg) {
            if operand.is_kill() {
                kills.push(at);
            }
            let (is_def, reads) = (operand.is_def(), operand.reads());
            if is_def || reads {
                self.all.push(Access { at: access_index(f, indexes, at, operand), lanes: operand.sub.lanes(), reads });
                self.num_defs += usize::from(is_def);
                self.any_partial |= operand.sub.is_some();
            }
        }
        kills.iter().for_each(|at| f.set_flag(*at, RegFlags::KILL, false));
    }

    fn defs(&self) -> &[Access] {
        &self.all[..self.num_defs]
    }

    /// The sets of lanes that the accesses tell apart, the one that was split off last first.
    fn lane_sets(&self, all: LaneMask) -> SmallVec<[LaneMask; 32]> {
        let mut sets = SmallVec::<[LaneMask; 32]>::new();
        let mut known = LaneMask::NONE;
        for lanes in self.all.iter().map(|access| if access.lanes.is_all() { all } else { access.lanes }) {
            for at in (0..sets.len()).rev() {
                let set = sets[at];
                if set.overlaps(lanes) && !lanes.contains(set) {
                    sets[at] = set & !lanes;
                    sets.push(set & lanes);
                }
            }
            if !known.contains(lanes) {
                sets.push(lanes & !known);
                known |= lanes;
            }
        }
        sets.reverse();
        sets
    }

    /// Where a write of other lanes leaves any of these `lanes` undefined.
    fn undef_points(&self, lanes: LaneMask) -> UndefPoints {
        self.defs().iter().filter(|def| !def.reads && !def.lanes.contains(lanes)).map(|def| def.at).collect()
    }

    /// Where the main range is needed: at inputs, and at writes that keep other lanes.
    fn reads(&self) -> impl Iterator<Item = SlotIndex> {
        self.all.iter().filter(|access| access.reads).map(|access| access.at)
    }
}

impl RangeCalculator {
    /// Fills an empty interval. Returns false if it is plain that no value is dead and no write is partial.
    pub(super) fn build_interval(
        &mut self,
        f: &mut Function,
        indexes: &SlotIndexes,
        interval: &mut LiveInterval,
    ) -> bool {
        let mut accesses = std::mem::take(&mut self.accesses);
        accesses.gather(f, indexes, interval.reg);
        if accesses.any_partial && tracks_lanes(f, interval.reg) {
            self.build_subranges(f, indexes, interval, &accesses);
            self.unite_subranges(f, indexes, interval, &accesses);
        } else {
            for def in accesses.defs() {
                interval.add_dead_def(def.at);
            }
            self.extend_defs(f, indexes, interval, accesses.reads(), &[]);
        }
        let needs_flags = accesses.defs().iter().any(|def| def.reads)
            || interval.segments.iter().any(|segment| segment.end.is_dead());
        self.accesses = accesses;
        needs_flags
    }

    fn build_subranges(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        interval: &mut LiveInterval,
        accesses: &Accesses,
    ) {
        let sets = accesses.lane_sets(f.lanes(interval.reg));
        interval.subranges.reserve_exact(sets.len());
        for lanes in sets {
            let mut range = LiveRange::default();
            for def in accesses.defs().iter().filter(|def| def.lanes.overlaps(lanes)) {
                range.add_dead_def(def.at);
            }
            if !range.is_empty() {
                let inputs = accesses.all[accesses.num_defs..].iter().filter(|input| input.lanes.overlaps(lanes));
                self.extend_defs(f, indexes, &mut range, inputs.map(|input| input.at), &accesses.undef_points(lanes));
                interval.subranges.push(SubRange { lanes, range });
            }
        }
    }

    /// Computes the main range of an interval afresh from its sub-ranges.
    pub fn build_main_range(&mut self, f: &mut Function, indexes: &SlotIndexes, interval: &mut LiveInterval) {
        let mut accesses = std::mem::take(&mut self.accesses);
        accesses.gather(f, indexes, interval.reg);
        interval.main.clear();
        self.unite_subranges(f, indexes, interval, &accesses);
        self.accesses = accesses;
    }

    fn unite_subranges(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        interval: &mut LiveInterval,
        accesses: &Accesses,
    ) {
        for sub in &interval.subranges {
            for (_, def) in sub.values().filter(|(_, def)| !def.is_block()) {
                interval.main.add_dead_def(def);
            }
        }
        let undefined = accesses.undef_points(f.lanes(interval.reg));
        self.extend_defs(f, indexes, interval, accesses.reads(), &undefined);
    }

    /// Like [`RangeCalculator::extend_to_all`], for a range that has only dead defs.
    #[inline]
    fn extend_defs(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        range: &mut LiveRange,
        reads: impl Iterator<Item = SlotIndex>,
        undefined: &[SlotIndex],
    ) {
        let [only] = &mut range.segments[..] else { return self.extend_to_all(f, indexes, range, reads, undefined) };
        // With one value there is nothing to find out, and most such values never leave their block.
        let (def, mut reads) = (only.start, reads.peekable());
        let later = undefined.iter().copied().filter(|point| *point > def);
        let limit = later.fold(indexes.block_end(indexes.block_at(def)), SlotIndex::min);
        while let Some(read) = reads.next_if(|read| def < *read && *read <= limit) {
            only.end = only.end.max(read);
        }
        if reads.peek().is_some() && !undefined.is_empty() {
            self.extend_to_all(f, indexes, range, reads, undefined);
        } else if reads.peek().is_some() {
            let reached = only.end;
            self.flood.start(range);
            for read in reads.chain([reached]) {
                self.flood.reach(f, indexes, (ValueId(0), read), |_| Some(ValueId(0)));
            }
            self.flood.finish(f, indexes, range);
        }
    }

    /// Resets the calculator, and makes `range` live up to each of the `points` in turn.
    pub fn extend_to_all(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        range: &mut LiveRange,
        points: impl IntoIterator<Item = SlotIndex>,
        undefined: &[SlotIndex],
    ) {
        self.reset();
        for point in points {
            self.extend(f, indexes, range, point, undefined);
        }
    }
}
