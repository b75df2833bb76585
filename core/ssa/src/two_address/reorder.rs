//! Makes a tied instruction the last reader of its input, by moving it or the present last reader.

use mird_isa::{is_safe_to_move, latency};
use mird_mir::{At, Function, Inst, InstRef, OperandRef, Reg, RegOperand, VReg};
use smallvec::SmallVec;

use super::kills::{end_in, is_last_read};
use super::ties::tied_result;
use super::{Resolved, Walk};
use crate::upkeep::Upkeep;

/// The most instructions that a move may pass.
const REACH: usize = 11;

type Regs = SmallVec<[Reg; 4]>;

fn overlaps(regs: &Regs, reg: Reg) -> bool {
    regs.iter().any(|other| other.overlaps(reg))
}

fn is_wall(inst: InstRef) -> bool {
    inst.has_unmodeled_side_effects() || inst.is_call() || inst.is_branch() || inst.is_terminator()
}

fn accesses(f: &Function, inst: Inst) -> SmallVec<[(OperandRef, RegOperand); 8]> {
    f.inst(inst).regs().filter(|(_, operand)| !operand.reg.is_none()).collect()
}

/// The instructions from `from` on and before `last`, if they are few and can all be passed.
fn passable(f: &Function, from: At, last: Inst) -> Option<SmallVec<[Inst; REACH]>> {
    let mut passed = SmallVec::new();
    for inst in f.bundles_between(from, At::End(f.block_of(last))).filter(|inst| !f.inst(*inst).is_debug()) {
        if inst == last {
            return Some(passed);
        }
        if passed.len() == REACH || is_wall(f.inst(inst)) {
            break;
        }
        passed.push(inst);
    }
    None
}

/// The first of the debug instructions just before `inst`, or `inst`.
fn with_debug_before(f: &Function, inst: Inst) -> Inst {
    let earlier = std::iter::successors(f.prev_bundle(inst), |inst| f.prev_bundle(*inst));
    earlier.take_while(|inst| f.inst(*inst).is_debug()).last().unwrap_or(inst)
}

