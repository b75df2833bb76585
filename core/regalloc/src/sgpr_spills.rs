//! `si-lower-sgpr-spills`: moves spilled SGPRs from the stack into lanes of VGPRs.
//!
//! ```text
//!                                             %9:vgpr_32 = IMPLICIT_DEF
//! SI_SPILL_S32_SAVE $sgpr4, %stack.0          %9 = SI_SPILL_S32_TO_VGPR $sgpr4, 0, %9
//! $sgpr6 = SI_SPILL_S32_RESTORE %stack.0      $sgpr6 = SI_RESTORE_S32_FROM_VGPR %9, 0
//! ```
//!
//! It needs every SGPR allocated. It first saves the callee-saved SGPRs, whose lanes are in physical VGPRs so
//! that an unwinder finds them in one place. The other lanes are in new virtual registers for the whole-wave
//! round of allocation, which is left only the highest VGPRs. Slot indexes and intervals stay up to date.

use mird_analysis::{Analyses, Context, Dominators, PassError, PassResult};
use mird_isa::{
    LaneHolder, PhysUsage, Wave, allocate_lanes, expand_to_lanes, forget_debug_slots, is_lane_spill, is_sgpr_spill,
    lanes_of, remove_lane_slots, reserved_units, save_scalar_registers,
};
use mird_mir::{At, FrameIndex, Function, Inst, VReg};
use mird_target::{Name, PhysReg, class, mask, op};
use rustc_hash::FxHashMap;

/// Lowers the SGPR spills of a function.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let saved = save_scalar_registers(f, cx.options.ipra, cx.options.spill_sgpr_to_vgpr);
    for pseudo in &saved.pseudos {
        index_new(f, &mut cx.analyses, *pseudo);
        forget_units(f, &mut cx.analyses, *pseudo);
    }
    if !f.frame.has_objects() {
        return Ok(());
    }
    let mut exec_holder = None;
    if cx.options.spill_sgpr_to_vgpr && f.info.has_spilled_sgprs {
        let callee_slots: Vec<FrameIndex> = saved.saves.iter().filter_map(|save| save.slot).collect();
        lower_spills(f, cx, &callee_slots)?.insert(f, &mut cx.analyses);
        let in_virtual_lanes: Vec<FrameIndex> = f.info.spills.virtual_lanes.keys().copied().collect();
        if !in_virtual_lanes.is_empty() {
            let usage = PhysUsage::of(f);
            set_aside_whole_wave_vgprs(f, &usage, cx.options.whole_wave_vgprs as usize)?;
            exec_holder = lowest_exec_holder(f, &usage);
            forget_debug_slots(f, |slot| in_virtual_lanes.binary_search(&slot).is_ok());
        }
        remove_lane_slots(f);
    }
    // Only the spills and copies of whole-wave registers need a place to keep EXEC.
    f.info.sgpr_for_exec_copy = exec_holder;
    Ok(())
}

/// The SGPRs that were set aside to keep EXEC, or lower ones that allocation left unused.
fn lowest_exec_holder(f: &Function, usage: &PhysUsage) -> Option<PhysReg> {
    let (current, lowest) = (f.info.sgpr_for_exec_copy?, usage.unused(f, Wave::of(&f.subtarget).mask_class).next());
    lowest.filter(|lowest| lowest.index() < current.index()).or(Some(current))
}

/// Replaces the spills whose slots get lanes, and returns where the virtual VGPRs of those lanes must be defined.
fn lower_spills(f: &mut Function, cx: &mut Context, callee_slots: &[FrameIndex]) -> PassResult<Definitions> {
    let mut definitions = Definitions::default();
    let is_pseudo = |inst: &Inst| is_sgpr_spill(f.inst(*inst).opcode()) && !is_lane_spill(f.inst(*inst).opcode());
    let pseudos: Vec<Inst> = f.blocks().iter().flat_map(|block| f.bundles(*block)).filter(is_pseudo).collect();
    for pseudo in pseudos {
        cx.poll()?;
        let malformed = || PassError::at(pseudo, "an SGPR spill needs a physical register and a slot that fits it");
        let value = f.inst(pseudo).reg_at(0).ok_or_else(malformed)?;
        if value.is_undef() {
            cx.analyses.existing_indexes().into_iter().for_each(|indexes| indexes.remove(pseudo));
            f.erase_bundle(pseudo);
            continue;
        }
        let slot = f.inst(pseudo).operand(Name::Addr).and_then(|slot| slot.as_frame()).ok_or_else(malformed)?;
        let holder = if callee_slots.contains(&slot) { LaneHolder::Highest } else { LaneHolder::Virtual };
        if !allocate_lanes(f, slot, holder) {
            continue;
        }
        let moves = expand_to_lanes(f, pseudo, slot, holder).ok_or_else(malformed)?;
        replace_pseudo(f, &mut cx.analyses, pseudo, &moves);
        if holder == LaneHolder::Virtual {
            for vgpr in lanes_of(f, slot, holder).iter().filter_map(|lane| lane.vgpr.virt()) {
                definitions.cover(f, cx.analyses.dominators(f), vgpr, moves[0]);
            }
        }
    }
    Ok(definitions)
}

