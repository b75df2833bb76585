//! Appends generic instructions, folding constants and reusing what the block has computed already.

use mird_ir::MetadataId;
use mird_mir::{
    At, Block, Constraint, DebugLoc, FrameIndex, Function, Inst, InstExtras, InstFlags, LowType, MemOperand, Operand,
    Reg, RegFlags, RegOperand, VReg, WideInt,
};
use mird_target::{Opcode, op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::fold;
use crate::translator::{Result, refuse};
use crate::types::PRIVATE_POINTER;

/// An instruction counts its operands in 16 bits.
pub(crate) const MAX_OPERANDS: usize = 60_000;

pub(crate) type Regs = SmallVec<[VReg; 4]>;

/// Where instructions go, and what each is marked with.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub at: At,
    pub location: DebugLoc,
    pub mmra: Option<MetadataId>,
    pub pc_sections: Option<MetadataId>,
}

impl Cursor {
    pub fn at(at: At) -> Cursor {
        Cursor { at, location: DebugLoc::None, mmra: None, pc_sections: None }
    }
}

/// Where a result goes.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// In this register, even if that takes a copy.
    Reg(VReg),
    /// In any register of this type.
    Any(LowType),
}

impl From<VReg> for Target {
    fn from(reg: VReg) -> Target {
        Target::Reg(reg)
    }
}

impl From<LowType> for Target {
    fn from(ty: LowType) -> Target {
        Target::Any(ty)
    }
}

pub(crate) fn def(reg: impl Into<Reg>) -> Operand {
    RegOperand::def(reg).into()
}

pub(crate) fn read(reg: impl Into<Reg>) -> Operand {
    RegOperand::read(reg).into()
}

pub(crate) fn implicit(reg: impl Into<Reg>) -> Operand {
    RegOperand::new(reg, RegFlags::IMPLICIT).into()
}

/// What makes two instructions compute the same.
#[derive(PartialEq, Eq, Hash)]
struct Computation {
    block: Block,
    opcode: Opcode,
    ty: LowType,
    inputs: SmallVec<[Operand; 2]>,
    flags: InstFlags,
}

pub(crate) struct Emitter<'a> {
    pub f: &'a mut Function,
    pub cursor: Cursor,
    /// Whether arithmetic is reused. Constants always are.
    reuses_arithmetic: bool,
    computed: FxHashMap<Computation, Inst>,
    wide_ints: FxHashMap<(u32, String), Operand>,
    has_overflowed: bool,
}

impl<'a> Emitter<'a> {
    pub fn new(f: &'a mut Function, cursor: Cursor, reuses_arithmetic: bool) -> Self {
        Emitter {
            f,
            cursor,
            reuses_arithmetic,
            computed: FxHashMap::default(),
            wide_ints: FxHashMap::default(),
            has_overflowed: false,
        }
    }

    /// Fails if an instruction was too long to be made.
    pub fn check(&self) -> Result {
        if self.has_overflowed {
            refuse(format!("more than {MAX_OPERANDS} operands are not supported"))
        } else {
            Ok(())
        }
    }

    pub fn new_reg(&mut self, ty: LowType) -> VReg {
        self.f.new_vreg_with(Constraint::None, Some(ty))
    }

    pub fn ty(&self, reg: VReg) -> LowType {
        self.f[reg].ty.expect("every value of the IR has a generic register")
    }

    fn target_type(&self, target: Target) -> LowType {
        match target {
            Target::Reg(reg) => self.ty(reg),
            Target::Any(ty) => ty,
        }
    }

    fn target_reg(&mut self, target: Target) -> VReg {
        match target {
            Target::Reg(reg) => reg,
            Target::Any(ty) => self.new_reg(ty),
        }
    }

    pub fn block(&self) -> Block {
        self.f.block_at(self.cursor.at)
    }

    /// Appends exactly this instruction.
    pub fn append_with(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        flags: InstFlags,
        memory: &[MemOperand],
    ) -> Inst {
        self.has_overflowed |= operands.len() > MAX_OPERANDS;
        let Cursor { at, location, mmra, pc_sections } = self.cursor;
        // A constant belongs to no line, or a debugger would jump about.
        let location = if matches!(opcode, op::G_CONSTANT | op::G_FCONSTANT) { DebugLoc::None } else { location };
        let builder =
            self.f.build(at, opcode).operands(operands.iter().take(MAX_OPERANDS)).flags(flags).location(location);
        let inst = memory.iter().fold(builder, |builder, &access| builder.memory(access)).finish();
        if mmra.is_some() || pc_sections.is_some() {
            self.f.set_extras(inst, InstExtras { mmra, pc_sections, ..InstExtras::default() });
        }
        inst
    }

