//! What a subtarget can do, where passes ask often or the answer takes more than one feature.

use crate::{Feature, Generation, Opcode, Os, Subtarget, op};

impl Subtarget {
    /// The runtime is HSA.
    #[inline]
    pub fn is_amd_hsa(&self) -> bool {
        self.os == Os::AmdHsa
    }

    /// The runtime is PAL.
    #[inline]
    pub fn is_amd_pal(&self) -> bool {
        self.os == Os::AmdPal
    }

    /// The runtime is Mesa.
    #[inline]
    pub fn is_mesa3d(&self) -> bool {
        self.os == Os::Mesa3d
    }

    /// Vector tuples must start at an even register.
    #[inline]
    pub fn needs_aligned_vgprs(&self) -> bool {
        self.has(Feature::VgprAlign2)
    }

    /// The stack is accessed with `SCRATCH_` instructions instead of buffer ones.
    #[inline]
    pub fn uses_flat_scratch(&self) -> bool {
        self.has(Feature::ArchitectedFlatScratch)
            || (self.has(Feature::EnableFlatScratch) && self.has(Feature::FlatScratchInsts))
    }

    /// The hardware sets up the flat scratch base.
    #[inline]
    pub fn has_architected_flat_scratch(&self) -> bool {
        self.has(Feature::ArchitectedFlatScratch)
    }

    /// Workgroup ids arrive in trap registers.
    #[inline]
    pub fn has_architected_sgprs(&self) -> bool {
        self.has(Feature::ArchitectedSgprs)
    }

    /// There are flat instructions.
    #[inline]
    pub fn has_flat_address_space(&self) -> bool {
        self.has(Feature::FlatAddressSpace)
    }

    /// There are `SCRATCH_` instructions.
    #[inline]
    pub fn has_flat_scratch_insts(&self) -> bool {
        self.has(Feature::FlatScratchInsts)
    }

    /// A scratch access may be addressed by its offset alone.
    #[inline]
    pub fn has_flat_scratch_st_mode(&self) -> bool {
        self.has(Feature::FlatScratchInsts) && (self.has(Feature::Gfx103Insts) || self.has(Feature::Gfx940Insts))
    }

    /// A scratch access may add an SGPR and a VGPR.
    #[inline]
    pub fn has_flat_scratch_svs_mode(&self) -> bool {
        self.has(Feature::Gfx940Insts) || self.has(Feature::Gfx11Insts)
    }

    /// Such an access goes wrong if the sum carries out of the low two bits.
    #[inline]
    pub fn has_flat_scratch_svs_swizzle_bug(&self) -> bool {
        self.generation == Generation::Gfx11
    }

    /// `$flat_scr` holds an address, not an offset and a size.
    #[inline]
    pub fn flat_scratch_is_pointer(&self) -> bool {
        self.generation >= Generation::Gfx9
    }

    /// The registers in a scratch address may be negative.
    #[inline]
    pub fn has_signed_scratch_offsets(&self) -> bool {
        self.generation >= Generation::Gfx12
    }

    /// Buffer accesses to the stack are bounds-checked.
    #[inline]
    pub fn private_memory_is_range_checked(&self) -> bool {
        self.generation < Generation::Gfx9
    }

    /// Buffer accesses may take a 64-bit address.
    #[inline]
    pub fn has_addr64(&self) -> bool {
        self.generation < Generation::VolcanicIslands
    }

    /// There are AGPRs and matrix instructions.
    #[inline]
    pub fn has_mai_insts(&self) -> bool {
        self.has(Feature::MaiInsts)
    }

    /// It has gfx90a's instructions, and one file for VGPRs and AGPRs.
    #[inline]
    pub fn has_gfx90a_insts(&self) -> bool {
        self.has(Feature::Gfx90aInsts)
    }

    /// It has gfx940's instructions.
    #[inline]
    pub fn has_gfx940_insts(&self) -> bool {
        self.has(Feature::Gfx940Insts)
    }