/// Erases a spill. The first of its lane writes, or the last of its lane reads, takes its index.
fn replace_pseudo(f: &mut Function, analyses: &mut Analyses, pseudo: Inst, moves: &[Inst]) {
    let heir = if f.inst(pseudo).result().is_some() { moves.last() } else { moves.first() };
    if let Some(indexes) = analyses.existing_indexes() {
        for inst in moves {
            if Some(inst) == heir {
                indexes.replace(pseudo, *inst);
            } else {
                indexes.insert(f, *inst);
            }
        }
    }
    forget_units(f, analyses, pseudo);
    f.erase_bundle(pseudo);
}

fn index_new(f: &Function, analyses: &mut Analyses, inst: Inst) {
    if let Some(indexes) = analyses.existing_indexes() {
        indexes.insert(f, inst);
    }
}

/// Drops what is known of the liveness of the register that a spill moves.
fn forget_units(f: &Function, analyses: &mut Analyses, pseudo: Inst) {
    if let Some((intervals, reg)) = analyses.intervals.as_mut().zip(f.operands(pseudo)[0].reg().phys()) {
        intervals.units.forget(reg);
    }
}

/// For each VGPR that holds lanes, a place that dominates all the accesses met so far.
#[derive(Default)]
struct Definitions(FxHashMap<VReg, Definition>);

#[derive(Clone, Copy)]
struct Definition {
    at: At,
    /// The place is the end of a block that had no access when it was chosen.
    is_hoisted: bool,
}

impl Definitions {
    /// Takes in one more access. Within a block, they come in order.
    fn cover(&mut self, f: &Function, dominators: &Dominators, vgpr: VReg, access: Inst) {
        let here = Definition { at: At::Before(access), is_hoisted: false };
        let known = self.0.entry(vgpr).or_insert(here);
        let (old, block) = (f.block_at(known.at), f.block_of(access));
        match dominators.nearest_common(old, block) {
            Some(common) if common == block && (old != block || known.is_hoisted) => *known = here,
            Some(common) if common != old => *known = Definition { at: f.first_terminator(common), is_hoisted: true },
            None if !dominators.is_reachable(old) && dominators.is_reachable(block) => *known = here,
            _ => {}
        }
    }

    /// Defines each VGPR at its place, since every lane write reads the other lanes.
    fn insert(&self, f: &mut Function, analyses: &mut Analyses) {
        for vgpr in f.info.spills.lane_vgprs.clone() {
            let Some(&Definition { at, .. }) = self.0.get(&vgpr) else { continue };
            let location = f.location_at(at);
            let inst = f.build(at, op::IMPLICIT_DEF).location(location).def(vgpr).finish();
            f[vgpr].is_whole_wave = true;
            index_new(f, analyses, inst);
            if let Some(intervals) = &mut analyses.intervals {
                intervals.recompute(f, vgpr);
            }
        }
    }
}

/// Keeps the whole-wave round to the highest free VGPRs: one for each VGPR of lanes, up to `limit`.
fn set_aside_whole_wave_vgprs(f: &mut Function, usage: &PhysUsage, limit: usize) -> PassResult {
    let wanted = f.info.spills.lane_vgprs.len().min(limit);
    let reserved = reserved_units(f);
    let budget = class::VGPR_32.regs().iter().copied().take(f.vector_budget().vgprs.count as usize);
    let is_free = |reg: &PhysReg| !reserved.overlaps(*reg) && !usage.named.overlaps(*reg);
    let pool: Vec<PhysReg> = budget.clone().rev().filter(is_free).take(wanted).collect();
    if pool.len() < wanted {
        let found = pool.len();
        return Err(PassError::new(format!("cannot find enough VGPRs for wwm-regalloc: {found} of {wanted} are free")));
    }
    // llc's mask of all VGPRs ends at v255, so any past that stay open to the whole-wave round.
    let is_per_lane = |reg: &PhysReg| mask::AMDGPU_ALLVGPRS.preserves(*reg) && !pool.contains(reg);
    f.info.spills.per_lane_vgprs = budget.filter(is_per_lane).collect();
    Ok(())
}
