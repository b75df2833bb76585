//! The registers that calling conventions preserve, and those that address a function's frame.

use mird_ir::{Attr, CallingConv};
use mird_mir::{Frame, Function};
use mird_target::{NamedMask, PhysReg, Subtarget, mask, reg};

/// Where a call leaves the address to return to.
pub const RETURN_ADDRESS: PhysReg = reg::SGPR30_SGPR31;
/// Holds the incoming stack pointer in a function that realigns its stack.
pub const BASE_POINTER: PhysReg = reg::SGPR34;

/// The registers that a call of this convention preserves, or `None` if it cannot be called.
pub fn call_mask(subtarget: &Subtarget, convention: CallingConv) -> Option<NamedMask> {
    let (plain, with_agprs) = match convention {
        CallingConv::C | CallingConv::Fast | CallingConv::Cold => (mask::CSR_AMDGPU, mask::CSR_AMDGPU_GFX90AINSTS),
        CallingConv::AmdgpuGfx | CallingConv::AmdgpuGfxWholeWave => {
            (mask::CSR_AMDGPU_SI_GFX, mask::CSR_AMDGPU_SI_GFX_GFX90AINSTS)
        }
        // A chain call never returns, so nothing that it changes is seen.
        _ => return convention.is_chain().then_some(mask::AMDGPU_ALLVGPRS),
    };
    Some(if subtarget.has_gfx90a_insts() { with_agprs } else { plain })
}

/// The registers that the function must leave as it found them, in the order in which it saves them.
pub fn callee_saved(f: &Function) -> &[PhysReg] {
    f.callee_saved.as_deref().unwrap_or_else(|| match f.calling_conv {
        CallingConv::AmdgpuCsChainPreserve => mask::CSR_AMDGPU_CS_CHAINPRESERVE.callee_saved(),
        convention => call_mask(&f.subtarget, convention).map_or(&[], NamedMask::callee_saved),
    })
}

/// Whether the function's frame starts at offset 0 of the wave's scratch memory.
pub fn is_bottom_of_stack(f: &Function) -> bool {
    f.info.is_entry_function || f.info.is_chain_function
}

/// Whether the function's attributes allow its prologue to align the frame further.
pub fn can_realign_stack(f: &Function) -> bool {
    !f.ir().attributes.has_string("no-realign-stack")
}

/// Whether the frame needs more alignment than the caller gives, and so [`BASE_POINTER`].
pub fn has_base_pointer(f: &Function) -> bool {
    !is_bottom_of_stack(f)
        && (f.frame.max_align > Frame::STACK_ALIGN
            || f.ir().attributes.has(Attr::StackAlign)
            || f.ir().attributes.has_string("stackrealign"))
}

/// Whether the prologue aligns the frame.
pub fn realigns_stack(f: &Function) -> bool {
    has_base_pointer(f) && can_realign_stack(f)
}

/// Whether the frame needs a stack pointer even if the function makes no call.
pub fn frame_needs_stack_pointer(f: &Function) -> bool {
    f.frame.has_variable_sized_objects() || f.frame.has_stack_map || f.frame.has_patch_point
}

/// Whether the trap handler may save dynamically allocated VGPRs below the function's frame.
pub fn may_reserve_scratch_for_vgprs(f: &Function) -> bool {
    f.info.dynamic_vgpr_block_size != 0 && (f.calling_conv.is_kernel() || f.calling_conv == CallingConv::AmdgpuCs)
}

/// Whether the function addresses its frame from a frame pointer.
pub fn has_frame_pointer(f: &Function) -> bool {
    // Offsets are unsigned, so a caller cannot reach its own objects from the raised stack pointer.
    if f.frame.has_calls && !is_bottom_of_stack(f) {
        return f.frame.stack_size != 0;
    }
    let is_requested = match f.ir().attributes.string("frame-pointer") {
        Some("all") => true,
        Some("non-leaf" | "non-leaf-no-reserve") => f.frame.has_calls,
        _ => false,
    };
    is_requested
        || (frame_needs_stack_pointer(f) && !f.info.is_chain_function)
        || f.frame.is_frame_address_taken
        || realigns_stack(f)
        || may_reserve_scratch_for_vgprs(f)
}

/// The register that stack objects are addressed from, or `None` if their offsets are absolute.
pub fn frame_register(f: &Function) -> Option<PhysReg> {
    if has_frame_pointer(f) {
        Some(f.info.frame_offset_reg)
    } else {
        (!is_bottom_of_stack(f)).then_some(f.info.stack_ptr_offset_reg)
    }
}
