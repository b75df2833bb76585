//! Making instructions and changing their operands.

use mird_target::{Opcode, PhysReg, SubReg};

use crate::inst::{InstData, InstNode};
use crate::{
    DebugLoc, Function, Inst, InstExtras, InstFlags, MemOperand, Operand, OperandRef, Reg, RegFlags, RegOperand, VReg,
};

impl Function {
    /// The most operands, or memory operands, that an instruction can have.
    pub const MAX_OPERANDS: usize = 30_000;

    /// The operands of an instruction.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.insts[inst].operand_range()]
    }

    /// One operand.
    #[inline]
    pub fn operand(&self, at: OperandRef) -> &Operand {
        &self.operands(at.inst)[at.index]
    }

    /// One operand that is known to be a register.
    #[inline]
    pub fn reg_operand(&self, at: OperandRef) -> RegOperand {
        self.operand(at).as_reg().expect("the operand is a register")
    }

    /// Makes a detached instruction with exactly these operands, tied and marked early-clobber as the
    /// opcode's descriptor says. [`Function::build`] also adds the descriptor's implicit operands.
    pub fn create_inst(&mut self, opcode: Opcode, operands: &[Operand]) -> Inst {
        let inst = self.allocate(opcode, operands.len());
        let first = self.operands.len();
        self.operands.extend_from_slice(operands);
        self.uses.grow(self.operands.len(), inst);
        for index in 0..operands.len() {
            describe(opcode, &mut self.operands[first..], index);
        }
        inst
    }

    /// Makes a detached copy of one instruction, with its ties, flags, accesses and origin.
    pub fn clone_inst(&mut self, source: Inst) -> Inst {
        let data = self.insts[source];
        let inst = self.allocate(data.opcode, data.num_operands.into());
        let InstData { first_operand, capacity, .. } = self.insts[inst];
        self.insts[inst] = InstData { first_operand, capacity, flags: data.flags - InstFlags::BUNDLED, ..data };
        self.operands.extend_from_within(data.operand_range());
        self.uses.grow(self.operands.len(), inst);
        if let Some(extras) = self.extras.get(&source) {
            self.set_extras(inst, InstExtras { debug_number: 0, ..*extras });
        }
        inst
    }

    #[inline]
    fn allocate(&mut self, opcode: Opcode, operands: usize) -> Inst {
        let count = u16::try_from(operands).expect("an instruction has a bounded number of operands");
        self.nodes.push(InstNode::default());
        self.insts.push(InstData {
            opcode,
            num_operands: count,
            capacity: count,
            num_memory: 0,
            first_operand: self.operands.len() as u32,
            first_memory: 0,
            flags: InstFlags::empty(),
            location: DebugLoc::None,
            origin: None.into(),
        })
    }

    #[inline]
    fn edit(&mut self, inst: Inst) -> &mut InstData {
        self.edits += 1;
        &mut self.insts[inst]
    }

    /// Changes the opcode and nothing else.
    pub fn set_opcode(&mut self, inst: Inst, opcode: Opcode) {
        self.edit(inst).opcode = opcode;
    }

    /// Replaces an instruction's flags. Its place in a bundle stays.
    #[inline]
    pub fn set_inst_flags(&mut self, inst: Inst, flags: InstFlags) {
        let data = self.edit(inst);
        data.flags = (data.flags & InstFlags::BUNDLED) | (flags - InstFlags::BUNDLED);
    }

    /// Sets an instruction's source position.
    #[inline]
    pub fn set_location(&mut self, inst: Inst, location: DebugLoc) {
        self.edit(inst).location = location;
    }

    /// Says which input instruction this one stands for.
    #[inline]
    pub fn set_origin(&mut self, inst: Inst, origin: Option<Inst>) {
        self.insts[inst].origin = origin.into();
    }

    /// Replaces an instruction's rare annotations.
    pub fn set_extras(&mut self, inst: Inst, extras: InstExtras) {
        self.edits += 1;
        self.extras.insert(inst, extras);
    }

    /// Replaces an instruction's memory operands.
    pub fn set_memory(&mut self, inst: Inst, accesses: &[MemOperand]) {
        let first = self.memory.len() as u32;
        let data = self.edit(inst);
        (data.first_memory, data.num_memory) = (first, accesses.len() as u16);
        self.memory.extend_from_slice(accesses);
    }

    /// Gives an instruction the memory operands of another.
    pub fn copy_memory(&mut self, inst: Inst, source: Inst) {
        let InstData { first_memory, num_memory, .. } = self.insts[source];
        let data = self.edit(inst);
        (data.first_memory, data.num_memory) = (first_memory, num_memory);
    }

    /// Adds an operand: an implicit register at the end, and anything else before the implicit registers.
    pub fn add_operand(&mut self, inst: Inst, operand: impl Into<Operand>) -> OperandRef {
        let operand = operand.into();
        let operands = self.operands(inst);
        let at_end = operand.is_implicit() || self.inst(inst).is_inline_asm();
        let passed = if at_end { 0 } else { operands.iter().rev().take_while(|other| other.is_implicit()).count() };
        let at = OperandRef::new(inst, operands.len() - passed);
        self.insert_operand(at, operand);
        at
    }

    /// Adds the implicit operands that the opcode's descriptor lists.
    pub fn add_descriptor_operands(&mut self, inst: Inst) {
        for operand in descriptor_operands(self.insts[inst].opcode) {
            self.add_operand(inst, operand);
        }
    }

    /// Inserts an operand at an index. Later operands keep their ties and their places in use lists.
    pub fn insert_operand(&mut self, at: OperandRef, operand: impl Into<Operand>) {
        if self.insts[at.inst].num_operands == self.insts[at.inst].capacity {
            self.grow_operands(at.inst);
        }
        let old = self.insts[at.inst].operand_range();
        let position = old.start + at.index;
        for from in (position..old.end).rev() {
            self.move_operand(at.inst, from, from + 1);
        }
        let data = self.edit(at.inst);
        data.num_operands += 1;
        let (opcode, range) = (data.opcode, data.operand_range());
        self.operands[position] = operand.into();
        self.note_physical(position);
        if position < old.end {
            shift_ties(&mut self.operands[range.clone()], at.index, 1);
        }
        describe(opcode, &mut self.operands[range], at.index);
        if self.try_block_of(at.inst).is_some() {
            self.uses.link(position, &self.operands[position]);
        }
    }

    /// Removes an operand, and its tie.
    pub fn remove_operand(&mut self, at: OperandRef) {
        self.set_operand(at, Operand::Imm(0));
        let range = self.insts[at.inst].operand_range();
        for from in range.start + at.index + 1..range.end {
            self.move_operand(at.inst, from, from - 1);
        }
        self.edit(at.inst).num_operands -= 1;
        shift_ties(&mut self.operands[range.start..range.end - 1], at.index, -1);
    }

    /// Removes every operand from index `len` on.
    pub fn truncate_operands(&mut self, inst: Inst, len: usize) {
        for index in (len..self.operands(inst).len()).rev() {
            self.remove_operand(OperandRef::new(inst, index));
        }
    }

    fn grow_operands(&mut self, inst: Inst) {
        let old = self.insts[inst].operand_range();
        let capacity = (old.len() + 2 + old.len() / 2).min(u16::MAX.into());
        let first = self.operands.len();
        self.operands.resize(first + capacity, Operand::Imm(0));
        self.uses.grow(first + capacity, inst);
        for (index, from) in old.enumerate() {
            self.move_operand(inst, from, first + index);
        }
        let data = &mut self.insts[inst];
        (data.first_operand, data.capacity) = (first as u32, capacity as u16);
    }

    fn move_operand(&mut self, inst: Inst, from: usize, to: usize) {
        self.operands[to] = self.operands[from];
        if self.try_block_of(inst).is_some() {
            self.uses.relocate(from, to, &self.operands[to]);
        }
    }

    /// Replaces an operand. A register goes to the end of its use list, or the front if it is a def,
    /// and keeps the tie of a register that it replaces.
    pub fn set_operand(&mut self, at: OperandRef, operand: impl Into<Operand>) {
        let mut operand = operand.into();
        match &mut operand {
            Operand::Reg(new) => {
                new.tie = self.operand(at).as_reg().map_or(0, |old| old.tie);
                new.flags.set(RegFlags::DEBUG, new.is_use() && self.inst(at.inst).is_debug());
            }
            _ => self.untie(at),
        }
        self.relist(at, operand);
    }

    #[inline]
    fn relist(&mut self, at: OperandRef, operand: Operand) {
        let position = self.edit(at.inst).first_operand as usize + at.index;
        let old = std::mem::replace(&mut self.operands[position], operand);
        self.note_physical(position);
        if self.try_block_of(at.inst).is_some() {
            self.uses.unlink(position, &old);
            self.uses.link(position, &operand);
        }
    }

    #[inline]
    fn note_physical(&mut self, position: usize) {
        self.physical_edits = self.physical_edits.wrapping_add(self.operands[position].reg().is_physical().into());
    }

    #[inline]
    fn reg_operand_mut(&mut self, at: OperandRef) -> &mut RegOperand {
        match &mut self.operands[self.insts[at.inst].operand_range()][at.index] {
            Operand::Reg(operand) => operand,
            _ => panic!("the operand is a register"),
        }
    }

    /// Changes an operand's register. If it is another one, the operand stops being renamable.
    #[inline]
    pub fn set_reg(&mut self, at: OperandRef, reg: impl Into<Reg>) {
        let (old, reg) = (self.reg_operand(at), reg.into());
        if old.reg != reg {
            self.relist(at, RegOperand { reg, ..old.without(RegFlags::RENAMABLE) }.into());
        }
    }

    /// Changes an operand's sub-register index.
    #[inline]
    pub fn set_sub(&mut self, at: OperandRef, sub: SubReg) {
        let old = std::mem::replace(&mut self.reg_operand_mut(at).sub, sub);
        self.edits += u64::from(old != sub);
    }

    /// Sets or clears flags of a register operand.
    #[inline]
    pub fn set_flag(&mut self, at: OperandRef, flags: RegFlags, value: bool) {
        let old = self.reg_operand(at);
        let new = if value { old.with(flags) } else { old.without(flags) };
        if new.is_def() != old.is_def() {
            self.relist(at, new.into());
        } else if new.flags != old.flags {
            self.reg_operand_mut(at).flags = new.flags;
            self.edits += 1;
        }
    }

    /// Makes an operand name the part `sub` of `reg` wherever it named its whole old register.
    pub fn substitute_virtual(&mut self, at: OperandRef, reg: VReg, sub: SubReg) {
        self.set_reg(at, reg);
        self.set_sub(at, sub.compose(self.reg_operand(at).sub));
    }

    /// Makes an operand name `reg`, or the part of it that the operand's sub-register index selects.
    pub fn substitute_physical(&mut self, at: OperandRef, reg: PhysReg) {
        let old = self.reg_operand(at);
        if old.sub.is_some() {
            self.set_sub(at, SubReg::NONE);
            self.set_flag(at, RegFlags::UNDEF.when(old.is_def()), false);
        }
        self.set_reg(at, reg.sub(old.sub).unwrap_or(PhysReg::NONE));
    }

    /// Makes every operand that names exactly `old` name `new`. A physical `old` costs a scan.
    pub fn replace_reg(&mut self, old: impl Into<Reg>, new: impl Into<Reg>) {
        let (old, new) = (old.into(), new.into());
        let places: Vec<OperandRef> = match old.virt() {
            Some(old) => self.all_refs(old).map(|(at, _)| at).collect(),
            None => {
                let regs = self.all_insts().flat_map(|inst| self.inst(inst).regs());
                regs.filter(|(_, operand)| operand.reg == old).map(|(at, _)| at).collect()
            }
        };
        for at in places {
            match new.phys() {
                Some(new) => self.substitute_physical(at, new),
                None => self.set_reg(at, new),
            }
        }
    }

    /// Clears the kill flag of every use of `reg`.
    pub fn clear_kills(&mut self, reg: VReg) {
        self.for_each_ref(reg, |f, at, _| f.set_flag(at, RegFlags::KILL, false));
    }

    /// Ties two register operands of an instruction.
    pub fn tie(&mut self, inst: Inst, def: usize, input: usize) {
        self.reg_operand_mut(OperandRef::new(inst, def)).tie = input as u16 + 1;
        self.reg_operand_mut(OperandRef::new(inst, input)).tie = def as u16 + 1;
        self.edits += 1;
    }

    /// Undoes an operand's tie, if it has one.
    pub fn untie(&mut self, at: OperandRef) {
        if let Some(partner) = self.operand(at).as_reg().and_then(RegOperand::tied_to) {
            self.reg_operand_mut(at).tie = 0;
            self.reg_operand_mut(OperandRef::new(at.inst, partner)).tie = 0;
            self.edits += 1;
        }
    }
}

