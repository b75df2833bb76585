//! One walk over the function that finds where every value ends.

use cranelift_entity::SecondaryMap;
use mird_isa::{mark_dead, mark_killed};
use mird_mir::{Block, Function, Inst, Operand, OperandRef, RegFlags, RegMask, VReg};
use mird_target::{PhysReg, op};
use smallvec::SmallVec;

use super::physical::{Access, PhysicalFlags};
use super::{LiveVariables, def_block};
use crate::PassResult;
use crate::context::Cancel;

impl LiveVariables {
    /// Analyses a function in SSA form, and sets its kill and dead flags anew.
    pub fn compute(f: &mut Function, cancel: Cancel) -> PassResult<LiveVariables> {
        let mut live = LiveVariables::default();
        live.ends.resize(f.num_vregs());
        let mut physical = PhysicalFlags::default();
        let outgoing = phi_inputs_by_source(f);
        for block in f.pre_order() {
            cancel.poll()?;
            let (mut next, mut position) = (f.first_inst(block), 0);
            while let Some(inst) = next {
                next = f.next_bundle(inst);
                if !f.inst(inst).is_debug() && f.inst(inst).opcode() != op::PSEUDO_PROBE {
                    live.visit(f, &mut physical, Access { position, inst });
                    position += 1;
                }
            }
            for &reg in &outgoing[block] {
                live.extend_through(f, reg, &[block]);
            }
            physical.finish_block(f, block);
        }
        for (reg, ends) in live.ends.iter() {
            for &end in ends {
                if f.def_insts(reg).next() == Some(end) {
                    mark_dead(f, end, reg, false);
                } else {
                    mark_killed(f, end, reg, false);
                }
            }
        }
        Ok(live)
    }

    fn visit(&mut self, f: &mut Function, physical: &mut PhysicalFlags, access: Access) {
        let inst = access.inst;
        let count = f.operands(inst).len().min(if f.inst(inst).is_phi() { 1 } else { usize::MAX });
        let mut reads = SmallVec::<[PhysReg; 4]>::new();
        let mut writes = SmallVec::<[PhysReg; 4]>::new();
        let mut masks = SmallVec::<[RegMask; 1]>::new();
        for at in (0..count).map(|index| OperandRef::new(inst, index)) {
            let operand = match *f.operand(at) {
                Operand::Reg(operand) => operand,
                Operand::Mask(mask) => {
                    masks.push(mask);
                    continue;
                }
                _ => continue,
            };
            if let Some(reg) = operand.virt() {
                if operand.is_kill() {
                    f.set_flag(at, RegFlags::KILL, false);
                }
                if operand.is_def() {
                    self.ends[reg].push(inst);
                } else if operand.reads() {
                    self.extend_to(f, reg, inst);
                }
            } else if let Some(reg) = operand.phys().filter(|reg| !f.is_reserved(*reg)) {
                f.set_flag(at, RegFlags::KILL | RegFlags::DEAD, false);
                physical.touch(reg, operand.is_tied());
                if operand.is_def() {
                    writes.push(reg);
                } else if operand.reads() {
                    reads.push(reg);
                }
            }
        }
        reads.iter().for_each(|reg| physical.read(f, *reg, access));
        masks.iter().for_each(|mask| physical.clobber(f, *mask));
        writes.iter().for_each(|reg| physical.end_values(f, *reg, Some(access)));
        writes.iter().for_each(|reg| physical.write(*reg, access));
    }

    /// Makes `reg` live up to a reader. The readers of one block must be given together and in order.
    pub fn extend_to(&mut self, f: &Function, reg: VReg, reader: Inst) {
        let block = f.block_of(reader);
        if let Some(end) = self.ends[reg].last_mut().filter(|end| f.try_block_of(**end) == Some(block)) {
            *end = reader;
        } else if def_block(f, reg) != Some(block) {
            if !self.is_live_through(reg, block) {
                self.ends[reg].push(reader);
            }
            self.extend_through(f, reg, f[block].predecessors());
        }
    }

    /// Makes `reg` live from its definition to the end of each of `blocks`.
    pub fn extend_through(&mut self, f: &Function, reg: VReg, blocks: &[Block]) {
        let home = def_block(f, reg);
        let mut pending = SmallVec::<[Block; 16]>::from_slice(blocks);
        while let Some(block) = pending.pop() {
            if let Some(index) = self.ends[reg].iter().position(|end| f.try_block_of(*end) == Some(block)) {
                self.ends[reg].remove(index);
            }
            if Some(block) != home && !self.is_live_through(reg, block) {
                self.set_live_through(reg, block, true);
                pending.extend_from_slice(f[block].predecessors());
            }
        }
    }

    /// Analyses anew a register with one definition, after its readers changed.
    pub fn recompute(&mut self, f: &mut Function, reg: VReg) {
        let Some(def) = f.unique_def(reg) else { return };
        self.ends[reg].clear();
        f.blocks().iter().for_each(|block| self.set_live_through(reg, *block, false));
        f.clear_kills(reg);
        let reads: Vec<OperandRef> = f.uses(reg).filter(|(_, input)| input.reads()).map(|(at, _)| at).collect();
        f.for_each_ref(reg, |f, at, operand| f.set_flag(at, RegFlags::DEAD, operand.is_def() && reads.is_empty()));
        self.ends[reg].push(def);
        let mut blocks: Vec<Block> = reads.iter().map(|at| f.block_of(at.inst)).collect();
        blocks.sort_unstable_by_key(|block| (*block != f.block_of(def), *block));
        blocks.dedup();
        for block in blocks {
            let is_reader = |inst: &Inst| !f.inst(*inst).is_phi() && reads.iter().any(|at| at.inst == *inst);
            if let Some(reader) = f.bundles(block).rfind(is_reader) {
                self.extend_to(f, reg, reader);
            }
        }
        for at in reads.iter().filter(|at| f.inst(at.inst).is_phi()) {
            let source = f.operands(at.inst).get(at.index + 1).and_then(Operand::as_block);
            self.extend_through(f, reg, source.as_slice());
        }
        for &end in self.ends[reg].iter().filter(|end| **end != def) {
            mark_killed(f, end, reg, false);
        }
    }
}

/// For each block, the values that it hands to PHIs.
fn phi_inputs_by_source(f: &Function) -> SecondaryMap<Block, Vec<VReg>> {
    let mut outgoing = SecondaryMap::<Block, Vec<VReg>>::new();
    for phi in f.blocks().iter().flat_map(|block| f.phis(*block)) {
        for (_, input, source) in f.inst(phi).phi_inputs() {
            outgoing[source].extend(input.virt().filter(|_| input.reads()));
        }
    }
    outgoing
}
