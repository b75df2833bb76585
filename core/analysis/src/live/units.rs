//! The liveness of register units, each computed when it is first asked for.
//!
//! Computing a unit's range clears the kill flags of the registers that contain it. That shows in the
//! output, so a pass should ask for just the units that llc's does.

use mird_mir::{Function, Inst, OperandRef, RegFlags, RegOperand};
use mird_target::{PhysReg, UnitSet};
use rustc_hash::FxHashMap;

use super::build::access_index;
use super::{LiveIntervals, LiveRange};

/// The instructions that may name each physical register, in place of the use lists that those do not have.
#[derive(Clone, Default)]
struct Mentions {
    /// The instructions with lower ids are listed, as they were at this count of edits.
    scanned: usize,
    physical_edits: u32,
    units: UnitSet,
    /// Those that write the register, and those that read it.
    insts: FxHashMap<PhysReg, [Vec<Inst>; 2]>,
}

impl Mentions {
    fn update(&mut self, f: &Function) {
        if self.physical_edits != f.physical_edits() {
            *self = Mentions { physical_edits: f.physical_edits(), ..Mentions::default() };
        }
        for inst in (self.scanned..f.num_inst_ids()).map(|id| Inst(id as u32)) {
            for (_, operand) in f.inst(inst).regs().filter(|(_, operand)| !operand.is_debug()) {
                let Some(reg) = operand.phys() else { continue };
                let lists = self.insts.entry(reg).or_insert_with(|| {
                    self.units.insert(reg);
                    Default::default()
                });
                lists[usize::from(operand.is_use())].push(inst);
            }
        }
        self.scanned = f.num_inst_ids();
    }

    /// The outputs, or the inputs, that contain a unit.
    fn operands(&self, f: &Function, unit: usize, inputs: bool) -> Vec<(OperandRef, RegOperand)> {
        if !self.units.contains_unit(unit) {
            return Vec::new();
        }
        let contains = |reg: PhysReg| reg.units().contains(&unit);
        let lists = self.insts.iter().filter(|(reg, _)| contains(**reg)).map(|(_, lists)| &lists[usize::from(inputs)]);
        let mut insts: Vec<Inst> = lists.flatten().copied().filter(|inst| f.try_block_of(*inst).is_some()).collect();
        insts.sort_unstable();
        insts.dedup();
        let operands = insts.into_iter().flat_map(|inst| f.inst(inst).regs());
        operands.filter(|(_, operand)| operand.is_use() == inputs && operand.phys().is_some_and(contains)).collect()
    }
}

/// The ranges of the units that are known. That of a reserved unit has only its defs.
#[derive(Clone, Default)]
pub struct UnitRanges {
    /// For each unit, one more than the position of its range, or 0.
    positions: Vec<u32>,
    ranges: Vec<LiveRange>,
    mentions: Mentions,
}

impl UnitRanges {
    #[inline]
    fn position(&self, unit: usize) -> Option<usize> {
        (*self.positions.get(unit)? as usize).checked_sub(1)
    }

    /// The range of a unit, if it is known.
    #[inline]
    pub fn get(&self, unit: usize) -> Option<&LiveRange> {
        self.position(unit).map(|at| &self.ranges[at])
    }

    /// The range of a unit for editing, if it is known.
    #[inline]
    pub fn get_mut(&mut self, unit: usize) -> Option<&mut LiveRange> {
        self.position(unit).map(|at| &mut self.ranges[at])
    }

    /// Forgets the ranges of a register's units, so that they are computed afresh when needed.
    pub fn forget(&mut self, reg: PhysReg) {
        for unit in reg.units() {
            if let Some(at) = self.position(unit) {
                (self.ranges[at], self.positions[unit]) = (LiveRange::default(), 0);
            }
        }
    }

    fn add(&mut self, unit: usize) -> usize {
        if self.positions.len() <= unit {
            self.positions.resize(unit + 1, 0);
        }
        self.ranges.push(LiveRange::default());
        self.positions[unit] = self.ranges.len() as u32;
        self.ranges.len() - 1
    }

    pub(super) fn ranges_mut(&mut self) -> impl Iterator<Item = &mut LiveRange> {
        self.ranges.iter_mut()
    }
}

impl LiveIntervals {
    /// The range of a unit, computed if it is not known.
    #[inline]
    pub fn unit(&mut self, f: &mut Function, unit: usize) -> &mut LiveRange {
        let at = self.units.position(unit).unwrap_or_else(|| {
            let at = self.units.add(unit);
            self.fill_unit(f, unit, at);
            at
        });
        &mut self.units.ranges[at]
    }

    /// Computes the ranges of all units of a register that are not known.
    pub fn ensure_units(&mut self, f: &mut Function, reg: PhysReg) {
        for unit in reg.units() {
            self.unit(f, unit);
        }
    }

    /// The units that some operand names or once named. All others are live nowhere but at an entry.
    pub fn mentioned_units(&mut self, f: &Function) -> &UnitSet {
        self.units.mentions.update(f);
        &self.units.mentions.units
    }

    /// Computes the units that hold a value where control enters the function.
    pub(super) fn compute_live_in_units(&mut self, f: &mut Function) {
        let mut added = Vec::new();
        for &block in f.blocks().iter().filter(|block| Some(**block) == f.entry() || f[**block].is_landing_pad) {
            for unit in f[block].live_ins.iter().flat_map(|live| live.reg.units()) {
                let at = self.units.position(unit).unwrap_or_else(|| {
                    added.push(unit);
                    self.units.add(unit)
                });
                self.units.ranges[at].add_dead_def(self.indexes.block_start(block));
            }
        }
        for (at, unit) in added.into_iter().enumerate() {
            self.fill_unit(f, unit, at);
        }
    }

    fn fill_unit(&mut self, f: &mut Function, unit: usize, at: usize) {
        let (UnitRanges { mentions, ranges, .. }, indexes) = (&mut self.units, &self.indexes);
        mentions.update(f);
        let outputs = mentions.operands(f, unit, false).into_iter();
        let mut defs: Vec<_> = outputs.map(|(at, def)| indexes.of(f, at.inst).def(def.is_early_clobber())).collect();
        defs.sort_unstable();
        for def in defs {
            ranges[at].add_dead_def(def);
        }
        if mird_isa::is_unit_untracked(f, unit) {
            return;
        }
        let inputs = mentions.operands(f, unit, true);
        let reads = inputs.iter().filter(|(_, input)| input.reads());
        let points = reads.map(|(at, input)| access_index(f, indexes, *at, *input));
        self.calculator.extend_to_all(f, indexes, &mut ranges[at], points, &[]);
        inputs.into_iter().for_each(|(at, _)| f.set_flag(at, RegFlags::KILL, false));
    }
}
