//! Meets ties by copying the input to the result first.

use mird_mir::{Function, Inst, OperandRef, Reg, RegFlags, RegOperand};
use mird_target::{SubReg, op};
use smallvec::SmallVec;

use super::Walk;
use super::kills::is_last_read;
use super::ties::Tie;
use crate::upkeep::Upkeep;

impl Walk<'_> {
    /// Copies one register to each result that it is tied to. Its other reads then use the last copy too.
    pub(super) fn copy_inputs(&mut self, f: &mut Function, inst: Inst, ties: &[Tie]) {
        let Some(source) = ties.first().map(|tie| tie.input(f).reg) else { return };
        let (mut last, mut took_kill, mut is_still_tied) = (None, false, false);
        let mut touched = SmallVec::<[Reg; 4]>::from_slice(&[source]);
        for &tie in ties {
            let (input, result) = (tie.input(f), tie.result(f).reg);
            if input.reg == result {
                is_still_tied = true;
                continue;
            }
            last = Some((self.copy_before(f, inst, input, result), result, input.sub));
            took_kill |= self.rename(f, tie.input, result);
            let members: SmallVec<[_; 2]> = f.inst(inst).bundle_regs().filter(|(at, _)| at.inst != inst).collect();
            for (at, _) in members.into_iter().filter(|(_, operand)| operand.reg == source) {
                f.set_reg(at, result);
            }
            touched.push(result);
        }
        let Some((copy, result, sub)) = last else { return };
        let others: SmallVec<[_; 2]> = f.inst(inst).uses().filter(|(_, input)| input.reg == source).collect();
        if is_still_tied {
            others.first().into_iter().for_each(|(at, _)| f.set_flag(*at, RegFlags::KILL.when(took_kill), true));
        } else {
            let is_early = ties.iter().any(|tie| tie.result(f).is_early_clobber());
            let mut is_still_read = false;
            for (at, other) in others {
                if other.sub == sub && !is_early {
                    took_kill |= self.rename(f, at, result);
                } else {
                    is_still_read = true;
                }
            }
            if took_kill && !is_still_read {
                self.end_at_copy(f, source, inst, copy, result);
            }
        }
        self.analyses.refresh(f, touched);
    }

    fn copy_before(&mut self, f: &mut Function, inst: Inst, input: RegOperand, result: Reg) -> Inst {
        let value = RegOperand::read(input.reg).with_sub(input.sub);
        let copy = f.build(inst, op::COPY).like(inst).def(result).operand(value).finish();
        if let (Some(result), Some(source), true) = (result.virt(), input.virt(), input.sub.is_none()) {
            f.constrain_class(result, f.class(source));
        }
        self.analyses.inserted(f, &[copy]);
        self.distances[copy] = self.distance;
        self.distance += 1;
        self.distances[inst] = self.distance;
        copy
    }

    /// Makes an input read all of `reg`. Returns whether it was the last read of its old value.
    fn rename(&mut self, f: &mut Function, at: OperandRef, reg: Reg) -> bool {
        let was_last = is_last_read(f, self.analyses, at);
        f.set_flag(at, RegFlags::KILL, false);
        f.set_reg(at, reg);
        f.set_sub(at, SubReg::NONE);
        was_last
    }

    fn end_at_copy(&mut self, f: &mut Function, source: Reg, inst: Inst, copy: Inst, result: Reg) {
        if let (Some(live), Some(source)) = (&mut self.analyses.live_variables, source.virt())
            && live.remove_end(source, inst)
        {
            live.add_kill(f, source, copy);
        }
        if let Some(affinities) = &mut self.affinities {
            affinities.set_source(result, source);
        }
    }
}
