//! The pseudo-instructions that move a register to and from a stack slot.

use mird_mir::{
    Align, At, Frame, FrameIndex, Function, Inst, InstRef, MemFlags, MemOperand, Reg, RegFlags, StackId, VReg,
};
use mird_target::op::*;
use mird_target::{Name, Opcode, RegClass, class};

use crate::can_realign_stack;
use crate::classes::WIDTHS;

/// For each of [`WIDTHS`], the save and the restore of SGPRs, of VGPRs, and of either vector file.
#[rustfmt::skip]
const PSEUDOS: [[Opcode; 6]; WIDTHS.len()] = [
    [SI_SPILL_S32_SAVE, SI_SPILL_S32_RESTORE, SI_SPILL_V32_SAVE, SI_SPILL_V32_RESTORE,
     SI_SPILL_AV32_SAVE, SI_SPILL_AV32_RESTORE],
    [SI_SPILL_S64_SAVE, SI_SPILL_S64_RESTORE, SI_SPILL_V64_SAVE, SI_SPILL_V64_RESTORE,
     SI_SPILL_AV64_SAVE, SI_SPILL_AV64_RESTORE],
    [SI_SPILL_S96_SAVE, SI_SPILL_S96_RESTORE, SI_SPILL_V96_SAVE, SI_SPILL_V96_RESTORE,
     SI_SPILL_AV96_SAVE, SI_SPILL_AV96_RESTORE],
    [SI_SPILL_S128_SAVE, SI_SPILL_S128_RESTORE, SI_SPILL_V128_SAVE, SI_SPILL_V128_RESTORE,
     SI_SPILL_AV128_SAVE, SI_SPILL_AV128_RESTORE],
    [SI_SPILL_S160_SAVE, SI_SPILL_S160_RESTORE, SI_SPILL_V160_SAVE, SI_SPILL_V160_RESTORE,
     SI_SPILL_AV160_SAVE, SI_SPILL_AV160_RESTORE],
    [SI_SPILL_S192_SAVE, SI_SPILL_S192_RESTORE, SI_SPILL_V192_SAVE, SI_SPILL_V192_RESTORE,
     SI_SPILL_AV192_SAVE, SI_SPILL_AV192_RESTORE],
    [SI_SPILL_S224_SAVE, SI_SPILL_S224_RESTORE, SI_SPILL_V224_SAVE, SI_SPILL_V224_RESTORE,
     SI_SPILL_AV224_SAVE, SI_SPILL_AV224_RESTORE],
    [SI_SPILL_S256_SAVE, SI_SPILL_S256_RESTORE, SI_SPILL_V256_SAVE, SI_SPILL_V256_RESTORE,
     SI_SPILL_AV256_SAVE, SI_SPILL_AV256_RESTORE],
    [SI_SPILL_S288_SAVE, SI_SPILL_S288_RESTORE, SI_SPILL_V288_SAVE, SI_SPILL_V288_RESTORE,
     SI_SPILL_AV288_SAVE, SI_SPILL_AV288_RESTORE],
    [SI_SPILL_S320_SAVE, SI_SPILL_S320_RESTORE, SI_SPILL_V320_SAVE, SI_SPILL_V320_RESTORE,
     SI_SPILL_AV320_SAVE, SI_SPILL_AV320_RESTORE],
    [SI_SPILL_S352_SAVE, SI_SPILL_S352_RESTORE, SI_SPILL_V352_SAVE, SI_SPILL_V352_RESTORE,
     SI_SPILL_AV352_SAVE, SI_SPILL_AV352_RESTORE],
    [SI_SPILL_S384_SAVE, SI_SPILL_S384_RESTORE, SI_SPILL_V384_SAVE, SI_SPILL_V384_RESTORE,
     SI_SPILL_AV384_SAVE, SI_SPILL_AV384_RESTORE],
    [SI_SPILL_S512_SAVE, SI_SPILL_S512_RESTORE, SI_SPILL_V512_SAVE, SI_SPILL_V512_RESTORE,
     SI_SPILL_AV512_SAVE, SI_SPILL_AV512_RESTORE],
    [SI_SPILL_S1024_SAVE, SI_SPILL_S1024_RESTORE, SI_SPILL_V1024_SAVE, SI_SPILL_V1024_RESTORE,
     SI_SPILL_AV1024_SAVE, SI_SPILL_AV1024_RESTORE],
];

/// A register and the slot that it is saved in.
#[derive(Clone, Copy, Debug)]
pub struct SlotAccess {
    /// The register that is stored or loaded.
    pub reg: Reg,
    /// The class of its value, which sets the size.
    pub class: RegClass,
    /// The slot.
    pub slot: FrameIndex,
    /// The virtual register whose value it is, if any. A whole-wave one has opcodes of its own.
    pub value: Option<VReg>,
    /// `-amdgpu-spill-sgpr-to-vgpr`: whether the slot of an SGPR is meant for lanes of a VGPR.
    pub sgprs_to_lanes: bool,
}

impl SlotAccess {
    /// Builds the store at `at`. Returns `None` if no instruction spills this class.
    pub fn store(self, f: &mut Function, at: At, kill: bool) -> Option<Inst> {
        let inst = self.build(f, at, MemFlags::STORE, RegFlags::KILL.when(kill))?;
        f.info.has_spilled_vgprs |= !self.class.is_sgpr();
        Some(inst)
    }

    /// Builds the load at `at`. Returns `None` if no instruction spills this class.
    pub fn load(self, f: &mut Function, at: At) -> Option<Inst> {
        self.build(f, at, MemFlags::LOAD, RegFlags::DEF)
    }

