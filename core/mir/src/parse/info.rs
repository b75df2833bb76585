//! `machineFunctionInfo`.
//!
//! As in llc, a missing key stands for a fixed default and not for what the IR's attributes imply.
//! Only the inputs of `argumentInfo` and a few registers keep their initial values.

use mird_target::{Generation, PhysReg, RegClass, class, reg};

use super::scope::Scope;
use super::yaml::Fields;
use super::{Error, Result, frame, registers};
use crate::FunctionInfo;
use crate::info::{Argument, ArgumentLocation, Input, Mode};

const DEFAULT_MEMORY_CLUSTER_DWORDS: u32 = 8;

pub(super) fn read(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    scope.f.info.scavenge_slot = fields.read("scavengeFI", |cursor| frame::by_position(scope, cursor))?;
    let (info, subtarget) = (&mut scope.f.info, &scope.f.subtarget);
    facts(info, fields)?;
    special_registers(info, fields)?;
    fields.mapping("argumentInfo", |fields| arguments(info, fields))?;
    let mode = fields.mapping("mode", mode)?;
    let has_mode_bits = subtarget.generation() < Generation::Gfx12;
    info.mode =
        if has_mode_bits { mode } else { Mode { ieee: info.mode.ieee, dx10_clamp: info.mode.dx10_clamp, ..mode } };
    if info.occupancy == 0 {
        info.occupancy = subtarget.occupancy_with_work_group_sizes(info.lds_size, info.flat_work_group_sizes).1;
    }
    Ok(())
}

fn facts(info: &mut FunctionInfo, fields: &mut Fields<'_>) -> Result<()> {
    info.explicit_kernarg_size = fields.get("explicitKernArgSize")?;
    info.max_kernarg_align = fields.get("maxKernArgAlign")?;
    info.lds_size = fields.get("ldsSize")?;
    info.gds_size = fields.get("gdsSize")?;
    info.dyn_lds_align = fields.get("dynLDSAlign")?;
    info.is_entry_function = fields.get("isEntryFunction")?;
    info.no_signed_zeros_fp_math = fields.get("noSignedZerosFPMath")?;
    info.memory_bound = fields.get("memoryBound")?;
    info.wave_limiter = fields.get("waveLimiter")?;
    info.has_spilled_sgprs = fields.get("hasSpilledSGPRs")?;
    info.has_spilled_vgprs = fields.get("hasSpilledVGPRs")?;
    info.num_wave_dispatch_sgprs = fields.get("numWaveDispatchSGPRs")?;
    info.num_wave_dispatch_vgprs = fields.get("numWaveDispatchVGPRs")?;
    info.bytes_in_stack_arg_area = fields.get("bytesInStackArgArea")?;
    info.returns_void = fields.optional("returnsVoid")?.unwrap_or(true);
    info.ps_input_addr = fields.get("psInputAddr")?;
    info.ps_input_enable = fields.get("psInputEnable")?;
    info.max_memory_cluster_dwords =
        fields.optional("maxMemoryClusterDWords")?.unwrap_or(DEFAULT_MEMORY_CLUSTER_DWORDS);
    info.high_bits_of_32bit_address = fields.get("highBitsOf32BitAddress")?;
    info.occupancy = fields.get("occupancy")?;
    info.has_init_whole_wave |= fields.get::<bool>("hasInitWholeWave")?;
    info.num_kernarg_preload_sgprs = fields.get("numKernargPreloadSGPRs")?;
    info.is_whole_wave_function = fields.get("isWholeWaveFunction")?;
    info.min_num_agprs = fields.optional("minNumAGPRs")?.unwrap_or(info.min_num_agprs);
    // llc prints these, and takes them from the IR alone.
    fields.get::<bool>("isChainFunction")?;
    fields.get::<u32>("dynamicVGPRBlockSize")?;
    fields.get::<u32>("scratchReservedForDynamicVGPRs")?;
    Ok(())
}

/// Reads a register that is in `class` or is `placeholder`.
fn register_in(
    fields: &mut Fields<'_>,
    key: &str,
    class: RegClass,
    placeholder: Option<PhysReg>,
) -> Result<Option<PhysReg>> {
    let Some(node) = fields.take(key) else { return Ok(None) };
    match node.read(registers::physical)? {
        reg if class.contains(reg) || Some(reg) == placeholder => Ok(Some(reg)),
        reg => node.error(format!("'${}' is not in the class '{}'", reg.name(), class.name())),
    }
}

