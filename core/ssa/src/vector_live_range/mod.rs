//! `si-opt-vgpr-liverange`: ends vector values where no lane needs them any more.
//!
//! The wave runs both arms of a divergent branch, but each lane runs only one. So a value that the second arm
//! reads is dead in the first, as far as the first arm's lanes go. A PHI with an undefined input says so, and
//! lets the allocator reuse the register there. Waterfall loops, which each lane runs once, get the same.
//!
//! It needs SSA form, and keeps the live variables up to date.
//!
//! ```text
//! flow:                       flow:
//!                               %1 = PHI %0, %if, undef %2, %then
//!   SI_ELSE …                   SI_ELSE …
//! else:                       else:
//!   S_NOP 0, implicit %0        S_NOP 0, implicit %1
//! ```

mod diamond;
mod waterfall;

use indexmap::IndexSet;
use mird_analysis::{Context, PassResult};
use mird_ir::Attr;
use mird_mir::{At, Block, Function, InstRef, RegFlags, RegOperand, VReg};
use mird_target::op;
use rustc_hash::FxBuildHasher;

type Blocks = IndexSet<Block, FxBuildHasher>;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    // The analyses are wanted even for a function that is not optimized: PHI elimination uses them.
    crate::live_variables::run(f, cx)?;
    cx.analyses.dominators(f);
    cx.analyses.loops(f);
    let analyses = &mut cx.analyses;
    let (Some(live), Some(dominators), Some(loops), false) =
        (&mut analyses.live_variables, &analyses.dominators, &analyses.loops, f.ir().attributes.has(Attr::OptNone))
    else {
        return Ok(());
    };
    for block in f.blocks().to_vec() {
        cx.cancel.poll()?;
        if let Some(diamond) = diamond::Diamond::at(f, dominators, block) {
            diamond.shorten(f, live, loops);
        }
        if let Some(body) = waterfall::body_ending_at(f, block) {
            waterfall::shorten(f, live, &body);
        }
    }
    Ok(())
}

/// The target of the terminator of `block` that has this opcode.
fn branch_target(f: &Function, block: Block, opcode: mird_target::Opcode) -> Option<Block> {
    let mut terminators = f.bundles_between(f.first_terminator(block), At::End(block)).map(|inst| f.inst(inst));
    terminators.find(|inst| inst.opcode() == opcode)?.operands().iter().find_map(mird_mir::Operand::as_block)
}

/// The value that an input reads, if it lives in VGPRs only or in AGPRs only.
fn vector_value(f: &Function, input: RegOperand) -> Option<VReg> {
    input.virt().filter(|reg| input.reads() && (f.class(*reg).is_vgpr() || f.class(*reg).is_agpr()))
}

/// The vector values that the instructions of some blocks read.
fn vector_inputs<'f>(f: &'f Function, blocks: &'f Blocks) -> impl Iterator<Item = VReg> + 'f {
    let insts = blocks.iter().flat_map(|block| f.insts(*block)).map(|inst| f.inst(inst));
    insts.filter(|inst| !inst.is_debug()).flat_map(InstRef::uses).filter_map(|(_, input)| vector_value(f, input))
}

/// Makes a register for `reg` to go on in, and a PHI in `block` that gives it `reg` on the edges that `carries`
/// accepts and nothing on the others. The operands of `reg` for which `moves` holds then name the new one.
fn continue_in_phi(
    f: &mut Function,
    reg: VReg,
    block: Block,
    carries: impl Fn(Block) -> bool,
    moves: impl Fn(InstRef) -> bool,
) -> VReg {
    let (new, nothing) = (f.new_vreg_for(reg, f.class(reg)), f.new_vreg_for(reg, f.class(reg)));
    f.for_each_ref(reg, |f, at, operand| {
        if operand.is_use() && moves(f.inst(at.inst)) {
            f.set_reg(at, new);
        }
    });
    let sources = f[block].predecessors().to_vec();
    let mut phi = f.build(f.after_phis(block), op::PHI).def(new);
    for source in sources {
        phi = if carries(source) { phi.read(reg) } else { phi.reg(nothing, RegFlags::UNDEF) }.operand(source);
    }
    phi.finish();
    new
}
