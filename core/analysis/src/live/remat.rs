//! Recomputing a value at another place: whether its inputs are there, and indexing the copy.

use mird_isa::{is_constant_phys, is_ignorable_use, is_rematerializable, set_flag_where};
use mird_mir::{At, Function, Inst, Reg, RegFlags};
use mird_target::SubReg;

use super::{LiveIntervals, SlotIndex, accessed_lanes};

/// Which index a recomputed instruction takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Indexing {
    /// A new one, just after that of the instruction before it.
    Early,
    /// A new one, just before that of the instruction after it.
    Late,
    /// That of an instruction that is about to be erased.
    Replacing(Inst),
}

impl LiveIntervals {
    /// Whether everything that `inst` reads holds the same value at the instruction of `index`.
    pub fn inputs_available_at(&self, f: &Function, inst: Inst, index: SlotIndex) -> bool {
        let (view, here, there) = (f.inst(inst), self.index(f, inst).early(), index.max(index.early()));
        view.regs().filter(|(_, operand)| operand.reads()).all(|(_, input)| {
            if let Some(reg) = input.phys() {
                return is_ignorable_use(view, input) || is_constant_phys(f, reg);
            }
            let Some(reg) = input.virt() else { return true };
            let (interval, lanes) = (&self[reg], accessed_lanes(f, reg, input.sub));
            // Right after itself, the instruction may have overwritten its own input.
            interval.value_at(here).is_none_or(|value| {
                !here.same_inst(there)
                    && interval.value_at(there) == Some(value)
                    && interval.subranges.iter().all(|sub| !sub.lanes.overlaps(lanes) || sub.live_at(there))
            })
        })
    }

    /// Whether a copy of `inst` at the instruction of `index` would give the same result.
    pub fn can_rematerialize_at(&self, f: &Function, inst: Inst, index: SlotIndex) -> bool {
        is_rematerializable(f.inst(inst)) && self.inputs_available_at(f, inst, index)
    }

    /// Puts at `at` an indexed copy of `original` that writes the part `sub` of `reg`. No range changes.
    pub fn rematerialize_at(
        &mut self,
        f: &mut Function,
        at: At,
        (reg, sub): (Reg, SubReg),
        original: Inst,
        indexing: Indexing,
    ) -> Inst {
        let copy = mird_isa::rematerialize(f, at, reg, sub, original);
        set_flag_where(f, copy, RegFlags::DEAD, false, |operand| operand.is_def() && operand.reg == reg);
        match indexing {
            Indexing::Replacing(old) if self.indexes.replace(old, copy).is_some() => {}
            Indexing::Late => drop(self.indexes.insert_late(f, copy)),
            _ => drop(self.indexes.insert(f, copy)),
        }
        copy
    }
}
