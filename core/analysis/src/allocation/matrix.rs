//! Which virtual registers occupy each physical one, and whether another would fit.

use mird_mir::{Function, Inst, VReg};
use mird_target::{LaneMask, NUM_UNITS, PhysReg, UnitSet, op, unit_root};

use super::{Assignment, Column};
use crate::live::Relabel;
use crate::{Analyses, LiveInterval, LiveIntervals, LiveRange, SlotIndex};

/// One bit of each pair.
const PAIRS: u64 = 0x5555_5555_5555_5555;

/// What keeps a virtual register out of a physical one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Interference {
    /// Nothing.
    Free,
    /// Only other virtual registers, which could be moved.
    Virtual,
    /// An operand that names the physical register, or a call that clobbers it.
    Fixed,
}

/// A [`Column`] for each register unit.
///
/// Until some value holds only half a dword, the column of the low half stands for both, which halves the work.
#[derive(Clone)]
pub struct Matrix {
    columns: Vec<Column>,
    has_halves: bool,
    /// The units that can have a live range of their own.
    named: UnitSet,
}

impl LiveInterval {
    /// The sub-ranges with their lanes, or else the main range with all lanes.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = (LaneMask, &LiveRange)> + Clone {
        let whole = self.subranges.is_empty().then_some((LaneMask::ALL, &self.main));
        whole.into_iter().chain(self.subranges.iter().map(|sub| (sub.lanes, &sub.range)))
    }
}

impl LiveRange {
    /// The longest stretches over which it is live without a break, whatever the value.
    #[inline]
    pub fn spans(&self) -> impl Iterator<Item = (SlotIndex, SlotIndex)> {
        self.segments.chunk_by(|a, b| a.end == b.start).map(|run| (run[0].start, run[run.len() - 1].end))
    }
}

impl Matrix {
    /// A matrix in which nothing is assigned.
    pub fn new(f: &Function, live: &mut LiveIntervals) -> Matrix {
        let mut named = live.mentioned_units(f).clone();
        for &block in f.blocks().iter().filter(|block| Some(**block) == f.entry() || f[**block].is_landing_pad) {
            named.extend(f[block].live_ins.iter().map(|live_in| live_in.reg));
        }
        Matrix { columns: Vec::new(), has_halves: false, named }
    }

    /// The units that instructions name. No other has a fixed live range.
    #[inline]
    pub fn named_units(&self) -> &UnitSet {
        &self.named
    }

    /// One column, by a number from [`Matrix::columns_of`].
    #[inline]
    pub fn column(&self, number: usize) -> &Column {
        self.columns.get(number).unwrap_or(Column::EMPTY)
    }

