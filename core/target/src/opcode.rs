//! Opcodes and the relations between them.

use bytemuck::{Pod, Zeroable};

use crate::generated::columns::{Predicate, Relation};
use crate::names::Names;
use crate::{InstDesc, NUM_OPCODES, Name, op, tables};

/// An instruction's opcode, by LLVM's number. The constants are in [`op`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Opcode(pub u16);

display_by_name!(Opcode);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    desc: u32,
    related: u32,
    predicates: u32,
}

#[inline]
fn names() -> Names {
    Names(tables::opcode_name_starts(), tables::opcode_name_slots())
}

macro_rules! relations {
    ($($(#[$doc:meta])+ $name:ident,)+) => {
        $($(#[$doc])+
        #[inline]
        pub fn $name(self) -> Option<Opcode> {
            self.related(Relation::$name)
        })+
    };
}

macro_rules! predicates {
    ($($(#[$doc:meta])+ $name:ident,)+) => {
        $($(#[$doc])+
        #[inline]
        pub fn $name(self) -> bool {
            self.row().predicates >> Predicate::$name as u32 & 1 != 0
        })+
    };
}

impl Opcode {
    /// Every opcode, in order.
    pub fn all() -> impl Iterator<Item = Opcode> {
        (0..NUM_OPCODES as u16).map(Opcode)
    }

    /// The name, as MIR spells it.
    #[inline]
    pub fn name(self) -> &'static str {
        names().get(self.0)
    }

    /// The opcode that MIR spells so.
    #[inline]
    pub fn from_name(name: &str) -> Option<Opcode> {
        names().find(name).map(Opcode)
    }

    /// The operands and properties.
    #[inline]
    pub fn desc(self) -> &'static InstDesc {
        &tables::descriptors()[self.row().desc as usize]
    }

    /// Where the operand of this name is, if the opcode has one.
    #[inline]
    pub fn operand_index(self, name: Name) -> Option<usize> {
        self.desc().operand_index(name)
    }

    /// Whether the opcode has an operand of this name.
    #[inline]
    pub fn has_operand(self, name: Name) -> bool {
        self.operand_index(name).is_some()
    }

    /// The name of the operand at `index`, if it has one.
    #[inline]
    pub fn operand_name(self, index: usize) -> Option<Name> {
        self.desc().operands().get(index)?.name()
    }

    /// Whether this is one of GlobalISel's target-independent `G_` opcodes.
    /// [`InstDesc::is_pre_isel`] also covers the target's own and the `G_ASSERT_` hints.
    #[inline]
    pub fn is_generic(self) -> bool {
        (op::G_ADD..=op::G_UBFX).contains(&self)
    }

    /// Whether AMDGPU defines the opcode, unlike `COPY`, `PHI` or `G_ADD`.
    #[inline]
    pub fn is_target_specific(self) -> bool {
        self > op::G_UBFX
    }

    relations! {
        /// The 32-bit encoding of a VOP3 instruction.
        e32,
        /// The VOP3 encoding of a 32-bit vector instruction.
        e64,
        /// The DPP form of a 32-bit encoding.
        dpp32,
        /// The DPP form of a VOP3 encoding.
        dpp64,
        /// The form with reversed sources: `V_SUBREV` for `V_SUB`.
        commute_rev,
        /// The form whose sources this one reverses: `V_SUB` for `V_SUBREV`.
        commute_orig,
        /// The SDWA form.
        sdwa,
        /// The plain form of an SDWA instruction.
        basic_from_sdwa,
        /// For a scratch access addressed by a VGPR, the one addressed by an SGPR.
        scratch_ss_from_sv,
        /// For a scratch access addressed by an SGPR, the one addressed by its offset alone.
        scratch_st_from_ss,
        /// For a scratch access addressed by an SGPR, the one addressed by a VGPR.
        scratch_sv_from_ss,
        /// For a scratch access addressed by both an SGPR and a VGPR, the one addressed by a VGPR.
        scratch_sv_from_svs,
        /// The form of a global access with a scalar base.
        global_saddr,
        /// The form of a global access without a scalar base.
        global_vaddr,
        /// The `ADDR64` form of an `OFFSET` buffer access.
        addr64,
        /// The opcode itself, if it is an `ADDR64` buffer access.
        if_addr64,
        /// The scalar compare with a 16-bit immediate.
        sopk,
        /// The `V_CMPX` that writes only `$exec`.
        vcmpx_no_sdst,
        /// The `V_CMPX` of a `V_CMP`.
        vcmpx_from_vcmp,
        /// For an MFMA with a tied accumulator, the one with an early-clobber result.
        mfma_early_clobber,
        /// For an MFMA whose accumulator and result are VGPRs, the one on AGPRs.
        mfma_agpr_form,
        /// The branch that is padded with `s_nop`.
        sopp_with_relaxation,
        /// For a WMMA with a tied accumulator, the untied one.
        wmma_three_address,
        /// For an untied WMMA, the one with a tied accumulator.
        wmma_two_address,
        /// For a plain `OFFEN` buffer load or store, the one without a VGPR address.
        buffer_offset_form,
        /// For a plain `OFFSET` buffer load or store, the one with a VGPR address.
        buffer_offen_form,
    }

    predicates! {
        /// Whether it works on 16-bit halves of VGPRs.
        is_true16,
        /// Whether it is a dual-issue instruction.
        is_vopd,
        /// Whether it is a real encoding of a multiply-accumulate.
        is_mac,
        /// Whether it is a double-precision MFMA.
        is_dgemm,
        /// Whether it is an MFMA that runs on gfx940's XDL unit.
        is_gfx940_xdl,
        /// Whether it is a scalar access through a buffer resource.
        is_smem_buffer,
        /// Whether it is a MUBUF access with a VGPR address.
        mubuf_has_vaddr,
        /// Whether it is a MUBUF access with a resource.
        mubuf_has_srsrc,
        /// Whether it is a MUBUF access with a scalar offset.
        mubuf_has_soffset,
        /// Whether it is a MUBUF load that also returns a fault status.
        mubuf_has_tfe,
        /// Whether it is a MUBUF cache invalidation.
        is_buffer_invalidate,
        /// Whether it is an MTBUF access with a VGPR address.
        mtbuf_has_vaddr,
        /// Whether it is an MTBUF access with a resource.
        mtbuf_has_srsrc,
        /// Whether it is an MTBUF access with a scalar offset.
        mtbuf_has_soffset,
        /// Whether it is a real VOP3 encoding of a compare with DPP.
        is_vopc64_dpp,
        /// Whether it works on pairs of 32-bit floats.
        is_packed_fp32,
        /// Whether it is a WMMA that runs on the XDL unit.
        is_wmma_xdl,
        /// Whether it is a real encoding of `V_PERMLANE16` or `V_PERMLANEX16`.
        is_permlane16,
        /// Whether it is one of the target's own atomics for GlobalISel.
        is_generic_atomic,
        /// Whether it has 32-bit operands and yet runs on the double-precision unit under DPP.
        is_dp_alu_dpp_32bit,
        /// Whether it runs on the double-precision multiply-accumulate unit.
        is_dp_macc,
        /// Whether it is a real encoding of an asynchronous store from LDS.
        is_async_store,
        /// Whether it is a real encoding of a tensor store from LDS.
        is_tensor_store,
        /// Whether it is a real VOP3 encoding of a conversion from 8-bit floats.
        is_cvt_f32_fp8_e64,
    }

    #[inline]
    fn row(self) -> &'static Row {
        &tables::opcodes()[usize::from(self.0)]
    }

    #[inline]
    fn related(self, relation: Relation) -> Option<Opcode> {
        // Stored as the distance plus 0x8000, which leaves 0 to mean none.
        let step = tables::related_opcodes()[self.row().related as usize + relation as usize];
        (step != 0).then(|| Opcode(self.0.wrapping_add(step ^ 0x8000)))
    }
}
