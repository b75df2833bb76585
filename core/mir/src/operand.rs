//! Instruction operands: 16 bytes each, with anything larger kept in [`Pools`](crate::Pools).

use bitflags::bitflags;
use mird_ir::{BlockId, FloatKind, GlobalId, MetadataId};
use mird_target::{Intrinsic, LaneMask, NamedMask, PhysReg, SubReg};

use crate::{Block, CfiId, ExpressionId, FrameIndex, LocationId, MaskId, Reg, ShuffleId, TextId, VReg, WideIntId};

bitflags! {
    /// How an instruction treats a register operand.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct RegFlags: u16 {
        /// Written rather than read.
        const DEF = 1;
        /// Not part of the encoding.
        const IMPLICIT = 1 << 1;
        /// The last read of the value.
        const KILL = 1 << 2;
        /// The value written is never read.
        const DEAD = 1 << 3;
        /// The value read does not matter. On a partial write, the other lanes do not.
        const UNDEF = 1 << 4;
        /// Reads a value written earlier in the same bundle.
        const INTERNAL = 1 << 5;
        /// Written before the instruction's inputs are read.
        const EARLY_CLOBBER = 1 << 6;
        /// Read by a debug instruction.
        const DEBUG = 1 << 7;
        /// A physical register that an allocator chose, and that a later pass may change.
        const RENAMABLE = 1 << 8;
        /// An implicit write.
        const IMPLICIT_DEF = Self::DEF.bits() | Self::IMPLICIT.bits();
    }
}

impl RegFlags {
    /// These flags if `condition` holds, and none otherwise.
    #[inline]
    pub fn when(self, condition: bool) -> RegFlags {
        if condition { self } else { RegFlags::empty() }
    }
}

/// A register that an instruction reads or writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct RegOperand {
    /// The register.
    pub reg: Reg,
    /// The part of it that is accessed, or [`SubReg::NONE`] for all.
    pub sub: SubReg,
    /// How it is accessed.
    pub flags: RegFlags,
    /// One more than the index of the operand that this one is tied to, or 0.
    pub(crate) tie: u16,
}

macro_rules! flag_tests {
    ($($method:ident $flag:ident,)*) => {$(
        #[doc = concat!("Whether [`RegFlags::", stringify!($flag), "`] is set.")]
        #[inline]
        pub fn $method(self) -> bool {
            self.flags.contains(RegFlags::$flag)
        }
    )*};
}

impl RegOperand {
    /// An access to the whole of `reg`.
    #[inline]
    pub fn new(reg: impl Into<Reg>, flags: RegFlags) -> RegOperand {
        RegOperand { reg: reg.into(), sub: SubReg::NONE, flags, tie: 0 }
    }

    /// A plain read of `reg`.
    #[inline]
    pub fn read(reg: impl Into<Reg>) -> RegOperand {
        RegOperand::new(reg, RegFlags::empty())
    }

    /// A plain write of `reg`.
    #[inline]
    pub fn def(reg: impl Into<Reg>) -> RegOperand {
        RegOperand::new(reg, RegFlags::DEF)
    }

    /// The same access, to the part `sub`.
    #[inline]
    pub fn with_sub(self, sub: SubReg) -> RegOperand {
        RegOperand { sub, ..self }
    }

    /// The same access, with `flags` added.
    #[inline]
    pub fn with(self, flags: RegFlags) -> RegOperand {
        RegOperand { flags: self.flags | flags, ..self }
    }

    /// The same access, with `flags` removed.
    #[inline]
    pub fn without(self, flags: RegFlags) -> RegOperand {
        RegOperand { flags: self.flags - flags, ..self }
    }

    flag_tests! {
        is_def DEF,
        is_implicit IMPLICIT,
        is_kill KILL,
        is_dead DEAD,
        is_undef UNDEF,
        is_internal INTERNAL,
        is_early_clobber EARLY_CLOBBER,
        is_debug DEBUG,
    }

    /// Whether the operand is an input.
    #[inline]
    pub fn is_use(self) -> bool {
        !self.is_def()
    }

    /// Whether the register's earlier value matters: an input, or a write that keeps other lanes.
    #[inline]
    pub fn reads(self) -> bool {
        !self.flags.intersects(RegFlags::UNDEF | RegFlags::INTERNAL) && (self.is_use() || self.sub.is_some())
    }

    /// The index of the operand that must be given the same register.
    #[inline]
    pub fn tied_to(self) -> Option<usize> {
        usize::from(self.tie).checked_sub(1)
    }

    /// Whether another operand must be given the same register.
    #[inline]
    pub fn is_tied(self) -> bool {
        self.tie != 0
    }

    /// The register, if it is virtual.
    #[inline]
    pub fn virt(self) -> Option<VReg> {
        self.reg.virt()
    }

    /// The register, if it is physical.
    #[inline]
    pub fn phys(self) -> Option<PhysReg> {
        self.reg.phys()
    }
}

/// The relocation of a symbolic operand, as the target numbers them. 0 is none.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct TargetFlags(pub u8);

/// The registers that a call preserves. [`Pools::mask_words`](crate::Pools::mask_words) gives its bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum RegMask {
    /// The mask of a calling convention.
    Named(NamedMask),
    /// A mask that lists its registers.
    Custom(MaskId),
}

