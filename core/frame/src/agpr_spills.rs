//! Keeps spilled VGPRs in unused AGPRs, and spilled AGPRs in unused VGPRs.

use mird_analysis::{Context, PassResult};
use mird_isa::{self as isa, PhysUsage};
use mird_mir::info::AgprSpill;
use mird_mir::{FrameIndex, Function, Inst};
use mird_target::{PhysReg, RegClass, RegFile, class};
use rustc_hash::FxHashSet;

use crate::indexes;
use crate::scavenger::Scavenger;
use crate::survey::Usage;

/// Expands the spills whose slots fit wholly in registers, and removes those slots. A slot that fits in part keeps
/// its registers for when the rest gets an address.
pub fn run(f: &mut Function, usage: &Usage, cx: &Context) -> PassResult {
    if !(f.subtarget.has_mai_insts() && f.info.has_spilled_vgprs && cx.options.spill_vgpr_to_agpr) {
        return Ok(());
    }
    let usage = usage.get(f);
    let (mut free_vgprs, mut free_agprs) = (free(f, usage, class::VGPR_32), free(f, usage, class::AGPR_32));
    let mut scavenger = Scavenger::new(f, cx.options, &[]);
    let (mut replaced, mut shared) = (FxHashSet::default(), FxHashSet::default());
    let is_access = |inst: &Inst| f.inst(*inst).desc().is_spill() || f.inst(*inst).desc().is_mubuf();
    let access = |inst| Some((inst, isa::stack_store(f.inst(inst)).or_else(|| isa::stack_load(f.inst(inst)))?));
    for (inst, (data, slot)) in f.all_insts().filter(is_access).filter_map(access).collect::<Vec<_>>() {
        if !isa::is_vector_spill(f.inst(inst).opcode()) {
            shared.insert(slot);
            continue;
        }
        let holds_agprs = isa::is_agpr(f, data);
        if !slot.is_fixed() && assign(f, slot, if holds_agprs { &mut free_vgprs } else { &mut free_agprs }) {
            cx.poll()?;
            scavenger.enter(f.block_of(inst));
            scavenger.move_to(f.after(inst));
            indexes::replace_in(f, &mut scavenger, inst)?;
            replaced.insert(slot);
        }
    }
    for (slot, spill) in &mut f.info.spills.to_agpr {
        spill.is_dead = replaced.contains(slot) && !shared.contains(slot);
        f.frame[*slot].is_dead |= spill.is_dead;
    }
    let taken = [&f.info.spills.agprs[..], &f.info.spills.vgprs].concat();
    isa::make_live_everywhere(f, &taken);
    if !replaced.is_empty() {
        isa::forget_debug_slots(f, |slot| replaced.contains(&slot));
    }
    Ok(())
}

/// The unused registers of a class that no caller counts on, lowest last.
fn free(f: &Function, usage: &PhysUsage, class: RegClass) -> Vec<PhysReg> {
    let preserved = isa::call_mask(&f.subtarget, f.calling_conv);
    usage.unused(f, class).rev().filter(|reg| !preserved.is_some_and(|mask| mask.preserves(*reg))).collect()
}

/// Gives a slot registers from `free` unless it has had its turn, and returns whether every dword has one.
fn assign(f: &mut Function, slot: FrameIndex, free: &mut Vec<PhysReg>) -> bool {
    /// A slot larger than the widest tuple holds nothing in the rest.
    const MOST_DWORDS: u64 = 32;
    let spills = &mut f.info.spills;
    let spill = spills.to_agpr.entry(slot).or_insert_with(|| {
        // The last dword goes first, so that what is left for memory keeps the tuple's alignment.
        let mut regs: Vec<_> = (0..(f.frame[slot].size / 4).min(MOST_DWORDS)).map(|_| free.pop()).collect();
        for &reg in regs.iter().flatten() {
            f.reserved.insert(reg);
            if reg.file() == RegFile::Agpr { &mut spills.agprs } else { &mut spills.vgprs }.push(reg);
        }
        regs.reverse();
        AgprSpill { regs, is_dead: false }
    });
    spill.regs.iter().all(Option::is_some)
}