fn special_registers(info: &mut FunctionInfo, fields: &mut Fields<'_>) -> Result<()> {
    for (field, key, class, placeholder) in [
        (&mut info.scratch_rsrc_reg, "scratchRSrcReg", class::SGPR_128, reg::PRIVATE_RSRC_REG),
        (&mut info.frame_offset_reg, "frameOffsetReg", class::SGPR_32, reg::FP_REG),
        (&mut info.stack_ptr_offset_reg, "stackPtrOffsetReg", class::SGPR_32, reg::SP_REG),
    ] {
        *field = register_in(fields, key, class, Some(placeholder))?.unwrap_or(placeholder);
    }
    for (field, key) in [
        (&mut info.vgpr_for_agpr_copy, "vgprForAGPRCopy"),
        (&mut info.sgpr_for_exec_copy, "sgprForEXECCopy"),
        (&mut info.long_branch_reserved_reg, "longBranchReservedReg"),
    ] {
        *field = fields.read(key, registers::physical)?.or(*field).filter(|reg| reg.is_some());
    }
    info.spill_phys_vgprs = fields.read_each("spillPhysVGPRs", registers::physical)?;
    let whole_wave: indexmap::IndexSet<_> =
        fields.read_each("wwmReservedRegs", registers::physical)?.into_iter().collect();
    info.wwm_reserved_regs = whole_wave.into_iter().collect();
    Ok(())
}

/// The class of an input's register, and how many user and system SGPRs llc counts for it.
fn shape(input: Input) -> (RegClass, u32, u32) {
    use Input::*;
    match input {
        PrivateSegmentBuffer => (class::SGPR_128, 4, 0),
        DispatchPtr | QueuePtr | KernargSegmentPtr | DispatchId | FlatScratchInit | ImplicitBufferPtr => {
            (class::SREG_64, 2, 0)
        }
        ImplicitArgPtr => (class::SREG_64, 0, 0),
        PrivateSegmentSize | FirstKernargPreloadReg => (class::SGPR_32, 0, 0),
        WorkGroupIdX | WorkGroupIdY | WorkGroupIdZ | WorkGroupInfo | LdsKernelId | PrivateSegmentWaveByteOffset => {
            (class::SGPR_32, 0, 1)
        }
        WorkItemIdX | WorkItemIdY | WorkItemIdZ => (class::VGPR_32, 0, 0),
    }
}

fn arguments(info: &mut FunctionInfo, fields: &mut Fields<'_>) -> Result<()> {
    for &(input, key) in Input::KEYS {
        let Some(node) = fields.take(key) else { continue };
        let (class, user_sgprs, system_sgprs) = shape(input);
        info.arguments[input] = Some(node.into_fields()?.read_all(|fields| {
            let location = match register_in(fields, "reg", class, None)? {
                Some(reg) => ArgumentLocation::Reg(reg),
                None if input == Input::FirstKernargPreloadReg => {
                    return Error::at(fields.offset, "expected a register");
                }
                None => ArgumentLocation::Stack(fields.required("offset")?),
            };
            Ok(Argument { location, mask: fields.optional("mask")?.filter(|mask| *mask != u32::MAX) })
        })?);
        let preloaded = if input == Input::FirstKernargPreloadReg { info.num_kernarg_preload_sgprs } else { 0 };
        info.num_user_sgprs = info.num_user_sgprs.saturating_add(user_sgprs + preloaded);
        info.num_system_sgprs += system_sgprs;
    }
    Ok(())
}

fn mode(fields: &mut Fields<'_>) -> Result<Mode> {
    let mut bit = |key| fields.optional(key).map(|given| given.unwrap_or(true));
    Ok(Mode {
        ieee: bit("ieee")?,
        dx10_clamp: bit("dx10-clamp")?,
        fp32_input_denormals: bit("fp32-input-denormals")?,
        fp32_output_denormals: bit("fp32-output-denormals")?,
        fp64_fp16_input_denormals: bit("fp64-fp16-input-denormals")?,
        fp64_fp16_output_denormals: bit("fp64-fp16-output-denormals")?,
    })
}
