//! `si-optimize-exec-masking-pre-ra`: removes the mask arithmetic that control flow turned out not to need.
//!
//! It also erases what has no effect just before the program ends. It needs live intervals, and keeps them up
//! to date.
//!
//! ```text
//! %0 = COPY $exec
//! %2 = S_AND_B64 %0, %1       %2 = S_AND_B64 $exec, %1
//! ```

mod negation;

use mird_analysis::{Context, LiveIntervals, PassResult};
use mird_isa::{Wave, is_operand_legal};
use mird_mir::{At, Block, Function, Inst, InstRef, Reg};
use mird_target::{Name, op, reg};

/// How far from the end of a block a copy of EXEC is looked for.
const COPY_WINDOW: usize = 10;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let live = cx.analyses.intervals(f);
    let (mut stale, mut changed) = (Vec::<Reg>::new(), false);
    for block in f.blocks().to_vec() {
        cx.cancel.poll()?;
        if drop_survivor_mask(f, live, block).is_some() {
            stale.push(reg::SCC.into());
        }
        if negation::fold(f, live, block).is_some() {
            stale.extend([reg::VCC, reg::SCC].map(Reg::from));
        }
        changed |= if f[block].successors().is_empty() {
            trim_ending(f, live, block, &mut stale)
        } else {
            forward_exec_copy(f, live, block).is_some()
        };
    }
    if changed || !stale.is_empty() {
        stale.push(reg::EXEC.into());
    }
    stale.sort_unstable();
    stale.dedup();
    for reg in stale {
        match (reg.virt(), reg.phys()) {
            (Some(reg), _) if f.all_refs(reg).next().is_none() => live.remove(reg),
            (Some(reg), _) => drop(live.recompute(f, reg)),
            (_, Some(reg)) => live.units.forget(reg),
            _ => {}
        }
    }
    Ok(())
}

fn terminators(f: &Function, block: Block) -> impl Iterator<Item = InstRef<'_>> {
    f.bundles_between(f.first_terminator(block), At::End(block)).map(|inst| f.inst(inst))
}

fn source(inst: InstRef, name: Name) -> Reg {
    inst.reg(name).map_or(Reg::NONE, |source| source.reg)
}

/// Between two arms of a branch, drops the masking of the saved lanes by EXEC if the block left EXEC alone.
fn drop_survivor_mask(f: &mut Function, live: &mut LiveIntervals, block: Block) -> Option<()> {
    let wave = Wave::of(&f.subtarget);
    let rejoin = f.first_inst(block).filter(|first| f.inst(*first).opcode() == wave.or_saveexec)?;
    let flip = terminators(f, block).find(|inst| inst.opcode() == wave.xor_term)?;
    let (saved, survivors) = (f.inst(rejoin).result()?.reg, source(flip, Name::Src1).virt()?);
    let is_mask = |inst: &InstRef| {
        inst.opcode() == wave.and
            && inst.result().is_some_and(|it| it.reg == survivors)
            && source(*inst, Name::Src0) == wave.exec
    };
    let between = f.bundles_between(f.after(rejoin), flip.id.into()).map(|inst| f.inst(inst));
    let mask = between.rev().find(is_mask).filter(|_| source(flip, Name::Src0) == wave.exec)?.id;
    let writes_exec = |inst: Inst| f.inst(inst).defs().any(|(_, def)| def.reg.overlaps(wave.exec));
    if f.insts_between(f.after(rejoin), mask.into()).any(writes_exec) {
        return None;
    }
    saved.virt().into_iter().for_each(|saved| live.remove(saved));
    f.set_reg(f.inst(rejoin).at(0), survivors);
    live.erase_inst(f, mask);
    live.recompute(f, survivors);
    Some(())
}

/// Erases the instructions that only compute, back from an `S_ENDPGM` and through the blocks that lead only
/// there. Returns whether there were any.
fn trim_ending(f: &mut Function, live: &mut LiveIntervals, block: Block, stale: &mut Vec<Reg>) -> bool {
    let last_of = |f: &Function, block| f.prev_bundle(At::End(block));
    if !last_of(f, block).is_some_and(|last| f.inst(last).opcode() == op::S_ENDPGM && f.operands(last).len() == 1) {
        return false;
    }
    let (mut pending, before) = (vec![block], f.edits());
    'blocks: while let Some(block) = pending.pop() {
        let mut next = last_of(f, block);
        if let Some(last) = next.map(|last| f.inst(last)) {
            if last.desc().is_unconditional_branch() || last.opcode() == op::S_ENDPGM {
                next = f.prev_bundle(last.id);
            } else if last.is_branch() {
                continue;
            }
        }
        while let Some(inst) = next.map(|inst| f.inst(inst)) {
            next = f.prev_bundle(inst.id);
            if inst.is_debug() {
                continue;
            }
            let acts = inst.may_store() || inst.is_barrier() || inst.is_call() || inst.has_unmodeled_side_effects();
            if acts || inst.has_ordered_memory_access() {
                continue 'blocks;
            }
            stale.extend(inst.regs().map(|(_, operand)| operand.reg));
            live.indexes.remove(inst.id);
            f.erase_bundle(inst.id);
        }
        pending.extend(f[block].predecessors().iter().filter(|source| f[**source].successors().len() == 1));
    }
    f.edits() != before
}

/// Lets the only reader of a copy of EXEC near the end of the block read EXEC itself.
fn forward_exec_copy(f: &mut Function, live: &mut LiveIntervals, block: Block) -> Option<()> {
    let exec = Wave::of(&f.subtarget).exec;
    let tail = f.bundles(block).rev().take(COPY_WINDOW).map(|inst| f.inst(inst));
    let copy = tail
        .into_iter()
        .find(|inst| inst.is_full_copy() && inst.as_copy().is_some_and(|(_, from)| from.reg == exec))?;
    let (saved, from) = copy.as_copy()?;
    let (saved, copy) = (saved.virt()?, copy.id);
    let read = f.unique_use(saved).filter(|read| f.block_of(read.inst) == block && !f.operand(*read).is_implicit())?;
    if !is_operand_legal(f.inst(read.inst), read.index, &from.into()) {
        return None;
    }
    live.erase_inst(f, copy);
    f.replace_reg(saved, exec);
    live.remove(saved);
    Some(())
}
