//! Makes each instruction that names a spilled register use the slot instead.

use mird_analysis::context::observer::Decision;
use mird_analysis::{PassError, PassResult, ValueId};
use mird_isa::{
    SlotAccess, after_prologue_and_debug, as_any_copy, build_debug_value_for_spill, stack_load, stack_store,
};
use mird_mir::{At, FrameIndex, Inst, Reg, RegFlags, RegOperand, VReg};
use mird_target::{RegClass, class, op};

use super::{Accesses, Bundles, Spill, copy_partner};
use crate::greedy::weights::as_full_copy;
use crate::greedy::work::Work;

/// Which way a value moves between a register and its slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    Load,
    Store { kills: bool },
}

/// Builds a load or store at `at` on behalf of `cause`. It has no index yet.
pub(super) fn build(
    work: &mut Work,
    transfer: Transfer,
    (reg, class): (Reg, RegClass),
    slot: FrameIndex,
    at: At,
    cause: Inst,
) -> PassResult<Inst> {
    let access = SlotAccess { reg, class, slot, value: None, sgprs_to_lanes: work.options.spill_sgpr_to_vgpr };
    let inst = match transfer {
        Transfer::Load => access.load(work.f, at),
        Transfer::Store { kills } => access.store(work.f, at, kills),
    };
    let inst = inst
        .ok_or_else(|| PassError::at(cause, format!("no instruction spills a register of class {}", class.name())))?;
    work.f.set_origin(inst, work.f.inst(cause).origin());
    Ok(inst)
}

pub(super) fn rewrite(spill: &mut Spill, reg: VReg, slot: FrameIndex) -> PassResult {
    let mut bundles = Bundles::of(spill.work.f, reg);
    let mut rewriter = Rewriter { spill, reg, slot };
    while let Some(inst) = bundles.next(rewriter.spill.work.f) {
        rewriter.spill.work.cancel.poll()?;
        rewriter.rewrite(inst)?;
    }
    Ok(())
}

struct Rewriter<'r, 's, 'a> {
    spill: &'r mut Spill<'s, 'a>,
    reg: VReg,
    slot: FrameIndex,
}

