//! The registers that no allocator may hand out.

use std::sync::LazyLock;

use mird_mir::Function;
use mird_target::{PhysReg, RegClass, RegFile, UnitSet, class, reg, unit_root};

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
    let vectors = f.vector_budget();
    let mut units = SPECIAL.clone();
    reserve_from(&mut units, class::SGPR_32, PhysReg::sgpr(0), f.sgpr_budget().count);
    reserve_from(&mut units, class::VGPR_32, PhysReg::vgpr(0), vectors.vgprs.count);
    reserve_from(&mut units, class::AGPR_32, PhysReg::agpr(0), vectors.agprs.count);
    units.extend(set_aside(f));
    units
}

/// The registers that the function keeps for a purpose, whatever its budgets are.
fn set_aside(f: &Function) -> impl Iterator<Item = PhysReg> {
    let info = &f.info;
    let copies_agprs_indirectly = f.subtarget.has_mai_insts() && !f.subtarget.has_gfx90a_insts();
    let optional = [
        has_base_pointer(f).then_some(BASE_POINTER),
        info.long_branch_reserved_reg,
        info.sgpr_for_exec_copy,
        info.vgpr_for_agpr_copy.filter(|_| copies_agprs_indirectly),
    ];
    let lists = [&info.spills.per_lane_vgprs, &info.wwm_reserved_regs, &info.spills.agprs, &info.spills.vgprs];
    let pointers = [info.scratch_rsrc_reg, info.stack_ptr_offset_reg, info.frame_offset_reg];
    pointers.into_iter().chain(optional.into_iter().flatten()).chain(lists.into_iter().flatten().copied())
}

/// Whether liveness leaves the reads of a unit alone, because it is reserved.
///
/// llc's budgets do not reach the high halves of SGPRs and AGPRs, which no instruction can name.
pub fn is_unit_untracked(f: &Function, unit: usize) -> bool {
    let root = unit_root(unit);
    let escapes_budget = root.is_hi16() && matches!(root.file(), RegFile::Sgpr | RegFile::Agpr);
    f.reserved.contains_unit(unit) && (!escapes_budget || set_aside(f).any(|reg| reg.overlaps(root)))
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