    pub fn append(&mut self, opcode: Opcode, operands: &[Operand]) -> Inst {
        self.append_with(opcode, operands, InstFlags::empty(), &[])
    }

    fn is_reusable(&self, opcode: Opcode) -> bool {
        use op::*;
        match opcode {
            G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF => true,
            G_ADD | G_SUB | G_MUL | G_SDIV | G_UDIV | G_SREM | G_UREM | G_AND | G_OR | G_XOR | G_SHL | G_LSHR
            | G_ASHR | G_UNMERGE_VALUES | G_BUILD_VECTOR | G_ANYEXT | G_TRUNC | G_SEXT | G_ZEXT | G_SELECT
            | G_PTR_ADD | G_FADD | G_FSUB | G_FMUL | G_FDIV | G_FABS | G_FMINNUM | G_FMAXNUM => self.reuses_arithmetic,
            _ => false,
        }
    }

    /// Finds an instruction that computes the same, or makes one with `count` results.
    /// True if it was found.
    fn find_or_append(
        &mut self,
        opcode: Opcode,
        target: Target,
        count: usize,
        inputs: &[Operand],
        flags: InstFlags,
    ) -> (Inst, bool) {
        let key = self.is_reusable(opcode).then(|| Computation {
            block: self.block(),
            opcode,
            ty: self.target_type(target),
            inputs: inputs.into(),
            flags,
        });
        if let Some(&known) = key.as_ref().and_then(|key| self.computed.get(key)) {
            // It now stands for two places in the source, unless a copy will stand for the second.
            if matches!(target, Target::Any(_)) && self.cursor.location != DebugLoc::None {
                let merged = mird_isa::merge_locations(self.f, self.f.inst(known).location(), self.cursor.location);
                self.f.set_location(known, merged);
            }
            return (known, true);
        }
        let mut operands: SmallVec<[Operand; 8]> = (0..count).map(|_| def(self.target_reg(target))).collect();
        operands.extend_from_slice(inputs);
        let inst = self.append_with(opcode, &operands, flags, &[]);
        self.computed.extend(key.map(|key| (key, inst)));
        (inst, false)
    }

    fn results(&self, inst: Inst) -> impl Iterator<Item = VReg> {
        self.f.inst(inst).defs().filter_map(|(_, operand)| operand.virt())
    }

    /// Computes one result from any operands.
    pub fn compute(&mut self, opcode: Opcode, target: impl Into<Target>, inputs: &[Operand], flags: InstFlags) -> VReg {
        let target = target.into();
        if let Some(folded) = fold::fold(self.f, opcode, self.target_type(target), inputs) {
            return match folded {
                fold::Folded::Int(value) => self.int(target, value),
                fold::Folded::Float(constant) => self.compute(op::G_FCONSTANT, target, &[constant], InstFlags::empty()),
                fold::Folded::Vector(values) => {
                    let element = self.target_type(target).element_type();
                    let elements: Regs = values.into_iter().map(|value| self.int(element, value)).collect();
                    self.apply(op::G_BUILD_VECTOR, target, &elements)
                }
            };
        }
        let (inst, was_found) = self.find_or_append(opcode, target, 1, inputs, flags);
        let result = self.results(inst).next().expect("it was made with a result");
        match target {
            Target::Reg(reg) if was_found => self.copy(reg, result),
            _ => result,
        }
    }

    /// Computes one result from registers.
    pub fn apply_with(&mut self, opcode: Opcode, target: impl Into<Target>, inputs: &[VReg], flags: InstFlags) -> VReg {
        let inputs: SmallVec<[Operand; 4]> = inputs.iter().copied().map(read).collect();
        self.compute(opcode, target, &inputs, flags)
    }

    pub fn apply(&mut self, opcode: Opcode, target: impl Into<Target>, inputs: &[VReg]) -> VReg {
        self.apply_with(opcode, target, inputs, InstFlags::empty())
    }

