//! Building an instruction operand by operand.

use mird_target::{Opcode, op};
use smallvec::SmallVec;

use crate::edit::descriptor_operands;
use crate::{At, DebugLoc, Function, Inst, InstFlags, MemOperand, Operand, Reg, RegFlags, RegOperand};

/// An instruction in the making. Implicit operands follow the explicit ones, the descriptor's first.
///
/// ```text
/// f.build(at, op::S_ADD_I32).like(old).def(sum).read(base).imm(4).dead_def(reg::SCC).finish()
/// ```
#[must_use = "an instruction exists only after `finish`"]
pub struct Builder<'f> {
    function: &'f mut Function,
    at: Option<At>,
    opcode: Opcode,
    operands: SmallVec<[Operand; 16]>,
    explicit: usize,
    memory: SmallVec<[MemOperand; 1]>,
    flags: InstFlags,
    location: DebugLoc,
    origin: Option<Inst>,
}

impl Function {
    /// Starts an instruction that [`Builder::finish`] inserts at `at`.
    #[inline]
    pub fn build(&mut self, at: impl Into<At>, opcode: Opcode) -> Builder<'_> {
        Builder { at: Some(at.into()), ..self.build_detached(opcode) }
    }

    /// Starts an instruction that [`Builder::finish`] leaves outside any block.
    #[inline]
    pub fn build_detached(&mut self, opcode: Opcode) -> Builder<'_> {
        Builder {
            function: self,
            at: None,
            opcode,
            operands: descriptor_operands(opcode).collect(),
            explicit: 0,
            memory: SmallVec::new(),
            flags: InstFlags::empty(),
            location: DebugLoc::None,
            origin: None,
        }
    }
}

impl Builder<'_> {
    /// Adds any operand, without the tie that it may have had.
    #[inline]
    pub fn operand(mut self, operand: impl Into<Operand>) -> Self {
        self.push(operand.into());
        self
    }

    fn push(&mut self, operand: Operand) {
        if operand.is_implicit() || matches!(self.opcode, op::INLINEASM | op::INLINEASM_BR) {
            self.operands.push(operand);
        } else {
            self.operands.insert(self.explicit, operand);
            self.explicit += 1;
        }
    }

    /// Adds several operands.
    #[inline]
    pub fn operands(self, operands: impl IntoIterator<Item = impl Into<Operand>>) -> Self {
        operands.into_iter().fold(self, Self::operand)
    }

    /// Adds a register with the given flags.
    #[inline]
    pub fn reg(self, reg: impl Into<Reg>, flags: RegFlags) -> Self {
        self.operand(RegOperand::new(reg, flags))
    }

    /// Adds an output.
    #[inline]
    pub fn def(self, reg: impl Into<Reg>) -> Self {
        self.reg(reg, RegFlags::DEF)
    }

    /// Adds an input.
    #[inline]
    pub fn read(self, reg: impl Into<Reg>) -> Self {
        self.reg(reg, RegFlags::empty())
    }

    /// Adds an input that is the value's last use.
    #[inline]
    pub fn kill(self, reg: impl Into<Reg>) -> Self {
        self.reg(reg, RegFlags::KILL)
    }

    /// Adds an implicit input.
    #[inline]
    pub fn implicit(self, reg: impl Into<Reg>) -> Self {
        self.reg(reg, RegFlags::IMPLICIT)
    }

    /// Adds an implicit output.
    #[inline]
    pub fn implicit_def(self, reg: impl Into<Reg>) -> Self {
        self.reg(reg, RegFlags::IMPLICIT_DEF)
    }

    /// Adds an immediate.
    #[inline]
    pub fn imm(self, value: i64) -> Self {
        self.operand(Operand::Imm(value))
    }

    /// Marks as dead the output `reg` that is there already, such as the descriptor's `$scc`.
    pub fn dead_def(mut self, reg: impl Into<Reg>) -> Self {
        let reg = reg.into();
        for operand in &mut self.operands {
            if let Operand::Reg(operand) = operand {
                operand.flags |= RegFlags::DEAD.when(operand.is_def() && operand.reg == reg);
            }
        }
        self
    }

    /// Adds a memory operand.
    #[inline]
    pub fn memory(mut self, access: MemOperand) -> Self {
        self.memory.push(access);
        self
    }

    /// Adds the memory operands of another instruction.
    pub fn memory_of(mut self, inst: Inst) -> Self {
        self.memory.extend_from_slice(self.function.inst(inst).memory());
        self
    }

    /// Adds instruction flags.
    #[inline]
    pub fn flags(mut self, flags: InstFlags) -> Self {
        self.flags |= flags;
        self
    }

    /// Sets the source position.
    #[inline]
    pub fn location(mut self, location: DebugLoc) -> Self {
        self.location = location;
        self
    }

    /// Takes the origin of the instruction that this one is made for.
    #[inline]
    pub fn origin_of(mut self, inst: Inst) -> Self {
        self.origin = self.function.inst(inst).origin();
        self
    }

    /// Takes the source position and the origin of the instruction that this one is made for.
    #[inline]
    pub fn like(self, inst: Inst) -> Self {
        let location = self.function.inst(inst).location();
        self.location(location).origin_of(inst)
    }

    /// Goes on with `more` if `condition` holds.
    #[inline]
    pub fn when(self, condition: bool, more: impl FnOnce(Self) -> Self) -> Self {
        if condition { more(self) } else { self }
    }

    /// Makes the instruction.
    pub fn finish(self) -> Inst {
        let f = self.function;
        let inst = f.create_inst(self.opcode, &self.operands);
        f.set_inst_flags(inst, self.flags);
        f.set_location(inst, self.location);
        f.set_origin(inst, self.origin);
        f.set_memory(inst, &self.memory);
        if let Some(at) = self.at {
            f.insert(inst, at);
        }
        inst
    }
}