impl Walk<'_> {
    /// The later last reader of `input`, unless it is a copy or is tied to it too.
    fn last_reader(&mut self, f: &mut Function, inst: Inst, input: VReg) -> Option<Inst> {
        let reader = end_in(f, self.analyses, input, f.block_of(inst)).filter(|reader| *reader != inst)?;
        (!f.inst(reader).is_copy_like() && tied_result(f.inst(reader), input.into()).is_none()).then_some(reader)
    }

    /// The registers that `inst` reads, and those other than `input` that it reads last.
    fn inputs(&mut self, f: &mut Function, inst: Inst, input: VReg) -> (Regs, Regs) {
        let (mut read, mut ended) = (Regs::new(), Regs::new());
        for (at, operand) in accesses(f, inst).into_iter().filter(|(_, operand)| operand.is_use()) {
            read.push(operand.reg);
            if operand.reg != input && is_last_read(f, self.analyses, at) {
                ended.push(operand.reg);
            }
        }
        (read, ended)
    }

    /// Moves a quick instruction, with the copies of its result, to just after the last reader of `input`.
    pub(super) fn sink_below_last_reader(&mut self, f: &mut Function, inst: Inst, input: VReg) -> Option<Resolved> {
        let reader = self.last_reader(f, inst, input)?;
        if is_wall(f.inst(reader)) || !is_safe_to_move(f.inst(inst), true) || latency(f.inst(inst)) > 1 {
            return None;
        }
        let (read, ended) = self.inputs(f, inst, input);
        let mut written: Regs = f.inst(inst).defs().map(|(_, def)| def.reg).filter(|reg| !reg.is_none()).collect();
        let rest = f.skip_while(f.after(inst), |next| {
            let copied = next.as_copy().filter(|(_, from)| overlaps(&written, from.reg));
            written.extend(copied.map(|(to, _)| to.reg));
            next.is_debug() || copied.is_some()
        });
        let passed = passable(f, rest, reader).filter(|passed| passed.len() < REACH)?;
        for other in passed.into_iter().chain([reader]) {
            for (at, operand) in accesses(f, other) {
                let reg = operand.reg;
                let conflicts = if operand.is_def() {
                    overlaps(&read, reg) || (!operand.is_dead() && overlaps(&written, reg))
                } else if overlaps(&written, reg) {
                    true
                } else if reg == input {
                    !is_last_read(f, self.analyses, at)
                } else {
                    overlaps(&ended, reg) || (overlaps(&read, reg) && is_last_read(f, self.analyses, at))
                };
                if conflicts {
                    return None;
                }
            }
        }
        let moved: Vec<Inst> =
            f.bundles_between(inst.into(), rest).filter(|moved| !f.inst(*moved).is_debug()).collect();
        f.move_range(with_debug_before(f, inst).into(), rest, f.after(reader));
        self.moved(f, inst, &moved, input, reader);
        Some(Resolved { inst, next: rest.inst() })
    }

    /// Moves the last reader of `input` to just before `inst`.
    pub(super) fn hoist_last_reader(&mut self, f: &mut Function, inst: Inst, input: VReg) -> Option<Resolved> {
        let reader = self.last_reader(f, inst, input).filter(|reader| is_safe_to_move(f.inst(*reader), true))?;
        let passed = passable(f, inst.into(), reader)?;
        let own = accesses(f, reader);
        for &(at, operand) in own.iter().filter(|(_, operand)| operand.is_use()) {
            if self.is_ready_too_late(f, inst, operand.reg)
                || (operand.reg == input && !is_last_read(f, self.analyses, at))
            {
                return None;
            }
        }
        let (read, ended) = self.inputs(f, reader, input);
        let physical_defs = || own.iter().map(|(_, def)| def).filter(|def| def.is_def() && def.reg.is_physical());
        let mut clobbered: Regs = physical_defs().map(|def| def.reg).collect();
        let produced: Regs = physical_defs().filter(|def| !def.is_dead()).map(|def| def.reg).collect();
        for other in passed {
            let operands = accesses(f, other);
            for &(at, RegOperand { reg, .. }) in operands.iter().filter(|(_, operand)| operand.is_use()) {
                let reads_on = other != inst && reg == input && !is_last_read(f, self.analyses, at);
                if reads_on || overlaps(&clobbered, reg) || overlaps(&ended, reg) {
                    return None;
                }
            }
            for &(_, RegOperand { reg, .. }) in operands.iter().filter(|(_, operand)| operand.is_def()) {
                if overlaps(&read, reg) || overlaps(&produced, reg) {
                    return None;
                }
                clobbered.retain(|clobbered| *clobbered != reg);
            }
        }
        f.move_range(with_debug_before(f, reader).into(), f.after(reader), with_debug_before(f, inst).into());
        self.moved(f, inst, &[reader], input, reader);
        Some(Resolved { inst, next: Some(reader) })
    }

    /// Whether a reader of `reg` placed at `inst` would come before its value, or have to wait for it.
    fn is_ready_too_late(&self, f: &Function, inst: Inst, reg: Reg) -> bool {
        let block = f.block_of(inst);
        let is_late = |def: Inst| {
            let distance = self.distances[def];
            !f.inst(def).is_copy_like()
                && (def == inst || distance == 0 || latency(f.inst(def)) > self.distances[inst].wrapping_sub(distance))
        };
        match reg.virt() {
            Some(reg) => f.def_insts(reg).filter(|def| f.block_of(*def) == block).any(is_late),
            None => f.insts(block).filter(|def| f.inst(*def).defs().any(|(_, def)| def.reg == reg)).any(is_late),
        }
    }

    /// Notes that `inst` now reads `input` after `reader` does, and is to be visited again.
    fn moved(&mut self, f: &mut Function, inst: Inst, moved: &[Inst], input: VReg, reader: Inst) {
        self.distances[inst] = 0;
        if let Some(live) = &mut self.analyses.intervals {
            moved.iter().for_each(|moved| live.indexes.remove(*moved));
            let regs: Vec<Reg> = moved.iter().flat_map(|moved| f.inst(*moved).regs()).map(|(_, it)| it.reg).collect();
            self.analyses.inserted(f, moved);
            self.analyses.refresh(f, regs);
        } else if let Some(live) = &mut self.analyses.live_variables {
            live.remove_kill(f, input, reader);
            live.add_kill(f, input, inst);
        }
    }
}
