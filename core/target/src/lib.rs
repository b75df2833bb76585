//! The facts of the AMDGPU target: opcodes, registers, subtargets, scheduling models and intrinsics.
//!
//! Everything is a small id into tables that are compiled in and read in place, so nothing is built at start-up.
//! Opcodes, registers, sub-register indexes and classes keep LLVM's numbers, whose order steers llc's output.
//! `generator/generate.py` rewrites `src/generated/` from an installed LLVM.
//!
//! ```
//! use mird_target::{Name, PhysReg, RegFile, Subtarget, Triple, class, op, sub};
//!
//! let quad = PhysReg::tuple(RegFile::Vgpr, 4, 4).unwrap();
//! assert_eq!(quad.sub(sub::SUB1), Some(PhysReg::vgpr(5)));
//! assert_eq!(op::V_ADD_F32_e64.operand_index(Name::Src1), Some(4));
//!
//! let gfx942 = Subtarget::new(&Triple::parse("amdgcn-amd-amdhsa")?, "gfx942", "")?;
//! assert_eq!(gfx942.operand_class(op::V_ADD_F64_e64, 0), Some(class::VREG_64_ALIGN2));
//! # Ok::<(), mird_target::TargetError>(())
//! ```

#[macro_use]
mod blob;
mod class_algebra;
mod desc;
mod error;
mod features;
mod flags;
mod intrinsics;
mod lanes;
mod memory_ops;
mod named_mask;
mod names;
mod opcode;
mod operand;
mod phys_reg;
mod reg_class;
mod sched;
mod sub_reg;
mod subtarget;
mod triple;
mod unit;

#[rustfmt::skip]
#[allow(non_upper_case_globals, clippy::enum_variant_names)]
mod generated {
    /// Register classes, by LLVM's names in upper case.
    pub mod class;
    pub mod columns;
    pub mod feature;
    /// Intrinsics, by their names without `llvm.`, in upper case. Image intrinsics have no constants.
    pub mod intrinsic;
    /// Register masks, by LLVM's names in upper case.
    pub mod mask;
    pub mod name;
    /// Opcodes, by LLVM's names. Real encodings, image and dual-issue instructions have no constants.
    pub mod op;
    pub mod pressure_set;
    /// The special registers, and the numbered ones that calling conventions name.
    pub mod reg;
    /// Sub-register indexes, by LLVM's names in upper case.
    pub mod sub;
    pub mod tables;
}

pub use desc::InstDesc;
pub use error::TargetError;
pub use flags::{MemoryFlag, OperandFlag, TargetIndex};
pub use generated::{class, feature::Feature, intrinsic, mask, name::Name, op, pressure_set::PressureSet, reg, sub};
pub use intrinsics::{Access, Intrinsic, MemoryLocation};
pub use lanes::LaneMask;
pub use memory_ops::{BufferInfo, ImageBase, ImageDim, ImageInfo};
pub use named_mask::NamedMask;
pub use opcode::Opcode;
pub use operand::{OperandInfo, OperandType};
pub use phys_reg::{PhysReg, RegFile};
pub use reg_class::{RegBank, RegClass};
pub use sched::{ReadAdvance, Resource, ResourceUse, SchedClass, SchedModel, WriteLatency};
pub use sub_reg::SubReg;
pub use subtarget::{Generation, Subtarget};
pub use triple::{Os, Triple};
pub use unit::{UnitSet, unit_pressure_sets, unit_root, unit_weight};

use generated::tables;

/// One more than the highest [`Opcode`].
pub const NUM_OPCODES: usize = tables::NUM_OPCODES;
/// One more than the highest [`PhysReg`].
pub const NUM_REGS: usize = tables::NUM_REGS;
/// One more than the highest register unit; see [`PhysReg::units`].
pub const NUM_UNITS: usize = tables::NUM_UNITS;
/// One more than the highest [`SubReg`].
pub const NUM_SUB_REGS: usize = tables::NUM_SUB_REGS;
/// One more than the highest [`RegClass`].
pub const NUM_CLASSES: usize = tables::NUM_CLASSES;