/// One operand of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum Operand {
    /// A register.
    Reg(RegOperand),
    /// An untyped immediate. Sub-register indices, as in `REG_SEQUENCE`, are immediates too.
    Imm(i64),
    /// A typed integer of at most 64 bits, sign-extended: `i32 -1`.
    Int { bits: u8, value: i64 },
    /// A typed integer of more than 64 bits.
    WideInt(WideIntId),
    /// A typed floating-point constant, by its bits in that format: `float 1.0`.
    Float { kind: FloatKind, bits: u64 },
    /// `%bb.1`.
    Block(Block),
    /// `%stack.0` or `%fixed-stack.0`.
    Frame(FrameIndex),
    /// `@name + 4`.
    Global { global: GlobalId, offset: i64, flags: TargetFlags },
    /// `&name`. The text of inline assembly is one too.
    External { name: TextId, offset: i64, flags: TargetFlags },
    /// `<mcsymbol name>`.
    Symbol { name: TextId, flags: TargetFlags },
    /// `%const.0`.
    Constant { index: u32, offset: i64, flags: TargetFlags },
    /// `target-index(amdgpu-constdata-start)`.
    TargetIndex { index: u32, offset: i64, flags: TargetFlags },
    /// `%jump-table.0`.
    JumpTable { index: u32, flags: TargetFlags },
    /// `blockaddress(@f, %ir-block.a)`.
    BlockAddress { function: GlobalId, block: BlockId, offset: i32, flags: TargetFlags },
    /// The registers that a call preserves.
    Mask(RegMask),
    /// `liveout($vgpr0)`.
    LiveOut(MaskId),
    /// `!12`.
    Metadata(MetadataId),
    /// `!DIExpression(…)`.
    Expression(ExpressionId),
    /// `!DILocation(…)`.
    Location(LocationId),
    /// The directive of a `CFI_INSTRUCTION`.
    Cfi(CfiId),
    /// `intrinsic(@llvm.amdgcn.workitem.id.x)`.
    Intrinsic(Intrinsic),
    /// `floatpred(oeq)` or `intpred(eq)`, by LLVM's number: 0 to 15, and 32 to 41.
    Predicate(u8),
    /// `shufflemask(0, undef)`.
    Shuffle(ShuffleId),
    /// `dbg-instr-ref(1, 0)`.
    InstrRef { inst: u32, operand: u32 },
    /// `lanemask(0x3)`.
    Lanes(LaneMask),
}

impl Operand {
    /// The names of [`Operand::Predicate`] 0 to 15.
    pub const FLOAT_PREDICATES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
        "true",
    ];
    /// The names of the predicates from [`Operand::FIRST_INT_PREDICATE`] on.
    pub const INT_PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
    /// The number of `intpred(eq)`.
    pub const FIRST_INT_PREDICATE: u8 = 32;

    /// The register access, if this is one.
    #[inline]
    pub fn as_reg(&self) -> Option<RegOperand> {
        if let Operand::Reg(reg) = self { Some(*reg) } else { None }
    }

    /// The register, or [`Reg::NONE`] if the operand is of another kind.
    #[inline]
    pub fn reg(&self) -> Reg {
        self.as_reg().map_or(Reg::NONE, |operand| operand.reg)
    }

    /// The untyped immediate, if this is one.
    #[inline]
    pub fn as_imm(&self) -> Option<i64> {
        if let Operand::Imm(value) = self { Some(*value) } else { None }
    }

    /// The block, if this is one.
    #[inline]
    pub fn as_block(&self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(*block) } else { None }
    }

    /// The stack object, if this is one.
    #[inline]
    pub fn as_frame(&self) -> Option<FrameIndex> {
        if let Operand::Frame(index) = self { Some(*index) } else { None }
    }

    /// The register mask, if this is one.
    #[inline]
    pub fn as_mask(&self) -> Option<RegMask> {
        if let Operand::Mask(mask) = self { Some(*mask) } else { None }
    }

    /// Whether this is a register.
    #[inline]
    pub fn is_reg(&self) -> bool {
        matches!(self, Operand::Reg(_))
    }

    /// Whether this is an untyped immediate.
    #[inline]
    pub fn is_imm(&self) -> bool {
        matches!(self, Operand::Imm(_))
    }

    /// Whether this is a register that is not part of the encoding.
    #[inline]
    pub fn is_implicit(&self) -> bool {
        self.as_reg().is_some_and(RegOperand::is_implicit)
    }

    /// Whether the two mean the same, whatever their liveness flags and ties.
    pub fn same_as(&self, other: &Operand) -> bool {
        match (self, other) {
            (Operand::Reg(a), Operand::Reg(b)) => (a.reg, a.sub, a.is_def()) == (b.reg, b.sub, b.is_def()),
            _ => self == other,
        }
    }
}

impl From<RegOperand> for Operand {
    #[inline]
    fn from(reg: RegOperand) -> Operand {
        Operand::Reg(reg)
    }
}

impl From<&Operand> for Operand {
    #[inline]
    fn from(operand: &Operand) -> Operand {
        *operand
    }
}

impl From<Block> for Operand {
    fn from(block: Block) -> Operand {
        Operand::Block(block)
    }
}

impl From<FrameIndex> for Operand {
    fn from(index: FrameIndex) -> Operand {
        Operand::Frame(index)
    }
}

impl From<SubReg> for Operand {
    fn from(index: SubReg) -> Operand {
        Operand::Imm(index.0.into())
    }
}

const _: () = assert!(size_of::<Operand>() == 16);
