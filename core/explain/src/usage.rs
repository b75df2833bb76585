//! What one compiled function takes by itself, as plain data that can be cached and combined with its callees'.

use mird_mir::Function;
use mird_mir::info::{BudgetSource, Input};
use mird_report::RegisterCounts;
use mird_target::{Feature, PhysReg, RegFile, Subtarget, op, reg};
use serde::{Deserialize, Serialize};

use crate::{Calls, Demand};

/// The scratch bytes that llc assumes, before code object 5, for a call that it cannot follow.
const ASSUMED_CALL_BYTES: u64 = 16384;
/// The same, for objects whose size is known only at run time.
const ASSUMED_DYNAMIC_BYTES: u64 = 4096;

/// A return becomes a jump through `$sgpr30_sgpr31`, which it does not name before that.
const RETURN_ADDRESS_END: u32 = 32;

/// One function's own use of the hardware, and the hardware's limits for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    /// The functions that it calls.
    pub calls: Calls,
    pub(crate) own: Demand,
    /// The least stack to allow for whatever it calls.
    pub(crate) assumed_callee_bytes: u64,
    pub(crate) is_entry: bool,
    /// The registers that the hardware fills when it starts a wave.
    pub(crate) preloaded: RegisterCounts,
    pub(crate) vgpr_spills: u32,
    pub(crate) sgpr_spills: u32,
    pub(crate) lds_bytes: u32,
    pub(crate) budget: RegisterCounts,
    pub(crate) budget_set_by: String,
    pub(crate) capacity: Capacity,
}

/// The hardware's limits for one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Capacity {
    /// The most that leaves room for one wave, for two, and so on.
    pub by_waves: Vec<Allowance>,
    /// The waves that the work-group size allows with no LDS, and with the function's own.
    pub waves_by_group: (u32, u32),
    /// The waves that `amdgpu-waves-per-eu` allows.
    pub waves_by_request: u32,
    /// The SGPRs after the numbered ones, by whether flat scratch and then VCC are used.
    pub extra_sgprs: [[u32; 2]; 2],
    /// On some hardware an entry function always takes this many SGPRs.
    pub fixed_sgprs: Option<u32>,
    /// Whether VGPRs and AGPRs come out of one file.
    pub shares_vector_file: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Allowance {
    pub vector_regs: u32,
    pub sgprs: u32,
    pub lds_bytes: u32,
}

/// One more than the highest register of each file that an instruction names.
pub(crate) fn highest_registers(f: &Function) -> RegisterCounts {
    // A pair that is kept for long branches is named only once they are expanded.
    let sgprs = f.info.long_branch_reserved_reg.map_or(0, |pair| pair.index() + 2);
    let mut used = RegisterCounts { sgprs, ..RegisterCounts::default() };
    let has_calls = f.frame.has_calls || f.frame.has_tail_call;
    for inst in f.all_insts().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()) {
        if matches!(inst.opcode(), op::SI_RETURN | op::SI_WHOLE_WAVE_FUNC_RETURN) {
            used.sgprs = used.sgprs.max(RETURN_ADDRESS_END);
        }
        for (operand, reg) in inst.regs().filter_map(|(_, operand)| Some((operand, operand.phys()?))) {
            let highest = match reg.file() {
                RegFile::Sgpr => &mut used.sgprs,
                RegFile::Vgpr if has_calls && operand.is_implicit() && inst.desc().is_meta() => continue,
                RegFile::Vgpr => &mut used.vgprs,
                RegFile::Agpr => &mut used.agprs,
                _ => continue,
            };
            *highest = (reg.index() + reg.size_in_bits().div_ceil(32)).max(*highest);
        }
    }
    used
}

impl Usage {
    /// Measures a function as its run left it.
    pub fn of(f: &Function) -> Usage {
        let calls = Calls::of(f);
        let assumes_stack = !f.subtarget.is_amd_pal()
            && f.module.module_flag_int("amdhsa_code_object_version").is_some_and(|version| version < 500);
        let (vgpr_spills, sgpr_spills) = spill_counts(f);
        let preloaded_sgprs = f.info.num_wave_dispatch_sgprs;
        Usage {
            own: own_demand(f, &calls, assumes_stack),
            assumed_callee_bytes: if assumes_stack && (calls.has_unknown || calls.may_recurse) {
                ASSUMED_CALL_BYTES
            } else {
                0
            },
            calls,
            is_entry: f.info.is_entry_function,
            preloaded: RegisterCounts { sgprs: preloaded_sgprs, vgprs: f.info.num_wave_dispatch_vgprs, agprs: 0 },
            vgpr_spills,
            sgpr_spills,
            lds_bytes: f.info.lds_size,
            budget: crate::pressure::budget(f),
            budget_set_by: budget_origin(f),
            capacity: capacity(f),
        }
    }
}

