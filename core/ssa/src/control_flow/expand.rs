//! The expansion of each pseudo-instruction.

use mird_analysis::{Analyses, PassError, PassResult};
use mird_ir::CallingConv;
use mird_isa::Wave;
use mird_mir::{At, Block, Function, Inst, InstRef, Operand, Reg, RegOperand};
use mird_target::{Opcode, op, reg};
use rustc_hash::FxHashSet;

use crate::upkeep::Upkeep;

/// The blocks that may switch lanes off for good.
pub fn kill_blocks(f: &Function, insts: &[InstRef]) -> FxHashSet<Block> {
    let kills = |inst: &&InstRef| match inst.opcode() {
        op::SI_KILL_I1_TERMINATOR | op::SI_KILL_F32_COND_IMM_TERMINATOR => true,
        op::SI_DEMOTE_I1 => f.calling_conv == CallingConv::AmdgpuPs,
        _ => false,
    };
    insts.iter().filter(kills).map(|inst| inst.block()).collect()
}

/// What the expansions of one function share, and leave for the clean-up.
pub struct Expansion<'a> {
    pub analyses: &'a mut Analyses,
    wave: &'static Wave,
    kill_blocks: FxHashSet<Block>,
    /// The instructions that end a region by switching lanes on again.
    pub restores: Vec<Inst>,
    /// The registers that hold all of EXEC from before an `SI_IF`.
    pub if_masks: FxHashSet<Reg>,
    /// The registers whose intervals are out of date.
    pub stale: Vec<Reg>,
}

/// Where a new conditional branch goes: before the first jump from `inst` on.
fn branch_place(f: &Function, inst: Inst) -> At {
    f.skip_while(inst.into(), |inst| !inst.desc().is_unconditional_branch())
}

fn branch(f: &mut Function, pseudo: Inst, opcode: Opcode, target: Block) -> Inst {
    f.build(branch_place(f, pseudo), opcode).like(pseudo).operand(target).finish()
}

