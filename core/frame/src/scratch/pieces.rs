//! Cuts a transfer into the pieces that single instructions move, and builds those.
//!
//! Some parts of a spilled tuple may hold no value. Implicit operands on the first and last instruction keep the
//! tuple as a whole defined and live in between.

use mird_analysis::PassResult;
use mird_mir::{Function, Inst, LowType, MemFlags, MemOperand, RegFlags, RegOperand};
use mird_target::{Opcode, PhysReg, RegFile, SubReg, Subtarget, class, op, sub};

use super::address::Address;
use super::{Spares, Transfer};
use crate::site::Site;
use crate::{cfi, saves};

/// The cache policy of a load that is the last to read its slot.
const LAST_USE_POLICY: i64 = 3;

/// Whether a register must pass through a VGPR on its way, as AGPRs do before gfx90a.
fn is_staged(value: PhysReg, subtarget: &Subtarget) -> bool {
    value.file() == RegFile::Agpr && !subtarget.has_gfx90a_insts()
}

/// Dwords that one access moves. Flat scratch moves up to four, but not from a tuple that is out of alignment.
fn dwords_per_access(transfer: &Transfer, subtarget: &Subtarget) -> u32 {
    let value = transfer.value;
    let misaligned = subtarget.needs_aligned_vgprs() && value.index() % 2 == 1;
    if transfer.is_block {
        value.dwords()
    } else if !subtarget.uses_flat_scratch() || misaligned || is_staged(value, subtarget) {
        1
    } else {
        value.dwords().min(4)
    }
}

/// The instruction that moves `bits`, in the form that is addressed by an SGPR.
fn opcode_for(bits: u32, is_store: bool, subtarget: &Subtarget) -> Option<Opcode> {
    let (store, load) = match (subtarget.uses_flat_scratch(), bits) {
        (false, 32) => (op::BUFFER_STORE_DWORD_OFFSET, op::BUFFER_LOAD_DWORD_OFFSET),
        (true, 16) if subtarget.d16_preserves_unused_bits() => {
            (op::SCRATCH_STORE_SHORT_SADDR_t16, op::SCRATCH_LOAD_SHORT_D16_SADDR_t16)
        }
        (true, 16) => (op::SCRATCH_STORE_SHORT_SADDR_t16, op::SCRATCH_LOAD_USHORT_SADDR),
        (true, 32) => (op::SCRATCH_STORE_DWORD_SADDR, op::SCRATCH_LOAD_DWORD_SADDR),
        (true, 64) => (op::SCRATCH_STORE_DWORDX2_SADDR, op::SCRATCH_LOAD_DWORDX2_SADDR),
        (true, 96) => (op::SCRATCH_STORE_DWORDX3_SADDR, op::SCRATCH_LOAD_DWORDX3_SADDR),
        (true, 128) => (op::SCRATCH_STORE_DWORDX4_SADDR, op::SCRATCH_LOAD_DWORDX4_SADDR),
        (true, 1024) => (op::SCRATCH_STORE_BLOCK_SADDR, op::SCRATCH_LOAD_BLOCK_SADDR),
        _ => return None,
    };
    Some(if is_store { store } else { load })
}

/// Builds a whole transfer.
pub fn emit(f: &mut Function, site: Site, transfer: &Transfer, spares: &mut Spares<'_>) -> PassResult {
    if !mird_isa::is_vector_reg(transfer.value) {
        return Err(site.error(format!("a vector spill cannot move ${}", transfer.value.name())));
    }
    let (total, step) = (transfer.value.dwords(), dwords_per_access(transfer, &f.subtarget));
    let offset = f.frame[transfer.slot].offset + transfer.offset;
    let last = offset + 4 * i64::from(total - step);
    let address = Address::form(f, site, spares, transfer.base, (offset, last))?;
    let is_callee_save = || f.frame.callee_saves.iter().any(|save| save.slot == Some(transfer.slot));
    let is_described = transfer.is_store && spares.style().emits_cfi && is_callee_save();
    for first in (0..total).step_by(step as usize) {
        let dwords = step.min(total - first);
        let (is_first, is_last) = (first == 0, first + dwords == total);
        let piece = Piece { transfer, site, first, dwords, is_first, is_last, is_described };
        let in_memory = dwords - piece.move_between_files(f);
        if in_memory != 0 {
            piece.access_memory(f, in_memory, address, spares)?;
        }
    }
    Ok(())
}