fn own_demand(f: &Function, calls: &Calls, assumes_stack: bool) -> Demand {
    let names = |wanted: PhysReg, counts: &dyn Fn(mird_mir::InstRef<'_>, mird_mir::RegOperand) -> bool| {
        let mut insts = f.all_insts().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug());
        insts.any(|inst| inst.regs().any(|(_, operand)| operand.reg.overlaps(wanted) && counts(inst, operand)))
    };
    // Every flat instruction names the register, which matters only if something sets it up.
    let sets_up_flat = f.info.needs(Input::FlatScratchInit);
    let is_given_flat = f.live_ins.iter().any(|live| Some(live.reg) == f.info.arguments.reg(Input::FlatScratchInit));
    let uses_flat_scratch = (sets_up_flat && is_given_flat)
        || names(reg::FLAT_SCR, &|inst, operand| sets_up_flat || !(operand.is_implicit() && inst.desc().is_flat()));
    let is_dynamic = f.frame.has_variable_sized_objects();
    let realignment =
        if !f.info.is_entry_function && mird_isa::realigns_stack(f) { f.frame.max_align.bytes() } else { 0 };
    let assumed = if is_dynamic && assumes_stack { ASSUMED_DYNAMIC_BYTES } else { 0 };
    Demand {
        registers: highest_registers(f),
        uses_vcc: calls.has_unknown || mird_isa::PhysUsage::of(f).is_used(reg::VCC),
        uses_flat_scratch: if calls.has_unknown { f.subtarget.has_flat_address_space() } else { uses_flat_scratch },
        scratch_bytes: f.frame.stack_size.saturating_add(realignment + assumed),
        has_dynamic_stack: is_dynamic || calls.has_unknown || calls.may_recurse,
    }
}

/// llc's counts if this run made the spills, and otherwise the registers that the spill code stores.
fn spill_counts(f: &Function) -> (u32, u32) {
    let stores = || crate::spill_code::find(f, &Default::default()).into_iter().filter(|code| code.is_store);
    let stored = |scalar: bool| {
        let is_scalar = |reg| f.class_of(reg).is_some_and(|class| class.is_sgpr());
        stores().filter(|code| is_scalar(code.reg) == scalar).map(|code| code.registers).sum()
    };
    let or_stored =
        |counted: u32, has_spilled: bool, scalar| if counted == 0 && has_spilled { stored(scalar) } else { counted };
    let info = &f.info;
    (
        or_stored(info.spills.num_spilled_vgprs, info.has_spilled_vgprs, false),
        or_stored(info.spills.num_spilled_sgprs, info.has_spilled_sgprs, true),
    )
}

fn budget_origin(f: &Function) -> String {
    let budget = f.vector_budget();
    let sources = [budget.total.source, budget.vgprs.source];
    let given = |source: &BudgetSource| {
        let key = source.attribute()?;
        Some(
            f.ir()
                .attributes
                .string(key)
                .map_or_else(|| format!("the default of \"{key}\""), |value| format!("\"{key}\"=\"{value}\"")),
        )
    };
    let mut attributes: Vec<_> = sources.iter().filter_map(given).collect();
    attributes.dedup();
    if attributes.is_empty() { "the hardware".into() } else { attributes.join(" and ") }
}

/// The largest amount up to `most` at which `waves` still gives at least `wanted`.
fn largest_fitting(most: u32, wanted: u32, waves: impl Fn(u32) -> u32) -> u32 {
    let powers = (0..=most.max(1).ilog2()).rev().map(|bit| 1 << bit);
    powers.fold(0, |fits, step| if fits + step <= most && waves(fits + step) >= wanted { fits + step } else { fits })
}

fn capacity(f: &Function) -> Capacity {
    let (subtarget, info): (&Subtarget, _) = (&f.subtarget, &f.info);
    let block = info.dynamic_vgpr_block_size;
    let by_lds = |bytes| subtarget.occupancy_with_work_group_sizes(bytes, info.flat_work_group_sizes).1;
    let by_vgprs = |count| subtarget.occupancy_with_vgprs(count, block);
    let by_sgprs = |count| subtarget.occupancy_with_sgprs(count);
    let allowance = |waves| Allowance {
        vector_regs: largest_fitting(2 * subtarget.total_vgprs(), waves, by_vgprs),
        sgprs: largest_fitting(subtarget.total_sgprs(), waves, by_sgprs),
        lds_bytes: largest_fitting(subtarget.addressable_lds_size(), waves, by_lds),
    };
    let most = info.waves_per_eu.1;
    let extra = |flat, vcc| subtarget.extra_sgprs(vcc, flat, subtarget.xnack_enabled());
    Capacity {
        by_waves: (1..=subtarget.max_waves_per_eu()).map(allowance).collect(),
        waves_by_group: (by_lds(0), by_lds(info.lds_size)),
        waves_by_request: by_vgprs(subtarget.min_vgprs(most, block).max(1))
            .min(by_sgprs(subtarget.min_sgprs(most).max(1))),
        extra_sgprs: [false, true].map(|flat| [false, true].map(|vcc| extra(flat, vcc))),
        fixed_sgprs: subtarget.has(Feature::SgprInitBug).then(|| subtarget.addressable_sgprs()),
        shares_vector_file: subtarget.has_gfx90a_insts(),
    }
}
