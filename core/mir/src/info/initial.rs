//! What a function's calling convention and attributes say about it, before any code is selected.

use mird_ir::{Attr, CallingConv};
use mird_target::{Generation, PhysReg, RegFile, reg};

use super::attributes::{flag, number, range};
use super::budget::{flat_work_group_sizes, requested_vgpr_block_size, total_vector_budget, waves_per_eu};
use super::{Argument, Arguments, FunctionInfo, Input, Mode};
use crate::{Align, Function};

/// How many dwords the scheduler clusters in one run of memory accesses, unless an attribute says otherwise.
const DEFAULT_CLUSTER_DWORDS: u32 = 8;

impl FunctionInfo {
    /// The facts of a function that has only just been made from its IR.
    pub fn initial(f: &Function) -> FunctionInfo {
        let (attributes, convention, subtarget) = (&f.ir().attributes, f.calling_conv, &*f.subtarget);
        let lds_size = range(attributes, "amdgpu-lds-size").map_or(0, |(least, _)| least);
        let group_sizes = flat_work_group_sizes(f);
        let occupancy = subtarget.occupancy_with_work_group_sizes(lds_size, group_sizes).1;
        let agprs = range(attributes, "amdgpu-agpr-alloc").filter(|_| subtarget.has_gfx90a_insts());
        let pixel_inputs = number(attributes, "InitialPSInputAddr").filter(|_| convention == CallingConv::AmdgpuPs);
        let mut info = FunctionInfo {
            lds_size,
            gds_size: number(attributes, "amdgpu-gds-size").unwrap_or(0),
            is_entry_function: convention.is_entry(),
            is_chain_function: convention.is_chain(),
            is_whole_wave_function: convention == CallingConv::AmdgpuGfxWholeWave,
            no_signed_zeros_fp_math: flag(attributes, "no-signed-zeros-fp-math").unwrap_or(false),
            memory_bound: flag(attributes, "amdgpu-memory-bound").unwrap_or(false),
            wave_limiter: flag(attributes, "amdgpu-wave-limiter").unwrap_or(false),
            scratch_rsrc_reg: reg::PRIVATE_RSRC_REG,
            frame_offset_reg: reg::FP_REG,
            stack_ptr_offset_reg: reg::SP_REG,
            returns_void: true,
            ps_input_addr: pixel_inputs.unwrap_or(0),
            max_memory_cluster_dwords: number(attributes, "amdgpu-max-memory-cluster-dwords")
                .unwrap_or(DEFAULT_CLUSTER_DWORDS),
            mode: initial_mode(f),
            high_bits_of_32bit_address: number(attributes, "amdgpu-32bit-address-high-bits").unwrap_or(0),
            git_ptr_high: number(attributes, "amdgpu-git-ptr-high").filter(|high| *high != u32::MAX),
            occupancy,
            dynamic_vgpr_block_size: requested_vgpr_block_size(f),
            flat_work_group_sizes: group_sizes,
            waves_per_eu: waves_per_eu(f, group_sizes.1, occupancy),
            min_num_agprs: agprs.map_or(u32::MAX, |(least, _)| least),
            ..FunctionInfo::default()
        };
        if convention.is_entry() {
            info.describe_entry(f);
        } else {
            info.describe_callable(f);
        }
        info.needed_inputs = super::needs::needed_inputs(f, group_sizes.1);
        // On gfx908 a copy between AGPRs goes through a VGPR. Frame lowering moves it down.
        if subtarget.has_mai_insts() && !subtarget.has_gfx90a_insts() {
            let last = total_vector_budget(f, &info).count.saturating_sub(1);
            info.vgpr_for_agpr_copy = PhysReg::tuple(RegFile::Vgpr, last, 1);
        }
        info
    }

