//! What the target knows about a function: `machineFunctionInfo`, and what passes leave for later ones.

mod arguments;
mod attributes;
mod budget;
mod initial;
mod needs;
mod spills;

pub use arguments::{Argument, ArgumentLocation, Arguments, Input};
pub use budget::{Budget, BudgetSource, VectorBudget};
use mird_target::PhysReg;
pub use spills::{AgprSpill, PointerSave, SpillLane, Spills};

use crate::{Align, FrameIndex};

/// The floating-point mode that a function expects on entry.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Mode {
    pub ieee: bool,
    pub dx10_clamp: bool,
    pub fp32_input_denormals: bool,
    pub fp32_output_denormals: bool,
    pub fp64_fp16_input_denormals: bool,
    pub fp64_fp16_output_denormals: bool,
}

impl Default for Mode {
    fn default() -> Mode {
        Mode {
            ieee: true,
            dx10_clamp: true,
            fp32_input_denormals: true,
            fp32_output_denormals: true,
            fp64_fp16_input_denormals: true,
            fp64_fp16_output_denormals: true,
        }
    }
}

/// The target's facts about one function. Fields without a comment are those of `machineFunctionInfo`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct FunctionInfo {
    pub explicit_kernarg_size: u64,
    pub max_kernarg_align: Align,
    pub lds_size: u32,
    pub gds_size: u32,
    pub dyn_lds_align: Align,
    pub is_entry_function: bool,
    pub is_chain_function: bool,
    pub no_signed_zeros_fp_math: bool,
    pub memory_bound: bool,
    pub wave_limiter: bool,
    pub has_spilled_sgprs: bool,
    pub has_spilled_vgprs: bool,
    pub num_wave_dispatch_sgprs: u32,
    pub num_wave_dispatch_vgprs: u32,
    pub scratch_rsrc_reg: PhysReg,
    pub frame_offset_reg: PhysReg,
    pub stack_ptr_offset_reg: PhysReg,
    pub bytes_in_stack_arg_area: u32,
    pub returns_void: bool,
    pub arguments: Arguments,
    pub ps_input_addr: u32,
    pub ps_input_enable: u32,
    pub max_memory_cluster_dwords: u32,
    pub mode: Mode,
    pub high_bits_of_32bit_address: u32,
    pub occupancy: u32,
    /// `spillPhysVGPRs`: VGPRs whose lanes hold SGPRs that the prologue saves.
    pub spill_phys_vgprs: Vec<PhysReg>,
    /// `wwmReservedRegs`, in the order in which they were reserved and with no repeats.
    pub wwm_reserved_regs: Vec<PhysReg>,
    pub scavenge_slot: Option<FrameIndex>,
    pub vgpr_for_agpr_copy: Option<PhysReg>,
    pub sgpr_for_exec_copy: Option<PhysReg>,
    pub long_branch_reserved_reg: Option<PhysReg>,
    pub has_init_whole_wave: bool,
    pub dynamic_vgpr_block_size: u32,
    pub scratch_reserved_for_dynamic_vgprs: u32,
    pub num_kernarg_preload_sgprs: u32,
    pub is_whole_wave_function: bool,

    /// The least and most work-items in a work-group.
    pub flat_work_group_sizes: (u32, u32),
    /// The least and most waves that an execution unit should hold.
    pub waves_per_eu: (u32, u32),
    /// The AGPRs that the function asks for.
    pub min_num_agprs: u32,
    /// SGPRs that the dispatcher fills with arguments.
    pub num_user_sgprs: u32,
    /// SGPRs that the hardware fills after those.
    pub num_system_sgprs: u32,
    /// A bit for each input that [`FunctionInfo::needs`].
    pub needed_inputs: u32,
    /// The high half of the address of PAL's global information table, if it is not that of the code.
    pub git_ptr_high: Option<u32>,
    /// Allocation has done away with some virtual registers.
    pub had_virtual_registers: bool,
    /// Where spilled registers went.
    pub spills: Spills,
}
