//! Instructions and their operands.

use std::ops::Range;

use crate::keywords::keywords;
use crate::{Attributes, BlockId, CallingConv, ConstId, LocalId, MetadataId, TypeId};

/// An operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum Value {
    /// An argument or an instruction's result.
    Local(LocalId),
    /// A constant, which may be a global's address.
    Constant(ConstId),
    /// A block of the same function.
    Block(BlockId),
    /// Metadata, given to an intrinsic or a debug record.
    Metadata(MetadataId),
}

impl Value {
    /// The constant, if it is one.
    pub fn as_constant(self) -> Option<ConstId> {
        if let Self::Constant(id) = self { Some(id) } else { None }
    }

    /// The argument or instruction, if it is one.
    pub fn as_local(self) -> Option<LocalId> {
        if let Self::Local(id) = self { Some(id) } else { None }
    }

    /// The block, if it is one.
    pub fn as_block(self) -> Option<BlockId> {
        if let Self::Block(id) = self { Some(id) } else { None }
    }

    /// The metadata, if it is that.
    pub fn as_metadata(self) -> Option<MetadataId> {
        if let Self::Metadata(id) = self { Some(id) } else { None }
    }
}

keywords! {
    /// What an instruction does.
    ///
    /// Operands are in the order of the text, but for these:
    ///
    /// | Opcode | Operands |
    /// |---|---|
    /// | `call`, `callbr` | the arguments, the operand bundles' values, `callbr`'s blocks, the callee |
    /// | `alloca` | the count, which is `i32 1` if none is written |
    /// | a debug record | the variable or label, the expression, then each location |
    ///
    /// A debug record, or a call to `llvm.dbg.*`, is an instruction here. In LLVM it is not.
    Opcode:
    Ret "ret", Br "br", Switch "switch", IndirectBr "indirectbr", CallBr "callbr", Unreachable "unreachable",
    FNeg "fneg", Add "add", FAdd "fadd", Sub "sub", FSub "fsub", Mul "mul", FMul "fmul",
    UDiv "udiv", SDiv "sdiv", FDiv "fdiv", URem "urem", SRem "srem", FRem "frem",
    Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    Trunc "trunc", ZExt "zext", SExt "sext", FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp",
    SiToFp "sitofp", FpTrunc "fptrunc", FpExt "fpext", PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr",
    IntToPtr "inttoptr", BitCast "bitcast", AddrSpaceCast "addrspacecast",
    Alloca "alloca", Load "load", Store "store", GetElementPtr "getelementptr", Fence "fence",
    CmpXchg "cmpxchg", AtomicRmw "atomicrmw",
    ICmp "icmp", FCmp "fcmp", Phi "phi", Call "call", Select "select", VaArg "va_arg", Freeze "freeze",
    ExtractElement "extractelement", InsertElement "insertelement", ShuffleVector "shufflevector",
    ExtractValue "extractvalue", InsertValue "insertvalue", DebugRecord "#dbg",
}

impl Opcode {
    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self <= Self::Unreachable
    }

    /// Whether it is arithmetic or logic on two values of its result's type.
    pub fn is_binary(self) -> bool {
        (Self::Add..=Self::Xor).contains(&self)
    }

    /// Whether it converts one value to another type.
    pub fn is_cast(self) -> bool {
        (Self::Trunc..=Self::AddrSpaceCast).contains(&self)
    }
}

keywords! {
    /// The condition of a comparison. `ugt` and its kin mean "unsigned" in an `icmp` and
    /// "unordered or" in an `fcmp`.
    Predicate:
    Eq "eq", Ne "ne", Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
    False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
    Uno "uno", Ueq "ueq", Une "une", True "true",
}

keywords! {
    /// How an atomic access is ordered with others.
    AtomicOrdering:
    Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
    AcqRel "acq_rel", SeqCst "seq_cst",
}

keywords! {
    /// The operation of an `atomicrmw`.
    AtomicOp:
    Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
    Max "max", Min "min", UMax "umax", UMin "umin", FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin",
    FMaximum "fmaximum", FMinimum "fminimum", FMaximumNum "fmaximumnum", FMinimumNum "fminimumnum",
    UIncWrap "uinc_wrap", UDecWrap "udec_wrap", USubCond "usub_cond", USubSat "usub_sat",
}

keywords! {
    /// What a call says about being in tail position.
    TailKind: Tail "tail", MustTail "musttail", NoTail "notail",
}

keywords! {
    /// What a debug record says.
    DebugRecordKind:
    Value "value", Declare "declare", DeclareValue "declare_value", Assign "assign", Label "label",
}

bitflags::bitflags! {
    /// The keywords that qualify an instruction.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u32 {
        /// `nuw`
        const NUW = 1;
        /// `nsw`
        const NSW = 1 << 1;
        /// `exact`
        const EXACT = 1 << 2;
        /// `disjoint`
        const DISJOINT = 1 << 3;
        /// `nneg`
        const NNEG = 1 << 4;
        /// `samesign`
        const SAME_SIGN = 1 << 5;
        /// `inbounds`, which comes with `NUSW`.
        const IN_BOUNDS = 1 << 6;
        /// `nusw`
        const NUSW = 1 << 7;
        /// `nnan`
        const NNAN = 1 << 8;
        /// `ninf`
        const NINF = 1 << 9;
        /// `nsz`
        const NSZ = 1 << 10;
        /// `arcp`
        const ARCP = 1 << 11;
        /// `contract`
        const CONTRACT = 1 << 12;
        /// `afn`
        const AFN = 1 << 13;
        /// `reassoc`
        const REASSOC = 1 << 14;
        /// `fast`: all of the seven above.
        const FAST = 0x7f << 8;
        /// `volatile`
        const VOLATILE = 1 << 15;
        /// `weak`, on a `cmpxchg`.
        const WEAK = 1 << 16;
        /// `atomic`, on a load or a store.
        const ATOMIC = 1 << 17;
    }
}

