//! Computes the interval of a virtual register from its operands.

use mird_mir::{Function, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg};
use smallvec::SmallVec;

use super::{
    LiveInterval, LiveRange, RangeCalculator, SlotIndex, SlotIndexes, accessed_lanes, tracks_lanes, undef_points,
};

/// An operand that needs an earlier value.
#[derive(Clone, Copy)]
struct Read {
    at: SlotIndex,
    /// The lanes of an input. A partial write has none: it only keeps the main range alive.
    lanes: LaneMask,
}

type Reads = SmallVec<[Read; 16]>;

/// The moment up to which an operand needs its value.
pub(super) fn read_index(f: &Function, indexes: &SlotIndexes, at: OperandRef, operand: RegOperand) -> SlotIndex {
    let inst = f.inst(at.inst);
    if inst.is_phi()
        && let Some(source) = inst.operands().get(at.index + 1).and_then(|source| source.as_block())
    {
        return indexes.block_end(source);
    }
    let written = if operand.is_def() { Some(operand) } else { operand.tied_to().and_then(|def| inst.reg_at(def)) };
    indexes.of(f, at.inst).def(written.is_some_and(RegOperand::is_early_clobber))
}

/// Lists the reads of a register in use-list order, and clears their kill flags.
fn take_reads(f: &mut Function, indexes: &SlotIndexes, reg: VReg) -> Reads {
    let (mut reads, mut kills) = (Reads::new(), SmallVec::<[OperandRef; 4]>::new());
    for (at, operand) in f.refs(reg) {
        if operand.is_kill() {
            kills.push(at);
        }
        if operand.reads() {
            let lanes = if operand.is_def() { LaneMask::NONE } else { operand.sub.lanes() };
            reads.push(Read { at: read_index(f, indexes, at, operand), lanes });
        }
    }
    kills.into_iter().for_each(|at| f.set_flag(at, RegFlags::KILL, false));
    reads
}

/// Gives an empty interval a dead value for each def, in as many sub-ranges as its operands tell apart.
fn add_defs(f: &Function, indexes: &SlotIndexes, interval: &mut LiveInterval) {
    let reg = interval.reg;
    for (at, operand) in f.refs(reg).filter(|(_, operand)| operand.is_def() || operand.reads()) {
        let define = |range: &mut LiveRange| {
            if operand.is_def() {
                range.add_dead_def(indexes.of(f, at.inst).def(operand.is_early_clobber()));
            }
        };
        if !interval.has_subranges() {
            if operand.sub.is_none() || !tracks_lanes(f, reg) {
                define(interval);
                continue;
            }
            if !interval.is_empty() {
                let whole = interval.main.clone();
                interval.add_subrange(f.lanes(reg), whole);
            }
        }
        interval.refine_subranges(f, indexes, accessed_lanes(f, reg, operand.sub), SubReg::NONE, |sub| define(sub));
    }
    interval.remove_empty_subranges();
}

impl RangeCalculator {
    /// Fills an empty interval.
    pub(super) fn build_interval(&mut self, f: &mut Function, indexes: &SlotIndexes, interval: &mut LiveInterval) {
        add_defs(f, indexes, interval);
        let reads = take_reads(f, indexes, interval.reg);
        if !interval.has_subranges() {
            return self.extend_to_all(f, indexes, interval, reads.iter().map(|read| read.at), &[]);
        }
        for sub in &mut interval.subranges {
            let lanes = sub.lanes;
            let points = reads.iter().filter(|read| read.lanes.overlaps(lanes)).map(|read| read.at);
            self.extend_to_all(f, indexes, sub, points, &undef_points(f, indexes, interval.reg, lanes));
        }
        self.unite_subranges(f, indexes, interval, &reads);
    }

    /// Computes the main range of an interval afresh from its sub-ranges.
    pub fn build_main_range(&mut self, f: &mut Function, indexes: &SlotIndexes, interval: &mut LiveInterval) {
        let reads = take_reads(f, indexes, interval.reg);
        self.unite_subranges(f, indexes, interval, &reads);
    }

    fn unite_subranges(&mut self, f: &Function, indexes: &SlotIndexes, interval: &mut LiveInterval, reads: &Reads) {
        interval.main.clear();
        for (_, def) in interval.subranges.iter().flat_map(|sub| sub.values()).filter(|(_, def)| !def.is_block()) {
            interval.main.add_dead_def(def);
        }
        let undefined = undef_points(f, indexes, interval.reg, LaneMask::ALL);
        self.extend_to_all(f, indexes, interval, reads.iter().map(|read| read.at), &undefined);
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