    /// It has gfx950's instructions.
    #[inline]
    pub fn has_gfx950_insts(&self) -> bool {
        self.has(Feature::Gfx950Insts)
    }

    /// It has GFX10.3's instructions.
    #[inline]
    pub fn has_gfx10_3_insts(&self) -> bool {
        self.has(Feature::Gfx103Insts)
    }

    /// It has gfx1250's instructions.
    #[inline]
    pub fn has_gfx1250_insts(&self) -> bool {
        self.has(Feature::Gfx1250Insts)
    }

    /// There are vector additions that write no carry.
    #[inline]
    pub fn has_add_no_carry(&self) -> bool {
        self.has(Feature::AddNoCarryInsts)
    }

    /// There is `V_MOV_B64`.
    #[inline]
    pub fn has_mov_b64(&self) -> bool {
        self.has(Feature::Gfx940Insts) || self.has(Feature::Gfx1250Insts)
    }

    /// There is `V_PK_MOV_B32`.
    #[inline]
    pub fn has_pk_mov_b32(&self) -> bool {
        self.has(Feature::Gfx90aInsts)
    }

    /// VOP3 instructions may take a literal.
    #[inline]
    pub fn has_vop3_literal(&self) -> bool {
        self.has(Feature::Vop3Literal)
    }

    /// VOP3 instructions have DPP forms.
    #[inline]
    pub fn has_vop3_dpp(&self) -> bool {
        self.generation >= Generation::Gfx11
    }

    /// Literals may be 64 bits wide.
    #[inline]
    pub fn has_64bit_literals(&self) -> bool {
        self.has(Feature::Literals64Bit)
    }

    /// 1/(2π) is an inline constant.
    #[inline]
    pub fn has_inv_2pi_inline_imm(&self) -> bool {
        self.has(Feature::Inv2piInlineImm)
    }

    /// There are 16-bit instructions.
    #[inline]
    pub fn has_16bit_insts(&self) -> bool {
        self.has(Feature::Insts16Bit)
    }

    /// Instructions can name halves of VGPRs.
    #[inline]
    pub fn has_true16_insts(&self) -> bool {
        self.has(Feature::True16)
    }

    /// 16-bit values are allocated to halves of VGPRs.
    #[inline]
    pub fn uses_real_true16(&self) -> bool {
        self.has(Feature::True16) && self.has(Feature::RealTrue16)
    }

    /// There is `S_CMP_EQ_U64`.
    #[inline]
    pub fn has_scalar_compare_eq64(&self) -> bool {
        self.generation >= Generation::VolcanicIslands
    }

    /// There is `S_MUL_HI_U32`.
    #[inline]
    pub fn has_scalar_mul_hi(&self) -> bool {
        self.generation >= Generation::Gfx9
    }

    /// DPP can broadcast between rows.
    #[inline]
    pub fn has_dpp_broadcasts(&self) -> bool {
        self.has(Feature::Dpp) && self.generation < Generation::Gfx10
    }

    /// DPP can shift across the whole wave.
    #[inline]
    pub fn has_dpp_wave_shifts(&self) -> bool {
        self.has(Feature::Dpp) && self.generation < Generation::Gfx10
    }

    /// Vectors are indexed by `S_SET_GPR_IDX_ON`, not by `V_MOVREL`.
    #[inline]
    pub fn uses_vgpr_index_mode(&self) -> bool {
        self.has(Feature::VgprIndexMode) && !self.has(Feature::Movrel)
    }

    /// LDS accesses read their bound from `$m0`.
    #[inline]
    pub fn lds_needs_m0_init(&self) -> bool {
        self.generation < Generation::Gfx9
    }

    /// Memory accesses may be replayed after a page fault.
    #[inline]
    pub fn xnack_enabled(&self) -> bool {
        self.has(Feature::XnackSupport) && self.xnack != Some(false)
    }

