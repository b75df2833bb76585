//! `unreachable-mbb-elimination`: erases the blocks that control never reaches.
//!
//! Afterwards blocks are numbered in layout order, every PHI input comes from a predecessor, and no PHI has
//! just one input.

use mird_analysis::{Context, Keep, PassResult};
use mird_mir::{Block, Function, Inst, OperandRef};
use mird_target::op;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut is_reachable = vec![false; f.num_block_ids()];
    f.pre_order().iter().for_each(|block| is_reachable[block.0 as usize] = true);
    let unreachable: Vec<Block> = f.blocks().iter().copied().filter(|block| !is_reachable[block.0 as usize]).collect();
    for &block in unreachable.iter().rev() {
        cx.poll()?;
        f.erase_block(block);
    }
    if !unreachable.is_empty() {
        cx.analyses.retain(Keep::empty());
        let calls = std::mem::take(&mut f.call_sites);
        f.call_sites = calls.into_iter().filter(|site| f.try_block_of(site.call).is_some()).collect();
    }
    let phis: Vec<Inst> = f.blocks().iter().flat_map(|block| f.phis(*block)).collect();
    for phi in phis {
        drop_stale_inputs(f, phi);
        dissolve_if_single(f, phi);
    }
    f.renumber_blocks();
    Ok(())
}

fn drop_stale_inputs(f: &mut Function, phi: Inst) {
    let block = f.block_of(phi);
    let stale = f.inst(phi).phi_inputs().rev().filter(|(.., from)| !f[*from].successors().contains(&block));
    for (at, ..) in stale.collect::<Vec<_>>() {
        f.remove_operand(OperandRef::new(phi, at.index + 1));
        f.remove_operand(at);
    }
}

fn dissolve_if_single(f: &mut Function, phi: Inst) {
    let [result, input, _] = f.operands(phi) else { return };
    let (Some(result), Some(input)) = (result.reg().virt(), input.as_reg()) else { return };
    let Some(source) = input.virt().filter(|source| *source != result) else { return };
    let fits = input.sub.is_none() && f.try_class(result).and_then(|class| f.constrain_class(source, class)).is_some();
    if fits && !input.is_undef() {
        f.replace_reg(result, source);
    } else {
        f.build(f.after_phis(f.block_of(phi)), op::COPY).like(phi).def(result).operand(input).finish();
    }
    f.erase(phi);
}
