//! Finds the instructions of a function that store or reload spilled registers, before or after lowering.

use mird_mir::{FrameIndex, Function, Inst, InstRef, ObjectKind, Operand, Pointer, Reg, StackId, VReg, print};
use mird_report::SpillTarget;
use mird_target::{Name, PhysReg, RegFile, op};
use rustc_hash::FxHashMap;

/// What a spilled register is kept in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Home {
    Slot(FrameIndex),
    Lane(Reg, u32),
    Register(PhysReg),
}

/// One store or reload.
#[derive(Clone, Copy)]
pub(crate) struct SpillCode {
    pub inst: Inst,
    pub is_store: bool,
    pub home: Home,
    /// The register that is stored or reloaded.
    pub reg: Reg,
    pub registers: u32,
    /// The value that it was made for, if this run made it for one.
    pub value: Option<VReg>,
}

impl Home {
    pub fn target(self, f: &Function) -> SpillTarget {
        match self {
            Home::Slot(slot) if f.frame[slot].stack != StackId::SgprSpill => SpillTarget::Scratch,
            Home::Slot(_) | Home::Lane(..) => SpillTarget::Lane,
            Home::Register(reg) if reg.file() == RegFile::Agpr => SpillTarget::Agpr,
            Home::Register(_) => SpillTarget::Vgpr,
        }
    }

    pub fn name(self, f: &Function) -> String {
        match self {
            Home::Slot(slot) => print::frame_index(f, slot),
            Home::Lane(vgpr, lane) => format!("{vgpr}[{lane}]"),
            Home::Register(reg) => Reg::from(reg).to_string(),
        }
    }
}

/// The spill code of a function, in layout order. `owners` has the value of each instruction that an allocator made.
pub(crate) fn find(f: &Function, owners: &FxHashMap<Inst, VReg>) -> Vec<SpillCode> {
    let classify = |inst: InstRef<'_>| {
        let code = lane_access(inst).or_else(|| slot_access(inst)).or_else(|| register_access(inst))?;
        Some(SpillCode { value: inst.origin().and_then(|origin| owners.get(&origin).copied()), ..code })
    };
    f.all_insts().filter_map(|inst| classify(f.inst(inst))).collect()
}

fn access(inst: InstRef<'_>, is_store: bool, home: Home, reg: Reg) -> SpillCode {
    SpillCode { inst: inst.id, is_store, home, reg, registers: 1, value: None }
}

fn lane_access(inst: InstRef<'_>) -> Option<SpillCode> {
    let is_store = inst.opcode() == op::SI_SPILL_S32_TO_VGPR;
    if !is_store && inst.opcode() != op::SI_RESTORE_S32_FROM_VGPR {
        return None;
    }
    // These pseudos have no names for their operands.
    let [Operand::Reg(written), Operand::Reg(read), Operand::Imm(lane), ..] = *inst.operands() else { return None };
    let (vgpr, sgpr) = if is_store { (written, read) } else { (read, written) };
    Some(access(inst, is_store, Home::Lane(vgpr.reg, lane as u32), sgpr.reg))
}

fn slot_access(inst: InstRef<'_>) -> Option<SpillCode> {
    let [memory] = inst.memory() else { return None };
    let Pointer::Frame(slot) = memory.pointer else { return None };
    let frame = &inst.function.frame;
    let is_spill = frame[slot].kind == ObjectKind::SpillSlot || inst.function.info.scavenge_slot == Some(slot);
    let data = if memory.is_store() { inst.reg(Name::Vdata).or(inst.reg_at(0)) } else { inst.result() };
    let registers = memory.size().map_or(1, |bytes| bytes.div_ceil(4) as u32);
    is_spill.then_some(SpillCode { registers, ..access(inst, memory.is_store(), Home::Slot(slot), data?.reg) })
}

/// A move to or from a register that frame lowering set aside in place of a slot.
fn register_access(inst: InstRef<'_>) -> Option<SpillCode> {
    if !matches!(inst.opcode(), op::COPY | op::V_ACCVGPR_WRITE_B32_e64 | op::V_ACCVGPR_READ_B32_e64) {
        return None;
    }
    let spills = &inst.function.info.spills;
    let stand_in = |reg: Reg| reg.phys().filter(|reg| spills.agprs.contains(reg) || spills.vgprs.contains(reg));
    let (written, read) = (inst.result()?.reg, inst.reg_at(1)?.reg);
    let store = stand_in(written).map(|home| access(inst, true, Home::Register(home), read));
    store.or_else(|| stand_in(read).map(|home| access(inst, false, Home::Register(home), written)))
}

/// The register of the caller that a home is there to keep, if it is.
pub(crate) fn saved_register(f: &Function, code: &SpillCode) -> Option<PhysReg> {
    let reg = code.reg.phys().filter(|_| code.value.is_none() && !f.info.is_entry_function)?;
    let spills = &f.info.spills;
    let is_save = match code.home {
        Home::Slot(slot) => {
            f.frame.callee_saves.iter().any(|save| save.slot == Some(slot))
                || spills.whole_wave.iter().any(|(_, saved_in)| *saved_in == slot)
                || (f.info.wwm_reserved_regs.contains(&reg) && is_at_edge(f, code))
        }
        Home::Lane(vgpr, _) => vgpr.phys().is_some_and(|vgpr| f.info.spill_phys_vgprs.contains(&vgpr)),
        Home::Register(_) => mird_isa::callee_saved(f).contains(&reg),
    };
    is_save.then_some(reg)
}

/// Whether a store is in the entry block, or a reload in a block that returns.
fn is_at_edge(f: &Function, code: &SpillCode) -> bool {
    let block = f.block_of(code.inst);
    if code.is_store { f.entry() == Some(block) } else { f.is_return_block(block) }
}
