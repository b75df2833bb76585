//! What an instruction is known to load or store.

use bitflags::bitflags;
use mird_ir::{GlobalId, LocalId, MetadataId};

use crate::{FrameIndex, LowType, TextId};

/// AMDGPU's address spaces.
#[allow(missing_docs)]
pub mod address_space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const REGION: u32 = 2;
    pub const LOCAL: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
    pub const CONSTANT_32BIT: u32 = 6;
    pub const BUFFER_FAT_POINTER: u32 = 7;
    pub const BUFFER_RESOURCE: u32 = 8;
    pub const BUFFER_STRIDED_POINTER: u32 = 9;
}

/// An alignment: a power of two, one byte by default.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Align {
    log2: u8,
}

impl Align {
    /// The largest power of two that divides `bytes`, or one byte for 0.
    pub const fn new(bytes: u64) -> Align {
        Align { log2: (bytes.trailing_zeros() % 64) as u8 }
    }

    /// The alignment in bytes.
    pub const fn bytes(self) -> u64 {
        1 << self.log2
    }

    /// What is left of this alignment `offset` bytes further on.
    pub const fn at_offset(self, offset: i64) -> Align {
        Align::new(self.bytes() | offset as u64)
    }

    /// `size`, rounded up to this alignment.
    pub const fn round_up(self, size: u64) -> u64 {
        size.wrapping_add(self.bytes() - 1) & !(self.bytes() - 1)
    }
}

bitflags! {
    /// The kind of a memory access.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    #[allow(missing_docs)]
    pub struct MemFlags: u16 {
        const LOAD = 1;
        const STORE = 1 << 1;
        const VOLATILE = 1 << 2;
        const NON_TEMPORAL = 1 << 3;
        const DEREFERENCEABLE = 1 << 4;
        const INVARIANT = 1 << 5;
        const NO_CLOBBER = 1 << 6;
        const LAST_USE = 1 << 7;
        const COOPERATIVE = 1 << 8;
        const THREAD_PRIVATE = 1 << 9;
    }
}

impl MemFlags {
    /// The flags that are written before `load` or `store`, in their order and spelling.
    pub const SPELLINGS: [(MemFlags, &str); 8] = [
        (MemFlags::VOLATILE, "volatile"),
        (MemFlags::NON_TEMPORAL, "non-temporal"),
        (MemFlags::DEREFERENCEABLE, "dereferenceable"),
        (MemFlags::INVARIANT, "invariant"),
        (MemFlags::NO_CLOBBER, "\"amdgpu-noclobber\""),
        (MemFlags::LAST_USE, "\"amdgpu-last-use\""),
        (MemFlags::COOPERATIVE, "\"amdgpu-cooperative\""),
        (MemFlags::THREAD_PRIVATE, "\"amdgpu-thread-private\""),
    ];
}

/// The ordering of an atomic access, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub enum AtomicOrdering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl AtomicOrdering {
    /// Each ordering with its spelling, in the order of the variants.
    pub const SPELLINGS: [(AtomicOrdering, &str); 6] = [
        (AtomicOrdering::Unordered, "unordered"),
        (AtomicOrdering::Monotonic, "monotonic"),
        (AtomicOrdering::Acquire, "acquire"),
        (AtomicOrdering::Release, "release"),
        (AtomicOrdering::AcquireRelease, "acq_rel"),
        (AtomicOrdering::SequentiallyConsistent, "seq_cst"),
    ];
}

/// What the address of an access is based on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Pointer {
    /// Nothing is known.
    Unknown,
    /// `%ir.name`.
    Local(LocalId),
    /// `@name`.
    Global(GlobalId),
    /// An IR constant, by the text that is printed between backquotes.
    Constant(TextId),
    /// `%stack.0` or `%fixed-stack.0`.
    Frame(FrameIndex),
    /// `stack`: the outgoing argument area.
    Stack,
    /// `got`.
    GlobalOffsetTable,
    /// `jump-table`.
    JumpTable,
    /// `constant-pool`.
    ConstantPool,
    /// `call-entry @name`.
    GlobalCallEntry(GlobalId),
    /// `call-entry &name`.
    ExternalCallEntry(TextId),
    /// `custom "GWSResource"`.
    Custom(TextId),
}

/// The IR's alias metadata on an access.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[allow(missing_docs)]
pub struct AliasInfo {
    pub tbaa: Option<MetadataId>,
    pub scope: Option<MetadataId>,
    pub no_alias: Option<MetadataId>,
    pub no_alias_address_space: Option<MetadataId>,
}

/// One memory access of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MemOperand {
    /// Load, store and their qualifiers.
    pub flags: MemFlags,
    /// The type accessed, or `None` for `unknown-size`.
    pub ty: Option<LowType>,
    /// The base of the address.
    pub pointer: Pointer,
    /// Bytes from the base.
    pub offset: i64,
    /// The alignment of the base.
    pub base_align: Align,
    /// See [`address_space`].
    pub address_space: u32,
    /// The name in `syncscope("…")`, or `None` for the whole system.
    pub sync_scope: Option<TextId>,
    /// The ordering, if the access is atomic.
    pub ordering: Option<AtomicOrdering>,
    /// The ordering of a compare-and-swap that fails.
    pub failure_ordering: Option<AtomicOrdering>,
    /// Alias metadata.
    pub alias: AliasInfo,
    /// `!range`.
    pub range: Option<MetadataId>,
}

impl MemOperand {
    /// A plain access at offset 0.
    pub fn new(flags: MemFlags, ty: Option<LowType>, pointer: Pointer, space: u32, base_align: Align) -> MemOperand {
        MemOperand {
            flags,
            ty,
            pointer,
            offset: 0,
            base_align,
            address_space: space,
            sync_scope: None,
            ordering: None,
            failure_ordering: None,
            alias: AliasInfo::default(),
            range: None,
        }
    }

    /// An access of `bytes` at the start of a stack object.
    pub fn stack(flags: MemFlags, index: FrameIndex, bytes: u64, align: Align) -> MemOperand {
        let ty = LowType::scalar((bytes * 8) as u32);
        MemOperand::new(flags, Some(ty), Pointer::Frame(index), address_space::PRIVATE, align)
    }

    /// The bytes accessed, if known.
    pub fn size(&self) -> Option<u64> {
        self.ty.map(LowType::bytes)
    }

    /// The alignment of the address itself.
    pub fn align(&self) -> Align {
        self.base_align.at_offset(self.offset)
    }

    /// Whether memory is read.
    pub fn is_load(&self) -> bool {
        self.flags.contains(MemFlags::LOAD)
    }

    /// Whether memory is written.
    pub fn is_store(&self) -> bool {
        self.flags.contains(MemFlags::STORE)
    }

    /// Whether the access may be reordered with others that it does not alias.
    pub fn is_unordered(&self) -> bool {
        self.ordering <= Some(AtomicOrdering::Unordered) && !self.flags.contains(MemFlags::VOLATILE)
    }
}
