//! Swaps a tied input with the other source where that one is the better to overwrite.

use mird_mir::{Function, Inst, Reg};

use super::Walk;
use super::kills::{dies_at, dies_for_good};
use super::ties::Tie;

/// How many copies are followed in search of a value that goes round a loop.
const CHAIN_LIMIT: usize = 3;

impl Walk<'_> {
    /// Returns whether the sources were swapped.
    pub(super) fn commute(&mut self, f: &mut Function, inst: Inst, tie: Tie, input_dies: bool) -> bool {
        let other = match mird_isa::commutable_operands(f.inst(inst)) {
            Some((tied, other) | (other, tied)) if tied == tie.input => other,
            _ => return false,
        };
        let Some(other) = f.operand(other).as_reg().map(|other| other.reg) else { return false };
        let (result, input) = (tie.result(f).reg, tie.input(f).reg);
        let is_better = (!input_dies && dies_for_good(f, self.analyses, inst, other, false))
            || (dies_at(f, self.analyses, inst, other) && self.prefers(f, inst, result, input, other));
        if !is_better || !mird_isa::commute(f, inst) {
            return false;
        }
        if let Some(affinities) = &mut self.affinities
            && let Some(source) = affinities.source(other)
        {
            affinities.set_source(result, source.into());
        }
        true
    }

    /// Whether `other`, which dies at `inst`, suits `result` better than `input` does.
    fn prefers(&self, f: &Function, inst: Inst, result: Reg, input: Reg, other: Reg) -> bool {
        if let Some(affinities) = &self.affinities
            && let Some(wanted) = affinities.destination(result)
        {
            let suitability =
                |reg| affinities.source(reg).map_or(0, |source| if source.overlaps(wanted) { 1 } else { -1 });
            if suitability(other) != suitability(input) {
                return suitability(other) > suitability(input);
            }
        }
        let Some(other_def) = self.unread_since(f, inst, other) else { return false };
        let Some(input_def) = self.unread_since(f, inst, input) else { return true };
        is_copied_from(f, inst, other, result)
            || (!is_copied_from(f, inst, input, result) && input_def != 0 && other_def > input_def)
    }

    /// The distance of the last write of `reg` above `inst`, or 0. `None` if its first read comes after that.
    fn unread_since(&self, f: &Function, inst: Inst, reg: Reg) -> Option<u32> {
        let block = f.block_of(inst);
        let accesses: Vec<_> = match reg.virt() {
            Some(reg) => f.refs(reg).filter(|(at, _)| f.block_of(at.inst) == block).collect(),
            None => {
                f.insts(block).flat_map(|inst| f.inst(inst).regs()).filter(|(_, access)| access.reg == reg).collect()
            }
        };
        let distances = |is_def: bool| {
            let kind = accesses.iter().filter(move |(_, access)| access.is_def() == is_def);
            kind.map(|(at, _)| self.distances[at.inst]).filter(|distance| *distance != 0)
        };
        let last_write = distances(true).max().unwrap_or(0);
        distances(false).min().is_none_or(|read| read <= last_write || read >= self.distance).then_some(last_write)
    }
}

/// Whether a few copies in the block of `inst` bring `source` to `reg`.
fn is_copied_from(f: &Function, inst: Inst, reg: Reg, source: Reg) -> bool {
    let copied_from = |reg: &Reg| {
        let mut defs = f.def_insts(reg.virt()?).filter(|def| f.block_of(*def) == f.block_of(inst));
        let def = defs.next().filter(|first| defs.all(|def| def == *first))?;
        Some(f.inst(def).as_copy()?.1.reg)
    };
    std::iter::successors(Some(reg), copied_from).skip(1).take(CHAIN_LIMIT).any(|reg| reg == source)
}
