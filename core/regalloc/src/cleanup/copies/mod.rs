//! `machine-cp`: removes copies within each block, by renaming the registers around them.
//!
//! It needs physical registers, and renames only operands that are marked `renamable`. Going up a block, a value is
//! computed straight into the register that it is copied to. Going down, readers of a copy read its source instead,
//! and copies that change nothing or that nobody reads are erased.
//!
//! ```text
//! $vgpr1 = COPY $vgpr0
//! $vgpr2 = V_NOT_B32_e32 $vgpr1       =>       $vgpr2 = V_NOT_B32_e32 $vgpr0
//! ```

mod backward;
mod forward;
mod tracker;

use mird_analysis::{Context, PassResult};
use mird_mir::{Function, Inst, InstRef, OperandRef, RegMask};
use mird_target::PhysReg;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut forward = None;
    for block in f.blocks().to_vec() {
        cx.poll()?;
        // Nothing above the first copy changes on the way down, nor anything below the last on the way up.
        let is_copy = |inst: &Inst| f.inst(*inst).is_copy();
        let Some(last) = f.bundles(block).rev().find(is_copy) else { continue };
        backward::run(f, last);
        let first = f.bundles(block).find(|inst| f.inst(*inst).is_copy());
        if let Some(first) = first {
            forward.get_or_insert_with(forward::Forward::default).run(f, first);
        }
    }
    Ok(())
}

/// A copy between registers that do not overlap.
struct Copy {
    inst: Inst,
    to: PhysReg,
    from: PhysReg,
    /// How many calls the walk had passed when it met the copy.
    calls_before: usize,
    /// The debug instructions that would lose their register if the copy went.
    debug_readers: Vec<Inst>,
}

impl Copy {
    fn of(inst: InstRef<'_>, calls: &Calls) -> Option<Copy> {
        let (to, from) = inst.as_copy()?;
        let (to, from) = (to.phys().unwrap_or_default(), from.phys().unwrap_or_default());
        let copy = Copy { inst: inst.id, to, from, calls_before: calls.count, debug_readers: Vec::new() };
        (to.is_some() && !to.overlaps(from)).then_some(copy)
    }

    /// Erases the copy, and makes its debug readers name `kept` where they named `gone`.
    fn erase(&self, f: &mut Function, gone: PhysReg, kept: PhysReg) {
        for &reader in &self.debug_readers {
            let stale: Vec<_> = f.inst(reader).regs().filter(|(_, operand)| operand.reg.overlaps(gone)).collect();
            stale.into_iter().for_each(|(at, _)| f.set_reg(at, kept));
        }
        f.erase(self.inst);
    }
}

/// The register masks that a walk has passed, each with the number of the last call that had it.
#[derive(Default)]
struct Calls {
    count: usize,
    latest: Vec<(RegMask, usize)>,
}

impl Calls {
    fn pass(&mut self, mask: RegMask) {
        self.count += 1;
        self.latest.retain(|(other, _)| *other != mask);
        self.latest.push((mask, self.count));
    }

    /// Whether both registers of a copy have survived the calls since it.
    fn spare(&self, f: &Function, copy: &Copy) -> bool {
        let mut since = self.latest.iter().filter(|(_, number)| *number > copy.calls_before);
        !since.any(|(mask, _)| f.pools.clobbers(*mask, copy.to) || f.pools.clobbers(*mask, copy.from))
    }
}

/// Whether an implicit input other than `except` overlaps `reg`. It may stand for the same value, as in `V_MOVRELS`.
fn has_implicit_reader(inst: InstRef<'_>, reg: PhysReg, except: Option<OperandRef>) -> bool {
    inst.uses().any(|(at, input)| input.is_implicit() && Some(at) != except && input.reg.overlaps(reg))
}
