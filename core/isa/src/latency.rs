//! What the scheduling model says of one instruction.

use mird_mir::{InstRef, Operand};
use mird_target::{Name, SchedClass, op};

use crate::{accessed_class, is_vgpr};

/// The classes that variants resolve to, by LLVM's numbers.
mod resolved {
    pub const VECTOR_COPY: usize = 66;
    pub const WIDE_VECTOR_COPY: usize = 67;
    pub const SCALAR_COPY: usize = 68;
    pub const ACCUMULATOR_WRITE_OF_VGPR: usize = 69;
    pub const ACCUMULATOR_WRITE: usize = 70;
    pub const MFMA_16_PASSES: usize = 71;
    pub const MFMA_8_PASSES: usize = 72;
    pub const WMMA_OF_8_BITS: usize = 74;
    pub const WMMA: usize = 75;
}

/// The instruction's class in the subtarget's model, if the model describes it.
pub fn sched_class(inst: InstRef<'_>) -> Option<&'static SchedClass> {
    let model = inst.function.subtarget.sched_model();
    let class = model.class(inst.desc().sched_class())?;
    let class = if class.is_variant() { model.class(resolve_variant(inst))? } else { class };
    class.is_valid().then_some(class)
}

fn resolve_variant(inst: InstRef<'_>) -> usize {
    let f = inst.function;
    let has_8_bit_format =
        |names: [Name; 2]| names.into_iter().any(|name| inst.imm(name).is_some_and(|format| format < 2));
    let result = inst.result().and_then(|result| f.class_of(result.reg));
    if inst.opcode() == op::V_ACCVGPR_WRITE_B32_e64 {
        let sources = &inst.operands()[inst.num_explicit_defs()..inst.num_explicit_operands()];
        let reads_vgpr = sources.iter().filter_map(Operand::as_reg).any(|source| is_vgpr(f, source.reg));
        if reads_vgpr { resolved::ACCUMULATOR_WRITE_OF_VGPR } else { resolved::ACCUMULATOR_WRITE }
    } else if inst.desc().is_wmma() {
        if has_8_bit_format([Name::MatrixAFmt, Name::MatrixBFmt]) { resolved::WMMA_OF_8_BITS } else { resolved::WMMA }
    } else if inst.desc().is_mai() {
        let is_large =
            inst.result().and_then(|result| accessed_class(f, result)).is_some_and(|class| class.dwords() > 4);
        let slowest = if is_large { resolved::MFMA_16_PASSES } else { resolved::MFMA_8_PASSES };
        slowest + usize::from(!has_8_bit_format([Name::Cbsz, Name::Blgp]))
    } else {
        match result.filter(|class| !class.is_sgpr()) {
            Some(_) if operand_bytes(inst, 0) <= 32 => resolved::VECTOR_COPY,
            Some(_) => resolved::WIDE_VECTOR_COPY,
            None => resolved::SCALAR_COPY,
        }
    }
}

/// The cycles until every result of an instruction or a bundle is ready.
pub fn latency(inst: InstRef<'_>) -> u32 {
    let f = inst.function;
    if inst.is_bundle() {
        let members = || f.bundle(inst.id).skip(1).map(|member| own_latency(f.inst(member)));
        return (members().max().unwrap_or(0) + members().count() as u32).saturating_sub(1);
    }
    own_latency(inst)
}

fn own_latency(inst: InstRef<'_>) -> u32 {
    const UNKNOWN: u32 = 1000;
    match sched_class(inst) {
        Some(class) => {
            class.write_latencies().iter().map(|write| write.cycles.try_into().unwrap_or(UNKNOWN)).max().unwrap_or(0)
        }
        None if inst.is_transient() => 0,
        None if inst.may_load() => inst.function.subtarget.sched_model().load_latency,
        None => 1,
    }
}

/// The size of the operand at `index`: that of its sub-register, or else of the class that it must be in.
pub fn operand_bytes(inst: InstRef<'_>, index: usize) -> u32 {
    match inst.reg_at(index) {
        Some(operand) if operand.sub.is_some() => operand.sub.size() / 8,
        _ => declared_bytes(inst, index),
    }
}

/// The size of the class that the operand at `index` must be in.
pub fn declared_bytes(inst: InstRef<'_>, index: usize) -> u32 {
    let f = inst.function;
    let declared = f.subtarget.operand_class(inst.opcode(), index);
    declared.or_else(|| f.class_of(inst.reg_at(index)?.reg)).map_or(0, |class| class.size_in_bits() / 8)
}
