//! Expands the pseudo-instructions that give EXEC its first value, at the very top of their block.

use mird_analysis::{PassError, PassResult};
use mird_mir::{At, Block, Inst, Operand, Reg};
use mird_target::{class, op};

use super::Rewriter;
use crate::upkeep::Upkeep;

/// The operand of `S_BFE_U32` that takes a field wide enough for a count of lanes.
const SEVEN_BITS: i64 = 7 << 16;

impl Rewriter<'_> {
    /// Returns the first place in the entry block where EXEC is set.
    pub(super) fn expand_exec_setups(&mut self, entry: Block, setups: &[Inst]) -> PassResult<At> {
        let mut ready = self.f.after_phis(entry);
        for &inst in setups {
            let (f, wave) = (&mut *self.f, self.wave);
            let top = f.start(f.block_of(inst));
            if f.block_of(inst) == entry {
                ready = f.after(inst);
            }
            match (f.inst(inst).opcode(), f.operands(inst)) {
                (op::SI_INIT_EXEC, &[Operand::Imm(lanes), ..]) => {
                    let set = f.build(top, wave.mov).like(inst).def(wave.exec).imm(lanes).finish();
                    self.analyses.erase(f, inst);
                    self.indexed(set);
                }
                (op::SI_INIT_WHOLE_WAVE, &[Operand::Reg(result), ..]) => {
                    let active = f.new_vreg(wave.bool_class);
                    let set = f.build(top, wave.or_saveexec).like(inst).def(active).imm(-1).finish();
                    f.replace_reg(result.reg, active);
                    self.analyses.erase(f, inst);
                    self.indexed(set);
                    self.refresh(active.into());
                }
                (op::SI_INIT_EXEC_FROM_INPUT, &[Operand::Reg(input), Operand::Imm(shift), ..]) => {
                    self.set_exec_from_count(inst, input.reg, shift);
                }
                (opcode, _) => return Err(PassError::at(inst, format!("{} has the wrong operands", opcode.name()))),
            }
        }
        Ok(ready)
    }

    /// Switches on as many lanes as a field of `input` says.
    fn set_exec_from_count(&mut self, inst: Inst, input: Reg, shift: i64) {
        let (f, wave) = (&mut *self.f, self.wave);
        let block = f.block_of(inst);
        let mut top = f.start(block);
        if let Some(def) =
            input.virt().and_then(|input| f.def_insts(input).next()).filter(|def| f.block_of(*def) == block)
        {
            if top != At::Before(def) {
                f.detach(def);
                f.insert(def, top);
                self.analyses.intervals(f).handle_move(f, def, false);
            }
            top = f.after(def);
        }
        let (lanes, count) = (i64::from(f.subtarget.wave_size()), f.new_vreg(class::SGPR_32));
        // A mask cannot be made for a full wave, so that case is set apart.
        let sequence = [
            f.build(top, op::S_BFE_U32)
                .like(inst)
                .def(count)
                .read(input)
                .imm(shift & (2 * lanes - 1) | SEVEN_BITS)
                .finish(),
            f.build(top, wave.bfm).like(inst).def(wave.exec).read(count).imm(0).finish(),
            f.build(top, op::S_CMP_EQ_U32).like(inst).kill(count).imm(lanes).finish(),
            f.build(top, wave.cmov).like(inst).def(wave.exec).imm(-1).finish(),
        ];
        self.analyses.erase(f, inst);
        self.analyses.inserted(f, &sequence);
        self.analyses.refresh(f, [input, count.into()]);
    }
}
