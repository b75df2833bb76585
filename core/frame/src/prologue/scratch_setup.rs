//! Points an entry function's scratch registers at its wave's part of scratch memory.
//!
//! HSA and Mesa kernels are handed the base. PAL leaves it in a table, and other shaders get it by relocation.

use mird_analysis::PassResult;
use mird_analysis::physical::LiveUnits;
use mird_ir::CallingConv;
use mird_mir::info::Input;
use mird_mir::{Align, Builder, Function, LowType, MemFlags, MemOperand, Operand, Pointer, TargetFlags, address_space};
use mird_target::{Generation, PhysReg, SubReg, Subtarget, class, op, reg, sub};

use super::add_input;
use super::entry::free_after_inputs;
use crate::site::Site;

/// The operand of `S_SETREG` that names `bits` bits of a hardware register from `first` on.
pub const fn hardware_field(register: u16, first: u16, bits: u16) -> i64 {
    (register | first << 6 | (bits - 1) << 11) as i16 as i64
}

const FLAT_SCRATCH_HALVES: [i64; 2] = [hardware_field(20, 0, 32), hardware_field(21, 0, 32)];

/// The SGPR in which PAL passes the low half of its table's address.
pub fn table_pointer_input(f: &Function) -> Option<PhysReg> {
    let is_merged = f.subtarget.generation() >= Generation::Gfx9
        && matches!(f.calling_conv, CallingConv::AmdgpuHs | CallingConv::AmdgpuGs);
    f.subtarget.is_amd_pal().then_some(if is_merged { reg::SGPR8 } else { reg::SGPR0 })
}

fn part(tuple: PhysReg, index: SubReg) -> PhysReg {
    tuple.sub(index).unwrap_or_default()
}

/// Starts a load of constant memory into a pair or a quad of SGPRs.
fn load_constant(f: &mut Function, site: Site, result: PhysReg, address: PhysReg, offset: i64) -> Builder<'_> {
    let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE;
    let ty = LowType::scalar(result.size_in_bits());
    let access = MemOperand::new(flags, Some(ty), Pointer::Unknown, address_space::CONSTANT, Align::new(4));
    let opcode = if result.dwords() == 2 { op::S_LOAD_DWORDX2_IMM } else { op::S_LOAD_DWORDX4_IMM };
    site.build(f, opcode).def(result).read(address).imm(offset).imm(0).memory(access)
}

/// Forms the address of PAL's table in `address`, and starts the load of the scratch descriptor from it.
fn load_from_table(f: &mut Function, site: Site, result: PhysReg, address: PhysReg) -> Builder<'_> {
    let high = f.ir().attributes.string("amdgpu-git-ptr-high").and_then(|text| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    });
    match high.filter(|high| *high != u32::MAX) {
        Some(high) => site.build(f, op::S_MOV_B32).def(part(address, sub::SUB1)).imm(high.into()).implicit_def(address),
        None => site.build(f, op::S_GETPC_B64_pseudo).def(address),
    }
    .finish();
    let low = table_pointer_input(f).unwrap_or_default();
    add_input(f, f.block_at(site.at), low);
    site.build(f, op::S_MOV_B32).def(part(address, sub::SUB0)).read(low).finish();
    // A compute shader's descriptor is the second. Offsets count dwords before GFX8.
    let bytes = if f.calling_conv == CallingConv::AmdgpuCs { 16 } else { 0 };
    let offset = if f.subtarget.generation() >= Generation::VolcanicIslands { bytes } else { bytes / 4 };
    load_constant(f, site, result, address, offset)
}

/// Builds a 64-bit addition of `offset`. Each half also defines `whole`, if that is given.
fn add_wide(
    f: &mut Function,
    site: Site,
    to: [PhysReg; 2],
    from: [PhysReg; 2],
    offset: PhysReg,
    whole: Option<PhysReg>,
) {
    let finish = |builder: Builder<'_>| whole.into_iter().fold(builder, Builder::implicit_def).finish();
    finish(site.build(f, op::S_ADD_U32).def(to[0]).read(from[0]).read(offset));
    finish(site.build(f, op::S_ADDC_U32).def(to[1]).read(from[1]).imm(0).dead_def(reg::SCC));
}