impl Flags {
    pub(crate) fn from_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "nuw" => Self::NUW,
            "nsw" => Self::NSW,
            "exact" => Self::EXACT,
            "disjoint" => Self::DISJOINT,
            "nneg" => Self::NNEG,
            "samesign" => Self::SAME_SIGN,
            "inbounds" => Self::IN_BOUNDS | Self::NUSW,
            "nusw" => Self::NUSW,
            "nnan" => Self::NNAN,
            "ninf" => Self::NINF,
            "nsz" => Self::NSZ,
            "arcp" => Self::ARCP,
            "contract" => Self::CONTRACT,
            "afn" => Self::AFN,
            "reassoc" => Self::REASSOC,
            "fast" => Self::FAST,
            "volatile" => Self::VOLATILE,
            "weak" => Self::WEAK,
            "atomic" => Self::ATOMIC,
            _ => return None,
        })
    }
}

/// An instruction. [`Body::operands`](crate::Body::operands) has its operands.
#[derive(Clone, Debug)]
pub struct Inst {
    /// What it does.
    pub opcode: Opcode,
    /// The type of its result, which may be `void`.
    pub ty: TypeId,
    /// Its qualifiers.
    pub flags: Flags,
    /// The block that it is in.
    pub block: BlockId,
    /// Its `!dbg`.
    pub debug_location: Option<MetadataId>,
    /// Where it starts in the text.
    pub offset: u32,
    /// What only its opcode has.
    pub detail: Detail,
    pub(crate) operands: Range<u32>,
    pub(crate) attachments: Range<u32>,
}

/// The parts of an instruction that are not operands.
#[derive(Clone, Debug)]
pub enum Detail {
    /// There are none.
    None,
    /// The condition of an `icmp` or `fcmp`.
    Compare(Predicate),
    /// The type that a `getelementptr` indexes.
    SourceType(TypeId),
    /// What an `alloca` allocates.
    Alloca {
        /// The type of one element.
        ty: TypeId,
        /// The alignment in bytes, as written or the type's preferred one.
        align: u64,
    },
    /// A load, store, fence, `cmpxchg` or `atomicrmw`.
    Access(Access),
    /// The path of an `extractvalue` or `insertvalue`.
    Indices(Box<[u32]>),
    /// A `call` or `callbr`.
    Call(Box<Call>),
    /// A debug record.
    DebugRecord {
        /// What it says.
        kind: DebugRecordKind,
        /// Whether its locations were written as a `!DIArgList`.
        is_list: bool,
    },
}

/// How an instruction reaches memory.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The alignment in bytes, as written or as the type implies.
    pub align: u64,
    /// The ordering, if it is atomic.
    pub ordering: Option<AtomicOrdering>,
    /// A `cmpxchg`'s ordering when it fails.
    pub failure_ordering: Option<AtomicOrdering>,
    /// An `atomicrmw`'s operation.
    pub operation: Option<AtomicOp>,
    /// An index for [`Body::sync_scope`](crate::Body::sync_scope). Zero is the whole system.
    pub sync_scope: u16,
}

/// What a call says beside its operands.
#[derive(Clone, Debug)]
pub struct Call {
    /// The convention that the caller uses.
    pub calling_conv: CallingConv,
    /// Its tail marker.
    pub tail: Option<TailKind>,
    /// The signature that the caller assumes.
    pub function_type: TypeId,
    /// How many of the operands are arguments.
    pub argument_count: u32,
    /// The call's own function attributes, with groups resolved.
    pub attributes: Attributes,
    /// The attributes of its result.
    pub return_attributes: Attributes,
    /// Each operand bundle's tag, and where its values are among the operands.
    pub bundles: Vec<(Box<str>, Range<usize>)>,
    /// Ends at the last argument that has any.
    pub(crate) argument_attributes: Vec<Attributes>,
}

impl Call {
    /// The attributes that the call itself gives to an argument.
    pub fn argument_attributes(&self, index: usize) -> &Attributes {
        static EMPTY: Attributes = Attributes::EMPTY;
        self.argument_attributes.get(index).unwrap_or(&EMPTY)
    }

    /// Whether it is marked `tail` or `musttail`.
    pub fn is_tail(&self) -> bool {
        matches!(self.tail, Some(TailKind::Tail | TailKind::MustTail))
    }
}

impl Inst {
    /// What it says as a call.
    pub fn call(&self) -> Option<&Call> {
        if let Detail::Call(call) = &self.detail { Some(call) } else { None }
    }

    /// How it reaches memory, if it is a load, a store or an atomic.
    pub fn access(&self) -> Option<&Access> {
        if let Detail::Access(access) = &self.detail { Some(access) } else { None }
    }
}
