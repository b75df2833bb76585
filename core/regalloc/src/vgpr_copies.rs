//! `si-fix-vgpr-copies`: makes each copy into a vector register read EXEC, as the move that it becomes does.
//!
//! ```text
//! $vgpr0 = COPY $vgpr1        $vgpr0 = COPY $vgpr1, implicit $exec
//! ```
//!
//! No later pass then moves such a copy across a change of EXEC.

use mird_analysis::{Context, PassResult};
use mird_isa::is_sgpr;
use mird_mir::{Function, Inst, RegFlags, RegOperand};
use mird_target::reg;

/// Adds the reads of EXEC.
pub fn run(f: &mut Function, _: &mut Context) -> PassResult {
    let lacks_exec = |inst: &Inst| {
        f.inst(*inst).as_copy().is_some_and(|(to, _)| !is_sgpr(f, to.reg)) && !f.inst(*inst).reads(reg::EXEC)
    };
    let copies: Vec<Inst> = f.blocks().iter().flat_map(|block| f.bundles(*block)).filter(lacks_exec).collect();
    for copy in copies {
        f.add_operand(copy, RegOperand::new(reg::EXEC, RegFlags::IMPLICIT));
    }
    Ok(())
}