    /// Registers may be protected by ECC.
    #[inline]
    pub fn sramecc_enabled(&self) -> bool {
        self.has(Feature::SrameccSupport) && self.sramecc != Some(false)
    }

    /// A 16-bit load leaves the other half of its register alone.
    #[inline]
    pub fn d16_preserves_unused_bits(&self) -> bool {
        self.generation >= Generation::Gfx9 && !self.sramecc_enabled()
    }

    /// How many different SGPRs and literals a vector instruction may read.
    pub fn constant_bus_limit(&self, opcode: Opcode) -> u32 {
        if self.generation < Generation::Gfx10 || is_wide_shift(opcode) { 1 } else { 2 }
    }

    /// The stack's alignment in bytes.
    pub fn stack_alignment(&self) -> u32 {
        16
    }

    /// The widest buffer access to the stack, in bytes.
    pub fn max_private_element_size(&self) -> u32 {
        let sizes = [(Feature::MaxPrivateElementSize16, 16), (Feature::MaxPrivateElementSize8, 8)];
        sizes.iter().find(|entry| self.has(entry.0)).map_or(4, |entry| entry.1)
    }

    /// The most scratch memory that a wave can have, in bytes.
    pub fn max_wave_scratch_size(&self) -> u32 {
        let (granule, field_bits) = match self.generation {
            Generation::Gfx12 => (256, 18),
            Generation::Gfx11 => (256, 15),
            _ => (1024, 13),
        };
        granule * ((1 << field_bits) - 1)
    }

    /// How many high bits of a stack address are known to be zero.
    pub fn frame_index_high_zero_bits(&self) -> u32 {
        self.max_wave_scratch_size().leading_zeros() + self.wave_size_log2()
    }

    /// The largest immediate offset of a buffer access.
    pub fn max_buffer_offset(&self) -> u32 {
        if self.generation >= Generation::Gfx12 { (1 << 23) - 1 } else { (1 << 12) - 1 }
    }

    /// The width of a flat access's signed immediate offset.
    pub fn flat_offset_bits(&self) -> u32 {
        match self.generation {
            Generation::Gfx10 => 12,
            Generation::Gfx12 => 24,
            _ => 13,
        }
    }

    /// How many separate address registers an image instruction may have.
    pub fn max_nsa_size(&self, has_sampler: bool) -> u32 {
        match self.isa_version() {
            [10, (3..), _] => 13,
            [10 | 11, ..] => 5,
            [(12..), ..] => 5 - u32::from(has_sampler),
            _ => 0,
        }
    }

    /// How many SGPRs the launcher can fill for a kernel.
    pub fn max_user_sgprs(&self) -> u32 {
        if self.has_gfx1250_insts() { 32 } else { 16 }
    }

    /// How many SGPRs a function's special inputs can take: 16 user, 5 system and 1 for the LDS kernel id.
    pub fn max_preloaded_sgprs(&self) -> u32 {
        22
    }
}

/// The 64-bit shifts, which keep a single constant-bus slot on every generation.
fn is_wide_shift(opcode: Opcode) -> bool {
    if opcode.desc().is_pseudo() {
        return matches!(
            opcode,
            op::V_LSHLREV_B64_e64
                | op::V_LSHRREV_B64_e64
                | op::V_ASHRREV_I64_e64
                | op::V_LSHL_B64_e64
                | op::V_LSHR_B64_e64
                | op::V_ASHR_I64_e64
        );
    }
    // Real encodings have no constants.
    let shifts = ["V_LSHLREV_B64_", "V_LSHRREV_B64_", "V_ASHRREV_I64_"];
    let encoding = shifts.iter().find_map(|shift| opcode.name().strip_prefix(shift));
    matches!(encoding, Some("gfx10" | "e64_gfx11" | "e32_gfx12" | "e64_gfx12"))
}
