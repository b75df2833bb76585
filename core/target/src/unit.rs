//! Register units, the atoms of physical liveness, and sets of them. See [`PhysReg::units`].

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::blob::set_bits;
use crate::{LaneMask, NUM_UNITS, PhysReg, PressureSet, tables};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    root: PhysReg,
    weight: u8,
    pressure_sets: u8,
}

/// The smallest register that has the unit; every other that has it is a super-register of this one.
#[inline]
pub fn unit_root(unit: usize) -> PhysReg {
    tables::units()[unit].root
}

/// What a live unit adds to each of its pressure sets.
#[inline]
pub fn unit_weight(unit: usize) -> u32 {
    tables::units()[unit].weight.into()
}

/// The pressure sets that a unit counts towards.
#[inline]
pub fn unit_pressure_sets(unit: usize) -> impl Iterator<Item = PressureSet> {
    PressureSet::from_bits(tables::units()[unit].pressure_sets)
}

impl PressureSet {
    #[inline]
    pub(crate) fn from_bits(bits: u8) -> impl Iterator<Item = PressureSet> {
        Self::ALL.iter().copied().filter(move |&set| bits >> set as u8 & 1 != 0)
    }
}

/// One word more than the units need, so that a register can always be taken to span two.
const WORDS: usize = NUM_UNITS.div_ceil(64) + 1;

/// A set of register units.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct UnitSet([u64; WORDS]);

/// The first word that holds units of `reg`, and its bits there and in the next. No register has over 64 units.
#[inline]
fn window(reg: PhysReg) -> (usize, u64, u64) {
    let units = reg.units();
    let (ones, shift) = (u64::MAX.unbounded_shr(64 - (units.end - units.start) as u32), units.start % 64);
    (units.start / 64, ones << shift, ones >> 1 >> (63 - shift))
}

impl UnitSet {
    /// The empty set.
    #[inline]
    pub const fn new() -> UnitSet {
        UnitSet([0; WORDS])
    }

    /// Adds all units of `reg`.
    #[inline]
    pub fn insert(&mut self, reg: PhysReg) {
        let (word, low, high) = window(reg);
        self.0[word] |= low;
        self.0[word + 1] |= high;
    }

    /// Adds the units of `reg` that hold any of `lanes`.
    pub fn insert_lanes(&mut self, reg: PhysReg, lanes: LaneMask) {
        for (unit, _) in reg.units_with_lanes().filter(|(_, held)| held.overlaps(lanes)) {
            self.insert_unit(unit);
        }
    }

    /// Removes all units of `reg`.
    #[inline]
    pub fn remove(&mut self, reg: PhysReg) {
        let (word, low, high) = window(reg);
        self.0[word] &= !low;
        self.0[word + 1] &= !high;
    }

    /// Whether it has any unit of `reg`.
    #[inline]
    pub fn overlaps(&self, reg: PhysReg) -> bool {
        let (word, low, high) = window(reg);
        (self.0[word] & low) | (self.0[word + 1] & high) != 0
    }

    /// Whether it has every unit of `reg`.
    #[inline]
    pub fn contains_all(&self, reg: PhysReg) -> bool {
        let (word, low, high) = window(reg);
        (!self.0[word] & low) | (!self.0[word + 1] & high) == 0
    }

    /// Adds one unit.
    #[inline]
    pub fn insert_unit(&mut self, unit: usize) {
        self.0[unit / 64] |= 1 << (unit % 64);
    }

    /// Adds a run of units.
    pub fn insert_units(&mut self, units: std::ops::Range<usize>) {
        let mut next = units.start;
        while next < units.end {
            let count = (64 - next % 64).min(units.end - next);
            self.0[next / 64] |= u64::MAX >> (64 - count) << (next % 64);
            next += count;
        }
    }

    /// Removes one unit.
    #[inline]
    pub fn remove_unit(&mut self, unit: usize) {
        self.0[unit / 64] &= !(1 << (unit % 64));
    }

    /// Whether it has the unit.
    #[inline]
    pub fn contains_unit(&self, unit: usize) -> bool {
        self.0[unit / 64] >> (unit % 64) & 1 != 0
    }

    /// Removes every unit.
    #[inline]
    pub fn clear(&mut self) {
        *self = UnitSet::new();
    }

    /// Whether it has no unit.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    /// The number of units.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The units, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits(self.0.iter().copied())
    }

    /// Adds the units of `other`.
    pub fn union_with(&mut self, other: &UnitSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Keeps only the units of `other`.
    pub fn intersect_with(&mut self, other: &UnitSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= theirs);
    }

    /// Removes the units of `other`.
    pub fn subtract(&mut self, other: &UnitSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= !theirs);
    }

    /// Whether the two share a unit.
    pub fn intersects(&self, other: &UnitSet) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    /// Whether `other` has all its units.
    pub fn is_subset(&self, other: &UnitSet) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }

    /// The units whose roots a register mask does not preserve; see [`NamedMask::words`](crate::NamedMask::words).
    pub fn clobbered_by(mask: &[u32]) -> UnitSet {
        let mut set = UnitSet::new();
        for (unit, row) in tables::units().iter().enumerate() {
            let preserved = mask[usize::from(row.root.0 / 32)] >> (row.root.0 % 32) & 1;
            set.0[unit / 64] |= u64::from(preserved ^ 1) << (unit % 64);
        }
        set
    }
}

impl Default for UnitSet {
    fn default() -> UnitSet {
        UnitSet::new()
    }
}

impl Extend<PhysReg> for UnitSet {
    fn extend<I: IntoIterator<Item = PhysReg>>(&mut self, regs: I) {
        regs.into_iter().for_each(|reg| self.insert(reg));
    }
}

impl FromIterator<PhysReg> for UnitSet {
    fn from_iter<I: IntoIterator<Item = PhysReg>>(regs: I) -> UnitSet {
        let mut set = UnitSet::new();
        set.extend(regs);
        set
    }
}

impl fmt::Debug for UnitSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(unit_root)).finish()
    }
}
