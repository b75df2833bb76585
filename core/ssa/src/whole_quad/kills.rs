//! Expands the instructions that end lanes: each updates the live mask, leaves if none is left, and narrows EXEC.

use mird_analysis::{PassError, PassResult};
use mird_isa::{Wave, is_vgpr};
use mird_mir::{At, Inst, Operand, Reg, RegOperand};
use mird_target::{Opcode, op};
use smallvec::SmallVec;

use super::Rewriter;
use crate::upkeep::Upkeep;

/// The compare that, with its sources swapped, finds the lanes that fail a condition, by LLVM's code for it.
fn failing_compare(condition: i64) -> Option<Opcode> {
    Some(match condition {
        1 | 17 => op::V_CMP_NEQ_F32_e64,
        2 | 18 => op::V_CMP_NLT_F32_e64,
        3 | 19 => op::V_CMP_NLE_F32_e64,
        4 | 20 => op::V_CMP_NGT_F32_e64,
        5 | 21 => op::V_CMP_NGE_F32_e64,
        6 | 22 => op::V_CMP_NLG_F32_e64,
        7 => op::V_CMP_O_F32_e64,
        8 => op::V_CMP_U_F32_e64,
        9 => op::V_CMP_LG_F32_e64,
        10 => op::V_CMP_GE_F32_e64,
        11 => op::V_CMP_GT_F32_e64,
        12 => op::V_CMP_LE_F32_e64,
        13 => op::V_CMP_LT_F32_e64,
        14 => op::V_CMP_EQ_F32_e64,
        _ => return None,
    })
}

fn read(reg: impl Into<Reg>) -> Operand {
    RegOperand::read(reg).into()
}

impl Rewriter<'_> {
    /// Expands a kill or a demotion. Returns the write of EXEC that must end the block, if there is one.
    pub(super) fn expand_kill(&mut self, inst: Inst, in_quads: bool) -> PassResult<Option<Inst>> {
        match (self.f.inst(inst).opcode(), self.f.operands(inst)) {
            (op::SI_KILL_F32_COND_IMM_TERMINATOR, &[value @ Operand::Reg(_), bound, Operand::Imm(condition), ..]) => {
                let compare = failing_compare(condition)
                    .ok_or_else(|| PassError::at(inst, "the kill has an unknown condition"))?;
                Ok(Some(self.kill_by_compare(inst, compare, value, bound)))
            }
            (op::SI_KILL_I1_TERMINATOR | op::SI_DEMOTE_I1, &[mask, Operand::Imm(fatal), ..]) => {
                if mask.as_imm().is_some_and(|value| value != fatal) {
                    self.drop_harmless(inst);
                    return Ok(None);
                }
                Ok(Some(self.kill_by_mask(inst, mask, fatal != 0, in_quads)))
            }
            (opcode, _) => Err(PassError::at(inst, format!("{} has the wrong operands", opcode.name()))),
        }
    }

    /// Makes a write of EXEC a terminator, and moves what follows it to a new block.
    pub(super) fn end_block_at(&mut self, inst: Inst) {
        let Wave { and, and_term, andn2_term, mov, mov_term, .. } = *self.wave;
        self.analyses.split_after(self.f, inst);
        let opcode = self.f.inst(inst).opcode();
        let terminator = [(and, and_term), (mov, mov_term)].into_iter().find(|(plain, _)| *plain == opcode);
        self.f.set_opcode(inst, terminator.map_or(andn2_term, |(_, terminator)| terminator));
    }

    fn emit(&mut self, before: Inst, opcode: Opcode, result: impl Into<Reg>, sources: &[Operand]) -> Inst {
        self.f.build(before, opcode).like(before).def(result).operands(sources).finish()
    }

    /// Takes `killed` from the live mask, and ends the shader if no lane is left.
    fn retire(&mut self, inst: Inst, killed: Operand) -> [Inst; 2] {
        let update = self.emit(inst, self.wave.andn2, self.live_mask, &[read(self.live_mask), killed]);
        [update, self.f.build(inst, op::SI_EARLY_TERMINATE_SCC0).like(inst).finish()]
    }

    fn kill_by_compare(&mut self, inst: Inst, opcode: Opcode, value: Operand, bound: Operand) -> Inst {
        let Wave { exec, vcc, andn2, .. } = *self.wave;
        let none = Operand::Imm(0);
        let compare = match opcode.e32().filter(|_| is_vgpr(self.f, value.reg())) {
            Some(short) => self.f.build(inst, short).like(inst).operands([bound, value]).finish(),
            None => self.emit(inst, opcode, vcc, &[none, bound, none, value, none]),
        };
        let [update, leave] = self.retire(inst, read(vcc));
        let narrow = self.emit(inst, andn2, exec, &[read(exec), read(vcc)]);
        self.analyses.replace(self.f, inst, compare);
        self.analyses.inserted(self.f, &[update, leave, narrow]);
        narrow
    }

    fn drop_harmless(&mut self, inst: Inst) {
        match (self.f.after(inst), self.f[self.f.block_of(inst)].successors()) {
            (At::End(_), &[next, ..]) => {
                let jump = self.f.build(inst, op::S_BRANCH).like(inst).operand(next).finish();
                self.analyses.replace(self.f, inst, jump);
            }
            _ => self.analyses.erase(self.f, inst),
        }
    }

    /// `mask` holds the lanes to kill if `holds_killed`, and those to keep otherwise. A constant kills all.
    fn kill_by_mask(&mut self, inst: Inst, mask: Operand, holds_killed: bool, in_quads: bool) -> Inst {
        let Wave { exec, and, andn2, mov, wqm, .. } = *self.wave;
        let mut sequence = SmallVec::<[Inst; 5]>::new();
        let mut stale = SmallVec::<[Reg; 3]>::from_slice(&[mask.reg()]);
        let killed = if mask.is_imm() {
            read(exec)
        } else if holds_killed {
            mask
        } else {
            let killed = self.new_mask();
            sequence.push(self.emit(inst, andn2, killed, &[read(exec), mask]));
            stale.push(killed);
            read(killed)
        };
        sequence.extend(self.retire(inst, killed));
        let narrow = if in_quads && self.f.inst(inst).opcode() == op::SI_DEMOTE_I1 {
            // A demoted lane runs on as long as its quad has a live one.
            let quads = self.new_mask();
            sequence.push(self.emit(inst, wqm, quads, &[read(self.live_mask)]));
            stale.push(quads);
            self.emit(inst, and, exec, &[read(exec), read(quads)])
        } else if mask.is_imm() {
            self.emit(inst, mov, exec, &[Operand::Imm(0)])
        } else if in_quads {
            self.emit(inst, if holds_killed { andn2 } else { and }, exec, &[read(exec), mask])
        } else {
            self.emit(inst, and, exec, &[read(exec), read(self.live_mask)])
        };
        sequence.push(narrow);
        self.analyses.erase(self.f, inst);
        self.analyses.inserted(self.f, &sequence);
        self.analyses.refresh(self.f, stale);
        narrow
    }
}