    /// The numbers of the columns of a register, which are below [`NUM_UNITS`].
    #[inline]
    pub fn columns_of(&self, phys: PhysReg) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let (units, shift) = (phys.units(), u32::from(!self.has_halves));
        let first = units.start - usize::from(!self.has_halves && units.len() == 1 && phys.is_hi16());
        (0..(units.len() + shift as usize) >> shift).map(move |offset| first + (offset << shift))
    }

    /// The numbers of the columns that hold some lanes of a register.
    #[inline]
    fn columns_of_lanes(&self, phys: PhysReg, lanes: LaneMask) -> impl Iterator<Item = usize> + use<> {
        let (high, low) = (lanes.0 & PAIRS, lanes.0 >> 1 & PAIRS);
        let (first, count) = (self.columns_of(phys).next().unwrap_or(0), phys.units().len() as u32);
        let wanted = if self.has_halves { low | high << 1 } else { low | high };
        let mut bits = wanted & u64::MAX.unbounded_shr(64 - count);
        std::iter::from_fn(move || {
            let offset = std::num::NonZero::new(bits)?.trailing_zeros();
            bits &= bits - 1;
            Some(first + offset as usize)
        })
    }

    /// How many of a register's units each of its columns stands for.
    #[inline]
    pub fn units_per_column(&self, phys: PhysReg) -> u32 {
        if self.has_halves || phys.units().len() == 1 { 1 } else { 2 }
    }

    fn separate_halves(&mut self) {
        self.has_halves = true;
        self.columns.push(Column::default());
        for high in (1..self.columns.len().min(NUM_UNITS)).filter(|unit| unit_root(*unit).is_hi16()) {
            self.columns[high] = self.columns[high - 1].clone();
        }
    }

    /// Gives `phys` to the register of an interval.
    pub fn assign(&mut self, assignment: &mut Assignment, interval: &LiveInterval, phys: PhysReg) {
        assignment.set_phys(interval.reg, Some(phys));
        let is_partial = |(lanes, _): (LaneMask, _)| (lanes.0 ^ lanes.0 >> 1) & PAIRS != 0;
        if !self.has_halves && (phys.size_in_bits() == 16 || interval.parts().any(is_partial)) {
            self.separate_halves();
        }
        if self.columns.len() < phys.units().end {
            self.columns.resize(phys.units().end, Column::default());
        }
        for (lanes, range) in interval.parts() {
            for number in self.columns_of_lanes(phys, lanes) {
                self.columns[number].insert(interval, range);
            }
        }
    }

    /// Takes back the register of an interval, which must not have grown since, and returns it.
    pub fn unassign(&mut self, assignment: &mut Assignment, interval: &LiveInterval) -> Option<PhysReg> {
        let phys = assignment.phys(interval.reg)?;
        assignment.set_phys(interval.reg, None);
        for (lanes, range) in interval.parts() {
            for number in self.columns_of_lanes(phys, lanes) {
                if let Some(column) = self.columns.get_mut(number) {
                    column.remove(interval.reg, range);
                }
            }
        }
        Some(phys)
    }

    /// Whether any virtual register has any part of `phys`.
    pub fn is_used(&self, phys: PhysReg) -> bool {
        self.columns_of(phys).any(|number| !self.column(number).is_empty())
    }

    /// Whether a virtual register holds a lane of `phys` while the interval would need it.
    #[inline]
    pub fn is_taken(&self, interval: &LiveInterval, phys: PhysReg) -> bool {
        let mut parts = interval.parts();
        parts.any(|(lanes, range)| self.columns_of_lanes(phys, lanes).any(|number| self.column(number).overlaps(range)))
    }

    /// The lanes of `phys` that virtual registers hold at some point from `start` up to `end`.
    pub fn lanes_taken(&self, phys: PhysReg, start: SlotIndex, end: SlotIndex) -> LaneMask {
        let is_held = |number| self.column(number).after(start).first().is_some_and(|tenancy| tenancy.start < end);
        let held = phys.units_with_lanes().filter(|(_, lanes)| self.columns_of_lanes(phys, *lanes).any(is_held));
        held.fold(LaneMask::NONE, |all, (_, lanes)| all | lanes)
    }

    /// Whether instructions need `phys` itself while `reg` is live. A copy between the two is no conflict.
    #[inline]
    pub fn is_named_while_live(&self, f: &mut Function, live: &mut LiveIntervals, reg: VReg, phys: PhysReg) -> bool {
        self.named.overlaps(phys)
            && phys.units_with_lanes().filter(|(unit, _)| self.named.contains_unit(*unit)).any(|(unit, lanes)| {
                let Some(part) = live[reg].parts().position(|(held, _)| held.overlaps(lanes)) else { return false };
                live.unit(f, unit);
                let is_copy = |at: SlotIndex| {
                    !at.is_block() && live.indexes.inst_at(at).is_some_and(|inst| is_copy_between(f, inst, reg, phys))
                };
                let ranges = live[reg].parts().nth(part).zip(live.units.get(unit));
                ranges.is_some_and(|((_, range), fixed)| range.overlaps_unless(fixed, is_copy))
            })
    }

    /// What keeps `reg` out of `phys`.
    pub fn check(&self, f: &mut Function, live: &mut LiveIntervals, reg: VReg, phys: PhysReg) -> Interference {
        if live.ensure(f, reg).is_empty() {
            Interference::Free
        } else if live.masks_across(&live[reg]).any(|mask| f.pools.clobbers(mask, phys))
            || self.is_named_while_live(f, live, reg, phys)
        {
            Interference::Fixed
        } else if self.is_taken(&live[reg], phys) {
            Interference::Virtual
        } else {
            Interference::Free
        }
    }

    /// Follows [`LiveIntervals::spread`].
    pub fn relabel(&mut self, relabel: &Relabel) {
        self.columns.iter_mut().for_each(|column| column.relabel(relabel));
    }
}

/// Whether `inst` would copy a register to itself if `reg` were given `phys`.
fn is_copy_between(f: &Function, inst: Inst, reg: VReg, phys: PhysReg) -> bool {
    let inst = f.inst(inst);
    let ends = match (inst.opcode(), inst.operands()) {
        (op::SUBREG_TO_REG, [to, _, from, index]) => to
            .as_reg()
            .zip(from.as_reg())
            .zip(index.as_imm())
            .map(|((to, from), index)| (to.with_sub(to.sub.compose(mird_target::SubReg(index as u16))), from)),
        _ => inst.as_copy(),
    };
    ends.is_some_and(|(to, from)| {
        let (ours, theirs) = if to.reg == reg { (to, from) } else { (from, to) };
        ours.reg == reg && theirs.phys().is_some_and(|other| other.sub(theirs.sub) == phys.sub(ours.sub))
    })
}

impl Analyses {
    /// The intervals, the assignment and the matrix together. Those that are absent are made.
    pub fn allocation(&mut self, f: &mut Function) -> (&mut LiveIntervals, &mut Assignment, &mut Matrix) {
        self.intervals(f);
        let live = self.intervals.as_mut().expect("the intervals were just computed");
        let matrix = self.matrix.get_or_insert_with(|| Matrix::new(f, live));
        (live, self.assignment.get_or_insert_default(), matrix)
    }
}
