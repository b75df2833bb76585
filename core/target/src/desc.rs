//! What all instructions of one opcode share: operands, implicit registers and properties.

use bytemuck::{Pod, Zeroable};

use crate::blob::Span;
use crate::{Name, OperandInfo, PhysReg, tables};

/// The description of an opcode.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct InstDesc {
    flags: u64,
    target_flags: u64,
    operands: Span,
    implicit_uses: Span,
    implicit_defs: Span,
    operand_indexes: u32,
    sched_class: u16,
    num_defs: u8,
    size: u8,
}

impl InstDesc {
    /// The number of explicit operands, results included. A variadic instruction may have more.
    #[inline]
    pub fn num_operands(&self) -> usize {
        self.operands.len as usize
    }

    /// The number of explicit results, which come first.
    #[inline]
    pub fn num_defs(&self) -> usize {
        self.num_defs.into()
    }

    /// The explicit operands.
    #[inline]
    pub fn operands(&self) -> &'static [OperandInfo] {
        self.operands.of(tables::operands())
    }

    /// Where the operand of this name is, if there is one.
    #[inline]
    pub fn operand_index(&self, name: Name) -> Option<usize> {
        let index = tables::operand_indexes()[self.operand_indexes as usize + name as usize];
        (index != u8::MAX).then_some(index.into())
    }

    /// The registers that it always reads.
    #[inline]
    pub fn implicit_uses(&self) -> &'static [PhysReg] {
        self.implicit_uses.of(tables::implicit_regs())
    }

    /// The registers that it always writes.
    #[inline]
    pub fn implicit_defs(&self) -> &'static [PhysReg] {
        self.implicit_defs.of(tables::implicit_regs())
    }

    /// The encoding's size in bytes, without a literal; 0 if unknown.
    #[inline]
    pub fn size(&self) -> u32 {
        self.size.into()
    }

    /// The index for [`SchedModel::class`](crate::SchedModel::class).
    #[inline]
    pub fn sched_class(&self) -> usize {
        self.sched_class.into()
    }

    /// A direct branch that may fall through.
    #[inline]
    pub fn is_conditional_branch(&self) -> bool {
        self.is_branch() && !self.is_barrier() && !self.is_indirect_branch()
    }

    /// A direct branch that is always taken.
    #[inline]
    pub fn is_unconditional_branch(&self) -> bool {
        self.is_branch() && self.is_barrier() && !self.is_indirect_branch()
    }

    /// An image access of any generation.
    #[inline]
    pub fn is_image(&self) -> bool {
        self.is_mimg() || self.is_vimage() || self.is_vsample()
    }

    /// A vector memory access: buffer, image or flat.
    #[inline]
    pub fn is_vmem(&self) -> bool {
        self.is_mubuf() || self.is_mtbuf() || self.is_image() || self.is_flat()
    }

    /// An atomic, with or without a result.
    #[inline]
    pub fn is_atomic(&self) -> bool {
        self.is_atomic_ret() || self.is_atomic_no_ret()
    }

    flag_methods! { |desc: &Self| desc.flags;
        /// A GlobalISel opcode that instruction selection must replace.
        0 is_pre_isel,
        /// Takes explicit operands beyond those described.
        1 is_variadic,
        /// Has a result that may be left out.
        2 has_optional_def,
        /// Has no encoding of its own.
        3 is_pseudo,
        /// Emits no code.
        4 is_meta,
        /// Leaves the function.
        5 is_return,
        /// Leaves an exception-handling scope.
        6 is_eh_scope_return,
        /// Calls a function.
        7 is_call,
        /// Control never falls through it.
        8 is_barrier,
        /// Belongs to the instructions that end a block.
        9 is_terminator,
        /// A branch of any kind.
        10 is_branch,
        /// Branches to an address in a register.
        11 is_indirect_branch,
        /// A comparison.
        12 is_compare,
        /// Moves an immediate into a register.
        13 is_move_immediate,
        /// Moves a register into another.
        14 is_move_reg,
        /// Reinterprets its source.
        15 is_bitcast,
        /// Chooses between two values.
        16 is_select,
        /// The next instruction runs before it takes effect.
        17 has_delay_slot,
        /// A load that may be folded into its user.
        18 can_fold_as_load,
        /// May read memory.
        19 may_load,
        /// May write memory.
        20 may_store,
        /// May raise a floating-point exception.
        21 may_raise_fp_exception,
        /// Can be made conditional.
        22 is_predicable,
        /// Must not be copied.
        23 is_not_duplicable,
        /// Has effects that its operands and other flags do not show.
        24 has_unmodeled_side_effects,
        /// Two of its sources may be swapped.
        25 is_commutable,
        /// Has a form without the tied operand.
        26 is_convertible_to_three_address,
        /// Is expanded at the end of instruction selection.
        27 uses_custom_inserter,
        /// Is adjusted after instruction selection.
        28 has_post_isel_hook,
        /// A candidate for recomputing instead of spilling.
        29 is_rematerializable,
        /// Costs no more than a copy.
        30 is_as_cheap_as_a_move,
        /// Its sources' registers must not be renamed after allocation.
        31 has_extra_src_alloc_req,
        /// Its results' registers must not be renamed after allocation.
        32 has_extra_def_alloc_req,
        /// Acts like `REG_SEQUENCE`.
        33 is_reg_sequence_like,
        /// Acts like `EXTRACT_SUBREG`.
        34 is_extract_subreg_like,
        /// Acts like `INSERT_SUBREG`.
        35 is_insert_subreg_like,
        /// Must not come to depend on more control flow.
        36 is_convergent,
        /// An addition.
        37 is_add,
        /// A trap.
        38 is_trap,
        /// Its extra operands are results.
        39 variadic_operands_are_defs,
        /// Authenticates a pointer.
        40 is_authenticated,
    }

    flag_methods! { |desc: &Self| desc.target_flags;
        /// Runs on the scalar ALU.
        0 is_salu,
        /// Runs on the vector ALU.
        1 is_valu,
        /// Scalar, with one source.
        2 is_sop1,
        /// Scalar, with two sources.
        3 is_sop2,
        /// A scalar compare.
        4 is_sopc,
        /// Scalar, with a 16-bit immediate.
        5 is_sopk,
        /// Scalar program control.
        6 is_sopp,
        /// Vector, 32-bit encoding with one source.
        7 is_vop1,
        /// Vector, 32-bit encoding with two sources.
        8 is_vop2,
        /// Vector compare, 32-bit encoding.
        9 is_vopc,
        /// Vector, 64-bit encoding.
        10 is_vop3,
        /// Vector, packed encoding.
        12 is_vop3p,
        /// Interpolation before GFX11.
        13 is_vintrp,
        /// Selects parts of dwords.
        14 is_sdwa,
        /// Reads other lanes through data-parallel primitives.
        15 is_dpp,
        /// Transcendental.
        16 is_trans,
        /// An untyped buffer access.
        17 is_mubuf,
        /// A typed buffer access.
        18 is_mtbuf,
        /// A scalar memory access.
        19 is_smrd,
        /// An image access before GFX12.
        20 is_mimg,
        /// A GFX12 image access without a sampler.
        21 is_vimage,
        /// A GFX12 image access with a sampler.
        22 is_vsample,
        /// An export.
        23 is_exp,
        /// A flat, global or scratch access.
        24 is_flat,
        /// An LDS or GDS access.
        25 is_ds,
        /// A spill or restore pseudo.
        26 is_spill,
        /// A direct or parameter load from LDS.
        28 is_ldsdir,
        /// Interpolation from GFX11 on.
        29 is_vinterp,
        /// Dual issue in the 96-bit encoding.
        30 is_vopd3,
        /// Counted by `vmcnt`.
        32 uses_vm_cnt,
        /// Counted by `expcnt`.
        33 uses_exp_cnt,
        /// Counted by `lgkmcnt`.
        34 uses_lgkm_cnt,
        /// Needs whole-quad mode.
        35 is_wqm,
        /// Must not run in whole-quad mode.
        36 is_disable_wqm,
        /// An image gather.
        37 is_gather4,
        /// Counted by `tensorcnt`.
        38 uses_tensor_cnt,
        /// A scalar memory write.
        39 is_scalar_store,
        /// Its size does not depend on its operands.
        40 is_fixed_size,
        /// Counted by `asynccnt`.
        41 uses_async_cnt,
        /// VOP3 with `op_sel`.
        42 has_vop3_op_sel,
        /// May be an atomic access.
        43 is_maybe_atomic,
        /// Its clamp bit limits a float.
        45 has_fp_clamp,
        /// Its clamp bit saturates an integer.
        46 has_int_clamp,
        /// Clamps the low half of its result.
        47 clamps_lo,
        /// Clamps the high half of its result.
        48 clamps_hi,
        /// Works on packed pairs.
        49 is_packed,
        /// A buffer access with 16-bit data.
        50 is_d16_buf,
        /// A `GLOBAL_` access.
        51 is_flat_global,
        /// Uses the double-precision rounding mode.
        52 uses_fp_dp_rounding,
        /// A floating-point atomic.
        53 is_fp_atomic,
        /// A matrix instruction or an AGPR move.
        54 is_mai,
        /// A dot product.
        55 is_dot,
        /// A `SCRATCH_` access.
        56 is_flat_scratch,
        /// An atomic that returns nothing.
        57 is_atomic_no_ret,
        /// An atomic that returns the old value.
        58 is_atomic_ret,
        /// A wave matrix multiply-accumulate.
        59 is_wmma,
        /// Does not read the source that is tied to its result.
        60 is_tied_source_not_read,
        /// Its result may differ between lanes whatever its sources.
        61 is_never_uniform,
        /// A global wave sync operation.
        62 is_gws,
        /// A sparse wave matrix multiply-accumulate.
        63 is_swmmac,
    }
}
