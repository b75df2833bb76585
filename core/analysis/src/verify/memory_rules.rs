//! AMDGPU's rules for the operands of memory and image instructions.

use mird_isa::is_agpr;
use mird_mir::{Function, InstRef, RegOperand};
use mird_target::{Feature, Generation, ImageBase, ImageDim, Name, op, reg};

use super::Check;

/// The bit of `cpol` that scales the offset by the size of the access.
const SCALE_OFFSET: i64 = 1 << 11;

pub(super) fn check(inst: InstRef<'_>) -> Check {
    let (f, desc, subtarget) = (inst.function, inst.desc(), &*inst.function.subtarget);
    if !(desc.may_load() || desc.may_store() || desc.is_image() || desc.is_ds()) || desc.is_spill() {
        return Ok(());
    }
    let is_set = |name| inst.imm(name).is_some_and(|value| value != 0);
    require!(
        !(desc.is_flat() && is_set(Name::Offset)) || subtarget.has(Feature::FlatInstOffsets),
        "a flat access has no offset on this processor"
    );
    require!(!(desc.is_ds() && is_set(Name::Gds)) || subtarget.has(Feature::Gds), "this processor has no GDS");
    if desc.is_smrd() && desc.may_store() && subtarget.generation() == Generation::VolcanicIslands {
        require!(
            inst.reg(Name::Soffset).is_none_or(|offset| offset.reg == reg::M0),
            "a scalar store takes its offset from $m0"
        );
    }
    if inst.imm(Name::Cpol).is_some_and(|policy| policy & SCALE_OFFSET != 0) {
        let has = |name| inst.opcode().has_operand(name);
        let is_indexed = desc.is_flat() && has(Name::Vaddr) && (desc.is_flat_scratch() || has(Name::Saddr));
        let scales = is_indexed || (desc.is_smrd() && !inst.opcode().is_smem_buffer());
        require!(scales && subtarget.has_gfx1250_insts(), "the offset cannot be scaled");
    }
    let must_be_even = match inst.opcode() {
        op::DS_GWS_INIT | op::DS_GWS_SEMA_BR | op::DS_GWS_BARRIER => inst.reg(Name::Data0),
        _ => inst.reg(Name::Vaddr).filter(|_| desc.is_mimg()),
    };
    let is_even = must_be_even.is_none_or(|operand| starts_even(f, operand));
    require!(is_even || !subtarget.needs_aligned_vgprs(), "the data or address must be in an even-aligned register");
    if desc.is_image() {
        image(inst)?;
    }
    register_files(inst)
}

/// Whether an operand is sure to start at an even register.
pub(super) fn starts_even(f: &Function, operand: RegOperand) -> bool {
    match operand.phys() {
        Some(reg) => reg.index().is_multiple_of(2),
        None => {
            let is_aligned =
                f.class_of(operand.reg).is_some_and(|class| class.dwords() > 1 && class.alignment_in_dwords() > 1);
            is_aligned && (operand.sub.is_none() || (operand.sub.offset() / 32).is_multiple_of(2))
        }
    }
}

fn register_files(inst: InstRef<'_>) -> Check {
    let (f, desc) = (inst.function, inst.desc());
    let names = [Name::Vdst, if desc.is_ds() { Name::Data0 } else { Name::Vdata }, Name::Data1];
    let files = || names.iter().filter_map(|name| inst.reg(*name)).map(|operand| is_agpr(f, operand.reg));
    if files().any(|in_agprs| in_agprs) {
        require!(f.subtarget.has_gfx90a_insts(), "a memory access cannot reach AGPRs on this processor");
        require!(files().all(|in_agprs| in_agprs), "the data and the result must all be in VGPRs or all in AGPRs");
    }
    Ok(())
}

fn dwords_at(inst: InstRef<'_>, index: usize) -> u32 {
    inst.function.subtarget.operand_class(inst.opcode(), index).map_or(0, |class| class.dwords())
}

fn image(inst: InstRef<'_>) -> Check {
    let (desc, subtarget) = (inst.desc(), &*inst.function.subtarget);
    let is_set = |name| inst.imm(name).is_some_and(|value| value != 0);
    require!(
        !inst.memory().is_empty() || !(desc.may_load() || desc.may_store()),
        "an image access needs a memory operand"
    );
    if let Some((mask, data)) = inst.imm(Name::Dmask).zip(inst.find(Name::Vdata)).filter(|_| !desc.may_store()) {
        let values = if desc.is_gather4() { 4 } else { mask.count_ones() };
        let is_packed = is_set(Name::D16) && !subtarget.has(Feature::UnpackedD16Vmem);
        let dwords = values.div_ceil(1 + u32::from(is_packed)) + u32::from(is_set(Name::Lwe) || is_set(Name::Tfe));
        require!(dwords <= dwords_at(inst, data.index), "the result's register cannot hold {dwords} dwords");
    }
    let (Some(dim), Some(info)) = (inst.imm(Name::Dim), inst.opcode().image_info()) else { return Ok(()) };
    let Some(dim) = ImageDim::from_encoding(dim) else { return Err(format!("{dim} is not an image dimension")) };
    let resource = desc.operand_index(if desc.is_mimg() { Name::Srsrc } else { Name::Rsrc });
    let Some((first, end)) = desc.operand_index(Name::Vaddr0).zip(resource) else { return Ok(()) };
    let is_16bit = if subtarget.has(Feature::R128A16) {
        is_set(Name::R128)
    } else {
        subtarget.has(Feature::A16) && is_set(Name::A16)
    };
    let needed = address_dwords(info.base(), dim, is_16bit, subtarget.has(Feature::G16));
    let fits = match (end - first) as u32 {
        ..=1 => dwords_at(inst, first) == if needed > 12 { 16 } else { needed },
        count if subtarget.has(Feature::PartialNsaEncoding) && needed > subtarget.max_nsa_size(desc.is_vsample()) => {
            count - 1 + dwords_at(inst, end - 1) == needed
        }
        count => count == needed,
    };
    require!(fits, "the image's address must have {needed} dwords");
    Ok(())
}

fn address_dwords(base: &ImageBase, dim: ImageDim, is_16bit: bool, has_g16: bool) -> u32 {
    let components = u32::from(base.has_coordinates()) * dim.coordinates() + u32::from(base.has_lod_clamp_or_mip());
    let gradients = match u32::from(base.has_gradients()) * dim.gradients() {
        count if base.is_g16() || (is_16bit && !has_g16) => (count / 2).next_multiple_of(2),
        count => count,
    };
    base.extra_args() + components.div_ceil(1 + u32::from(is_16bit)) + gradients
}
