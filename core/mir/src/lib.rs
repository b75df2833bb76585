//! Machine functions: data, editing, parser and printer.
//!
//! A [`Function`] is a few flat vectors indexed by typed ids, so a clone is a few copies. Ids are
//! never reused: an erased instruction or block keeps its id, and only leaves the layout.

mod alu_delay;
mod block;
mod builder;
mod cfg;
mod cfi;
mod debug;
mod edit;
mod frame;
mod function;
mod ids;
pub mod info;
mod inline_asm;
mod inst;
mod inst_ref;
mod layout;
mod low_type;
mod memory;
mod operand;
pub mod parse;
mod pools;
pub mod print;
mod probability;
mod uses;
mod vreg;

pub use block::{BlockData, LiveIn, Section};
pub use builder::Builder;
pub use cfi::Cfi;
pub use debug::{CallSite, DebugLoc, DebugVariable, EntryValue, Expression, InlineLocation, Substitution, dwarf};
pub use frame::{CalleeSave, Frame, FrameObject, ObjectKind, StackId};
pub use function::{Constant, Function, FunctionLiveIn, JumpTables, Properties};
pub use ids::*;
pub use info::FunctionInfo;
pub use inline_asm::{AsmEffects, AsmGroup, AsmKind};
pub use inst::{InstExtras, InstFlags};
pub use inst_ref::InstRef;
pub use layout::At;
pub use low_type::{LowType, Scalar};
pub use memory::{AliasInfo, Align, AtomicOrdering, MemFlags, MemOperand, Pointer, address_space};
pub use mird_ir::FloatKind;
pub use operand::{Operand, RegFlags, RegMask, RegOperand, TargetFlags};
pub use pools::{Pools, WideInt};
pub use probability::Probability;
pub use uses::OperandRef;
pub use vreg::{Constraint, Hints, VRegData};
