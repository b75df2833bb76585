//! `processimpdefs`: replaces `IMPLICIT_DEF` by `undef` flags on its readers.
//!
//! It needs SSA form. A copy or PHI that is left reading nothing is undefined in its turn. Only the
//! `IMPLICIT_DEF` of a physical register that its block does not touch again remains.
//!
//! ```text
//! %0 = IMPLICIT_DEF
//! %1 = COPY %0
//! S_NOP 0, implicit %1        S_NOP 0, implicit undef %1
//! ```

use indexmap::IndexSet;
use mird_analysis::{Context, PassResult};
use mird_mir::{At, Function, Inst, InstRef, RegFlags, VReg};
use mird_target::{PhysReg, op};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

type Pending = IndexSet<Inst, FxBuildHasher>;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut pending = Pending::default();
    for block in f.blocks().to_vec() {
        cx.poll()?;
        pending.extend(f.bundles(block).filter(|inst| f.inst(*inst).is_implicit_def()));
        while let Some(inst) = pending.pop() {
            let Some(result) = f.inst(inst).result() else { continue };
            if let Some(reg) = result.virt() {
                undefine_virtual(f, reg, &mut pending);
                f.erase(inst);
            } else if result.phys().is_some_and(|reg| undefine_next_access(f, inst, reg)) {
                f.erase(inst);
            } else {
                f.truncate_operands(inst, 1);
            }
        }
    }
    Ok(())
}

fn undefine_virtual(f: &mut Function, reg: VReg, pending: &mut Pending) {
    f.for_each_ref(reg, |f, at, operand| {
        if operand.is_use() && !operand.is_debug() {
            f.set_flag(at, RegFlags::UNDEF, true);
            if copies_nothing(f.inst(at.inst)) {
                f.set_opcode(at.inst, op::IMPLICIT_DEF);
                pending.insert(at.inst);
            }
        }
    });
}

fn copies_nothing(inst: InstRef) -> bool {
    (inst.is_copy_like() || inst.is_phi() || matches!(inst.opcode(), op::INSERT_SUBREG | op::REG_SEQUENCE))
        && inst.uses().all(|(_, input)| !input.reads())
}

/// Marks as undefined the inputs of the block's next instruction that touches `reg`, if there is one.
fn undefine_next_access(f: &mut Function, def: Inst, reg: PhysReg) -> bool {
    let later = f.insts_between(def.into(), At::End(f.block_of(def))).skip(1).map(|inst| f.inst(inst));
    let Some(next) = later.into_iter().find(|inst| inst.regs().any(|(_, operand)| operand.reg.overlaps(reg))) else {
        return false;
    };
    let inputs: SmallVec<[_; 2]> = next.uses().filter(|(_, input)| input.reg.overlaps(reg)).collect();
    for (at, _) in inputs {
        f.set_flag(at, RegFlags::UNDEF, true);
    }
    true
}
