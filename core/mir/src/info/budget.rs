//! How many registers of each file a function may use, and which attribute says so.

use mird_ir::CallingConv;

use super::attributes::{number, range};
use super::{FunctionInfo, Input};
use crate::Function;

/// The AGPRs that an instruction can name.
const ADDRESSABLE_AGPRS: u32 = 256;

/// What sets a register budget.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BudgetSource {
    /// The function may use all that a wave can have.
    Hardware,
    /// A whole work-group of the largest size, given or default, must be resident.
    WorkGroupSize,
    /// `amdgpu-waves-per-eu`.
    WavesPerEu,
    /// `amdgpu-num-sgpr`.
    NumSgpr,
    /// `amdgpu-num-vgpr`.
    NumVgpr,
    /// `amdgpu-agpr-alloc`.
    AgprAlloc,
    /// With no `amdgpu-agpr-alloc`, half of a shared file is kept for AGPRs.
    EvenSplit,
}

impl BudgetSource {
    /// The attribute that changes a budget from this source.
    pub fn attribute(self) -> Option<&'static str> {
        match self {
            BudgetSource::Hardware => None,
            BudgetSource::WorkGroupSize => Some("amdgpu-flat-work-group-size"),
            BudgetSource::WavesPerEu => Some("amdgpu-waves-per-eu"),
            BudgetSource::NumSgpr => Some("amdgpu-num-sgpr"),
            BudgetSource::NumVgpr => Some("amdgpu-num-vgpr"),
            BudgetSource::AgprAlloc | BudgetSource::EvenSplit => Some("amdgpu-agpr-alloc"),
        }
    }
}

/// How many registers, from number 0 on, a function may use.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Budget {
    /// The number of registers.
    pub count: u32,
    /// What sets it.
    pub source: BudgetSource,
}

/// The budgets of the two vector files.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct VectorBudget {
    /// Both files together where they are one, and otherwise each.
    pub total: Budget,
    /// The VGPRs.
    pub vgprs: Budget,
    /// The AGPRs.
    pub agprs: Budget,
}

impl Function {
    /// The numbered SGPRs that the function may use, given the inputs that it has now.
    pub fn sgpr_budget(&self) -> Budget {
        let info = &self.info;
        self.sgpr_budget_with(info.num_user_sgprs + info.num_system_sgprs, info.needs(Input::FlatScratchInit))
    }

    /// The numbered SGPRs that the function may use, whatever its inputs turn out to be.
    pub fn cautious_sgpr_budget(&self) -> Budget {
        self.sgpr_budget_with(self.subtarget.max_preloaded_sgprs(), self.subtarget.has_flat_address_space())
    }

    fn sgpr_budget_with(&self, preloaded: u32, uses_flat_scratch: bool) -> Budget {
        let (subtarget, (min_waves, max_waves)) = (&*self.subtarget, self.info.waves_per_eu);
        let (allowed, special) = (subtarget.max_sgprs(min_waves, false), subtarget.reserved_sgprs(uses_flat_scratch));
        let requested = number(&self.ir().attributes, "amdgpu-num-sgpr")
            .filter(|count| *count > special)
            .map(|count| count.max(preloaded))
            .filter(|count| (subtarget.min_sgprs(max_waves)..allowed).contains(count));
        let (count, source) = match requested {
            _ if subtarget.has(mird_target::Feature::SgprInitBug) => {
                (subtarget.addressable_sgprs(), BudgetSource::Hardware)
            }
            Some(count) => (count, BudgetSource::NumSgpr),
            None => (allowed, occupancy_source(self, &self.info, allowed < subtarget.max_sgprs(1, false))),
        };
        Budget { count: count.saturating_sub(special).min(subtarget.max_sgprs(min_waves, true)), source }
    }

    /// The VGPRs and AGPRs that the function may use.
    pub fn vector_budget(&self) -> VectorBudget {
        let total = total_vector_budget(self, &self.info);
        if self.subtarget.has_gfx90a_insts() {
            return self.split_shared_file(total);
        }
        let none = Budget { count: 0, source: BudgetSource::Hardware };
        VectorBudget { total, vgprs: total, agprs: if self.subtarget.has_mai_insts() { total } else { none } }
    }

