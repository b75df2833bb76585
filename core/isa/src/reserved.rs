//! The registers that no allocator may hand out.

use std::sync::LazyLock;

use mird_mir::Function;
use mird_target::{PhysReg, RegClass, UnitSet, class, reg};

use crate::{BASE_POINTER, has_base_pointer};

/// The registers with a meaning to the hardware or the trap handler. `$vcc` and `$scc` are free.
static SPECIAL: LazyLock<UnitSet> = LazyLock::new(|| {
    let named = [
        reg::MODE,
        reg::EXEC,
        reg::FLAT_SCR,
        reg::M0,
        reg::SRC_VCCZ,
        reg::SRC_EXECZ,
        reg::SRC_SCC,
        reg::SRC_SHARED_BASE,
        reg::SRC_SHARED_LIMIT,
        reg::SRC_PRIVATE_BASE,
        reg::SRC_PRIVATE_LIMIT,
        reg::SRC_FLAT_SCRATCH_BASE_LO,
        reg::SRC_FLAT_SCRATCH_BASE_HI,
        reg::ASYNCCNT,
        reg::TENSORCNT,
        reg::SRC_POPS_EXITING_WAVE_ID,
        reg::XNACK_MASK,
        reg::LDS_DIRECT,
        reg::TBA,
        reg::TMA,
        reg::SGPR_NULL64,
    ];
    named.into_iter().chain(class::TTMP_32.regs().iter().copied()).collect()
});

/// The units that are reserved in the function as it is now. [`Function::reserved`] may be older.
pub fn reserved_units(f: &Function) -> UnitSet {
    let (info, vectors) = (&f.info, f.vector_budget());
    let mut units = SPECIAL.clone();
    reserve_from(&mut units, class::SGPR_32, PhysReg::sgpr(0), f.sgpr_budget().count);
    reserve_from(&mut units, class::VGPR_32, PhysReg::vgpr(0), vectors.vgprs.count);
    reserve_from(&mut units, class::AGPR_32, PhysReg::agpr(0), vectors.agprs.count);
    units.extend([info.scratch_rsrc_reg, info.stack_ptr_offset_reg, info.frame_offset_reg]);
    units.extend(has_base_pointer(f).then_some(BASE_POINTER));
    units.extend(info.long_branch_reserved_reg.into_iter().chain(info.sgpr_for_exec_copy));
    if f.subtarget.has_mai_insts() && !f.subtarget.has_gfx90a_insts() {
        units.extend(info.vgpr_for_agpr_copy);
    }
    for regs in [&info.spills.per_lane_vgprs, &info.wwm_reserved_regs, &info.spills.agprs, &info.spills.vgprs] {
        units.extend(regs.iter().copied());
    }
    units
}

/// Brings [`Function::reserved`] up to date, as each allocator does when it starts.
pub fn refresh_reserved(f: &mut Function) {
    f.reserved = reserved_units(f);
}

/// Reserves the registers of the file that starts at `first`, from number `budget` on.
fn reserve_from(units: &mut UnitSet, file: RegClass, first: PhysReg, budget: u32) {
    let (start, per_reg) = (first.units().start, first.units().len());
    units.insert_units(start + per_reg * budget as usize..start + per_reg * file.regs().len());
}

/// Sets a VGPR aside for whole-wave values, unless it is already. [`Function::reserved`] does not change.
pub fn reserve_whole_wave(f: &mut Function, reg: PhysReg) {
    if !f.info.wwm_reserved_regs.contains(&reg) {
        f.info.wwm_reserved_regs.push(reg);
    }
}
