//! Loads and stores of scratch memory: where they go, and whether they may.

use mird_mir::{FrameIndex, InstRef, ObjectKind, Pointer, address_space, print};
use mird_report::Fault;
use mird_target::{Name, PhysReg, op, reg};

use super::Run;
use super::state::{Base, Home, Number, State, dwords};
use super::step::Content;
use crate::outcome::{Outcome, Stop, path, site};

fn register(inst: InstRef<'_>, name: Name) -> Option<PhysReg> {
    inst.reg_at(inst.opcode().operand_index(name)?)?.phys()
}

pub fn is_scratch_access(inst: InstRef<'_>) -> bool {
    let is_private = || {
        register(inst, Name::Srsrc) == Some(inst.function.info.scratch_rsrc_reg)
            || inst.memory().iter().any(|memory| memory.address_space == address_space::PRIVATE)
    };
    inst.desc().is_flat_scratch() || (inst.desc().is_mubuf() && is_private())
}

/// The stack object that an access says it is for.
fn named_object(inst: InstRef<'_>) -> Option<FrameIndex> {
    inst.memory().iter().find_map(|memory| if let Pointer::Frame(index) = memory.pointer { Some(index) } else { None })
}

/// The bytes that an access moves for each lane.
fn width(inst: InstRef<'_>, data: PhysReg) -> u32 {
    let name = inst.opcode().name();
    if name.contains("BYTE") {
        1
    } else if name.contains("SHORT") {
        2
    } else {
        data.size_in_bits() / 8
    }
}

impl Run<'_> {
    /// What the stack pointer grows by for each byte of a lane's frame.
    pub fn scale(&self) -> i32 {
        if self.f.subtarget.uses_flat_scratch() { 1 } else { self.f.subtarget.wave_size() as i32 }
    }

    /// A lane's address for a value of the stack pointer, or of a register that is scaled as it is.
    fn unscaled(&self, number: Number) -> Option<Number> {
        (number.offset % self.scale() == 0).then(|| Number { offset: number.offset / self.scale(), ..number })
    }

    /// Where a callee's frame would start.
    pub fn stack_top(&self, state: &State) -> Option<Number> {
        self.unscaled(state.register(self.f.info.stack_ptr_offset_reg).number?)
    }

    fn address(&self, inst: InstRef<'_>, state: &State) -> Option<Number> {
        let part = |name| match inst.opcode().operand_index(name) {
            Some(index) => self.source(inst, index, state).number,
            None => Some(Number::constant(0)),
        };
        let vector = part(Name::Vaddr).filter(|it| self.scale() == 1 || it.base == Base::Zero)?;
        let address =
            self.unscaled(part(Name::Soffset)?)?.sum(part(Name::Saddr)?)?.sum(vector)?.sum(part(Name::Offset)?)?;
        // Any other register holds one of the program's own pointers.
        let is_foreign = matches!(address.base, Base::Entry(reg) if reg != self.f.info.stack_ptr_offset_reg);
        (!is_foreign).then_some(address)
    }

    /// Carries out an access, or returns false if it is a load of which nothing is known.
    pub fn access(&mut self, inst: InstRef<'_>, state: &mut State) -> Outcome<bool> {
        let Some(data) = register(inst, Name::Vdata).or_else(|| register(inst, Name::Vdst)) else { return Ok(false) };
        let enabled = self.is_enabled(state);
        let Some(address) = self.address(inst, state) else {
            let is_spill = named_object(inst).is_some_and(|index| self.f.frame[index].kind == ObjectKind::SpillSlot);
            if is_spill && self.is_settled && enabled != Some(false) {
                return Err(Stop::at(self.f, inst.id, "reaches a spill slot by an address that is not known"));
            }
            return Ok(false);
        };
        let (bytes, parts) = (width(inst, data), dwords(data));
        let present = self.block_mask(inst, state)?;
        let extent = bytes.min(4 * (32 - present.leading_zeros()));
        if self.is_settled && self.probe.is_active {
            self.check_bounds(inst, address, extent, state)?;
        }
        let is_store = inst.desc().may_store();
        let is_whole = bytes >= 4 && address.offset % 4 == 0 && !(is_store && inst.desc().may_load());
        if !is_whole {
            let first = address.offset & !3;
            for offset in (0..(address.offset - first) as u32 + bytes).step_by(4).filter(|_| is_store) {
                let home = Home::Memory(Number { offset: first, ..address }.plus(offset as i32));
                self.write_vector(inst.id, home, Content::unknown(inst.id), enabled, state);
            }
            return Ok(false);
        }
        for (index, part) in parts.into_iter().enumerate().filter(|(index, _)| present >> index & 1 != 0) {
            let (register, memory) = (Home::Register(part), Home::Memory(address.plus(4 * index as i32)));
            let (to, from) = if is_store { (memory, register) } else { (register, memory) };
            let mut content = Content::of(state, from);
            content.value.writer = Some(inst.id);
            self.write_vector(inst.id, to, content, enabled, state);
        }
        Ok(true)
    }

    /// A bit for each dword that an access moves. A block access takes them from M0.
    fn block_mask(&self, inst: InstRef<'_>, state: &State) -> Outcome<u32> {
        if !matches!(inst.opcode(), op::SCRATCH_LOAD_BLOCK_SADDR | op::SCRATCH_STORE_BLOCK_SADDR) {
            return Ok(u32::MAX);
        }
        let mask = state.register(reg::M0).number.and_then(Number::as_constant).map(|mask| mask as u32);
        mask.ok_or_else(|| Stop::at(self.f, inst.id, "moves a block of registers under a mask that is not known"))
    }

    fn check_bounds(&self, inst: InstRef<'_>, address: Number, bytes: u32, state: &State) -> Outcome {
        let (f, frame) = (self.f, &self.f.frame);
        let start = i64::from(address.offset) - self.contract.frame_start(f, address.base);
        let end = start + i64::from(bytes);
        let within =
            |offset: i64, size: u64| offset <= start && i128::from(end) <= i128::from(offset) + i128::from(size);
        let is_own_base = (address.base == Base::Zero) == (f.info.is_entry_function || f.info.is_chain_function);
        let (is_inside, limit) = match named_object(inst) {
            Some(index) if frame[index].kind == ObjectKind::SpillSlot && !frame[index].is_dead => {
                (is_own_base && within(frame[index].offset, frame[index].size), print::frame_index(f, index))
            }
            // A constant address that names no object is one of the program's own pointers.
            None if address.base == Base::Zero => return Ok(()),
            _ => {
                let is_incoming =
                    || frame.live_objects().any(|(index, it)| index.is_fixed() && within(it.offset, it.size));
                let is_above = |top: Number| top.base == address.base && top.offset <= address.offset;
                let is_outgoing = frame.has_calls && self.stack_top(state).is_some_and(is_above);
                let is_dynamic = || start >= 0 && frame.has_variable_sized_objects();
                (
                    within(0, frame.stack_size) || is_outgoing || is_incoming() || is_dynamic(),
                    format!("the frame of {} bytes", frame.stack_size),
                )
            }
        };
        if is_inside {
            return Ok(());
        }
        Err(Stop::from(Fault {
            instruction: Some(site(f, inst.id)),
            location: "the address".into(),
            expected: format!("an offset inside {limit}"),
            found: format!("that of bytes {start} to {end}"),
            cause: None,
            path: path(f, &[inst.block()]),
        }))
    }
}
