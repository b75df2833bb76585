//! `amdgpu-pre-ra-long-branch-reg`: sets an SGPR pair aside if a jump may be too far for its encoding.
//!
//! Code size is guessed at eight bytes an instruction, and a jump's reach at its target's offset in the function.
//! The highest free pair is chosen; frame lowering moves it down.

use cranelift_entity::SecondaryMap;
use mird_analysis::{Context, PassResult};
use mird_isa::PhysUsage;
use mird_mir::{Block, Function};
use mird_target::class;

const GUESSED_BYTES: u64 = 8;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut offsets = SecondaryMap::<Block, u64>::new();
    let mut offset = 0;
    for &block in f.blocks() {
        offsets[block] = offset;
        offset += GUESSED_BYTES * f.bundles(block).filter(|inst| !f.inst(*inst).desc().is_meta()).count() as u64;
    }
    let jump_target = |block: &Block| {
        let last = f.bundles(*block).rev().map(|inst| f.inst(inst)).find(|inst| !inst.is_debug())?;
        last.operands().first()?.as_block().filter(|_| last.desc().is_unconditional_branch())
    };
    // A jump counts dwords from the instruction after it.
    let reach = 1i64 << cx.options.branch_offset_bits.clamp(1, 62) >> 1;
    let is_far = |target: Block| (offsets[target] / 4) as i64 > reach;
    if f.blocks().iter().filter_map(jump_target).any(is_far) {
        let highest = PhysUsage::of(f).unused(f, class::SGPR_64).next_back();
        f.info.long_branch_reserved_reg = highest.or(f.info.long_branch_reserved_reg);
    }
    Ok(())
}
