//! A read-only view of one instruction.

use mird_target::{InstDesc, NUM_SUB_REGS, Name, Opcode, SubReg, op};

use crate::inst::InstData;
use crate::{
    AsmEffects, Block, DebugLoc, Function, Inst, InstExtras, InstFlags, MemOperand, Operand, OperandRef, Reg, RegFlags,
    RegMask, RegOperand,
};

/// An instruction together with its function.
///
/// On the head of a bundle, questions of behaviour such as [`InstRef::may_load`] answer for the whole
/// bundle. Questions about operands answer for the one instruction.
#[derive(Clone, Copy)]
pub struct InstRef<'f> {
    /// The function that holds it.
    pub function: &'f Function,
    /// Its id there.
    pub id: Inst,
    data: &'f InstData,
}

impl Function {
    /// A view of an instruction.
    #[inline]
    pub fn inst(&self, id: Inst) -> InstRef<'_> {
        InstRef { function: self, id, data: &self.insts[id] }
    }
}

#[inline]
pub(crate) fn is_debug(opcode: Opcode) -> bool {
    matches!(opcode, op::DBG_VALUE | op::DBG_VALUE_LIST | op::DBG_INSTR_REF | op::DBG_PHI | op::DBG_LABEL)
}

macro_rules! opcode_tests {
    ($($(#[$doc:meta])* $method:ident: $opcodes:pat,)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $method(self) -> bool {
            matches!(self.opcode(), $opcodes)
        }
    )*};
}

macro_rules! bundle_tests {
    ($($(#[$doc:meta])* $method:ident $(or $effect:ident)?,)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $method(self) -> bool {
            self.any_in_bundle(|inst| inst.desc().$method() $(|| inst.asm_effects().contains(AsmEffects::$effect))?)
        }
    )*};
}

impl<'f> InstRef<'f> {
    /// Its opcode.
    #[inline]
    pub fn opcode(self) -> Opcode {
        self.data.opcode
    }

