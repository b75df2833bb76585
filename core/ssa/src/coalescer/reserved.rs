//! Replaces a virtual register that only carries a value from or to a reserved register by that register.
//!
//! This costs no allocatable register, so it always pays. A reserved register's liveness is only its defs.

use mird_isa::is_constant_phys;
use mird_mir::Inst;
use mird_target::PhysReg;

use super::Coalescer;
use super::pair::PhysicalPair;

impl Coalescer<'_> {
    /// Joins a register that has one value with a reserved one, unless something changes that meanwhile.
    pub(super) fn join_reserved(&mut self, pair: PhysicalPair) -> bool {
        let is_constant = self.is_constant(pair.physical);
        if !is_constant && self.is_clobbered(pair) {
            return false;
        }
        let Some(def) = self.f.def_insts(pair.reg).next() else { return false };
        let copy = if pair.is_into_physical { self.move_def_up(pair, def, is_constant) } else { Some(def) };
        let Some(copy) = copy else { return false };
        self.live.erase_inst(self.f, copy);
        self.rename_to_physical(pair.reg, pair.physical);
        true
    }

    /// Whether nothing writes a reserved register. Finding out takes a scan, which a known def or answer saves.
    fn is_constant(&mut self, reg: PhysReg) -> bool {
        let mut known = reg.units().filter_map(|unit| self.live.units.get(unit));
        let is_written = known.any(|range| range.values().any(|(_, def)| !def.is_block()));
        if !self.constants.contains(&reg) && (reg.is_constant() || (!is_written && is_constant_phys(self.f, reg))) {
            self.constants.push(reg);
        }
        self.constants.contains(&reg)
    }

    /// Whether the physical register is written while the virtual one is live, or is only partly reserved.
    fn is_clobbered(&mut self, PhysicalPair { reg, physical, .. }: PhysicalPair) -> bool {
        for unit in physical.units() {
            if !self.f.reserved.contains_unit(unit) {
                return true;
            }
            self.live.unit(self.f, unit);
            if self.live.units.get(unit).is_some_and(|defs| defs.overlaps(&self.live[reg])) {
                return true;
            }
        }
        self.live.masks_across(&self.live[reg]).any(|mask| self.f.pools.clobbers(mask, physical))
    }

    /// Lets `def` write the physical register in place of the one copy that reads it, which is returned.
    fn move_def_up(&mut self, pair: PhysicalPair, def: Inst, is_constant: bool) -> Option<Inst> {
        let copy = self.f.unique_use(pair.reg)?.inst;
        self.live.only_block(&self.live[pair.reg])?;
        let (from, to) = (self.live.index(self.f, def), self.live.index(self.f, copy));
        let mut between = self.live.indexes.insts_between(from, to).skip(1);
        if !is_constant && between.any(|(_, inst)| self.f.inst(inst).reads(pair.physical)) {
            return None;
        }
        drop(between);
        self.live.ensure_units(self.f, pair.physical);
        self.live.remove_physical_def_at(pair.physical, to.reg());
        for unit in pair.physical.units() {
            self.live.unit(self.f, unit).add_dead_def(from.reg());
        }
        Some(copy)
    }
}
