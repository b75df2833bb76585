//! Allocates the operands of one instruction.
//!
//! Seen from below, the results come first: they get registers and then give them up, so that inputs may
//! share them. A tied result keeps its register for its input, and an early-clobber one until all inputs have theirs.

use mird_analysis::{PassError, PassResult};
use mird_isa::{AllocationOrders, mark_dead, mark_defined, mark_killed};
use mird_mir::{Function, Inst, Operand, OperandRef, Reg, RegFlags, RegOperand, VReg};
use mird_target::{PhysReg, SubReg, op};
use smallvec::SmallVec;

use super::choice::choose;
use super::escapes::Escapes;
use super::occupancy::{Claims, Span};
use super::values::Values;

/// Which steps an instruction needs.
#[derive(Default)]
struct Shape {
    has_defs: bool,
    has_virtual_defs: bool,
    has_lasting_defs: bool,
    has_early_clobbers: bool,
    has_physical_inputs: bool,
    has_virtual_inputs: bool,
}

pub(super) struct InstAllocator<'a, 'run> {
    pub f: &'a mut Function,
    pub inst: Inst,
    /// For each virtual register, whether this round allocates it.
    pub in_round: &'a [bool],
    pub orders: &'a AllocationOrders,
    pub values: &'a mut Values<'run>,
    pub escapes: &'a mut Escapes,
    pub claims: &'a mut Claims,
}

impl InstAllocator<'_, '_> {
    pub fn allocate(mut self) -> PassResult {
        self.claims.clear();
        let is_bundle = self.f.inst(self.inst).is_bundle();
        let mut header = Vec::new();
        let shape = self.fix_physical_results()?;
        if shape.has_virtual_defs {
            self.assign_results(shape.has_lasting_defs, is_bundle.then_some(&mut header))?;
        }
        if shape.has_defs {
            self.release_results();
        }
        if !self.claims.masks.is_empty() {
            self.evict_clobbered()?;
        }
        if shape.has_physical_inputs {
            self.fix_physical_inputs(shape.has_virtual_inputs)?;
        }
        if shape.has_virtual_inputs {
            self.assign_inputs(is_bundle.then_some(&mut header))?;
        }
        if shape.has_early_clobbers {
            self.release_early_clobbers();
        }
        if self.f.inst(self.inst).is_bundled() { self.rewrite_members(&header) } else { Ok(()) }
    }

    #[inline]
    fn reg_at(&self, index: usize) -> Option<(OperandRef, RegOperand)> {
        Some((OperandRef::new(self.inst, index), self.f.operands(self.inst).get(index)?.as_reg()?))
    }

    #[inline]
    fn len(&self) -> usize {
        self.f.operands(self.inst).len()
    }

    /// The operand's virtual register, if this round allocates it.
    #[inline]
    fn value_of(&self, operand: RegOperand) -> Option<VReg> {
        operand.virt().filter(|value| self.in_round[value.0 as usize])
    }

    /// The operand's physical register, if allocation keeps track of it.
    #[inline]
    fn tracked(&self, operand: RegOperand) -> Option<PhysReg> {
        operand.phys().filter(|reg| !self.f.is_reserved(*reg))
    }

    /// Whether a result is tied to an input that carries a value.
    fn continues_input(&self, def: RegOperand) -> bool {
        def.tied_to().and_then(|input| self.reg_at(input)).is_some_and(|(_, input)| !input.is_undef())
    }

    /// Whether a result needs its register while the instruction still reads.
    fn is_lasting(&self, def: RegOperand) -> bool {
        def.is_early_clobber() || self.continues_input(def) || (def.sub.is_some() && !def.is_undef())
    }

    /// Takes the physical results from whatever holds them, and surveys the other operands on the way.
    fn fix_physical_results(&mut self) -> PassResult<Shape> {
        let mut shape = Shape::default();
        for index in 0..self.len() {
            let operand = match self.f.operands(self.inst)[index] {
                Operand::Reg(operand) => operand,
                Operand::Mask(mask) => {
                    self.claims.masks.push(mask);
                    continue;
                }
                _ => continue,
            };
            if self.value_of(operand).is_some() {
                shape.has_virtual_inputs |= operand.is_use();
                shape.has_virtual_defs |= operand.is_def();
                shape.has_lasting_defs |= operand.is_def() && self.is_lasting(operand);
            } else if let Some(reg) = self.tracked(operand) {
                shape.has_physical_inputs |= operand.reads();
                if operand.is_def() {
                    self.fix(OperandRef::new(self.inst, index), reg, RegFlags::DEAD)?;
                }
            } else {
                continue;
            }
            shape.has_defs |= operand.is_def();
            shape.has_early_clobbers |= operand.is_early_clobber();
        }
        Ok(shape)
    }

