//! What each register unit holds at the point that the walk has reached, and which ones one instruction takes.

use mird_mir::{Function, RegMask, VReg};
use mird_target::{NUM_UNITS, PhysReg, UnitSet};
use smallvec::SmallVec;

/// What keeps a unit busy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    /// An instruction below, or a successor, names the physical register.
    Fixed,
    /// A virtual register lives in it.
    Value(VReg),
}

/// The holder of each unit.
pub(super) struct Occupancy {
    busy: UnitSet,
    /// The busy units that hold a virtual register.
    virtual_units: UnitSet,
    /// For each of those, which.
    values: Vec<VReg>,
}

impl Occupancy {
    pub fn new() -> Occupancy {
        Occupancy { busy: UnitSet::new(), virtual_units: UnitSet::new(), values: vec![VReg(0); NUM_UNITS] }
    }

    pub fn clear(&mut self) {
        self.busy.clear();
        self.virtual_units.clear();
    }

    #[inline]
    pub fn is_free(&self, reg: PhysReg) -> bool {
        !self.busy.overlaps(reg)
    }

    #[inline]
    pub fn holds_value(&self, reg: PhysReg) -> bool {
        self.virtual_units.overlaps(reg)
    }

    #[inline]
    pub fn holder(&self, unit: usize) -> Option<Holder> {
        if self.virtual_units.contains_unit(unit) {
            Some(Holder::Value(self.values[unit]))
        } else {
            self.busy.contains_unit(unit).then_some(Holder::Fixed)
        }
    }

    #[inline]
    pub fn fix(&mut self, reg: PhysReg) {
        self.busy.insert(reg);
        self.virtual_units.remove(reg);
    }

    #[inline]
    pub fn fill(&mut self, reg: PhysReg, value: VReg) {
        self.busy.insert(reg);
        self.virtual_units.insert(reg);
        self.values[reg.units()].fill(value);
    }

    #[inline]
    pub fn free(&mut self, reg: PhysReg) {
        self.busy.remove(reg);
        self.virtual_units.remove(reg);
    }
}

/// How long an operand needs its register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Span {
    /// Only while the instruction reads, or only once it writes.
    OneSide,
    /// Throughout, so it must avoid the physical inputs and all that a call clobbers too.
    Through,
}

/// The registers that the operands of the instruction at hand have taken.
#[derive(Default)]
pub(super) struct Claims {
    taken: UnitSet,
    physical_inputs: UnitSet,
    /// Every register that was put in either set, so that they are quick to empty.
    touched: Vec<PhysReg>,
    pub masks: SmallVec<[RegMask; 1]>,
}

impl Claims {
    #[inline]
    pub fn clear(&mut self) {
        for reg in self.touched.drain(..) {
            self.taken.remove(reg);
            self.physical_inputs.remove(reg);
        }
        self.masks.clear();
    }

    #[inline]
    pub fn take(&mut self, reg: PhysReg) {
        self.taken.insert(reg);
        self.touched.push(reg);
    }

    /// Keeps only the operands that last [`Span::Through`] from a register.
    pub fn note_physical_input(&mut self, reg: PhysReg) {
        self.taken.remove(reg);
        self.physical_inputs.insert(reg);
        self.touched.push(reg);
    }

    #[inline]
    pub fn release(&mut self, reg: PhysReg) {
        if !self.touched.is_empty() {
            self.taken.remove(reg);
            self.physical_inputs.remove(reg);
        }
    }

    pub fn is_clobbered(&self, f: &Function, reg: PhysReg) -> bool {
        self.masks.iter().any(|mask| f.pools.clobbers(*mask, reg))
    }

    #[inline]
    pub fn allow(&self, f: &Function, reg: PhysReg, span: Span) -> bool {
        !self.taken.overlaps(reg)
            && (span == Span::OneSide || !(self.physical_inputs.overlaps(reg) || self.is_clobbered(f, reg)))
    }
}
