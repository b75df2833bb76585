//! `si-optimize-exec-masking`: fuses the instructions with which a block changes EXEC.
//!
//! Control-flow lowering keeps them apart, and makes some of them terminators, so that allocation can put spills in
//! between. This pass needs physical registers, and leaves those terminators as ordinary instructions.
//!
//! ```text
//! $sgpr0 = COPY $exec_lo
//! $sgpr1 = S_AND_B32 $sgpr0, $vcc_lo      =>      $sgpr0 = S_AND_SAVEEXEC_B32 $vcc_lo
//! $exec_lo = S_MOV_B32_term $sgpr1
//! ```

mod compares;
mod save_exec;

use mird_analysis::{Context, PassResult};
use mird_isa::Wave;
use mird_mir::{Block, Function, Inst, InstRef};
use mird_target::{PhysReg, op};

/// How far from the end of a block its last write of EXEC is looked for.
const WINDOW: usize = 10;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let blocks = f.blocks().to_vec();
    for &block in &blocks {
        cx.poll()?;
        if save_exec::fuse(f, block).is_break() {
            break;
        }
    }
    let exec = Wave::of(&f.subtarget).exec;
    let mut compares = compares::Fusions::default();
    for block in blocks {
        let tail = f.bundles(block).rev().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug());
        let write = tail.take(WINDOW).find(|inst| inst.modifies(exec)).map(|inst| inst.id);
        if let Some(write) = write {
            compares.consider(f.inst(write));
            fuse_or_xor(f, write);
        }
    }
    compares.apply(f);
    Ok(())
}

/// Whether a successor lists exactly `reg` as live-in.
fn is_live_out(f: &Function, block: Block, reg: PhysReg) -> bool {
    f[block].successors().iter().any(|successor| f[*successor].is_live_in(reg))
}

/// The two sources of a scalar operation.
fn sources(inst: InstRef<'_>) -> Option<[mird_mir::Operand; 2]> {
    Some([*inst.operand(mird_target::Name::Src0)?, *inst.operand(mird_target::Name::Src1)?])
}

/// Turns `old = S_OR_SAVEEXEC mask` and `$exec = S_XOR $exec, old` into `old = S_ANDN2_SAVEEXEC mask`.
fn fuse_or_xor(f: &mut Function, xor: Inst) -> Option<Inst> {
    let wave = Wave::of(&f.subtarget);
    let (or, second) = (f.inst(f.prev_inst(xor)?), f.inst(xor));
    if or.opcode() != wave.or_saveexec || second.opcode() != wave.xor || second.result()?.reg != wave.exec {
        return None;
    }
    let (old, mask, inputs) = (or.result()?.reg, or.reg_at(1)?.reg, sources(second)?.map(|source| source.reg()));
    if inputs != [wave.exec.into(), old] && inputs != [old, wave.exec.into()] {
        return None;
    }
    let opcode = if f.subtarget.is_wave32() { op::S_ANDN2_SAVEEXEC_B32 } else { op::S_ANDN2_SAVEEXEC_B64 };
    let or = or.id;
    let fused = f.build(or, opcode).like(or).def(old).read(mask).finish();
    f.erase(or);
    f.erase(xor);
    Some(fused)
}
