//! `irtranslator`: turns a function's LLVM IR into generic machine instructions.
//!
//! It needs a machine function with no blocks. It leaves one in SSA form, whose virtual registers
//! have types and no classes, and whose arguments, results and calls follow the calling convention.
//!
//! ```text
//! define i32 @f(i32 %x) {          %0:_(s32) = COPY $vgpr0
//!   %y = add nsw i32 %x, 1         %9:_(s32) = G_CONSTANT i32 1
//!   ret i32 %y                     %10:_(s32) = nsw G_ADD %0, %9
//! }                                $vgpr0 = COPY %10(s32)
//!                                  SI_RETURN implicit $vgpr0
//! ```
//!
//! Registers are numbered as they are first asked for, so the order in which a translation asks for
//! its operands and its result is llc's, however arbitrary it looks.

mod access;
mod branches;
mod calls;
mod debug;
mod emit;
mod fold;
mod inline_asm;
mod intrinsics;
mod likelihood;
mod memory;
mod operations;
mod switch;
mod target_memory;
mod translator;
mod types;
mod values;
mod vectors;

use mird_analysis::{Context, PassError, PassResult};
use mird_mir::Function;

/// Translates the IR of `f` into it.
pub fn translate(f: &mut Function, cx: &mut Context) -> PassResult {
    if !f.blocks().is_empty() {
        return Err(PassError::new("the function has machine code already; irtranslator takes LLVM IR"));
    }
    let module = f.module.clone();
    let at_place = |error: mird_ir::Error| PassError::InIr { message: error.message, offset: error.offset };
    let body = module.body(f.global).map_err(at_place)?;
    let function = module.function(f.global).expect("a machine function is made for an IR function");
    translator::Translator::new(f, mird_analysis::alias::Values { module: &module, function, body }, cx).run()
}