    /// The AGPRs get their minimum, the VGPRs all that they can name of the rest, and the AGPRs what is left.
    fn split_shared_file(&self, total: Budget) -> VectorBudget {
        let requested = range(&self.ir().attributes, "amdgpu-agpr-alloc").filter(|(least, _)| *least != u32::MAX);
        let (least, most, source) = match requested {
            Some((least, most)) => {
                let least = least.min(ADDRESSABLE_AGPRS).next_multiple_of(4);
                (least, most.unwrap_or(u32::MAX).max(least), BudgetSource::AgprAlloc)
            }
            None => (total.count / 2, total.count / 2, BudgetSource::EvenSplit),
        };
        let (rest, addressable) = (total.count.saturating_sub(least), self.subtarget.addressable_arch_vgprs());
        let vgprs = match rest {
            _ if rest >= addressable => Budget { count: addressable, source: BudgetSource::Hardware },
            count => Budget { count, source: if least == 0 { total.source } else { source } },
        };
        VectorBudget { total, vgprs, agprs: Budget { count: (total.count - vgprs.count).min(most), source } }
    }

    /// The least and most waves that an execution unit holds with these registers and this much LDS.
    pub fn occupancy_with(&self, lds_bytes: u32, sgprs: u32, vgprs: u32) -> (u32, u32) {
        let subtarget = &*self.subtarget;
        let (least, most) = subtarget.occupancy_with_work_group_sizes(lds_bytes, self.info.flat_work_group_sizes);
        let by_vgprs = subtarget.occupancy_with_vgprs(vgprs, requested_vgpr_block_size(self));
        let most = most.min(subtarget.occupancy_with_sgprs(sgprs)).min(by_vgprs);
        (least.min(most), most)
    }
}

/// The size of the blocks in which the function gets VGPRs as it runs, or 0 if it gets them at launch.
pub(super) fn requested_vgpr_block_size(f: &Function) -> u32 {
    number(&f.ir().attributes, "amdgpu-dynamic-vgpr-block-size").filter(|size| matches!(size, 16 | 32)).unwrap_or(0)
}

pub(super) fn total_vector_budget(f: &Function, info: &FunctionInfo) -> Budget {
    let (subtarget, block) = (&*f.subtarget, requested_vgpr_block_size(f));
    let (least, most) =
        (subtarget.min_vgprs(info.waves_per_eu.1, block), subtarget.max_vgprs(info.waves_per_eu.0, block));
    // In a shared file, the attribute counts the VGPRs of an even split.
    let scale = if subtarget.has_gfx90a_insts() { 2 } else { 1 };
    let requested = number(&f.ir().attributes, "amdgpu-num-vgpr").filter(|count| *count != most);
    match requested.map(|count| count.saturating_mul(scale).max(least)).filter(|count| *count < most) {
        Some(count) => Budget { count, source: BudgetSource::NumVgpr },
        None => Budget { count: most, source: occupancy_source(f, info, most < subtarget.max_vgprs(1, block)) },
    }
}

/// What asks for the waves that a budget leaves room for.
fn occupancy_source(f: &Function, info: &FunctionInfo, is_limited: bool) -> BudgetSource {
    if !is_limited {
        BudgetSource::Hardware
    } else if info.waves_per_eu.0 > f.subtarget.waves_per_eu_for_work_group(info.flat_work_group_sizes.1) {
        BudgetSource::WavesPerEu
    } else {
        BudgetSource::WorkGroupSize
    }
}

/// The least and most work-items in a work-group. A request that the hardware cannot meet is ignored.
pub(super) fn flat_work_group_sizes(f: &Function) -> (u32, u32) {
    let limit = f.subtarget.max_flat_work_group_size();
    let is_one_wave =
        f.calling_conv.is_shader() && !f.calling_conv.is_chain() && f.calling_conv != CallingConv::AmdgpuCs;
    match range(&f.ir().attributes, "amdgpu-flat-work-group-size") {
        Some((least, Some(most))) if 1 <= least && least <= most && most <= limit => (least, most),
        _ => (1, if is_one_wave { f.subtarget.wave_size() } else { limit }),
    }
}

/// The least and most waves to compile for, when `achievable` fit. A request that cannot be met is ignored.
pub(super) fn waves_per_eu(f: &Function, largest_group: u32, achievable: u32) -> (u32, u32) {
    let limit = f.subtarget.max_waves_per_eu();
    let needed = f.subtarget.waves_per_eu_for_work_group(largest_group).min(achievable);
    let (least, most) = range(&f.ir().attributes, "amdgpu-waves-per-eu").unwrap_or((1, None));
    let most = most.unwrap_or(limit);
    if (needed..=achievable).contains(&least) && (least..=limit).contains(&most) {
        (least, most.min(achievable))
    } else {
        (needed, achievable)
    }
}
