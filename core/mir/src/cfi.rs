//! Call-frame directives.

use std::sync::Arc;

use mird_target::PhysReg;

/// A register in a directive. `None` has no DWARF number and prints as `<badreg>`.
type CfiReg = Option<PhysReg>;

/// The operand of a `CFI_INSTRUCTION`. Those from [`Cfi::RegisterPair`] on come from later LLVM.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Cfi {
    SameValue(CfiReg),
    RememberState,
    RestoreState,
    Offset(CfiReg, i64),
    RelOffset(CfiReg, i64),
    DefCfaRegister(CfiReg),
    DefCfaOffset(i64),
    AdjustCfaOffset(i64),
    DefCfa(CfiReg, i64),
    DefAddressSpaceCfa {
        reg: CfiReg,
        offset: i64,
        address_space: u32,
    },
    Restore(CfiReg),
    Undefined(CfiReg),
    Register(CfiReg, CfiReg),
    Escape(Arc<[u8]>),
    WindowSave,
    NegateReturnAddressState,
    /// `llvm_register_pair`: `reg` is held in two registers, each with its size in bits.
    RegisterPair {
        reg: CfiReg,
        halves: [(CfiReg, u32); 2],
    },
    /// `llvm_vector_registers`: `reg` is held in lanes, each a register, a lane and a size in bits.
    VectorRegisters {
        reg: CfiReg,
        lanes: Arc<[(CfiReg, u32, u32)]>,
    },
    /// `llvm_vector_offset`: the lanes of `reg` that `mask` selects are on the stack.
    VectorOffset {
        reg: CfiReg,
        bits: u32,
        mask: CfiReg,
        mask_bits: u32,
        offset: i64,
    },
    /// `llvm_vector_register_mask`: the lanes of `reg` that `mask` selects are in `copy`.
    VectorRegisterMask {
        reg: CfiReg,
        copy: CfiReg,
        bits: u32,
        mask: CfiReg,
        mask_bits: u32,
    },
}