    fn build(self, f: &mut Function, at: At, direction: MemFlags, flags: RegFlags) -> Option<Inst> {
        let opcode = self.opcodes(f)?[usize::from(direction == MemFlags::LOAD)];
        if self.class.is_sgpr() {
            self.prepare_scalar(f);
        }
        let access = MemOperand::stack(direction, self.slot, f.frame[self.slot].size, f.frame[self.slot].align);
        let (location, stack_pointer) = (f.location_at(at), f.info.stack_ptr_offset_reg);
        let inst = f.build(at, opcode).location(location).reg(self.reg, flags).operand(self.slot).memory(access);
        Some(if self.class.is_sgpr() { inst.implicit(stack_pointer) } else { inst.read(stack_pointer).imm(0) }.finish())
    }

    fn prepare_scalar(self, f: &mut Function) {
        f.info.has_spilled_sgprs = true;
        if let Some(reg) = self.reg.virt().filter(|_| self.class.spill_size() == 4) {
            f.constrain_class(reg, class::SREG_32_XM0_XEXEC);
        }
        if self.sgprs_to_lanes {
            f.frame[self.slot].stack = StackId::SgprSpill;
        }
    }

    /// The save and the restore.
    fn opcodes(self, f: &Function) -> Option<&'static [Opcode]> {
        let is_whole_wave = self.value.or(self.reg.virt()).is_some_and(|value| f[value].is_whole_wave);
        let row = || WIDTHS.iter().position(|dwords| dwords * 4 == self.class.spill_size()).map(|row| &PSEUDOS[row]);
        match self.class.spill_size() {
            _ if self.class.is_sgpr() => Some(&row()?[..2]),
            4 if is_whole_wave && self.class.is_av() => Some(&[SI_SPILL_WWM_AV32_SAVE, SI_SPILL_WWM_AV32_RESTORE]),
            4 if is_whole_wave => Some(&[SI_SPILL_WWM_V32_SAVE, SI_SPILL_WWM_V32_RESTORE]),
            _ if is_whole_wave => None,
            2 => Some(&[SI_SPILL_V16_SAVE, SI_SPILL_V16_RESTORE]),
            _ if f.subtarget.has_mai_insts() => Some(&row()?[4..]),
            _ => Some(&row()?[2..4]),
        }
    }
}

/// Adds a slot that holds a value of `class`.
pub fn new_spill_slot(f: &mut Function, class: RegClass) -> FrameIndex {
    let align = Align::new(class.spill_align().into());
    let align = if align > Frame::STACK_ALIGN && !can_realign_stack(f) { Frame::STACK_ALIGN } else { align };
    f.frame.add_spill_slot(class.spill_size().into(), align)
}

/// Whether the opcode moves an SGPR to or from a lane of a VGPR on behalf of a spill.
pub fn is_lane_spill(opcode: Opcode) -> bool {
    matches!(opcode, SI_SPILL_S32_TO_VGPR | SI_RESTORE_S32_FROM_VGPR)
}

/// Whether the opcode saves or restores SGPRs, in a slot or in a lane.
pub fn is_sgpr_spill(opcode: Opcode) -> bool {
    is_lane_spill(opcode) || (opcode.desc().is_spill() && opcode.desc().is_salu())
}

/// Whether the opcode saves or restores VGPRs or AGPRs.
pub fn is_vector_spill(opcode: Opcode) -> bool {
    !is_lane_spill(opcode) && opcode.desc().is_spill() && opcode.desc().is_valu()
}

/// Whether the opcode saves or restores every lane of a register, whatever EXEC holds.
pub fn is_whole_wave_spill(opcode: Opcode) -> bool {
    matches!(
        opcode,
        SI_SPILL_WWM_V32_SAVE | SI_SPILL_WWM_V32_RESTORE | SI_SPILL_WWM_AV32_SAVE | SI_SPILL_WWM_AV32_RESTORE
    )
}

/// The register and the slot, if the instruction only loads the one from the other.
pub fn stack_load(inst: InstRef<'_>) -> Option<(Reg, FrameIndex)> {
    stack_access(inst).filter(|_| inst.may_load())
}

/// The register and the slot, if the instruction only stores the one to the other.
pub fn stack_store(inst: InstRef<'_>) -> Option<(Reg, FrameIndex)> {
    stack_access(inst).filter(|_| inst.may_store())
}

fn stack_access(inst: InstRef<'_>) -> Option<(Reg, FrameIndex)> {
    let (data, address) = match inst.opcode() {
        opcode if opcode.desc().is_mubuf() || is_vector_spill(opcode) => (Name::Vdata, Name::Vaddr),
        opcode if is_sgpr_spill(opcode) => (Name::Data, Name::Addr),
        _ => return None,
    };
    Some((inst.reg(data)?.reg, inst.operand(address)?.as_frame()?))
}

/// The opcode that copies `reg` when its live range is split.
pub fn split_copy_opcode(f: &Function, reg: VReg) -> Opcode {
    if f[reg].is_whole_wave { WWM_COPY } else { COPY }
}

/// The destination and source of a `COPY` or `WWM_COPY`.
pub fn as_any_copy(inst: InstRef<'_>) -> Option<(mird_mir::RegOperand, mird_mir::RegOperand)> {
    if matches!(inst.opcode(), COPY | WWM_COPY) { inst.reg_at(0).zip(inst.reg_at(1)) } else { None }
}