impl Rewriter<'_, '_, '_> {
    fn rewrite(&mut self, inst: Inst) -> PassResult {
        let (work, reg, slot) = (&mut *self.spill.work, self.reg, self.slot);
        let view = work.f.inst(inst);
        if view.is_debug() {
            if view.is_debug_value() {
                build_debug_value_for_spill(work.f, inst.into(), inst, reg.into(), slot);
            }
            work.f.erase(inst);
            return Ok(());
        }
        if stack_load(view).or(stack_store(view)) == Some((reg.into(), slot)) {
            if view.may_store() {
                self.spill.stores.forget(work, inst, slot);
            }
            work.live.erase_inst(work.f, inst);
            return Ok(());
        }
        if self.spill.inner_copies.contains(&inst) || self.settle_sibling_copy(inst)? {
            return Ok(());
        }
        let accesses = Accesses::of(self.spill.work.f, inst, reg);
        if self.fold_copy(inst, &accesses)? { Ok(()) } else { self.carry(inst, &accesses) }
    }

    /// Builds a load or store of the slot, and tells the observer.
    fn transfer(&mut self, transfer: Transfer, value: (Reg, RegClass), at: At, cause: Inst) -> PassResult<Inst> {
        let (work, slot) = (&mut *self.spill.work, self.slot);
        let inst = build(work, transfer, value, slot, at, cause)?;
        let decision = || {
            if transfer == Transfer::Load { Decision::Reloaded { inst, slot } } else { Decision::Stored { inst, slot } }
        };
        work.observer.record(work.f, self.reg, decision);
        Ok(inst)
    }

    fn store(&mut self, reg: VReg, kills: bool, at: At, cause: Inst) -> PassResult {
        let store = self.transfer(Transfer::Store { kills }, (reg.into(), self.spill.work.f.class(reg)), at, cause)?;
        self.spill.work.live.indexes.insert(self.spill.work.f, store);
        self.spill.stores.note(self.spill.work, store, self.slot, self.spill.original);
        Ok(())
    }

    /// Uses what a copy between siblings says about the slot. Returns whether the copy needs nothing more.
    fn settle_sibling_copy(&mut self, inst: Inst) -> PassResult<bool> {
        let work = &*self.spill.work;
        let Some(sibling) = copy_partner(work.f.inst(inst), self.reg).and_then(|other| self.spill.as_sibling(other))
        else {
            return Ok(false);
        };
        if self.spill.regs.contains(&sibling) {
            self.spill.inner_copies.insert(inst);
            return Ok(true);
        }
        let work = &mut *self.spill.work;
        work.live.ensure(work.f, sibling);
        if work.f.inst(inst).defines(self.reg) {
            return self.store_at_source(inst, sibling);
        }
        if let Some(reloaded) = work.live[sibling].value_at(work.live.index(work.f, inst).reg()) {
            self.drop_stores_of(sibling, reloaded);
        }
        Ok(false)
    }

    /// If a copy is the last use of a value from its own block, stores that value where it is made instead.
    fn store_at_source(&mut self, copy: Inst, source: VReg) -> PassResult<bool> {
        let work = &mut *self.spill.work;
        let (index, block, interval) = (work.live.index(work.f, copy), work.f.block_of(copy), &work.live[source]);
        let is_local = |value: &ValueId| work.live.indexes.block_at(interval.def(*value)) == block;
        let Some(value) = interval.value_at(index).filter(is_local).filter(|_| interval.query(index).is_kill) else {
            return Ok(false);
        };
        let (def, original) = (interval.def(value), &work.live[self.spill.original]);
        if let Some(whole) = original.value_at(index) {
            work.slots.cover(self.slot, original, Some(whole));
        }
        self.drop_stores_of(source, value);
        let work = &*self.spill.work;
        let at_top = || {
            let (start, end) =
                (work.f.start(block), after_prologue_and_debug(work.f, work.f.start(block), source.into()));
            // A whole-wave copy counts as prologue. llc stores after it, where the value is dead, and loses its defs.
            if work.f.insts_between(start, end).any(|inst| inst == copy) { copy.into() } else { end }
        };
        self.store(source, false, work.live.indexes.inst_at(def).map_or_else(at_top, |def| work.f.after(def)), copy)?;
        let f = &mut *self.spill.work.f;
        mird_isa::set_flag_where(f, copy, RegFlags::DEAD, true, |operand| operand.is_def() && !operand.is_implicit());
        self.spill.dead.push(copy);
        Ok(true)
    }

    /// Removes the stores of a value that is in the slot already, and of its copies in other siblings.
    fn drop_stores_of(&mut self, reg: VReg, value: ValueId) {
        let mut pending = vec![(reg, value)];
        while let Some((reg, value)) = pending.pop() {
            if self.spill.regs.contains(&reg) {
                continue;
            }
            let work = &mut *self.spill.work;
            work.slots.cover(self.slot, &work.live[reg], Some(value));
            for user in Vec::from_iter(
                work.f
                    .use_insts(reg)
                    .filter(|user| work.f.inst(*user).may_store() || as_any_copy(work.f.inst(*user)).is_some()),
            ) {
                let work = &*self.spill.work;
                let index = work.live.index(work.f, user);
                if work.live[reg].value_at(index) != Some(value) {
                    continue;
                }
                if let Some(copy) = copy_partner(work.f.inst(user), reg).and_then(|other| self.spill.as_sibling(other))
                {
                    let next = self
                        .spill
                        .work
                        .live
                        .ensure(self.spill.work.f, copy)
                        .value_at(index.reg())
                        .map(|value| (copy, value));
                    pending.extend(next.filter(|next| *next != (reg, value)));
                } else if stack_store(work.f.inst(user)) == Some((reg.into(), self.slot)) {
                    // A store is never dead, but this is.
                    self.spill.work.f.set_opcode(user, op::KILL);
                    self.spill.dead.push(user);
                    self.spill.stores.forget(self.spill.work, user, self.slot);
                }
            }
        }
    }

    /// Turns a plain copy to or from the register into a store or a load. Returns whether it did.
    fn fold_copy(&mut self, inst: Inst, accesses: &Accesses) -> PassResult<bool> {
        let (f, reg) = (&mut *self.spill.work.f, self.reg);
        let Some((to, from)) = as_full_copy(f.inst(inst)).filter(|_| !f.inst(inst).is_bundled()) else {
            return Ok(false);
        };
        let counts = |operand: RegOperand| operand.reg == reg && (operand.is_def() || operand.reads());
        let (is_store, other) = if counts(to) { (true, from) } else { (false, to) };
        if counts(to) == counts(from) || !accesses.any(|operand| !operand.is_implicit()) {
            return Ok(false);
        }
        if !other.reg.is_virtual() {
            // M0 and EXEC cannot be stored or loaded directly, so a copy of one must stay a copy.
            let mut narrower =
                [(class::SREG_32, class::SREG_32_XM0_XEXEC), (class::SREG_64, class::SREG_64_XEXEC)].into_iter();
            if let Some((_, spillable)) = narrower.find(|(wide, _)| wide.has_sub_class_eq(f.class(reg))) {
                f.constrain_class(reg, spillable);
            }
        }
        let class = f.class(reg);
        let fits = other.virt().map_or_else(
            || other.phys().is_some_and(|phys| class.contains(phys)),
            |other| class.has_sub_class_eq(f.class(other)),
        );
        if !fits || f.operands(inst).len() != 2 {
            return Ok(false);
        }
        let folded = if is_store && other.is_undef() {
            f.build(inst, op::KILL).like(inst).operand(other).finish()
        } else {
            let transfer = if is_store { Transfer::Store { kills: other.is_kill() } } else { Transfer::Load };
            self.transfer(transfer, (other.reg, class), inst.into(), inst)?
        };
        let work = &mut *self.spill.work;
        work.live.indexes.replace(inst, folded);
        work.f.erase(inst);
        if is_store {
            self.spill.stores.note(work, folded, self.slot, self.spill.original);
        }
        Ok(true)
    }

    /// Gives a bundle a new register, loaded just before it and stored just after.
    fn carry(&mut self, inst: Inst, accesses: &Accesses) -> PassResult {
        let carrier = self.spill.work.new_sibling(self.reg);
        self.spill.new_regs.push(carrier);
        if accesses.any(RegOperand::reads) {
            let load =
                self.transfer(Transfer::Load, (carrier.into(), self.spill.work.f.class(carrier)), inst.into(), inst)?;
            self.spill.work.live.indexes.insert(self.spill.work.f, load);
        }
        let work = &mut *self.spill.work;
        for &(at, operand) in &accesses.0 {
            work.f.set_reg(at, carrier);
            work.f.set_flag(at, RegFlags::KILL.when(operand.is_use() && !operand.is_tied()), true);
        }
        if !accesses.any(|operand| operand.is_def() && !operand.is_dead()) {
            return Ok(());
        }
        let (view, after) = (work.f.inst(inst), work.f.after(inst));
        if !(view.is_implicit_def() && view.result().is_some_and(|result| result.sub.is_none())) {
            return self.store(carrier, true, after, inst);
        }
        // Whatever the slot holds will do for an undefined value.
        let end = work.f.build(after, op::KILL).like(inst).kill(carrier).finish();
        work.live.indexes.insert(work.f, end);
        Ok(())
    }
}
