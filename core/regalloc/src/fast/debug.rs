//! Gives debug values the registers and slots of their virtual registers. They never change the allocation.

use mird_isa::{build_debug_value_for_spill, debug_locations_of, redirect_debug_value, set_debug_value_undefined};
use mird_mir::{At, FrameIndex, Function, Inst, Reg, RegFlags, VReg};
use mird_target::{PhysReg, op};
use rustc_hash::FxHashMap;

/// A register is taken to be lost this many instructions after its value was last in it for certain.
const SURVIVAL_LIMIT: usize = 20;

#[derive(Default)]
pub(super) struct DebugValues {
    /// Those below the last use of their value, which has no register yet.
    waiting: FxHashMap<VReg, Vec<Inst>>,
    /// Those that were met before their value had a slot.
    unspilled: FxHashMap<VReg, Vec<Inst>>,
}

impl DebugValues {
    pub fn locate(
        &mut self,
        f: &mut Function,
        inst: Inst,
        value: VReg,
        reg: Option<PhysReg>,
        slot: Option<FrameIndex>,
    ) {
        match (slot, reg) {
            (Some(slot), _) => return redirect_debug_value(f, inst, value.into(), slot),
            (_, Some(reg)) => {
                for at in debug_locations_of(f.inst(inst), value.into()) {
                    f.substitute_physical(at, reg);
                    f.set_flag(at, RegFlags::RENAMABLE, true);
                }
            }
            _ => self.waiting.entry(value).or_default().push(inst),
        }
        if f.inst(inst).opcode() == op::DBG_VALUE {
            self.unspilled.entry(value).or_default().push(inst);
        }
    }

    /// Gives `reg`, which `value` has at `inst`, to the waiting debug values that it reaches unchanged.
    #[inline]
    pub fn resolve_waiting(&mut self, f: &mut Function, inst: Inst, value: VReg, reg: PhysReg) {
        if self.waiting.is_empty() {
            return;
        }
        for debug in self.waiting.remove(&value).unwrap_or_default() {
            let between = f.bundles_between(f.after(inst), At::Before(debug));
            let survives =
                between.zip(1..).all(|(other, count)| count < SURVIVAL_LIMIT && !f.inst(other).modifies(reg));
            for at in debug_locations_of(f.inst(debug), value.into()) {
                f.set_reg(at, if survives { reg.into() } else { Reg::NONE });
                f.set_flag(at, RegFlags::RENAMABLE, survives);
            }
        }
    }

    /// Says at `at`, just after a store, that the variables of `value` are in its slot.
    pub fn note_store(&mut self, f: &mut Function, at: At, value: VReg, slot: FrameIndex, is_live_out: bool) {
        let Some(users) = self.unspilled.remove(&value) else { return };
        let end = f.first_terminator(f.block_at(at));
        for debug in users {
            let location = f.operands(debug)[0];
            let in_slot = build_debug_value_for_spill(f, at, debug, location.reg(), slot);
            // Debug values further down may name the register again, and successors must find the slot.
            if is_live_out {
                let again = f.clone_inst(in_slot);
                f.insert(again, end);
            }
            if location.is_reg() && location.reg().is_none() {
                redirect_debug_value(f, debug, Reg::NONE, slot);
            }
        }
    }

    /// At the top of a block, takes their locations from the debug values that still wait.
    pub fn abandon_waiting(&mut self, f: &mut Function) {
        for (value, users) in std::mem::take(&mut self.waiting) {
            for debug in users {
                if !debug_locations_of(f.inst(debug), value.into()).is_empty() {
                    set_debug_value_undefined(f, debug);
                }
            }
        }
    }
}