    /// Its opcode's descriptor.
    #[inline]
    pub fn desc(self) -> &'static InstDesc {
        self.data.opcode.desc()
    }

    /// The block that holds it.
    #[inline]
    pub fn block(self) -> Block {
        self.function.block_of(self.id)
    }

    /// Its flags.
    #[inline]
    pub fn flags(self) -> InstFlags {
        self.data.flags
    }

    /// Whether it has any of the given flags.
    #[inline]
    pub fn has(self, flags: InstFlags) -> bool {
        self.data.flags.intersects(flags)
    }

    /// Its source position.
    #[inline]
    pub fn location(self) -> DebugLoc {
        self.data.location
    }

    /// The input instruction that it is, or was made for.
    pub fn origin(self) -> Option<Inst> {
        self.data.origin.expand()
    }

    /// Its rare annotations, if it was ever given any.
    #[inline]
    pub fn extras(self) -> Option<&'f InstExtras> {
        self.function.extras.get(&self.id)
    }

    /// Its memory operands.
    #[inline]
    pub fn memory(self) -> &'f [MemOperand] {
        &self.function.memory[self.data.first_memory as usize..][..self.data.num_memory.into()]
    }

    /// Its operands.
    #[inline]
    pub fn operands(self) -> &'f [Operand] {
        &self.function.operands[self.data.operand_range()]
    }

    /// The place of the operand at `index`.
    #[inline]
    pub fn at(self, index: usize) -> OperandRef {
        OperandRef::new(self.id, index)
    }

    /// The place of a named operand, if the opcode has it.
    #[inline]
    pub fn find(self, name: Name) -> Option<OperandRef> {
        self.opcode().operand_index(name).filter(|index| *index < self.operands().len()).map(|index| self.at(index))
    }

    /// A named operand, if the opcode has it.
    #[inline]
    pub fn operand(self, name: Name) -> Option<&'f Operand> {
        self.operands().get(self.opcode().operand_index(name)?)
    }

    /// A named operand, if the opcode has it and it is a register.
    #[inline]
    pub fn reg(self, name: Name) -> Option<RegOperand> {
        self.operand(name)?.as_reg()
    }

    /// A named operand, if the opcode has it and it is an immediate.
    #[inline]
    pub fn imm(self, name: Name) -> Option<i64> {
        self.operand(name)?.as_imm()
    }

    /// The operand at `index`, if there is one and it is a register.
    #[inline]
    pub fn reg_at(self, index: usize) -> Option<RegOperand> {
        self.operands().get(index)?.as_reg()
    }

    /// The sub-register index that the operand at `index` gives, as in `REG_SEQUENCE`. All of a register if it gives none.
    pub fn sub_index_at(self, index: usize) -> SubReg {
        let value = self.operands().get(index).and_then(Operand::as_imm);
        value
            .filter(|value| (0..NUM_SUB_REGS as i64).contains(value))
            .map_or(SubReg::NONE, |value| SubReg(value as u16))
    }

    /// The first operand, if it is a register that the instruction writes.
    #[inline]
    pub fn result(self) -> Option<RegOperand> {
        self.reg_at(0).filter(|operand| operand.is_def())
    }

    /// The destination and source of a `COPY`.
    #[inline]
    pub fn as_copy(self) -> Option<(RegOperand, RegOperand)> {
        if self.is_copy() { self.reg_at(0).zip(self.reg_at(1)) } else { None }
    }

    /// Each value of a PHI with its place and the block that it comes from.
    pub fn phi_inputs(self) -> impl DoubleEndedIterator<Item = (OperandRef, RegOperand, Block)> + 'f {
        let pairs = self.operands().get(1..).unwrap_or_default().chunks_exact(2).enumerate();
        pairs.filter_map(move |(n, pair)| Some((self.at(1 + 2 * n), pair[0].as_reg()?, pair[1].as_block()?)))
    }

    /// Its register operands, `$noreg` too, each with its place.
    #[inline]
    pub fn regs(self) -> impl DoubleEndedIterator<Item = (OperandRef, RegOperand)> + Clone + 'f {
        self.operands().iter().enumerate().filter_map(move |(index, operand)| Some((self.at(index), operand.as_reg()?)))
    }

    /// Its output registers, implicit ones too.
    #[inline]
    pub fn defs(self) -> impl DoubleEndedIterator<Item = (OperandRef, RegOperand)> + Clone + 'f {
        self.regs().filter(|(_, operand)| operand.is_def())
    }

    /// Its input registers, implicit ones too.
    #[inline]
    pub fn uses(self) -> impl DoubleEndedIterator<Item = (OperandRef, RegOperand)> + Clone + 'f {
        self.regs().filter(|(_, operand)| operand.is_use())
    }

    /// The register operands of every instruction in its bundle.
    #[inline]
    pub fn bundle_regs(self) -> impl Iterator<Item = (OperandRef, RegOperand)> + 'f {
        self.function.bundle(self.id).flat_map(move |member| self.function.inst(member).regs())
    }

    /// Its register masks.
    #[inline]
    pub fn masks(self) -> impl Iterator<Item = RegMask> + 'f {
        self.operands().iter().filter_map(Operand::as_mask)
    }

    /// The number of operands before the implicit registers.
    pub fn num_explicit_operands(self) -> usize {
        let fixed = self.desc().num_operands().min(self.operands().len());
        let extra = if self.desc().is_variadic() { &self.operands()[fixed..] } else { &[] };
        fixed + extra.iter().take_while(|operand| !operand.is_implicit()).count()
    }

    /// The number of outputs that lead the operands.
    pub fn num_explicit_defs(self) -> usize {
        let fixed = self.desc().num_defs().min(self.operands().len());
        let extra = if self.desc().is_variadic() { &self.operands()[fixed..] } else { &[] };
        let is_output = |operand: &&Operand| operand.as_reg().is_some_and(|reg| reg.is_def() && !reg.is_implicit());
        fixed + extra.iter().take_while(is_output).count()
    }

    /// The operands after the explicit ones.
    pub fn implicit_operands(self) -> &'f [Operand] {
        &self.operands()[self.num_explicit_operands()..]
    }

    /// The locations that a debug value gives its variable, as a range of operand indices.
    pub fn debug_operands(self) -> std::ops::Range<usize> {
        let len = self.operands().len();
        if self.opcode() == op::DBG_VALUE { 0..len.min(1) } else { len.min(2)..len }
    }

    /// The first input that overlaps `reg`.
    pub fn find_use(self, reg: impl Into<Reg>) -> Option<(OperandRef, RegOperand)> {
        let reg = reg.into();
        self.uses().find(|(_, operand)| !operand.reg.is_none() && operand.reg.overlaps(reg))
    }

    /// The first output that is `reg` or contains it.
    pub fn find_def(self, reg: impl Into<Reg>) -> Option<(OperandRef, RegOperand)> {
        let reg = reg.into();
        self.defs().find(|(_, operand)| operand.reg.contains(reg))
    }

    /// Whether an input, even an undefined one, overlaps `reg`.
    pub fn reads(self, reg: impl Into<Reg>) -> bool {
        self.find_use(reg).is_some()
    }

    /// Whether an input that overlaps `reg` is marked as its last use.
    pub fn kills(self, reg: impl Into<Reg>) -> bool {
        let reg = reg.into();
        self.uses().any(|(_, operand)| operand.is_kill() && operand.reg.overlaps(reg))
    }

    /// Whether an output is `reg` or contains it.
    pub fn defines(self, reg: impl Into<Reg>) -> bool {
        self.find_def(reg).is_some()
    }

    /// Whether an output or a register mask changes any part of `reg`.
    pub fn modifies(self, reg: impl Into<Reg>) -> bool {
        let reg = reg.into();
        self.operands().iter().any(|operand| match *operand {
            Operand::Reg(operand) => operand.is_def() && operand.reg.overlaps(reg),
            Operand::Mask(mask) => reg.phys().is_some_and(|reg| self.function.pools.clobbers(mask, reg)),
            _ => false,
        })
    }

    /// Whether the instruction needs the earlier value of a virtual register, and whether it writes it.
    pub fn reads_and_writes(self, reg: crate::VReg) -> (bool, bool) {
        let (mut read, mut partial_write, mut full_write) = (false, false, false);
        for (_, operand) in self.regs().filter(|(_, operand)| operand.reg == reg) {
            if operand.is_use() {
                read |= !operand.is_undef();
            } else if operand.sub.is_some() && !operand.is_undef() {
                partial_write = true;
            } else {
                full_write = true;
            }
        }
        (read || (partial_write && !full_write), partial_write || full_write)
    }

    /// Whether every output is marked dead.
    pub fn all_defs_dead(self) -> bool {
        self.defs().all(|(_, operand)| operand.is_dead())
    }

    /// Whether a later pass may give this operand of the instruction another physical register.
    pub fn is_renamable(self, operand: RegOperand) -> bool {
        let desc = self.desc();
        let constrained =
            if operand.is_def() { desc.has_extra_def_alloc_req() } else { desc.has_extra_src_alloc_req() };
        operand.flags.contains(RegFlags::RENAMABLE) && !constrained
    }

    /// Whether it is in a bundle and not its head.
    #[inline]
    pub fn is_inside_bundle(self) -> bool {
        self.has(InstFlags::BUNDLED_PREV)
    }

    /// Whether it is in a bundle with others.
    #[inline]
    pub fn is_bundled(self) -> bool {
        self.has(InstFlags::BUNDLED)
    }

    /// Whether `test` holds for this instruction or, on the head of a bundle, for any member.
    #[inline]
    pub fn any_in_bundle(self, test: impl Fn(InstRef<'f>) -> bool) -> bool {
        if self.flags() & InstFlags::BUNDLED == InstFlags::BUNDLED_NEXT {
            self.function.bundle(self.id).any(|member| test(self.function.inst(member)))
        } else {
            test(self)
        }
    }

    /// Whether it only informs a debugger.
    #[inline]
    pub fn is_debug(self) -> bool {
        is_debug(self.opcode())
    }

    /// Whether it is a `COPY` of one whole register to another.
    pub fn is_full_copy(self) -> bool {
        self.as_copy().is_some_and(|(to, from)| to.sub.is_none() && from.sub.is_none())
    }

    /// Whether it is a `COPY` of something to itself.
    pub fn is_identity_copy(self) -> bool {
        self.as_copy().is_some_and(|(to, from)| (to.reg, to.sub) == (from.reg, from.sub))
    }

    /// Whether it is expected to leave no machine code.
    pub fn is_transient(self) -> bool {
        self.is_phi()
            || self.is_copy_like()
            || matches!(self.opcode(), op::INSERT_SUBREG | op::REG_SEQUENCE)
            || self.desc().is_meta()
    }

    opcode_tests! {
        /// Whether it is a `COPY`.
        is_copy: op::COPY,
        /// Whether it is a `COPY` or `SUBREG_TO_REG`.
        is_copy_like: op::COPY | op::SUBREG_TO_REG,
        /// Whether it is a `PHI` or `G_PHI`.
        is_phi: op::PHI | op::G_PHI,
        /// Whether it is an `IMPLICIT_DEF`.
        is_implicit_def: op::IMPLICIT_DEF,
        /// Whether it is a `KILL`.
        is_kill: op::KILL,
        /// Whether it is a `BUNDLE`.
        is_bundle: op::BUNDLE,
        /// Whether it is inline assembly.
        is_inline_asm: op::INLINEASM | op::INLINEASM_BR,
        /// Whether it is a `DBG_VALUE` or `DBG_VALUE_LIST`.
        is_debug_value: op::DBG_VALUE | op::DBG_VALUE_LIST,
        /// Whether it is a label.
        is_label: op::EH_LABEL | op::GC_LABEL | op::ANNOTATION_LABEL,
        /// Whether it marks an address in the code: a label or a call-frame directive.
        is_position: op::EH_LABEL | op::GC_LABEL | op::ANNOTATION_LABEL | op::CFI_INSTRUCTION,
    }

    bundle_tests! {
        /// Whether it calls a function.
        is_call,
        /// Whether it leaves the function.
        is_return,
        /// Whether it may jump.
        is_branch,
        /// Whether it belongs at the end of a block.
        is_terminator,
        /// Whether control never falls through it.
        is_barrier,
        /// Whether it may read memory.
        may_load or MAY_LOAD,
        /// Whether it may write memory.
        may_store or MAY_STORE,
        /// Whether it has effects that its operands and flags do not describe.
        has_unmodeled_side_effects or SIDE_EFFECTS,
    }

    /// Whether it must stay under the same control flow.
    pub fn is_convergent(self) -> bool {
        self.asm_effects().contains(AsmEffects::CONVERGENT)
            || (!self.has(InstFlags::NO_CONVERGENT) && self.any_in_bundle(|inst| inst.desc().is_convergent()))
    }

    /// Whether it may raise a floating-point exception.
    pub fn may_raise_fp_exception(self) -> bool {
        !self.has(InstFlags::NO_FP_EXCEPT) && self.any_in_bundle(|inst| inst.desc().may_raise_fp_exception())
    }

    /// Whether it may make a volatile or ordered memory access.
    pub fn has_ordered_memory_access(self) -> bool {
        (self.may_load() || self.may_store() || self.is_call() || self.has_unmodeled_side_effects())
            && (self.memory().is_empty() || !self.memory().iter().all(MemOperand::is_unordered))
    }
}
