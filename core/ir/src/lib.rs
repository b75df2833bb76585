//! Reads textual LLVM IR, in the spellings of LLVM 19 to 24.
//!
//! [`Module::parse`] reads declarations and only skims function bodies and metadata. Each of those
//! is parsed on first use, by whichever thread asks, so an error in one body is that function's
//! alone. Types and constants are interned: equal ones have equal ids. Their ids depend on the
//! order in which threads reach them, so no output may depend on the order of those ids.
//!
//! ```
//! use mird_ir::{Module, Opcode};
//!
//! let module = Module::parse_str("define i32 @twice(i32 %x) {\n %y = add i32 %x, %x\n ret i32 %y\n}")?;
//! let body = module.body(module.global_by_name("twice").unwrap())?;
//! let sum = body.local_by_name("y").unwrap();
//! assert_eq!(body.inst(sum).unwrap().opcode, Opcode::Add);
//! # Ok::<(), mird_ir::Error>(())
//! ```

mod attributes;
mod body;
mod calling_conv;
mod constant;
mod error;
mod float;
mod global;
mod ids;
mod instruction;
mod keywords;
mod layout;
mod lexer;
mod metadata;
mod module;
mod numbering;
mod parse;
mod pool;
mod print;
mod renumber;
mod summary;
mod types;

pub use attributes::{Attr, Attributes};
pub use body::{Body, LocalName};
pub use calling_conv::CallingConv;
pub use constant::{Constant, ConstantExpr, InlineAsm};
pub use error::Error;
pub use float::FloatKind;
pub use global::{Function, Global, GlobalKind, Linkage, Param, Variable, Visibility};
pub use ids::{BlockId, ConstId, GlobalId, LocalId, MetadataId, TypeId};
pub use instruction::{
    Access, AtomicOp, AtomicOrdering, Call, DebugRecordKind, Detail, Flags, Inst, Opcode, Predicate, TailKind, Value,
};
pub use layout::DataLayout;
pub use lexer::unescape_text;
pub use metadata::{DebugLocation, Field, Metadata, MetadataKind};
pub use module::Module;
pub use print::{write_escaped, write_name};
pub use summary::{FunctionSummary, Summary};
pub use types::Type;

/// How deeply types, constants and inline metadata may nest. Deeper input is refused.
pub const MAX_NESTING: u32 = 64;
