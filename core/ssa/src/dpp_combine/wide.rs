//! DPP on 64 bits, which few subtargets have, and only for the controls that share one lane with its row.

use mird_analysis::{PassError, PassResult};
use mird_mir::{Function, Inst, Operand, Reg, RegFlags, RegOperand};
use mird_target::{Feature, Generation, Name, Opcode, SubReg, Subtarget, class, op, sub};

/// `row_share` from GFX12 on, and `row_newbcast` on gfx90a.
const ROW_BROADCASTS: std::ops::Range<i64> = 0x150..0x160;

/// Whether the double-precision unit takes this control.
pub(super) fn is_supported(subtarget: &Subtarget, control: i64) -> bool {
    subtarget.has(Feature::Dpp64bit)
        && (subtarget.generation() == Generation::Gfx12 || subtarget.has_gfx90a_insts())
        && ROW_BROADCASTS.contains(&control)
}

/// Whether the unit that would run the DPP form of `opcode` takes this control.
pub(super) fn allows_reader(subtarget: &Subtarget, opcode: Opcode, control: i64) -> bool {
    let is_pair = |name| {
        let class = opcode.operand_index(name).and_then(|index| subtarget.operand_class(opcode, index));
        matches!(class, Some(class::VREG_64 | class::VREG_64_ALIGN2))
    };
    match (subtarget.has(Feature::Dpp64bit), opcode.is_dp_alu_dpp_32bit()) {
        (false, is_multiply) => !is_multiply,
        _ if is_supported(subtarget, control) => true,
        (true, true) => !subtarget.has_gfx1250_insts(),
        (true, false) => ![Name::Vdst, Name::Src0, Name::Src1, Name::Src2].into_iter().any(is_pair),
    }
}

/// Replaces a 64-bit move by the moves that the subtarget has, and returns those.
pub(super) fn lower(f: &mut Function, mov: Inst) -> PassResult<Vec<Inst>> {
    let inst = f.inst(mov);
    if f.subtarget.has_mov_b64() && inst.imm(Name::DppCtrl).is_some_and(|control| is_supported(&f.subtarget, control)) {
        f.set_opcode(mov, op::V_MOV_B64_dpp);
        return Ok(vec![mov]);
    }
    let explicit = inst.operands()[..inst.num_explicit_operands()].to_vec();
    let [Operand::Reg(result), old, source, ref controls @ ..] = explicit[..] else {
        return Err(PassError::at(mov, "a 64-bit DPP move needs a result, an `old` and a source"));
    };
    let halves = [sub::SUB0, sub::SUB1].map(|half| {
        let part = match result.virt() {
            Some(whole) => f.new_vreg_for(whole, class::VGPR_32).into(),
            None => half_of(result.into(), half).reg(),
        };
        let inputs = [old, source].map(|input| half_of(input, half));
        (f.build(mov, op::V_MOV_B32_dpp).like(mov).def(part).operands(inputs).operands(controls).finish(), part, half)
    });
    if result.reg.is_virtual() {
        let sequence = f.build(mov, op::REG_SEQUENCE).like(mov).def(result.reg);
        halves.iter().fold(sequence, |sequence, (_, part, half)| sequence.read(*part).operand(*half)).finish();
    }
    f.erase(mov);
    Ok(halves.map(|(inst, ..)| inst).into())
}

fn half_of(operand: Operand, half: SubReg) -> Operand {
    match operand {
        Operand::Imm(value) => Operand::Imm(((value >> half.offset()) as u32).into()),
        Operand::Reg(input) => match input.phys() {
            Some(reg) => RegOperand::read(reg.sub(half).map_or(Reg::NONE, Reg::from)),
            None => RegOperand::new(input.reg, input.flags & RegFlags::UNDEF).with_sub(input.sub.compose(half)),
        }
        .into(),
        other => other,
    }
}