impl<'a> Expansion<'a> {
    /// Nothing is expanded yet.
    pub fn new(f: &Function, analyses: &'a mut Analyses, kill_blocks: FxHashSet<Block>) -> Expansion<'a> {
        let wave = Wave::of(&f.subtarget);
        Expansion {
            analyses,
            wave,
            kill_blocks,
            restores: Vec::new(),
            if_masks: FxHashSet::default(),
            stale: Vec::new(),
        }
    }

    /// Replaces one pseudo-instruction.
    pub fn expand(&mut self, f: &mut Function, inst: Inst) -> PassResult {
        self.stale.extend(f.inst(inst).regs().map(|(_, operand)| operand.reg).filter(|reg| reg.is_virtual()));
        match (f.inst(inst).opcode(), f.operands(inst)) {
            (op::SI_IF, &[Operand::Reg(saved), condition, Operand::Block(target), ..]) => {
                self.open(f, inst, saved.reg, condition, target);
            }
            (op::SI_ELSE, &[Operand::Reg(saved), waiting, Operand::Block(target), ..]) => {
                self.switch_arms(f, inst, saved.reg, waiting, target);
            }
            (op::SI_IF_BREAK, &[Operand::Reg(result), condition, done, ..]) => {
                self.add_leavers(f, inst, result.reg, condition, done);
            }
            (op::SI_LOOP, &[done, Operand::Block(header), ..]) => self.repeat(f, inst, done, header),
            (op::SI_END_CF, &[Operand::Reg(saved), ..]) => self.close(f, inst, saved),
            (op::SI_WATERFALL_LOOP, _) => f.set_opcode(inst, op::S_CBRANCH_EXECNZ),
            (opcode, _) => return Err(PassError::at(inst, format!("{} has the wrong operands", opcode.name()))),
        }
        Ok(())
    }

    fn new_mask(&mut self, f: &mut Function) -> Reg {
        let reg = f.new_vreg(self.wave.bool_class).into();
        self.stale.push(reg);
        reg
    }

    /// Whether `saved` only closes the region, with no kill on the way, so that it may hold all of EXEC.
    fn can_save_whole_mask(&self, f: &Function, from: Block, saved: Reg) -> bool {
        let Some(mut users) = saved.virt().map(|saved| f.use_insts(saved).map(|user| f.inst(user))) else {
            return false;
        };
        let Some(end) = users.next().filter(|end| end.opcode() == op::SI_END_CF && users.next().is_none()) else {
            return false;
        };
        if self.kill_blocks.is_empty() {
            return true;
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([end.block()]), f[from].successors().to_vec());
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                if self.kill_blocks.contains(&block) {
                    return false;
                }
                pending.extend(f[block].successors());
            }
        }
        true
    }

    fn open(&mut self, f: &mut Function, inst: Inst, saved: Reg, condition: Operand, target: Block) {
        let Wave { exec, and, xor, mov_term, .. } = *self.wave;
        let is_whole = self.can_save_whole_mask(f, f.block_of(inst), saved);
        let before = if is_whole { saved } else { self.new_mask(f) };
        let taken = self.new_mask(f);
        self.if_masks.insert(before);
        // The implicit write keeps vector instructions from being scheduled between these.
        let copy = f.build(inst, op::COPY).like(inst).def(before).read(exec).implicit_def(exec).finish();
        let select =
            f.build(inst, and).like(inst).def(taken).read(before).operand(condition).dead_def(reg::SCC).finish();
        let is_scc_dead = f.inst(inst).find_def(reg::SCC).is_some_and(|(_, scc)| scc.is_dead());
        let rest = (!is_whole).then(|| {
            let rest = f.build(inst, xor).like(inst).def(saved).read(taken).read(before);
            rest.when(is_scc_dead, |rest| rest.dead_def(reg::SCC)).finish()
        });
        let enter = f.build(inst, mov_term).like(inst).def(exec).kill(taken).finish();
        let skip = branch(f, inst, op::S_CBRANCH_EXECZ, target);
        self.analyses.move_kill(condition.reg(), inst, select);
        if let (Some(live), Some(taken)) = (&mut self.analyses.live_variables, taken.virt()) {
            live.add_end(taken, enter);
        }
        self.analyses.inserted(f, &[copy]);
        self.analyses.replace(f, inst, select);
        self.analyses.inserted(f, rest.as_slice());
        self.analyses.inserted(f, &[enter, skip]);
    }

    fn switch_arms(&mut self, f: &mut Function, inst: Inst, saved: Reg, waiting: Operand, target: Block) {
        let Wave { exec, and, xor_term, or_saveexec, .. } = *self.wave;
        let first_arm = self.new_mask(f);
        let top = f.start(f.block_of(inst));
        let rejoin = f.build(top, or_saveexec).like(inst).def(first_arm).operand(waiting).finish();
        // The block may have switched lanes off since its top.
        let survivors = f.build(inst, and).like(inst).def(saved).read(exec).read(first_arm).finish();
        let flip = f.build(inst, xor_term).like(inst).def(exec).read(exec).read(saved).finish();
        let skip = branch(f, inst, op::S_CBRANCH_EXECZ, target);
        self.analyses.move_kill(waiting.reg(), inst, rejoin);
        self.analyses.erase(f, inst);
        self.analyses.inserted(f, &[rejoin, survivors, flip, skip]);
    }

    fn add_leavers(&mut self, f: &mut Function, inst: Inst, result: Reg, condition: Operand, done: Operand) {
        let Wave { exec, and, or, .. } = *self.wave;
        // A vector compare in the same block has already left inactive lanes at zero.
        let def = condition.reg().virt().and_then(|reg| f.unique_def(reg)).map(|def| f.inst(def));
        let is_masked = def.is_some_and(|def| def.block() == f.block_of(inst) && def.desc().is_valu());
        let mask = (!is_masked).then(|| {
            let active = self.new_mask(f);
            (f.build(inst, and).like(inst).def(active).read(exec).operand(condition).finish(), active)
        });
        let leaving = mask.map_or(condition, |(_, active)| RegOperand::read(active).into());
        let union = f.build(inst, or).like(inst).def(result).operand(leaving).operand(done).finish();
        let mask = mask.map(|(mask, _)| mask);
        self.analyses.move_kill(condition.reg(), inst, mask.unwrap_or(union));
        self.analyses.move_kill(done.reg(), inst, union);
        self.analyses.replace(f, inst, union);
        self.analyses.inserted(f, mask.as_slice());
    }

    fn repeat(&mut self, f: &mut Function, inst: Inst, done: Operand, header: Block) {
        let Wave { exec, andn2_term, .. } = *self.wave;
        let retire = f.build(inst, andn2_term).like(inst).def(exec).read(exec).operand(done).finish();
        let back = branch(f, inst, op::S_CBRANCH_EXECNZ, header);
        self.analyses.move_kill(done.reg(), inst, retire);
        self.analyses.replace(f, inst, retire);
        self.analyses.inserted(f, &[back]);
    }

    /// Restores EXEC at the top of the block or, if the mask is made in the block, as the end of a block of its own.
    fn close(&mut self, f: &mut Function, inst: Inst, saved: RegOperand) {
        let Wave { exec, or, or_term, .. } = *self.wave;
        let top = f.start(f.block_of(inst));
        let is_made_here = f.bundles_between(top, inst.into()).any(|earlier| f.inst(earlier).modifies(saved.reg));
        let (at, opcode) = if is_made_here { (inst.into(), or_term) } else { (top, or) };
        if is_made_here {
            self.analyses.split_after(f, inst);
        }
        let restore = f.build(at, opcode).like(inst).def(exec).read(exec).operand(saved).finish();
        self.restores.push(restore);
        self.analyses.move_kill(saved.reg, inst, restore);
        self.analyses.erase(f, inst);
        self.analyses.inserted(f, &[restore]);
    }
}
