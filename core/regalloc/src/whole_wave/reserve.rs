//! `amdgpu-reserve-wwm-regs`: keeps the per-lane round of allocation from the VGPRs that hold spilled SGPRs.
//!
//! It needs those VGPRs to be physical. It adds them to `wwmReservedRegs`, takes `renamable` from every operand
//! that names such a register, and gives the other VGPRs back to allocation.

use mird_analysis::{Context, PassError, PassResult};
use mird_isa::{is_lane_spill, reserve_whole_wave};
use mird_mir::{Function, OperandRef, RegFlags};
use mird_target::op;

/// Reserves the VGPRs that the whole-wave round handed out.
pub fn run(f: &mut Function, _: &mut Context) -> PassResult {
    f.info.spills.per_lane_vgprs.clear();
    let mut vgprs = Vec::new();
    for inst in f.all_insts().map(|inst| f.inst(inst)).filter(|inst| is_lane_spill(inst.opcode())) {
        let vgpr = if inst.opcode() == op::SI_SPILL_S32_TO_VGPR {
            inst.result()
        } else {
            inst.uses().next().map(|(_, input)| input)
        };
        let unassigned = || PassError::at(inst.id, "the VGPR of an SGPR spill has no register yet");
        vgprs.push(vgpr.and_then(|vgpr| vgpr.phys()).ok_or_else(unassigned)?);
    }
    vgprs.into_iter().for_each(|vgpr| reserve_whole_wave(f, vgpr));
    if f.info.wwm_reserved_regs.is_empty() {
        return Ok(());
    }
    let operands = f.all_insts().flat_map(|inst| f.inst(inst).regs());
    let pinned =
        operands.filter(|(_, operand)| operand.phys().is_some_and(|reg| f.info.wwm_reserved_regs.contains(&reg)));
    for at in pinned.map(|(at, _)| at).collect::<Vec<OperandRef>>() {
        f.set_flag(at, RegFlags::RENAMABLE, false);
    }
    Ok(())
}
