//! Going up a block: computes a value straight into the register that its last use copies it to.

use mird_isa as isa;
use mird_mir::{At, Function, Inst, InstRef, Operand, OperandRef, RegFlags};
use mird_target::{PhysReg, UnitSet};

use super::{Calls, Copy, has_implicit_reader};

/// A copy whose source's definition has not been met yet.
struct Pending {
    copy: Copy,
    /// The instructions in between that read exactly the source.
    readers: Vec<Inst>,
}

/// The pending copies, no two of which share a unit.
#[derive(Default)]
struct Backward {
    pending: Vec<Pending>,
    units: UnitSet,
    calls: Calls,
}

/// Walks from `last` to the top of its block.
pub fn run(f: &mut Function, last: Inst) {
    let mut walk = Backward::default();
    let mut next = Some(last);
    while let Some(inst) = next {
        next = f.prev_bundle(At::Before(inst));
        if let Some(copy) = Copy::of(f.inst(inst), &walk.calls).filter(|copy| ends_source(f.inst(inst), copy)) {
            walk.forget(copy.from);
            walk.forget(copy.to);
            walk.units.extend([copy.from, copy.to]);
            walk.pending.push(Pending { copy, readers: Vec::new() });
        } else if !walk.pending.is_empty() {
            walk.step(f, inst);
        }
    }
}

/// Whether a plain copy is the last use of a value that could have been given any register.
fn ends_source(inst: InstRef<'_>, copy: &Copy) -> bool {
    let f = inst.function;
    inst.implicit_operands().is_empty()
        && inst.as_copy().is_some_and(|(_, from)| from.is_kill() && inst.is_renamable(from))
        && copy.from.is_some()
        && !f.is_reserved(copy.to)
        && !f.is_reserved(copy.from)
}

fn accepts(inst: InstRef<'_>, at: OperandRef, reg: PhysReg) -> bool {
    isa::operand_constraint(inst, at.index).is_some_and(|class| class.contains(reg))
}

impl Backward {
    /// Gives up on the copies that `reg` overlaps.
    fn forget(&mut self, reg: PhysReg) {
        while self.units.overlaps(reg) {
            let hit =
                self.pending.iter().position(|Pending { copy, .. }| copy.to.overlaps(reg) || copy.from.overlaps(reg));
            let Some(index) = hit else { return };
            self.remove(index);
        }
    }

    fn remove(&mut self, index: usize) -> Pending {
        let pending = self.pending.swap_remove(index);
        self.units.remove(pending.copy.to);
        self.units.remove(pending.copy.from);
        pending
    }

    fn with_source(&self, reg: PhysReg) -> Option<usize> {
        self.units.overlaps(reg).then(|| self.pending.iter().position(|pending| pending.copy.from == reg))?
    }

    fn step(&mut self, f: &mut Function, inst: Inst) {
        if f.inst(inst).regs().any(|(_, operand)| operand.phys().is_some_and(|reg| self.units.overlaps(reg))) {
            let clobbers = f.inst(inst).regs().filter(|(_, operand)| operand.is_early_clobber());
            clobbers.filter_map(|(_, operand)| operand.phys()).for_each(|reg| self.forget(reg));
            for index in 0..f.operands(inst).len() {
                self.redirect_result(f, OperandRef::new(inst, index));
            }
            self.note_operands(f.inst(inst));
        }
        f.operands(inst).iter().filter_map(Operand::as_mask).for_each(|mask| self.calls.pass(mask));
    }

    fn note_operands(&mut self, inst: InstRef<'_>) {
        for (reg, operand) in inst.regs().filter_map(|(_, operand)| Some((operand.phys()?, operand))) {
            if operand.is_def() {
                self.forget(reg);
            } else if operand.is_debug() && operand.reads() {
                let copies = self.pending.iter_mut().map(|pending| &mut pending.copy);
                copies.filter(|copy| copy.from.overlaps(reg)).for_each(|copy| copy.debug_readers.push(inst.id));
            } else if operand.reads() {
                match self.with_source(reg) {
                    Some(index) => self.pending[index].readers.push(inst.id),
                    None => self.forget(reg),
                }
            }
        }
    }

    /// If the operand defines the source of a pending copy, makes it define the destination, and erases the copy.
    fn redirect_result(&mut self, f: &mut Function, at: OperandRef) {
        let inst = f.inst(at.inst);
        let is_plain =
            |def: &mird_mir::RegOperand| def.is_def() && !(def.is_tied() || def.is_undef() || def.is_implicit());
        let Some(def) = inst.reg_at(at.index).filter(|def| is_plain(def) && inst.is_renamable(*def)) else { return };
        let Some(index) = def.phys().and_then(|reg| self.with_source(reg)) else { return };
        let Pending { copy, readers } = &self.pending[index];
        let can_rename = |reader: InstRef<'_>| {
            let mut inputs = reader.uses().filter(|(_, input)| input.reg == copy.from);
            !has_implicit_reader(reader, copy.from, None)
                && inputs
                    .all(|(at, input)| !input.is_tied() && reader.is_renamable(input) && accepts(reader, at, copy.to))
        };
        let is_possible = self.calls.spare(f, copy)
            && accepts(inst, at, copy.to)
            && !has_implicit_reader(inst, copy.from, None)
            && !inst.defs().any(|(other, def)| other != at && def.reg.overlaps(copy.to))
            && readers.iter().all(|reader| can_rename(f.inst(*reader)));
        if !is_possible {
            return;
        }
        let Pending { copy, readers } = self.remove(index);
        let stays_renamable = f.inst(copy.inst).result().is_some_and(|to| f.inst(copy.inst).is_renamable(to));
        let inputs =
            readers.iter().flat_map(|reader| f.inst(*reader).uses()).filter(|(_, input)| input.reg == copy.from);
        for place in inputs.map(|(place, _)| place).chain([at]).collect::<Vec<_>>() {
            f.set_reg(place, copy.to);
            f.set_flag(place, RegFlags::RENAMABLE, stays_renamable);
        }
        copy.erase(f, copy.from, copy.to);
    }
}
