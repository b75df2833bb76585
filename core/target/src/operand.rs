//! The description of one explicit operand.

use bytemuck::{Pod, Zeroable};

use crate::Name;

macro_rules! operand_types {
    ($($(#[$doc:meta])+ $name:ident,)+) => {
        /// What an operand may hold, in LLVM's order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum OperandType {
            $($(#[$doc])+ $name,)+
        }

        const OPERAND_TYPES: &[OperandType] = &[$(OperandType::$name,)+];
    };
}

operand_types! {
    /// Not described.
    Unknown,
    /// An immediate.
    Immediate,
    /// A register.
    Register,
    /// Part of an address.
    Memory,
    /// A branch target.
    PcRel,
    /// A generic register of type index 0.
    Generic0,
    /// A generic register of type index 1.
    Generic1,
    /// A generic register of type index 2.
    Generic2,
    /// A generic register of type index 3.
    Generic3,
    /// A generic register of type index 4.
    Generic4,
    /// A generic register of type index 5.
    Generic5,
    /// An immediate of a generic instruction.
    GenericImm0,
    /// A register or any 32-bit integer.
    RegImmInt32,
    /// A register or any 64-bit integer.
    RegImmInt64,
    /// A register or any 16-bit integer.
    RegImmInt16,
    /// A register or any 32-bit float.
    RegImmFp32,
    /// A register or any 64-bit float.
    RegImmFp64,
    /// A register or any bfloat.
    RegImmBf16,
    /// A register or any 16-bit float.
    RegImmFp16,
    /// A register or any pair of bfloats.
    RegImmV2Bf16,
    /// A register or any pair of 16-bit floats.
    RegImmV2Fp16,
    /// A register or any 16-bit float for both halves.
    RegImmV2Fp16Splat,
    /// A register or any pair of 16-bit integers.
    RegImmV2Int16,
    /// A register or any pair of 16-bit floats, never inline.
    RegImmNoInlineV2Fp16,
    /// A register or any pair of 32-bit integers.
    RegImmV2Int32,
    /// A register or any pair of 32-bit floats.
    RegImmV2Fp32,
    /// A register or an inline 16-bit integer.
    RegInlineCInt16,
    /// A register or an inline 32-bit integer.
    RegInlineCInt32,
    /// A register or an inline 64-bit integer.
    RegInlineCInt64,
    /// A register or an inline bfloat.
    RegInlineCBf16,
    /// A register or an inline 16-bit float.
    RegInlineCFp16,
    /// A register or an inline 32-bit float.
    RegInlineCFp32,
    /// A register or an inline 64-bit float.
    RegInlineCFp64,
    /// A register or an inline pair of 16-bit integers.
    RegInlineCV2Int16,
    /// A register or an inline pair of bfloats.
    RegInlineCV2Bf16,
    /// A register or an inline pair of 16-bit floats.
    RegInlineCV2Fp16,
    /// A split barrier's number.
    InlineSplitBarrierInt32,
    /// A mandatory 32-bit literal.
    KImm32,
    /// A mandatory 16-bit literal.
    KImm16,
    /// A mandatory 64-bit literal.
    KImm64,
    /// An accumulator or an inline 32-bit integer.
    RegInlineAcInt32,
    /// An accumulator or an inline 32-bit float.
    RegInlineAcFp32,
    /// An accumulator or an inline 64-bit float.
    RegInlineAcFp64,
    /// The source of `AV_MOV_B64_IMM_PSEUDO`: two inline halves.
    InlineCAv64Pseudo,
    /// A source's modifiers.
    InputMods,
    /// The result of an SDWA compare.
    SdwaVopcDst,
}

impl OperandType {
    /// Whether it is a source that takes a register or an immediate, or a mandatory literal.
    #[inline]
    pub fn is_source(self) -> bool {
        (Self::RegImmInt32..=Self::RegInlineAcFp64).contains(&self)
    }

    /// Whether it takes a register or any immediate.
    #[inline]
    pub fn is_reg_or_imm(self) -> bool {
        (Self::RegImmInt32..=Self::RegImmV2Fp32).contains(&self)
    }

    /// Whether it takes a register or an inline constant, but no literal.
    #[inline]
    pub fn is_reg_or_inline(self) -> bool {
        (Self::RegInlineCInt16..=Self::RegInlineCV2Fp16).contains(&self) || self.is_accumulator_or_inline()
    }

    /// Whether it is a matrix accumulator, which may be an inline constant.
    #[inline]
    pub fn is_accumulator_or_inline(self) -> bool {
        (Self::RegInlineAcInt32..=Self::RegInlineAcFp64).contains(&self)
    }

    /// Whether it is a literal that the encoding always carries.
    #[inline]
    pub fn is_kimm(self) -> bool {
        (Self::KImm32..=Self::KImm64).contains(&self)
    }
}

/// One explicit operand of an opcode. [`Subtarget::operand_class`](crate::Subtarget::operand_class) gives its class.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct OperandInfo {
    pub(crate) class: u16,
    /// Nonzero if `class` indexes the hardware mode's table.
    pub(crate) class_by_mode: u8,
    kind: u8,
    tied_to: u8,
    early_clobber: u8,
    name: u8,
    padding: u8,
}

impl OperandInfo {
    /// What it may hold.
    #[inline]
    pub fn kind(&self) -> OperandType {
        // LLVM leaves the number before the first generic type unused.
        let gap = self.kind > OperandType::Generic0 as u8;
        OPERAND_TYPES[usize::from(self.kind) - usize::from(gap)]
    }

    /// Its name, if it has one.
    #[inline]
    pub fn name(&self) -> Option<Name> {
        Name::ALL.get(usize::from(self.name)).copied()
    }

    /// For a source, the result that must get the same register.
    #[inline]
    pub fn tied_to(&self) -> Option<usize> {
        (self.tied_to != u8::MAX).then_some(self.tied_to.into())
    }

    /// Whether it is a result that is written before the sources are read.
    #[inline]
    pub fn is_early_clobber(&self) -> bool {
        self.early_clobber != 0
    }

    /// Whether it has a register class.
    #[inline]
    pub fn has_class(&self) -> bool {
        self.class != crate::blob::ABSENT
    }

    /// For a generic register: operands with the same index have the same type.
    #[inline]
    pub fn generic_type_index(&self) -> Option<usize> {
        let kind = self.kind();
        let generic = OperandType::Generic0..=OperandType::Generic5;
        generic.contains(&kind).then(|| kind as usize - OperandType::Generic0 as usize)
    }
}