    /// Computes one result from a register and an immediate.
    pub fn apply_imm(&mut self, opcode: Opcode, target: impl Into<Target>, input: VReg, value: i64) -> VReg {
        self.compute(opcode, target, &[read(input), Operand::Imm(value)], InstFlags::empty())
    }

    pub fn copy(&mut self, target: impl Into<Target>, source: impl Into<Reg>) -> VReg {
        let reg = self.target_reg(target.into());
        self.append(op::COPY, &[def(reg), read(source)]);
        reg
    }

    pub fn undef(&mut self, target: impl Into<Target>) -> VReg {
        self.apply(op::G_IMPLICIT_DEF, target, &[])
    }

    /// The operand for an integer of more than 64 bits, from its signed decimal digits.
    pub fn wide_int(&mut self, bits: u32, decimal: String) -> Operand {
        let pool = &mut self.f.pools.wide_ints;
        let add = |(bits, decimal): &(u32, String)| {
            Operand::WideInt(pool.push(WideInt { bits: *bits, decimal: decimal.as_str().into() }))
        };
        *self.wide_ints.entry((bits, decimal)).or_insert_with_key(add)
    }

    /// An integer or pointer constant, truncated to its type. A vector has it in every element.
    pub fn int(&mut self, target: impl Into<Target>, value: i128) -> VReg {
        let target = target.into();
        let ty = self.target_type(target);
        if ty.is_vector() {
            let element = self.int(ty.element_type(), value);
            return self.splat(target, element);
        }
        let bits = ty.element.bits;
        let value = fold::signed(value, bits);
        let constant = if bits > 64 {
            self.wide_int(bits, value.to_string())
        } else {
            Operand::Int { bits: bits as u8, value: value as i64 }
        };
        self.compute(op::G_CONSTANT, target, &[constant], InstFlags::empty())
    }

    pub fn splat(&mut self, target: impl Into<Target>, element: VReg) -> VReg {
        let target = target.into();
        self.apply(op::G_BUILD_VECTOR, target, &vec![element; self.target_type(target).elements as usize])
    }

    /// Extends with `extension`, truncates or copies, as the two widths require.
    pub fn resize(&mut self, extension: Opcode, target: impl Into<Target>, source: VReg) -> VReg {
        let target = target.into();
        match self.target_type(target).bits().cmp(&self.ty(source).bits()) {
            std::cmp::Ordering::Greater => self.apply(extension, target, &[source]),
            std::cmp::Ordering::Less => self.apply(op::G_TRUNC, target, &[source]),
            std::cmp::Ordering::Equal => self.copy(target, source),
        }
    }

    /// Splits a register into as many of type `part` as it holds.
    pub fn split(&mut self, part: LowType, source: VReg) -> Regs {
        let count = (self.ty(source).bits() / part.bits()) as usize;
        let (inst, _) =
            self.find_or_append(op::G_UNMERGE_VALUES, part.into(), count, &[read(source)], InstFlags::empty());
        self.results(inst).collect()
    }

    /// Splits a register into the given ones.
    pub fn split_into(&mut self, parts: &[VReg], source: VReg) {
        let operands: Vec<_> = parts.iter().copied().map(def).chain([read(source)]).collect();
        self.append(op::G_UNMERGE_VALUES, &operands);
    }

    pub fn frame_address(&mut self, index: FrameIndex) -> VReg {
        self.compute(op::G_FRAME_INDEX, PRIVATE_POINTER, &[index.into()], InstFlags::empty())
    }

    /// The address `offset` bytes into the object at `base`.
    pub fn address_within(&mut self, base: VReg, offset_type: LowType, offset: u64) -> VReg {
        if offset == 0 {
            return base;
        }
        let address = self.new_reg(self.ty(base));
        let offset = self.int(offset_type, offset.into());
        self.apply_with(op::G_PTR_ADD, address, &[base, offset], InstFlags::NO_UNSIGNED_WRAP | InstFlags::IN_BOUNDS)
    }

    pub fn load(&mut self, value: VReg, address: VReg, access: MemOperand) {
        self.append_with(op::G_LOAD, &[def(value), read(address)], InstFlags::empty(), &[access]);
    }

    pub fn store(&mut self, value: VReg, address: VReg, access: MemOperand) {
        self.append_with(op::G_STORE, &[read(value), read(address)], InstFlags::empty(), &[access]);
    }
}
