//! For each register unit, the copy that wrote it and the registers that it was copied to.

use mird_target::{NUM_UNITS, PhysReg, UnitSet};
use smallvec::SmallVec;

/// What is known of one unit.
#[derive(Default)]
struct Unit {
    /// The copy that wrote it: its number, destination and source.
    writer: Option<(u32, PhysReg, PhysReg)>,
    /// That copy's two registers still hold the same value.
    is_current: bool,
    copied_to: SmallVec<[PhysReg; 4]>,
}

/// The copies above a point of a block.
pub struct Tracker {
    /// The units that have an entry.
    known: UnitSet,
    /// For each of those, its index in `entries`.
    index: Box<[u32; NUM_UNITS]>,
    entries: Vec<Unit>,
}

impl Default for Tracker {
    fn default() -> Tracker {
        Tracker { known: UnitSet::new(), index: Box::new([0; NUM_UNITS]), entries: Vec::new() }
    }
}

impl Tracker {
    /// Forgets everything.
    pub fn clear(&mut self) {
        self.known.clear();
        self.entries.clear();
    }

    /// Whether a copy reads or writes any part of `reg`.
    #[inline]
    pub fn knows(&self, reg: PhysReg) -> bool {
        self.known.overlaps(reg)
    }

    fn get(&self, unit: usize) -> Option<&Unit> {
        self.known.contains_unit(unit).then(|| &self.entries[self.index[unit] as usize])
    }

    fn get_mut(&mut self, unit: usize) -> Option<&mut Unit> {
        self.known.contains_unit(unit).then(|| &mut self.entries[self.index[unit] as usize])
    }

    fn entry(&mut self, unit: usize) -> &mut Unit {
        if !self.known.contains_unit(unit) {
            self.known.insert_unit(unit);
            self.index[unit] = self.entries.len() as u32;
            self.entries.push(Unit::default());
        }
        &mut self.entries[self.index[unit] as usize]
    }

    /// Records copy `number`.
    pub fn add(&mut self, number: usize, to: PhysReg, from: PhysReg) {
        for unit in to.units() {
            *self.entry(unit) = Unit { writer: Some((number as u32, to, from)), is_current: true, ..Unit::default() };
        }
        for unit in from.units() {
            let targets = &mut self.entry(unit).copied_to;
            if !targets.contains(&to) {
                targets.push(to);
            }
        }
    }

    /// The copy whose result a unit still holds.
    pub fn writer(&self, unit: usize) -> Option<usize> {
        self.get(unit)?.writer.map(|(number, ..)| number as usize)
    }

    /// The copy that wrote all of `reg`, if neither of its registers has been written since.
    pub fn current(&self, reg: PhysReg) -> Option<usize> {
        let (number, to, _) = self.get(reg.units().next()?).filter(|unit| unit.is_current)?.writer?;
        to.contains(reg).then_some(number as usize)
    }

    /// Notes a write of `reg`.
    #[inline]
    pub fn overwrite(&mut self, reg: PhysReg) {
        if self.knows(reg) {
            reg.units().for_each(|unit| self.overwrite_unit(unit));
        }
    }

    /// Notes a write of one unit.
    pub fn overwrite_unit(&mut self, unit: usize) {
        let Some(Unit { writer, copied_to, .. }) = self.get_mut(unit).map(std::mem::take) else { return };
        self.known.remove_unit(unit);
        for stale in copied_to.into_iter().chain(writer.map(|(_, to, _)| to)).flat_map(PhysReg::units) {
            if let Some(entry) = self.get_mut(stale) {
                entry.is_current = false;
            }
        }
        // The source no longer has a copy there, so a write to it says nothing about what comes there next.
        let Some((_, to, from)) = writer else { return };
        for source in from.units() {
            if let Some(entry) = self.get_mut(source) {
                entry.copied_to.retain(|target| *target != to);
            }
        }
    }
}
