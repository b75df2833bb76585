//! Replaces each frame index with the address of its object.

mod adds;
mod buffer;
mod flat;
mod scalar_spills;

use mird_analysis::context::Cancel;
use mird_analysis::{PassError, PassResult};
use mird_isa as isa;
use mird_mir::{At, FrameIndex, Function, Inst, OperandRef, RegOperand};
use mird_target::{Name, PhysReg, op, reg};

use crate::debug_values;
use crate::scavenger::Scavenger;
use crate::scratch::{Spares, Transfer};
use crate::site::Site;

/// An operand that names a stack object, and where that object is.
#[derive(Clone, Copy)]
struct Reference {
    at: OperandRef,
    slot: FrameIndex,
    /// The register that `offset` is added to.
    base: Option<PhysReg>,
    offset: i64,
    /// The place before the instruction.
    site: Site,
}

/// Goes through each block from its end, since that is the direction in which liveness is known.
pub fn replace_all(f: &mut Function, scavenger: &mut Scavenger, cancel: Cancel<'_>) -> PassResult {
    for block in f.blocks().to_vec() {
        scavenger.enter(block);
        let mut below = At::End(block);
        while let Some(inst) = f.prev_bundle(below) {
            if first_index(f, inst).is_none() {
                below = At::Before(inst);
                continue;
            }
            cancel.poll()?;
            scavenger.move_to(below);
            replace_in(f, scavenger, inst)?;
            if f.inst(inst).opcode() == op::DBG_PHI {
                below = At::Before(inst);
            }
        }
    }
    Ok(())
}

fn first_index(f: &Function, inst: Inst) -> Option<OperandRef> {
    Some(OperandRef::new(inst, f.operands(inst).iter().position(|operand| operand.as_frame().is_some())?))
}

/// Replaces every frame index of one instruction, or the instruction itself.
pub fn replace_in(f: &mut Function, scavenger: &mut Scavenger, inst: Inst) -> PassResult {
    // A `DBG_PHI` names its slot for good.
    let is_pending = |f: &Function| f.try_block_of(inst).is_some() && f.inst(inst).opcode() != op::DBG_PHI;
    while let Some(at) = first_index(f, inst).filter(|_| is_pending(f)) {
        replace(f, scavenger, at)?;
    }
    Ok(())
}

/// Replaces one frame index, or the instruction that has it.
fn replace(f: &mut Function, scavenger: &mut Scavenger, at: OperandRef) -> PassResult {
    let Some(slot) = f.operand(at).as_frame() else { return Ok(()) };
    let (base, offset, site) = (scavenger.base_of(slot), f.frame[slot].offset, Site::before(f, at.inst));
    let reference = Reference { at, slot, base, offset, site };
    let inst = f.inst(at.inst);
    if inst.is_debug_value() {
        debug_values::locate(f, at, slot, scavenger.frame_register());
        return Ok(());
    }
    if inst.operands().len() < inst.desc().num_operands() {
        return Err(site.error(format!("{} has too few operands", inst.opcode().name())));
    }
    let is_folded = match inst.opcode() {
        _ if inst.desc().is_spill() && inst.find(Name::Vaddr) == Some(at) => {
            return vector_spill(f, scavenger, reference);
        }
        _ if inst.desc().is_spill() && inst.find(Name::Addr) == Some(at) => {
            return scalar_spills::expand(f, scavenger, reference);
        }
        op::V_ADD_U32_e32 | op::V_ADD_U32_e64 | op::V_ADD_CO_U32_e32 | op::V_ADD_CO_U32_e64 => {
            adds::fold_vector(f, scavenger, reference)?
        }
        op::S_ADD_I32 | op::S_ADD_U32 => adds::fold_scalar(f, scavenger, reference),
        _ => false,
    };
    if is_folded {
        Ok(())
    } else if f.subtarget.uses_flat_scratch() {
        flat::replace(f, scavenger, reference)
    } else {
        buffer::replace(f, scavenger, reference)
    }
}

/// The physical register in a spill pseudo's first operand.
fn spilled_value(f: &Function, pseudo: Inst) -> PassResult<(PhysReg, RegOperand)> {
    let value = f.inst(pseudo).reg_at(0).and_then(|operand| Some((operand.phys()?, operand)));
    value.ok_or_else(|| PassError::at(pseudo, "frame lowering needs a physical register to spill"))
}

fn vector_spill(f: &mut Function, scavenger: &mut Scavenger, reference: Reference) -> PassResult {
    let Reference { at: OperandRef { inst: pseudo, .. }, slot, base, site, .. } = reference;
    let (value, data) = spilled_value(f, pseudo)?;
    let inst = f.inst(pseudo);
    let is_whole_wave = isa::is_whole_wave_spill(inst.opcode());
    let mask = inst.operand(Name::Mask).copied();
    let plain = if data.is_def() {
        Transfer::load(f, value, slot, base)
    } else {
        Transfer::store(f, value, data.is_kill(), slot, base)
    };
    let offset = inst.imm(Name::Offset).and_then(|offset| i32::try_from(offset).ok());
    let offset = offset.ok_or_else(|| site.error("the offset of a spill must fit 32 bits"))?.into();
    let memory = inst.memory().first().copied().unwrap_or(plain.memory);
    let transfer = Transfer { is_block: mask.is_some(), offset, memory, ..plain };

    if let Some(mask) = mask {
        site.unary(f, op::S_MOV_B32, reg::M0, mask);
    }
    if data.is_def() || !data.is_undef() {
        let missing = || site.error("a whole-wave spill needs `sgprForEXECCopy`");
        let holder = is_whole_wave.then(|| f.info.sgpr_for_exec_copy.ok_or_else(missing)).transpose()?;
        if let Some(holder) = holder {
            let keep_scc = scavenger.is_used(f, reg::SCC);
            mird_isa::enable_all_lanes(f, site.at, pseudo, holder, keep_scc);
        }
        transfer.emit(f, site, Spares::Scavenged(scavenger))?;
        if let Some(holder) = holder {
            mird_isa::restore_exec(f, site.at, pseudo, holder);
        }
        let count = mask.and_then(|mask| mask.as_imm()).map_or(value.dwords(), |mask| (mask as u32).count_ones());
        f.info.spills.num_spilled_vgprs += if transfer.is_store { count } else { 0 };
    }
    f.erase(pseudo);
    Ok(())
}

/// Whether `$scc` holds a value that must get past code put before `inst`.
fn must_keep_scc(f: &Function, scavenger: &mut Scavenger, inst: Inst) -> bool {
    (scavenger.is_used(f, reg::SCC) && !f.inst(inst).defines(reg::SCC)) || f.inst(inst).reads(reg::SCC)
}

/// The last use of a register.
fn killed(reg: PhysReg) -> RegOperand {
    RegOperand::new(reg, mird_mir::RegFlags::KILL)
}
