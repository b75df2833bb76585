//! Puts kill flags back, just before virtual registers are replaced by physical ones.

use mird_isa::{clear_kills_of, mark_killed};
use mird_mir::{Function, Inst, VReg};
use mird_target::{LaneMask, PhysReg, unit_root};
use smallvec::SmallVec;

use super::{LiveInterval, LiveIntervals, LiveRange, SlotIndex, accessed_lanes};

impl LiveIntervals {
    /// Marks the last read of each value of each register that is `assigned` one, where the flag will
    /// still be true of the physical register.
    pub fn add_kill_flags(&mut self, f: &mut Function, assigned: impl Fn(VReg) -> Option<PhysReg>) {
        for reg in f.vregs() {
            if !f.is_referenced(reg) || self.ensure(f, reg).is_empty() {
                continue;
            }
            let Some(physical) = assigned(reg) else { continue };
            self.ensure_units(f, physical);
            let fixed: SmallVec<[&LiveRange; 8]> =
                physical.units().filter_map(|unit| self.units.get(unit)).filter(|range| !range.is_empty()).collect();
            let interval = &self[reg];
            for (at, segment) in interval.segments.iter().enumerate().filter(|(_, segment)| !segment.end.is_block()) {
                let Some(inst) = self.indexes.inst_at(segment.end) else { continue };
                // The physical register may hold a copy of the value that lives on.
                let lives_on =
                    |range: &&LiveRange| range.segment_at(segment.end).is_some_and(|s| s.start < segment.end);
                let is_kill = !fixed.iter().any(lives_on) && ends_all_lanes(f, interval, at, inst, physical);
                if is_kill {
                    mark_killed(f, inst, reg, false);
                } else {
                    clear_kills_of(f, inst, reg);
                }
            }
        }
    }
}

/// Whether `inst`, which ends the segment at `at`, reads only defined lanes and keeps none of them.
/// An undefined lane may have been given to another value, which a kill flag would end too.
fn ends_all_lanes(f: &Function, interval: &LiveInterval, at: usize, inst: Inst, physical: PhysReg) -> bool {
    let end = interval.segments[at].end;
    let defined = if interval.has_subranges() { lanes_ending_at(interval, end, physical) } else { LaneMask::ALL };
    let mut operands = f.inst(inst).regs().map(|(_, operand)| operand).filter(|operand| operand.reg == interval.reg);
    let is_redefined = interval.segments.get(at + 1).is_some_and(|next| next.start == end);
    operands.clone().all(|operand| operand.is_def() || defined.contains(accessed_lanes(f, interval.reg, operand.sub)))
        && (!is_redefined || operands.any(|operand| operand.is_def() && operand.sub.is_none()))
}

/// The lanes whose values end at `end`, and those that the hardware does not have as registers of their own.
fn lanes_ending_at(interval: &LiveInterval, end: SlotIndex, physical: PhysReg) -> LaneMask {
    let artificial = physical.units_with_lanes().filter(|(unit, _)| unit_root(*unit).is_artificial());
    let ending =
        interval.subranges.iter().filter(|sub| sub.segment_at(end.just_before()).is_some_and(|s| s.end == end));
    artificial.map(|(_, lanes)| lanes).chain(ending.map(|sub| sub.lanes)).fold(LaneMask::NONE, |all, lanes| all | lanes)
}
