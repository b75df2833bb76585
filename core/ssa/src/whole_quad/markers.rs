//! Turns the pseudo-instructions that only asked for a mode into copies and moves.

use mird_isa::accessed_class;
use mird_mir::{Function, Inst, OperandRef, Reg, RegFlags};
use mird_target::{Name, Opcode, RegClass, op, reg};

use super::Rewriter;
use super::needs::Found;
use crate::upkeep::Upkeep;

fn result_class(f: &Function, inst: Inst) -> Option<RegClass> {
    accessed_class(f, f.inst(inst).result()?)
}

fn move_opcode(class: RegClass) -> Opcode {
    match (class.size_in_bits(), class.is_sgpr()) {
        _ if class.is_agpr() => op::COPY,
        (16, false) => op::V_MOV_B16_t16_e64,
        (32, false) => op::V_MOV_B32_e32,
        (32, true) => op::S_MOV_B32,
        (64, false) => op::V_MOV_B64_PSEUDO,
        (64, true) => op::S_MOV_B64,
        _ => op::COPY,
    }
}

impl Rewriter<'_> {
    /// Expands the queries of the live lanes, and every marker.
    pub(super) fn expand_markers(&mut self, found: &Found) {
        for &query in &found.live_queries {
            if let Some(result) = self.f.inst(query).result() {
                let copy = self.f.build(query, op::COPY).like(query).def(result.reg).read(self.live_mask).finish();
                self.analyses.replace(self.f, query, copy);
            }
        }
        found.strict_results.iter().for_each(|inst| self.expand_strict_result(*inst));
        for &inst in &found.copies {
            if self.f.inst(inst).opcode() == op::V_SET_INACTIVE_B32 {
                self.keep_only_active_value(inst);
            }
            let is_constant = self.f.inst(inst).reg_at(1).is_none();
            self.f.set_opcode(inst, result_class(self.f, inst).filter(|_| is_constant).map_or(op::COPY, move_opcode));
        }
    }

    /// Drops from the interval of a register what only a removed input needed.
    pub(super) fn shrink(&mut self, reg: Reg) {
        if let (Some(live), Some(reg)) = (&mut self.analyses.intervals, reg.virt()) {
            live.ensure(self.f, reg);
            live.shrink_to_uses(self.f, reg, None);
        }
    }

    /// A vector result is moved under the mode that follows. A scalar one is the same in every mode.
    fn expand_strict_result(&mut self, inst: Inst) {
        if let Some(class) = result_class(self.f, inst).filter(|class| class.is_vgpr()) {
            return self.f.set_opcode(inst, move_opcode(class));
        }
        if let Some(result) = self.f.inst(inst).result().filter(|result| result.is_early_clobber()) {
            self.f.set_flag(OperandRef::new(inst, 0), RegFlags::EARLY_CLOBBER, false);
            self.refresh(result.reg);
        }
        let reads_of_exec: Vec<_> =
            self.f.inst(inst).uses().rev().filter(|(_, input)| input.reg == reg::EXEC).collect();
        reads_of_exec.into_iter().for_each(|(at, _)| self.f.remove_operand(at));
        self.f.set_opcode(inst, op::COPY);
    }

    fn keep_only_active_value(&mut self, inst: Inst) {
        let inactive = self.f.inst(inst).reg(Name::Src1);
        for name in [Name::Src2, Name::Src1, Name::Src1Modifiers, Name::Src0Modifiers] {
            if let Some(at) = self.f.inst(inst).find(name) {
                self.f.remove_operand(at);
            }
        }
        inactive.into_iter().for_each(|inactive| self.shrink(inactive.reg));
    }
}
