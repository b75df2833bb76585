//! How an instruction is stored.

use bitflags::bitflags;
use cranelift_entity::packed_option::PackedOption;
use mird_ir::{GlobalId, MetadataId};
use mird_target::Opcode;

use crate::{Block, DebugLoc, Inst, TargetFlags, TextId};

bitflags! {
    /// The words before an opcode, and an instruction's place in a bundle.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    #[allow(missing_docs)]
    pub struct InstFlags: u32 {
        const FRAME_SETUP = 1;
        const FRAME_DESTROY = 1 << 1;
        /// In one bundle with the instruction before.
        const BUNDLED_PREV = 1 << 2;
        /// In one bundle with the instruction after.
        const BUNDLED_NEXT = 1 << 3;
        const NO_NANS = 1 << 4;
        const NO_INFS = 1 << 5;
        const NO_SIGNED_ZEROS = 1 << 6;
        const ALLOW_RECIPROCAL = 1 << 7;
        const CONTRACT = 1 << 8;
        const APPROXIMATE_FUNCTIONS = 1 << 9;
        const REASSOCIATE = 1 << 10;
        const NO_UNSIGNED_WRAP = 1 << 11;
        const NO_SIGNED_WRAP = 1 << 12;
        const EXACT = 1 << 13;
        const NO_FP_EXCEPT = 1 << 14;
        const NO_MERGE = 1 << 15;
        const UNPREDICTABLE = 1 << 16;
        const NO_CONVERGENT = 1 << 17;
        const NON_NEGATIVE = 1 << 18;
        const DISJOINT = 1 << 19;
        const NO_UNSIGNED_SIGNED_WRAP = 1 << 20;
        const SAME_SIGN = 1 << 21;
        const IN_BOUNDS = 1 << 22;
        /// A copy made by splitting a live range. MIR text does not record this.
        const SPLIT_COPY = 1 << 23;
        /// Both bundle flags.
        const BUNDLED = Self::BUNDLED_PREV.bits() | Self::BUNDLED_NEXT.bits();
    }
}

impl InstFlags {
    /// The flags that are printed, in their order and spelling.
    pub const SPELLINGS: [(InstFlags, &str); 21] = [
        (InstFlags::FRAME_SETUP, "frame-setup"),
        (InstFlags::FRAME_DESTROY, "frame-destroy"),
        (InstFlags::NO_NANS, "nnan"),
        (InstFlags::NO_INFS, "ninf"),
        (InstFlags::NO_SIGNED_ZEROS, "nsz"),
        (InstFlags::ALLOW_RECIPROCAL, "arcp"),
        (InstFlags::CONTRACT, "contract"),
        (InstFlags::APPROXIMATE_FUNCTIONS, "afn"),
        (InstFlags::REASSOCIATE, "reassoc"),
        (InstFlags::NO_UNSIGNED_WRAP, "nuw"),
        (InstFlags::NO_SIGNED_WRAP, "nsw"),
        (InstFlags::EXACT, "exact"),
        (InstFlags::NO_FP_EXCEPT, "nofpexcept"),
        (InstFlags::NO_MERGE, "nomerge"),
        (InstFlags::UNPREDICTABLE, "unpredictable"),
        (InstFlags::NO_CONVERGENT, "noconvergent"),
        (InstFlags::NON_NEGATIVE, "nneg"),
        (InstFlags::DISJOINT, "disjoint"),
        (InstFlags::NO_UNSIGNED_SIGNED_WRAP, "nusw"),
        (InstFlags::SAME_SIGN, "samesign"),
        (InstFlags::IN_BOUNDS, "inbounds"),
    ];
}

/// The annotations that few instructions have.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct InstExtras {
    pub pre_symbol: Option<TextId>,
    pub post_symbol: Option<TextId>,
    pub heap_alloc_marker: Option<MetadataId>,
    pub pc_sections: Option<MetadataId>,
    pub mmra: Option<MetadataId>,
    pub cfi_type: u32,
    pub deactivation_symbol: Option<GlobalId>,
    /// `debug-instr-number`, or 0.
    pub debug_number: u32,
    /// The `target-flags` of the immediates among the first operands. They mean nothing, but llc keeps them.
    pub immediate_flags: [TargetFlags; 16],
}

/// An instruction, with its operands and memory operands as ranges of the function's pools.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstData {
    pub opcode: Opcode,
    pub num_operands: u16,
    pub capacity: u16,
    pub num_memory: u16,
    pub first_operand: u32,
    pub first_memory: u32,
    pub flags: InstFlags,
    pub location: DebugLoc,
    pub origin: PackedOption<Inst>,
}

impl InstData {
    #[inline]
    pub fn operand_range(&self) -> std::ops::Range<usize> {
        self.first_operand as usize..self.first_operand as usize + usize::from(self.num_operands)
    }
}

/// An instruction's place in the layout. A detached instruction has none of the three.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InstNode {
    pub block: PackedOption<Block>,
    pub prev: PackedOption<Inst>,
    pub next: PackedOption<Inst>,
}