/// The implicit operands that an opcode's descriptor lists: defs, then uses.
pub(crate) fn descriptor_operands(opcode: Opcode) -> impl Iterator<Item = Operand> {
    let with = |flags| move |reg: &PhysReg| Operand::Reg(RegOperand::new(*reg, flags));
    let defs = opcode.desc().implicit_defs().iter().map(with(RegFlags::IMPLICIT_DEF));
    defs.chain(opcode.desc().implicit_uses().iter().map(with(RegFlags::IMPLICIT)))
}

/// Gives a new operand the tie and flags that follow from its opcode, and drops any tie that it came with.
#[inline]
fn describe(opcode: Opcode, operands: &mut [Operand], index: usize) {
    let Operand::Reg(operand) = &mut operands[index] else { return };
    operand.tie = 0;
    if operand.is_use() && crate::inst_ref::is_debug(opcode) {
        operand.flags |= RegFlags::DEBUG;
    }
    let Some(info) = opcode.desc().operands().get(index).filter(|_| !operand.is_implicit()) else { return };
    operand.flags |= RegFlags::EARLY_CLOBBER.when(info.is_early_clobber() && operand.is_def());
    if let Some(def) = info.tied_to().filter(|_| operand.is_use())
        && let Ok([Operand::Reg(output), Operand::Reg(input)]) = operands.get_disjoint_mut([def, index])
    {
        (output.tie, input.tie) = (index as u16 + 1, def as u16 + 1);
    }
}

/// Adjusts the ties that point at or past `index`.
fn shift_ties(operands: &mut [Operand], index: usize, by: i16) {
    for operand in operands {
        if let Operand::Reg(operand) = operand
            && usize::from(operand.tie) > index
        {
            operand.tie = operand.tie.wrapping_add_signed(by);
        }
    }
}
