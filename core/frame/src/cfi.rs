//! The call-frame directives of `-emit-cfi`, which are those of later LLVM.

use mird_analysis::{PassError, PassResult};
use mird_ir::Attr;
use mird_isa::{self as isa, PhysUsage, Wave};
use mird_mir::info::SpillLane;
use mird_mir::{Cfi, DebugLoc, Function, InstFlags, Operand};
use mird_target::{PhysReg, class, op, reg};

use crate::site::Site;

/// DWARF's number for the scratch memory of a whole wave.
const PRIVATE_WAVE: u8 = 6;

// The DWARF operations that compute a frame address.
const DEF_CFA_EXPRESSION: u8 = 0x0f;
const LITERAL: u8 = 0x30;
const REGISTER: u8 = 0x50;
const REGISTER_EXTENDED: u8 = 0x90;
const DEREFERENCE: u8 = 0x94;
const SHIFT_LEFT: u8 = 0x24;
const FORM_ADDRESS: [u8; 2] = [0xe9, 0x02];

/// Whether a debugger or an unwinder may have to find the function's caller.
pub fn is_needed(f: &Function) -> bool {
    let attributes = &f.ir().attributes;
    f.module.has_debug_info() || attributes.has(Attr::UwTable) || !attributes.has(Attr::NoUnwind)
}

/// A register as a directive names it. Tuples have no DWARF number.
pub fn name(f: &Function, reg: PhysReg) -> Option<PhysReg> {
    Some(reg).filter(|reg| reg.dwarf_number(f.subtarget.is_wave32()).is_some())
}

fn emit_with(f: &mut Function, site: Site, directive: Cfi, flags: InstFlags) {
    let id = f.pools.directives.push(directive);
    site.build(f, op::CFI_INSTRUCTION).operand(Operand::Cfi(id)).flags(flags).finish();
}

fn emit(f: &mut Function, site: Site, directive: Cfi) {
    emit_with(f, site, directive, InstFlags::FRAME_SETUP);
}

/// The directive that takes the frame address from what `value` leaves on DWARF's stack.
fn address_expression(value: &[u8]) -> Cfi {
    let body = [value, &[LITERAL + PRIVATE_WAVE], &FORM_ADDRESS].concat();
    Cfi::Escape([&[DEF_CFA_EXPRESSION, body.len() as u8], &body[..]].concat().into())
}

/// Under flat scratch a pointer counts one lane's bytes, and the frame address counts the wave's.
fn scaled_address(f: &Function, pointer: PhysReg) -> Cfi {
    let mut value = match pointer.dwarf_number(f.subtarget.is_wave32()).unwrap_or(0) {
        number @ 0..32 => vec![REGISTER + number as u8],
        number @ 32..128 => vec![REGISTER_EXTENDED, number as u8],
        number => vec![REGISTER_EXTENDED, number as u8 | 0x80, (number >> 7) as u8],
    };
    value.extend([DEREFERENCE, 4, LITERAL + f.subtarget.wave_size_log2() as u8, SHIFT_LEFT]);
    address_expression(&value)
}

/// An entry function's frame is at address 0, and it has no caller.
pub fn start_entry_function(f: &mut Function, site: Site) {
    emit(f, site, address_expression(&[LITERAL]));
    emit(f, site, Cfi::Undefined(Some(reg::PC_REG)));
}

/// Says where a callable function's frame and return address are, and which of the caller's registers it loses.
pub fn start_callable(f: &mut Function, site: Site) {
    let pointer = f.info.stack_ptr_offset_reg;
    let plain = Cfi::DefAddressSpaceCfa { reg: name(f, pointer), offset: 0, address_space: PRIVATE_WAVE.into() };
    emit(f, site, if f.subtarget.uses_flat_scratch() { scaled_address(f, pointer) } else { plain });
    let halves = [reg::SGPR30, reg::SGPR31].map(|half| (Some(half), 32));
    emit(f, site, Cfi::RegisterPair { reg: Some(reg::PC_REG), halves });

    let (usage, preserved) = (PhysUsage::of(f), isa::callee_saved(f).to_vec());
    let vgprs = (0..f.subtarget.addressable_arch_vgprs()).map(PhysReg::vgpr);
    let agprs = if f.subtarget.has_mai_insts() { class::AGPR_32.regs() } else { &[] };
    for lost in vgprs.chain(agprs.iter().chain(class::SGPR_32.regs()).copied()) {
        if usage.is_modified(lost) && !preserved.contains(&lost) {
            emit(f, site, Cfi::Undefined(name(f, lost)));
        }
    }
}