/// The dwords of a transfer that one memory instruction would move.
struct Piece<'a> {
    transfer: &'a Transfer,
    site: Site,
    first: u32,
    dwords: u32,
    is_first: bool,
    is_last: bool,
    /// Call-frame directives say where it went.
    is_described: bool,
}

impl Piece<'_> {
    fn part(&self, first: u32, dwords: u32) -> PhysReg {
        let whole = self.transfer.value;
        whole.sub(SubReg::from_channel(first, dwords)).filter(|_| dwords < whole.dwords()).unwrap_or(whole)
    }

    fn kill(&self) -> RegFlags {
        RegFlags::KILL.when(self.transfer.kills)
    }

    /// The implicit operand that stands for the whole tuple: a def where a load starts, a kill where a store ends.
    fn whole(&self, starts: bool, ends: bool) -> RegOperand {
        let flags = RegFlags::DEF.when(starts && !self.transfer.is_store) | self.kill().when(ends);
        RegOperand::new(self.transfer.value, RegFlags::IMPLICIT | flags)
    }

    /// Moves the dwords that registers of the other vector file stand in for, from the last down. Returns how many.
    fn move_between_files(&self, f: &mut Function) -> u32 {
        let Transfer { value, is_store, slot, .. } = *self.transfer;
        let mut moved = 0;
        for channel in (self.first..self.first + self.dwords).rev() {
            let holder = f.info.spills.to_agpr.get(&slot).and_then(|spill| *spill.regs.get(channel as usize)?);
            let Some(holder) = holder else { break };
            let part = self.part(channel, 1);
            let (to, from) = if is_store { (holder, part) } else { (part, holder) };
            let (starts, ends) = (self.is_first && moved == 0, self.is_last && channel == self.first);
            let is_tuple = value.dwords() > 1;
            let builder = self.site.build(f, move_opcode(to, from)).def(to).reg(from, self.kill());
            let builder = builder.when(is_tuple && is_store && starts, |b| b.implicit_def(value));
            builder.when(is_tuple && (self.is_first || self.is_last), |b| b.operand(self.whole(starts, ends))).finish();
            if self.is_described {
                cfi::in_vector_register(f, self.site, from, to);
            }
            moved += 1;
        }
        moved
    }

    /// Stores or loads the first `dwords` of the piece.
    fn access_memory(&self, f: &mut Function, dwords: u32, address: Address, spares: &mut Spares<'_>) -> PassResult {
        let Transfer { value, is_store, is_block, .. } = *self.transfer;
        let (site, part) = (self.site, self.part(self.first, dwords));
        let plain = opcode_for(part.size_in_bits(), is_store, &f.subtarget);
        let opcode = plain.and_then(|opcode| address.form_of(opcode));
        let opcode = opcode.ok_or_else(|| site.error(format!("no scratch instruction here moves ${}", part.name())))?;
        let (is_split, is_partial) = (!(self.is_first && self.is_last), dwords < self.dwords);
        let defines_whole = is_split && is_store && self.is_first && !is_partial;
        let names_whole = (is_split || is_partial) && (self.is_first || (self.is_last && is_store));

        let stage = is_staged(value, &f.subtarget).then_some(f.info.vgpr_for_agpr_copy);
        let stage =
            stage.map(|vgpr| vgpr.ok_or_else(|| site.error("an AGPR spill needs `vgprForAGPRCopy`"))).transpose()?;
        if let (Some(vgpr), true) = (stage, is_store) {
            let builder = site.build(f, op::V_ACCVGPR_READ_B32_e64).def(vgpr).reg(part, self.kill());
            builder.when(defines_whole, |b| b.implicit_def(value)).when(names_whole, |b| b.implicit(value)).finish();
        }
        // Where a 16-bit load clears the other half, it goes through a whole VGPR.
        let is_widened = plain == Some(op::SCRATCH_LOAD_USHORT_SADDR);
        let widened = is_widened.then(|| spares.take(f, class::VGPR_32, site)).transpose()?;
        let data = stage.or(widened).unwrap_or(part);

        let kills_address = self.is_last && (stage.is_none() || matches!(address, Address::Scalar(_)));
        let resource = opcode.desc().is_mubuf().then_some(f.info.scratch_rsrc_reg);
        let memory = self.memory(f, part, spares);
        let builder = site.build(f, opcode).reg(data, RegFlags::DEF.when(!is_store) | self.kill());
        let builder = address.add_to(builder, resource, 4 * i64::from(self.first), kills_address);
        let builder = builder.imm(if memory.flags.contains(MemFlags::LAST_USE) { LAST_USE_POLICY } else { 0 });
        let builder = builder.when(resource.is_some(), |b| b.imm(0)).memory(memory);
        let mut last = builder.when(defines_whole && stage.is_none(), |b| b.implicit_def(value)).finish();

        if let Some(half) = widened.and_then(|vgpr| vgpr.sub(sub::LO16)) {
            last = site.build(f, op::V_MOV_B16_t16_e64).def(value).imm(0).kill(half).imm(0).finish();
        } else if let (Some(vgpr), false) = (stage, is_store) {
            last = site.build(f, op::V_ACCVGPR_WRITE_B32_e64).def(part).kill(vgpr).finish();
        }
        if self.is_described {
            cfi::on_stack_by_lane(f, site, part, f.frame[self.transfer.slot].offset + 4 * i64::from(self.first));
        }
        if names_whole {
            f.add_operand(last, self.whole(true, self.is_last));
            if is_partial && !is_store {
                f.add_operand(last, RegOperand::new(value, RegFlags::IMPLICIT));
            }
        }
        if !is_store {
            keep_result_lanes(f, site, last, data);
            for skipped in if is_block { saves::skipped_in_block(f, value) } else { Vec::new() } {
                f.add_operand(last, RegOperand::new(skipped, RegFlags::IMPLICIT));
            }
        }
        Ok(())
    }

    fn memory(&self, f: &Function, part: PhysReg, spares: &Spares<'_>) -> MemOperand {
        let Transfer { memory, slot, .. } = *self.transfer;
        let (distance, flags) = (4 * i64::from(self.first), memory.flags | spares.style().marks);
        let (ty, align) = (LowType::scalar(part.size_in_bits()), f.frame[slot].align.at_offset(distance));
        let access = MemOperand::new(flags, Some(ty), memory.pointer, memory.address_space, align);
        MemOperand { offset: memory.offset.wrapping_add(distance), ..access }
    }
}

/// The instruction that copies a dword within or between the vector files.
fn move_opcode(to: PhysReg, from: PhysReg) -> Opcode {
    match to.file() {
        file if file == from.file() => op::COPY,
        RegFile::Agpr => op::V_ACCVGPR_WRITE_B32_e64,
        _ => op::V_ACCVGPR_READ_B32_e64,
    }
}

/// A load just before a return that reads its register restores only the inactive lanes. A tied input tells later
/// passes that the active ones survive.
fn keep_result_lanes(f: &mut Function, site: Site, load: Inst, reg: PhysReg) {
    if site.at.inst().is_some_and(|next| f.inst(next).is_return() && f.inst(next).reads(reg)) {
        let input = f.add_operand(load, RegOperand::new(reg, RegFlags::IMPLICIT));
        f.tie(load, 0, input.index);
    }
}
