//! `si-pre-allocate-wwm-regs`: gives registers of their own to the VGPRs that are written with all lanes on.
//!
//! ```text
//! $sgpr0_sgpr1 = ENTER_STRICT_WWM -1          $sgpr0_sgpr1 = ENTER_STRICT_WWM -1
//! %1:vgpr_32 = V_MOV_B32_e32 0                $vgpr2 = V_MOV_B32_e32 0
//! ```
//!
//! It runs before any other VGPR is allocated. Values in such regions pass through no PHI, so taking them in
//! dominance order needs the fewest registers. Those registers are reserved from then on.

use mird_analysis::allocation::Interference;
use mird_analysis::context::observer::Place;
use mird_analysis::{Context, PassError, PassResult};
use mird_isa::{AllocationOrders, PhysUsage, is_vgpr, refresh_reserved, reserve_whole_wave};
use mird_mir::{Function, Inst, Reg, VReg};
use mird_target::{PhysReg, SubReg, op};

/// Allocates and rewrites the results of whole-wave and strict whole-quad regions.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    // Computing the intervals sets liveness flags, which llc's output shows even if nothing is allocated.
    cx.analyses.intervals(f);
    let with_lanes = cx.options.preallocate_lanes || f.ir().attributes.has_string("amdgpu-prealloc-sgpr-spill-vgprs");
    let results = whole_wave_results(f, with_lanes);
    if results.is_empty() {
        return Ok(());
    }
    for (value, reg) in assign(f, cx, &results)? {
        cx.observer.settle(f, value, Place::Reg(reg), Vec::new);
        f.for_each_ref(value, |f, at, operand| {
            f.set_reg(at, reg.sub(operand.sub).map_or(Reg::NONE, Reg::from));
            f.set_sub(at, SubReg::NONE);
        });
        let (intervals, assignment, matrix) = cx.analyses.allocation(f);
        matrix.unassign(assignment, &intervals[value]);
        intervals.remove(value);
        reserve_whole_wave(f, reg);
    }
    refresh_reserved(f);
    Ok(())
}

/// The virtual VGPRs that are written whole-wave, with their instructions, in dominance order.
fn whole_wave_results(f: &Function, with_lanes: bool) -> Vec<(Inst, VReg)> {
    let mut results = Vec::new();
    for block in f.post_order().into_iter().rev() {
        let mut is_inside = false;
        for inst in f.bundles(block).map(|inst| f.inst(inst)) {
            match inst.opcode() {
                op::ENTER_STRICT_WWM | op::ENTER_STRICT_WQM => is_inside = true,
                op::EXIT_STRICT_WWM | op::EXIT_STRICT_WQM => is_inside = false,
                _ => {}
            }
            if if inst.opcode() == op::SI_SPILL_S32_TO_VGPR { with_lanes } else { is_inside } {
                let values = inst.operands()[..inst.num_explicit_defs()].iter().filter_map(|def| def.reg().virt());
                results.extend(values.filter(|value| is_vgpr(f, *value)).map(|value| (inst.id, value)));
            }
        }
    }
    results
}

/// Gives each value the first register that no instruction names and no other such value holds meanwhile.
fn assign(f: &mut Function, cx: &mut Context, results: &[(Inst, VReg)]) -> PassResult<Vec<(VReg, PhysReg)>> {
    let (orders, named) = (AllocationOrders::new(f, cx.options.stress_regalloc), PhysUsage::of(f).named);
    let (intervals, assignment, matrix) = cx.analyses.allocation(f);
    let mut assigned = Vec::new();
    for &(inst, value) in results {
        cx.cancel.poll()?;
        if assignment.phys(value).is_some() {
            continue;
        }
        intervals.ensure(f, value);
        let mut unnamed = orders.get(f.class(value)).iter().copied().filter(|reg| !named.overlaps(*reg));
        let reg = (unnamed.find(|reg| matrix.check(f, intervals, value, *reg) == Interference::Free))
            .ok_or_else(|| PassError::at(inst, format!("no VGPR is free for the whole-wave value {value}")))?;
        matrix.assign(assignment, &intervals[value], reg);
        assigned.push((value, reg));
    }
    Ok(assigned)
}
