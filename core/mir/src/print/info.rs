//! `machineFunctionInfo`.

use super::Printer;
use super::head::reg_name;
use crate::info::{ArgumentLocation, Input, Mode};

impl Printer<'_> {
    pub(super) fn function_info(&mut self) {
        let info = &self.f.info;
        self.text("machineFunctionInfo:\n");
        self.optional("  explicitKernArgSize", info.explicit_kernarg_size, 0);
        self.required("  maxKernArgAlign", info.max_kernarg_align.bytes());
        self.optional("  ldsSize", info.lds_size, 0);
        self.optional("  gdsSize", info.gds_size, 0);
        self.optional("  dynLDSAlign", info.dyn_lds_align.bytes(), 1);
        self.optional("  isEntryFunction", info.is_entry_function, false);
        // llc never fills this one in.
        self.optional("  isChainFunction", false, false);
        self.optional("  noSignedZerosFPMath", info.no_signed_zeros_fp_math, false);
        self.optional("  memoryBound", info.memory_bound, false);
        self.optional("  waveLimiter", info.wave_limiter, false);
        self.optional("  hasSpilledSGPRs", info.has_spilled_sgprs, false);
        self.optional("  hasSpilledVGPRs", info.has_spilled_vgprs, false);
        self.optional("  numWaveDispatchSGPRs", info.num_wave_dispatch_sgprs, 0);
        self.optional("  numWaveDispatchVGPRs", info.num_wave_dispatch_vgprs, 0);
        self.optional("  scratchRSrcReg", &*reg_name(Some(info.scratch_rsrc_reg)), "$private_rsrc_reg");
        self.optional("  frameOffsetReg", &*reg_name(Some(info.frame_offset_reg)), "$fp_reg");
        self.optional("  stackPtrOffsetReg", &*reg_name(Some(info.stack_ptr_offset_reg)), "$sp_reg");
        self.optional("  bytesInStackArgArea", info.bytes_in_stack_arg_area, 0);
        self.optional("  returnsVoid", info.returns_void, true);
        self.arguments();
        self.optional("  psInputAddr", info.ps_input_addr, 0);
        self.optional("  psInputEnable", info.ps_input_enable, 0);
        self.optional("  maxMemoryClusterDWords", info.max_memory_cluster_dwords, 8);
        self.mode(info.mode);
        self.optional("  highBitsOf32BitAddress", info.high_bits_of_32bit_address, 0);
        self.optional("  occupancy", info.occupancy, 0);
        for (key, regs) in
            [("  spillPhysVGPRs", &info.spill_phys_vgprs), ("  wwmReservedRegs", &info.wwm_reserved_regs)]
        {
            if !regs.is_empty() {
                self.sequence(key, regs, |p, reg| _ = p.text("    - '").reg((*reg).into()).text("'\n"));
            }
        }
        if let Some(index) = info.scavenge_slot {
            self.key("  scavengeFI").text("'").unnamed_frame_index(index).text("'\n");
        }
        self.optional("  vgprForAGPRCopy", &*reg_name(info.vgpr_for_agpr_copy), "");
        self.optional("  sgprForEXECCopy", &*reg_name(info.sgpr_for_exec_copy), "");
        self.optional("  longBranchReservedReg", &*reg_name(info.long_branch_reserved_reg), "");
        self.optional("  hasInitWholeWave", info.has_init_whole_wave, false);
        self.optional("  dynamicVGPRBlockSize", info.dynamic_vgpr_block_size, 0);
        self.optional("  scratchReservedForDynamicVGPRs", info.scratch_reserved_for_dynamic_vgprs, 0);
        self.optional("  numKernargPreloadSGPRs", info.num_kernarg_preload_sgprs, 0);
        self.optional("  isWholeWaveFunction", info.is_whole_wave_function, false);
    }

    fn arguments(&mut self) {
        let arguments = &self.f.info.arguments;
        let mut given = Input::KEYS.iter().filter_map(|(input, key)| Some((key, arguments[*input]?))).peekable();
        if given.peek().is_some() {
            self.text("  argumentInfo:\n");
        }
        for (key, argument) in given {
            self.text("    ").key(key).flow_mapping(|flow| {
                match argument.location {
                    ArgumentLocation::Reg(reg) => _ = flow.key("reg").text("'").reg(reg.into()).text("'"),
                    ArgumentLocation::Stack(offset) => flow.required("offset", offset),
                }
                if let Some(mask) = argument.mask {
                    flow.required("mask", mask);
                }
            });
        }
    }

    fn mode(&mut self, mode: Mode) {
        if self.shows(mode == Mode::default()) {
            self.text("  mode:\n");
            self.optional("    ieee", mode.ieee, true);
            self.optional("    dx10-clamp", mode.dx10_clamp, true);
            self.optional("    fp32-input-denormals", mode.fp32_input_denormals, true);
            self.optional("    fp32-output-denormals", mode.fp32_output_denormals, true);
            self.optional("    fp64-fp16-input-denormals", mode.fp64_fp16_input_denormals, true);
            self.optional("    fp64-fp16-output-denormals", mode.fp64_fp16_output_denormals, true);
        }
    }
}