/// Says that the frame address is in `pointer` from here on.
pub fn frame_address_in(f: &mut Function, site: Site, pointer: PhysReg, flags: InstFlags) {
    let plain = Cfi::DefCfaRegister(name(f, pointer));
    emit_with(f, site, if f.subtarget.uses_flat_scratch() { scaled_address(f, pointer) } else { plain }, flags);
}

/// Says that the caller's `reg` is in the SGPR `copy`.
pub fn in_register(f: &mut Function, site: Site, reg: PhysReg, copy: PhysReg) {
    emit(f, site, Cfi::Register(name(f, reg), name(f, copy)));
}

/// Says that the caller's SGPR `reg` is in lanes of VGPRs.
pub fn in_lanes(f: &mut Function, site: Site, reg: PhysReg, lanes: &[SpillLane]) {
    let lanes = lanes.iter().map(|lane| (lane.vgpr.phys(), lane.lane, 32)).collect();
    emit(f, site, Cfi::VectorRegisters { reg: name(f, reg), lanes });
}

/// Says that all of the caller's `reg` is at a lane's `offset` in the frame.
pub fn on_stack(f: &mut Function, site: Site, reg: PhysReg, offset: i64) {
    emit(f, site, Cfi::Offset(name(f, reg), offset * i64::from(f.subtarget.wave_size())));
}

/// Says that the active lanes of the caller's `reg` are at `offset` in the frame. Of a block, only some registers are.
pub fn on_stack_by_lane(f: &mut Function, site: Site, reg: PhysReg, offset: i64) {
    let (mask, mask_bits) = (Some(Wave::of(&f.subtarget).exec), f.subtarget.wave_size());
    let (site, saved) =
        (Site::new(site.at, DebugLoc::None), f.info.spills.block_masks.get(&reg).copied().unwrap_or(!0));
    for (index, part) in isa::dwords_of(reg).enumerate() {
        if saved >> index & 1 != 0 {
            let offset = (offset + 4 * index as i64) * i64::from(mask_bits);
            emit(f, site, Cfi::VectorOffset { reg: name(f, part), bits: 32, mask, mask_bits, offset });
        } else if isa::callee_saved(f).contains(&part) {
            emit(f, site, Cfi::SameValue(name(f, part)));
        }
    }
}

/// Says that the active lanes of the caller's `reg` are in the vector register `copy`.
pub fn in_vector_register(f: &mut Function, site: Site, reg: PhysReg, copy: PhysReg) {
    let (mask, mask_bits) = (Some(Wave::of(&f.subtarget).exec), f.subtarget.wave_size());
    emit(f, site, Cfi::VectorRegisterMask { reg: name(f, reg), copy: name(f, copy), bits: 32, mask, mask_bits });
}

/// Describes the callee-saved SGPRs that `si-lower-sgpr-spills` put in lanes at the top of the function.
pub fn describe_scalar_saves(f: &mut Function) -> PassResult {
    let Some(entry) = f.entry() else { return Ok(()) };
    let mut return_address = Vec::new();
    let mut unsaved = isa::callee_saved(f).to_vec();
    for id in f.insts(entry).collect::<Vec<_>>() {
        let inst = f.inst(id);
        let source = inst.uses().next().and_then(|(_, source)| source.phys());
        let saved = source.filter(|source| unsaved.contains(source));
        unsaved.retain(|reg| !inst.defs().any(|(_, def)| def.reg.overlaps(*reg)));
        let Some(saved) = saved else { continue };
        if inst.opcode() == op::SI_SPILL_S32_SAVE && isa::RETURN_ADDRESS.contains(saved) {
            return Err(PassError::at(id, "-emit-cfi cannot describe a return address that is saved to memory"));
        }
        let holder =
            inst.result().and_then(|result| result.phys()).filter(|vgpr| f.info.spill_phys_vgprs.contains(vgpr));
        let lane =
            inst.operands().get(2).and_then(Operand::as_imm).filter(|_| inst.opcode() == op::SI_SPILL_S32_TO_VGPR);
        let Some((vgpr, lane)) = holder.zip(lane) else { continue };
        let (lane, site) = (SpillLane { vgpr: vgpr.into(), lane: lane as u32 }, Site::new(f.after(id), DebugLoc::None));
        unsaved.retain(|reg| *reg != saved);
        if !isa::RETURN_ADDRESS.contains(saved) {
            in_lanes(f, site, saved, &[lane]);
            continue;
        }
        return_address.push(lane);
        if return_address.len() == 2 {
            in_lanes(f, site, reg::PC_REG, &return_address);
        }
    }
    Ok(())
}