/// Sets up `$flat_scr`.
pub fn flat_scratch(f: &mut Function, site: Site, wave_offset: PhysReg) -> PassResult {
    let block = f.block_at(site.at);
    let pair = if f.subtarget.is_amd_pal() {
        let live = LiveUnits::at_start(f, block);
        let pair = free_after_inputs(f, class::SGPR_64).find(|reg| live.is_free(*reg));
        let pair = pair.ok_or_else(|| site.error("no SGPR pair is free to set up flat scratch"))?;
        load_from_table(f, site, pair, pair).finish();
        // The address is the descriptor's low 48 bits.
        let high = part(pair, sub::SUB1);
        site.build(f, op::S_AND_B32).def(high).read(high).imm(0xffff).dead_def(reg::SCC).finish();
        pair
    } else {
        let pair = f.info.arguments.reg(Input::FlatScratchInit);
        pair.inspect(|pair| add_input(f, block, *pair)).unwrap_or_default()
    };
    let halves @ [low, high] = [sub::SUB0, sub::SUB1].map(|index| part(pair, index));
    if f.subtarget.generation() >= Generation::Gfx10 {
        add_wide(f, site, halves, halves, wave_offset, None);
        for (half, field) in halves.into_iter().zip(FLAT_SCRATCH_HALVES) {
            site.build(f, op::S_SETREG_B32).read(half).imm(field).finish();
        }
    } else if f.subtarget.flat_scratch_is_pointer() {
        add_wide(f, site, [reg::FLAT_SCR_LO, reg::FLAT_SCR_HI], halves, wave_offset, None);
    } else {
        // Before GFX9 the register holds a size, and an offset in units of 256 bytes.
        site.build(f, op::COPY).def(reg::FLAT_SCR_LO).kill(high).finish();
        site.build(f, op::S_ADD_I32).def(low).read(low).read(wave_offset).finish();
        site.build(f, op::S_LSHR_B32).def(reg::FLAT_SCR_HI).kill(low).imm(8).dead_def(reg::SCC).finish();
    }
    Ok(())
}

/// Sets up the buffer resource of scratch memory. `given` is the one that the dispatcher passed.
pub fn buffer_resource(f: &mut Function, site: Site, resource: PhysReg, given: Option<PhysReg>, wave_offset: PhysReg) {
    let words = [sub::SUB0, sub::SUB1, sub::SUB2, sub::SUB3].map(|index| part(resource, index));
    if f.subtarget.is_amd_pal() {
        load_from_table(f, site, resource, part(resource, sub::SUB0_SUB1)).implicit_def(resource).finish();
        if f.subtarget.is_wave32() {
            // The driver's descriptor has the index stride of a wave of 64.
            site.build(f, op::S_BITSET0_B32).def(words[3]).imm(21).read(words[3]).finish();
        }
    } else if let Some(given) = given {
        if given != resource {
            site.build(f, op::COPY).def(resource).kill(given).finish();
        }
    } else {
        resource_base(f, site, resource);
        let format = resource_format(&f.subtarget);
        for (word, value) in [(words[2], u32::MAX), (words[3], format)] {
            site.build(f, op::S_MOV_B32).def(word).imm(value.into()).implicit_def(resource).finish();
        }
    }
    add_wide(f, site, [words[0], words[1]], [words[0], words[1]], wave_offset, Some(resource));
}

/// Fills the first two dwords of a resource that the function makes by itself.
fn resource_base(f: &mut Function, site: Site, resource: PhysReg) {
    if !f.info.needs(Input::ImplicitBufferPtr) {
        for (index, symbol) in [(sub::SUB0, "SCRATCH_RSRC_DWORD0"), (sub::SUB1, "SCRATCH_RSRC_DWORD1")] {
            let symbol = Operand::External { name: f.pools.add_text(symbol), offset: 0, flags: TargetFlags::default() };
            site.build(f, op::S_MOV_B32).def(part(resource, index)).operand(symbol).implicit_def(resource).finish();
        }
        return;
    }
    let (base, pointer) =
        (part(resource, sub::SUB0_SUB1), f.info.arguments.reg(Input::ImplicitBufferPtr).unwrap_or_default());
    if f.calling_conv.is_compute() {
        site.build(f, op::S_MOV_B64).def(base).read(pointer).implicit_def(resource).finish();
    } else {
        load_constant(f, site, base, pointer, 0).implicit_def(resource).finish();
        add_input(f, f.block_at(site.at), pointer);
    }
}

/// The last dword of a scratch resource.
fn resource_format(subtarget: &Subtarget) -> u32 {
    const ADDS_THREAD_ID: u32 = 1 << 23;
    const DATA_FORMAT: u32 = 0xf << 12;
    const TRANSLATES_ADDRESSES: u32 = 1 << 24;
    const UNCACHED: u32 = 2 << 27;
    const FLOAT_32_UNCHECKED: u32 = 22 << 12 | 1 << 24 | 3 << 28;
    let index_stride = (subtarget.wave_size_log2() - 3) << 21;
    let element_size = (subtarget.max_private_element_size().ilog2() - 1) << 19;
    let on_hsa = |bits| if subtarget.is_amd_hsa() { bits } else { 0 };
    let format = match subtarget.generation() {
        generation if generation >= Generation::Gfx10 => FLOAT_32_UNCHECKED,
        Generation::Gfx9 => 0,
        Generation::VolcanicIslands => element_size | on_hsa(TRANSLATES_ADDRESSES | UNCACHED),
        _ => element_size | DATA_FORMAT | on_hsa(TRANSLATES_ADDRESSES),
    };
    ADDS_THREAD_ID | index_stride | format
}