    /// Keeps a physical register for an operand, which gets the flag `if_unneeded` if nothing below holds it.
    #[inline]
    fn fix(&mut self, at: OperandRef, reg: PhysReg, if_unneeded: RegFlags) -> PassResult {
        if !self.values.evict(self.f, self.inst, reg)? {
            self.f.set_flag(at, if_unneeded, true);
        }
        self.values.units.fix(reg);
        Ok(())
    }

    /// Keeps the physical inputs, and with `claim` keeps the virtual ones from them.
    fn fix_physical_inputs(&mut self, claim: bool) -> PassResult {
        for index in 0..self.len() {
            if let Some((at, operand)) = self.reg_at(index).filter(|(_, operand)| operand.reads())
                && let Some(reg) = self.tracked(operand)
            {
                self.fix(at, reg, RegFlags::KILL)?;
                if claim {
                    self.claims.take(reg);
                }
            }
        }
        Ok(())
    }

    fn evict_clobbered(&mut self) -> PassResult {
        for (_, reg) in self.values.held() {
            if self.claims.is_clobbered(self.f, reg) {
                self.values.evict(self.f, self.inst, reg)?;
            }
        }
        Ok(())
    }

    fn assign_results(&mut self, any_lasts: bool, mut header: Option<&mut Vec<(VReg, PhysReg)>>) -> PassResult {
        // Rewriting part of a tuple may move the implicit operands, so each time the rest are listed anew.
        'listing: loop {
            for (at, value) in self.pending_results(any_lasts) {
                let span = if self.is_lasting(self.f.reg_operand(at)) { Span::Through } else { Span::OneSide };
                let reg = self.assign_result(at, value, span)?;
                header.iter_mut().for_each(|header| header.push((value, reg)));
                if rewrite(self.f, self.inst, at, reg) {
                    continue 'listing;
                }
            }
            return Ok(());
        }
    }

    /// The results that are still virtual. If any lasts, those with the least choice come first.
    fn pending_results(&mut self, any_lasts: bool) -> SmallVec<[(OperandRef, VReg); 2]> {
        let inst = self.f.inst(self.inst);
        let mut pending: SmallVec<_> = inst.defs().filter_map(|(at, def)| Some((at, self.value_of(def)?))).collect();
        if any_lasts {
            for reg in inst.regs().filter(|(_, operand)| operand.reads()).filter_map(|(_, operand)| operand.phys()) {
                self.claims.note_physical_input(reg);
            }
            pending.sort_by_cached_key(|(at, value): &(OperandRef, VReg)| {
                let def = self.f.reg_operand(*at);
                let is_urgent = def.is_early_clobber() || def.is_tied() || (def.sub.is_none() && !def.is_undef());
                (!self.is_scarce(*value), !is_urgent)
            });
        }
        pending
    }

    /// Whether the instruction's results could use up the whole class of `value`.
    fn is_scarce(&self, value: VReg) -> bool {
        let (class, inst) = (self.f.class(value), self.f.inst(self.inst));
        let competes = |def: RegOperand| match self.value_of(def) {
            Some(other) => self.f.class(other).has_sub_class_eq(class),
            None => def.phys().is_some_and(|reg| class.regs().iter().any(|member| member.overlaps(reg))),
        };
        let available = self.orders.get(class).len();
        available < self.len() && available < inst.defs().filter(|(_, def)| competes(*def)).count()
    }

    fn assign_result(&mut self, at: OperandRef, value: VReg, span: Span) -> PassResult<PhysReg> {
        if !self.meet(at, value, RegFlags::DEAD) && span == Span::Through {
            self.avoid_inputs(at, value)?;
        }
        let reg = self.register_for(value, None, span)?;
        let state = *self.values.get(value);
        if (state.is_reloaded || state.is_live_out) && !self.f.inst(self.inst).is_implicit_def() {
            self.store_result(value, reg, state.is_live_out)?;
            self.values.get_mut(value).is_read = false;
        }
        let state = self.values.get_mut(value);
        (state.is_reloaded, state.is_live_out) = (false, false);
        self.claims.take(reg);
        Ok(reg)
    }

    /// Moves a lasting result out of the register that later code expects, if the instruction needs that otherwise.
    fn avoid_inputs(&mut self, at: OperandRef, value: VReg) -> PassResult {
        if let Some(expected) = self.values.get(value).reg.filter(|reg| !self.claims.allow(self.f, *reg, Span::Through))
        {
            self.values.release(self.f, self.inst, expected);
            self.values.get_mut(value).reg = None;
            let reg = self.register_for(value, None, Span::Through)?;
            self.f.build(self.f.after(self.inst), op::COPY).like(self.inst).def(expected).kill(reg).finish();
        }
        self.values.get_mut(value).is_read |= self.f.reg_operand(at).reads();
        Ok(())
    }

    fn store_result(&mut self, value: VReg, reg: PhysReg, is_live_out: bool) -> PassResult {
        let after = self.f.after(self.inst);
        let slot = self.values.store(self.f, after, self.inst, value, reg)?;
        self.values.debug.note_store(self.f, after, value, slot, is_live_out);
        if self.f.inst(self.inst).opcode() == op::INLINEASM_BR {
            let targets: Vec<_> = self.f.operands(self.inst).iter().filter_map(Operand::as_block).collect();
            for target in targets {
                self.values.store(self.f, self.f.start(target), self.inst, value, reg)?;
                self.f[target].add_live_in(reg);
            }
        }
        Ok(())
    }

    /// Frees the registers of the results that do not last. A tuple's own implicit def comes before its parts.
    fn release_results(&mut self) {
        for index in (0..self.len()).rev() {
            let Some((at, def)) = self.reg_at(index).filter(|(_, operand)| operand.is_def()) else { continue };
            if def.reg.is_physical() && def.sub.is_some() {
                self.f.set_sub(at, SubReg::NONE);
            } else if let Some(reg) = self.tracked(def).filter(|_| !self.is_lasting(def)) {
                self.values.release(self.f, self.inst, reg);
                self.claims.release(reg);
            }
        }
    }

    fn release_early_clobbers(&mut self) {
        let inst = self.f.inst(self.inst);
        let early = inst.defs().rev().filter(|(_, def)| def.is_early_clobber()).filter_map(|(_, def)| def.phys());
        for reg in early.filter(|reg| !inst.reads(*reg)) {
            self.values.release(self.f, self.inst, reg);
        }
    }

    fn assign_inputs(&mut self, mut header: Option<&mut Vec<(VReg, PhysReg)>>) -> PassResult {
        let (mut index, mut any_undefined) = (0, false);
        while index < self.len() {
            let input = self.reg_at(index).filter(|(_, operand)| operand.is_use());
            index += 1;
            let Some((at, value)) = input.and_then(|(at, input)| Some((at, self.value_of(input)?))) else { continue };
            if self.f.reg_operand(at).is_undef() {
                any_undefined = true;
                continue;
            }
            let reg = self.assign_input(at, value)?;
            header.iter_mut().for_each(|header| header.push((value, reg)));
            if rewrite(self.f, self.inst, at, reg) {
                index = 0;
            }
        }
        if any_undefined { self.assign_undefined_inputs(header) } else { Ok(()) }
    }

    fn assign_input(&mut self, at: OperandRef, value: VReg) -> PassResult<PhysReg> {
        self.escapes.note_read(self.f, self.f.block_of(self.inst), value);
        self.meet(at, value, RegFlags::KILL);
        let copy = self.f.inst(self.inst).as_copy().filter(|(_, from)| from.sub.is_none());
        let reg = self.register_for(value, copy.and_then(|(to, _)| to.phys()), Span::OneSide)?;
        self.values.get_mut(value).is_read = true;
        self.claims.take(reg);
        Ok(reg)
    }

    /// An undefined input shares the register that its value has anyway, and otherwise takes any.
    fn assign_undefined_inputs(&mut self, mut header: Option<&mut Vec<(VReg, PhysReg)>>) -> PassResult {
        for index in 0..self.len() {
            let Some((at, value)) = self.reg_at(index).and_then(|(at, input)| Some((at, self.value_of(input)?))) else {
                continue;
            };
            let any = || self.orders.get(self.f.class(value)).first().copied();
            let reg = self.values.get(value).reg.or_else(any).ok_or_else(|| self.exhausted(value))?;
            header.iter_mut().for_each(|header| header.insert(0, (value, reg)));
            self.f.substitute_physical(at, reg);
            self.f.set_flag(at, RegFlags::RENAMABLE, true);
        }
        Ok(())
    }

    /// If this is the block's last mention of a value, either it lives on or the operand gets the flag `ends`.
    /// Returns whether it is.
    fn meet(&mut self, at: OperandRef, value: VReg, ends: RegFlags) -> bool {
        let is_last = self.values.meet(value);
        if is_last && !self.f.reg_operand(at).flags.contains(ends) {
            let is_live_out = self.escapes.may_live_out(self.f, self.f.block_of(self.inst), value);
            self.values.get_mut(value).is_live_out = is_live_out;
            self.f.set_flag(at, ends, !is_live_out);
        }
        is_last
    }

    /// The register of a value, which is chosen now if it has none.
    fn register_for(&mut self, value: VReg, target: Option<PhysReg>, span: Span) -> PassResult<PhysReg> {
        if let Some(reg) = self.values.get(value).reg {
            return Ok(reg);
        }
        let order = self.orders.get(self.f.class(value));
        let reg = choose(self.f, self.values, value, order, target, |reg| self.claims.allow(self.f, reg, span));
        let reg = reg.ok_or_else(|| self.exhausted(value))?;
        self.values.evict(self.f, self.inst, reg)?;
        self.values.assign(self.f, self.inst, value, reg);
        Ok(reg)
    }

    fn exhausted(&self, value: VReg) -> PassError {
        let class = self.f.class(value);
        let cause = if self.orders.get(class).is_empty() {
            "no registers from class available to allocate"
        } else if self.f.inst(self.inst).is_inline_asm() {
            "inline assembly requires more registers than available"
        } else {
            "ran out of registers during register allocation"
        };
        PassError::at(self.inst, format!("{cause}: none is left for {value}:{}", class.name()))
    }

    /// Gives the members of a bundle the registers that its header was given. The last entry for a value counts.
    fn rewrite_members(&mut self, header: &[(VReg, PhysReg)]) -> PassResult {
        let members = self.f.inst(self.inst).bundle_regs();
        let pending: Vec<_> = members.filter_map(|(at, operand)| Some((at, self.value_of(operand)?))).collect();
        for (at, value) in pending {
            let missing = || PassError::at(at.inst, format!("{value} is inside a bundle, but not in a BUNDLE header"));
            let (_, reg) = header.iter().rfind(|(known, _)| *known == value).ok_or_else(missing)?;
            rewrite(self.f, self.inst, at, *reg);
            self.f.set_sub(at, SubReg::NONE);
        }
        Ok(())
    }
}

/// Makes an operand name its part of `reg`. A def keeps its index for now, as the sign that it writes only a part.
///
/// Where the flags of a part speak for the whole register, `head` gets an implicit operand that says so. Returns
/// whether that may have moved operands.
fn rewrite(f: &mut Function, head: Inst, at: OperandRef, reg: PhysReg) -> bool {
    let operand = f.reg_operand(at);
    f.set_reg(at, reg.sub(operand.sub).map_or(Reg::NONE, Reg::from));
    f.set_flag(at, RegFlags::RENAMABLE, true);
    if operand.sub.is_none() {
        return false;
    }
    if operand.is_use() {
        f.set_sub(at, SubReg::NONE);
        return operand.is_kill() && mark_killed(f, head, reg, true);
    }
    match (operand.is_undef(), operand.is_dead()) {
        (true, true) => _ = mark_dead(f, head, reg, true),
        (true, false) => mark_defined(f, head, reg),
        (false, _) => {}
    }
    operand.is_undef()
}