    fn describe_entry(&mut self, f: &Function) {
        let (module, subtarget) = (&*f.module, &*f.subtarget);
        self.max_kernarg_align = Align::new(if subtarget.is_amd_hsa() { 8 } else { 4 });
        let params = if f.calling_conv.is_kernel() { &f.ir().params[..] } else { &[] };
        for param in params.iter().filter(|param| !param.attributes.has_string("amdgpu-hidden-argument")) {
            let by_reference = param.attributes.ty(Attr::ByRef);
            let ty = by_reference.unwrap_or(param.ty);
            let given = by_reference.and_then(|_| param.attributes.int(Attr::Align));
            let align = Align::new(given.unwrap_or_else(|| module.abi_align(ty)));
            self.explicit_kernarg_size = align.round_up(self.explicit_kernarg_size).wrapping_add(module.alloc_size(ty));
            self.max_kernarg_align = self.max_kernarg_align.max(align);
        }
        let is_merged_stage = matches!(f.calling_conv, CallingConv::AmdgpuHs | CallingConv::AmdgpuGs);
        if is_merged_stage && subtarget.generation() >= Generation::Gfx9 && !subtarget.has_architected_flat_scratch() {
            self.arguments[Input::PrivateSegmentWaveByteOffset] = Some(reg::SGPR5.into());
        }
    }

    fn describe_callable(&mut self, f: &Function) {
        self.stack_ptr_offset_reg = reg::SGPR32;
        let resource = if f.calling_conv.is_chain() {
            Some(reg::SGPR48_SGPR49_SGPR50_SGPR51)
        } else {
            self.frame_offset_reg = reg::SGPR33;
            if !f.calling_conv.is_graphics() {
                self.arguments = Arguments::fixed_abi();
            }
            (!f.subtarget.uses_flat_scratch()).then_some(reg::SGPR0_SGPR1_SGPR2_SGPR3)
        };
        if let Some(resource) = resource {
            self.scratch_rsrc_reg = resource;
            self.arguments[Input::PrivateSegmentBuffer] = Some(resource.into());
        }
    }
}

impl Arguments {
    /// Where every function of the C family gets its inputs.
    pub fn fixed_abi() -> Arguments {
        let mut arguments = Arguments::default();
        for (input, reg) in [
            (Input::PrivateSegmentBuffer, reg::SGPR0_SGPR1_SGPR2_SGPR3),
            (Input::DispatchPtr, reg::SGPR4_SGPR5),
            (Input::QueuePtr, reg::SGPR6_SGPR7),
            (Input::ImplicitArgPtr, reg::SGPR8_SGPR9),
            (Input::DispatchId, reg::SGPR10_SGPR11),
            (Input::WorkGroupIdX, reg::SGPR12),
            (Input::WorkGroupIdY, reg::SGPR13),
            (Input::WorkGroupIdZ, reg::SGPR14),
            (Input::LdsKernelId, reg::SGPR15),
        ] {
            arguments[input] = Some(reg.into());
        }
        for (input, shift) in [(Input::WorkItemIdX, 0), (Input::WorkItemIdY, 10), (Input::WorkItemIdZ, 20)] {
            arguments[input] = Some(Argument { mask: Some(0x3ff << shift), ..reg::VGPR31.into() });
        }
        arguments
    }
}

fn initial_mode(f: &Function) -> Mode {
    let attributes = &f.ir().attributes;
    let denormals = |key| {
        let text = attributes.string(key).filter(|text| !text.is_empty())?;
        let (output, input) = text.split_once(',').filter(|(_, input)| !input.is_empty()).unwrap_or((text, text));
        Some((input != "preserve-sign", output != "preserve-sign"))
    };
    let wide = denormals("denormal-fp-math").unwrap_or((true, true));
    let single = denormals("denormal-fp-math-f32").unwrap_or(wide);
    let has_mode_bits = f.subtarget.generation() < Generation::Gfx12;
    Mode {
        ieee: flag(attributes, "amdgpu-ieee").filter(|_| has_mode_bits).unwrap_or(!f.calling_conv.is_shader()),
        dx10_clamp: flag(attributes, "amdgpu-dx10-clamp").filter(|_| has_mode_bits).unwrap_or(true),
        fp32_input_denormals: single.0,
        fp32_output_denormals: single.1,
        fp64_fp16_input_denormals: wide.0,
        fp64_fp16_output_denormals: wide.1,
    }
}
