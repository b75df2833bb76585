//! Moves values to and from the registers and stack slots that a convention gave them.

use mird_mir::{
    Align, Frame, FrameIndex, InstFlags, LowType, MemFlags, MemOperand, Operand, Pointer, VReg, address_space,
};
use mird_target::{PhysReg, RegFile, intrinsic, op};

use super::convention::{Item, Location, Placement, Shape};
use crate::access::pointer_align;
use crate::emit::{Regs, def, read};
use crate::translator::Translator;
use crate::types::{PRIVATE_POINTER, S32, scalar};

/// Where a call's stack arguments go.
pub(super) enum ArgumentArea {
    /// Above the stack pointer, which this register holds once it is needed.
    Outgoing(Option<VReg>),
    /// Over the caller's own, for a tail call.
    Reused,
}

/// The type that a part has in a stack slot.
fn slot_type(shape: &Shape, part: LowType) -> LowType {
    shape.address_space.map_or(part, |space| LowType::pointer(space, part.element.bits).with_elements(part.elements))
}

fn fixed_access(frame: &Frame, index: FrameIndex, flags: MemFlags, ty: LowType) -> MemOperand {
    MemOperand::new(flags, Some(ty), Pointer::Frame(index), address_space::PRIVATE, frame[index].align)
}

impl Translator<'_> {
    /// A register for each part of an item: its own, if it is passed as it is.
    fn part_regs(&mut self, item: &Item, ty: LowType, count: usize) -> Regs {
        if count == 1 && ty == item.shape.ty {
            Regs::from_slice(&[item.reg])
        } else {
            (0..count).map(|_| self.out.new_reg(ty)).collect()
        }
    }

    /// Defines each item from where it arrives. Returns the registers that are read.
    pub(super) fn receive(&mut self, items: &[Item], placements: &[Placement]) -> Vec<PhysReg> {
        let mut sources = Vec::new();
        for (item, placement) in items.iter().zip(placements) {
            let parts = self.part_regs(item, placement.carried, placement.locations.len());
            for (&part, &location) in parts.iter().zip(&placement.locations) {
                match location {
                    Location::Reg(source) if placement.carried.bits() < 32 => {
                        let whole = self.out.copy(S32, source);
                        self.out.apply(op::G_TRUNC, part, &[whole]);
                        sources.push(source);
                    }
                    Location::Reg(source) => {
                        self.out.copy(part, source);
                        sources.push(source);
                    }
                    Location::Stack(offset) => {
                        self.receive_from_stack(part, &item.shape, placement.part, offset as i64)
                    }
                }
            }
            if parts[0] != item.reg {
                self.out.assemble(item.reg, &item.shape, &parts);
            }
        }
        sources
    }

    fn receive_from_stack(&mut self, target: VReg, shape: &Shape, part: LowType, offset: i64) {
        let object_size = shape.passing.by_value.map(|(bytes, _)| bytes);
        let index = self.out.f.frame.add_fixed(object_size.unwrap_or(part.bytes()), offset, object_size.is_none());
        let address = self.out.frame_address(index);
        if object_size.is_some() {
            self.out.copy(target, address);
        } else {
            let access =
                fixed_access(&self.out.f.frame, index, MemFlags::LOAD | MemFlags::INVARIANT, slot_type(shape, part));
            self.out.load(target, address, access);
        }
    }

    /// Puts each item where it must go, the registers last. Returns the registers that are written.
    pub(super) fn send(&mut self, items: &[Item], placements: &[Placement], mut area: ArgumentArea) -> Vec<PhysReg> {
        let mut in_registers = Vec::new();
        for (item, placement) in items.iter().zip(placements) {
            let parts = self.part_regs(item, placement.part, placement.locations.len());
            if parts[0] != item.reg {
                self.out.disassemble(item.reg, &item.shape, &parts);
            }
            let extension =
                item.shape.passing.extension.filter(|_| placement.carried != placement.part).unwrap_or(op::G_ANYEXT);
            for (&part, &location) in parts.iter().zip(&placement.locations) {
                match (location, item.shape.passing.by_value) {
                    (Location::Reg(target), _) => in_registers.push((target, part, extension)),
                    (Location::Stack(offset), Some(object)) => self.send_object(&mut area, item, object, offset),
                    (Location::Stack(offset), None) => {
                        let (address, access) =
                            self.argument_slot(&mut area, offset, slot_type(&item.shape, placement.part));
                        let value = if placement.carried == placement.part {
                            part
                        } else {
                            self.out.apply(extension, placement.carried, &[part])
                        };
                        self.out.store(value, address, access);
                    }
                }
            }
        }
        for &(target, mut value, extension) in &in_registers {
            if self.out.ty(value).bits() < 32 {
                value = self.out.apply(extension, S32, &[value]);
            }
            if target.file() == RegFile::Sgpr {
                value = self.first_lane(value);
            }
            self.out.append(op::COPY, &[def(target), read(value)]);
        }
        in_registers.into_iter().map(|(target, ..)| target).collect()
    }

    /// A value for an SGPR may yet end up in a VGPR, so it is read from one lane.
    fn first_lane(&mut self, mut value: VReg) -> VReg {
        let ty = self.out.ty(value);
        if ty != S32 {
            value = self.out.apply(if ty.is_pointer() { op::G_PTRTOINT } else { op::G_BITCAST }, S32, &[value]);
        }
        let operands = [Operand::Intrinsic(intrinsic::AMDGCN_READFIRSTLANE), read(value)];
        self.out.compute(op::G_INTRINSIC_CONVERGENT, S32, &operands, InstFlags::empty())
    }

    /// The address of an outgoing stack argument, and a store to it.
    fn argument_slot(&mut self, area: &mut ArgumentArea, offset: u64, ty: LowType) -> (VReg, MemOperand) {
        let out = &mut self.out;
        let ArgumentArea::Outgoing(base) = area else {
            let index = out.f.frame.add_fixed(ty.bytes(), offset as i64, true);
            return (out.frame_address(index), fixed_access(&out.f.frame, index, MemFlags::STORE, ty));
        };
        let base = *base.get_or_insert_with(|| {
            // With buffer scratch the stack pointer counts a whole wave's bytes, and an address one lane's.
            let opcode = if out.f.subtarget.uses_flat_scratch() { op::COPY } else { op::G_AMDGPU_WAVE_ADDRESS };
            out.compute(opcode, PRIVATE_POINTER, &[read(out.f.info.stack_ptr_offset_reg)], InstFlags::empty())
        });
        let distance = out.int(S32, offset.into());
        let align = Frame::STACK_ALIGN.at_offset(offset as i64);
        let access = MemOperand::new(MemFlags::STORE, Some(ty), Pointer::Stack, address_space::PRIVATE, align);
        (out.apply(op::G_PTR_ADD, PRIVATE_POINTER, &[base, distance]), MemOperand { offset: offset as i64, ..access })
    }

    /// Copies the object of a `byval` pointer into the argument area.
    fn send_object(&mut self, area: &mut ArgumentArea, item: &Item, (bytes, align): (u64, Align), offset: u64) {
        let ty = scalar(bytes.wrapping_mul(8));
        let (address, mut store) = self.argument_slot(area, offset, ty);
        store.flags |= MemFlags::DEREFERENCEABLE;
        store.base_align = if store.pointer == Pointer::Stack { align } else { align.max(store.base_align) };
        let flags = MemFlags::LOAD | MemFlags::DEREFERENCEABLE;
        let load = match item.source {
            Some(source) => self.access_through(
                source,
                None,
                flags,
                Some(ty),
                align.max(Align::new(pointer_align(self.ir, source))),
            ),
            None => MemOperand::new(flags, Some(ty), Pointer::Unknown, address_space::PRIVATE, align),
        };
        let size = self.out.int(S32, bytes.into());
        self.out.append_with(
            op::G_MEMCPY,
            &[read(address), read(item.reg), read(size), Operand::Imm(0)],
            InstFlags::empty(),
            &[store, load],
        );
    }
}
