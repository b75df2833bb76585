//! SGPR spills that go to lanes of VGPRs rather than to memory.

use mird_mir::info::SpillLane;
use mird_mir::{FrameIndex, Function, Inst, Reg, RegFlags};
use mird_target::{PhysReg, SubReg, class, op};
use smallvec::SmallVec;

use crate::PhysUsage;

/// Which VGPRs hold the lanes of a slot.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LaneHolder {
    /// Virtual ones, which the whole-wave round of allocation assigns.
    Virtual,
    /// The highest unused physical ones, which keeps them out of the way of allocation still to come.
    Highest,
    /// The lowest unused physical ones, once allocation is over.
    Lowest,
}

/// The dwords of a register, or the register itself if it is no wider than one.
pub fn dwords_of(reg: PhysReg) -> impl DoubleEndedIterator<Item = PhysReg> + ExactSizeIterator + Clone {
    (0..reg.dwords()).map(move |channel| reg.sub(SubReg::from_channel(channel, 1)).unwrap_or(reg))
}

/// Gives each dword of a slot a lane, unless it has them already. Returns whether there were enough.
pub fn allocate_lanes(f: &mut Function, slot: FrameIndex, holder: LaneHolder) -> bool {
    if !lanes_of(f, slot, holder).is_empty() {
        return true;
    }
    let (wave, count) = (f.subtarget.wave_size(), f.frame[slot].size / 4);
    if count > wave.into() {
        return false;
    }
    let is_virtual = holder == LaneHolder::Virtual;
    let first = if is_virtual { f.info.spills.num_virtual_lanes } else { f.info.spills.num_physical_lanes };
    let end = first + count as u32;
    let lanes =
        (first..end).map(|lane| Some(SpillLane { vgpr: lane_vgpr(f, holder, lane % wave == 0)?, lane: lane % wave }));
    let Some(lanes) = lanes.collect::<Option<Vec<_>>>() else { return false };
    let spills = &mut f.info.spills;
    if is_virtual {
        spills.num_virtual_lanes = end;
        spills.virtual_lanes.insert(slot, lanes);
    } else {
        spills.num_physical_lanes = end;
        spills.physical_lanes.insert(slot, lanes);
    }
    true
}

/// The lanes that stand in for a slot. There are none until [`allocate_lanes`] succeeds.
pub fn lanes_of(f: &Function, slot: FrameIndex, holder: LaneHolder) -> &[SpillLane] {
    let spills = &f.info.spills;
    let table = if holder == LaneHolder::Virtual { &spills.virtual_lanes } else { &spills.physical_lanes };
    table.get(&slot).map_or(&[], Vec::as_slice)
}

/// The VGPR whose lanes are being handed out, or a `fresh` one.
fn lane_vgpr(f: &mut Function, holder: LaneHolder, fresh: bool) -> Option<Reg> {
    if holder == LaneHolder::Virtual {
        if fresh {
            let vgpr = f.new_vreg(class::VGPR_32);
            f.info.spills.lane_vgprs.push(vgpr);
        }
        return f.info.spills.lane_vgprs.last().map(|vgpr| Reg::from(*vgpr));
    }
    if fresh {
        let usage = PhysUsage::of(f);
        let mut unused = usage.unused(f, class::VGPR_32);
        let vgpr = if holder == LaneHolder::Highest { unused.next_back() } else { unused.next() }?;
        drop(unused);
        if holder == LaneHolder::Lowest {
            add_whole_wave_slot(f, vgpr);
        }
        crate::reserve_whole_wave(f, vgpr);
        make_live_everywhere(f, &[vgpr]);
        f.info.spill_phys_vgprs.push(vgpr);
    }
    f.info.spill_phys_vgprs.last().map(|vgpr| Reg::from(*vgpr))
}

/// Adds registers to the live-in list of every block, and sorts the lists.
pub fn make_live_everywhere(f: &mut Function, regs: &[PhysReg]) {
    for block in f.blocks().to_vec() {
        regs.iter().for_each(|reg| f[block].add_live_in(*reg));
        f[block].sort_live_ins();
    }
}

/// Gives a register that is written whole-wave the slot in which the prologue saves it, if a caller could
/// miss its inactive lanes.
pub fn add_whole_wave_slot(f: &mut Function, reg: PhysReg) {
    // A chain function passes on only the VGPRs from v8 up, and only to a function that it jumps to.
    let is_scratch = class::VGPR_32.contains(reg) && reg.index() < 8;
    let nobody_looks = f.info.is_chain_function && (is_scratch || !f.frame.has_tail_call || f.info.has_init_whole_wave);
    if f.info.is_entry_function || nobody_looks || f.info.spills.whole_wave.iter().any(|(saved, _)| *saved == reg) {
        return;
    }
    let slot = crate::new_spill_slot(f, reg.base_class().unwrap_or(class::VGPR_32));
    f.info.spills.whole_wave.push((reg, slot));
}

/// Puts lane writes or reads before an SGPR spill or restore, whose slot has lanes, and returns them in order.
///
/// The caller erases the pseudo. In slot indexes, the first write or the last read takes its place. Returns
/// `None` if its register is not physical, or is wider than the slot.
pub fn expand_to_lanes(
    f: &mut Function,
    pseudo: Inst,
    slot: FrameIndex,
    holder: LaneHolder,
) -> Option<SmallVec<[Inst; 4]>> {
    let value = f.inst(pseudo).reg_at(0)?;
    let whole = value.phys()?;
    let lanes: SmallVec<[SpillLane; 4]> = lanes_of(f, slot, holder).get(..whole.dwords() as usize)?.into();
    let (is_tuple, last) = (lanes.len() > 1, lanes.len().checked_sub(1)?);
    if value.is_use() {
        f.info.spills.num_spilled_sgprs += whole.dwords();
    }
    let moves = dwords_of(whole).zip(lanes).enumerate().map(|(index, (part, SpillLane { vgpr, lane }))| {
        let kill = RegFlags::KILL.when(value.is_kill() && index == last);
        let builder = if value.is_def() {
            f.build(pseudo, op::SI_RESTORE_S32_FROM_VGPR).def(part).read(vgpr).imm(lane.into())
        } else {
            f.build(pseudo, op::SI_SPILL_S32_TO_VGPR).def(vgpr).reg(part, kill).imm(lane.into()).read(vgpr)
        };
        // The first move defines the whole tuple, of which only some parts may hold a value.
        let builder = builder.like(pseudo).when(is_tuple && index == 0, |b| b.implicit_def(whole));
        let reads_whole = is_tuple && value.is_use() && (index == 0 || index == last);
        builder.when(reads_whole, |b| b.reg(whole, RegFlags::IMPLICIT | kill)).finish()
    });
    Some(moves.collect())
}

/// Removes the slots that were given lanes, once their spills are expanded.
pub fn remove_lane_slots(f: &mut Function) {
    let spills = &mut f.info.spills;
    let slots = std::mem::take(&mut spills.virtual_lanes).into_iter().chain(std::mem::take(&mut spills.physical_lanes));
    slots.for_each(|(slot, _)| f.frame.remove(slot));
}
