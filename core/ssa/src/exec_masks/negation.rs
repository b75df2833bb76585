//! Folds the negation of a branch's condition that went through a VGPR.
//!
//! ```text
//! %1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %0
//! %2 = V_CMP_NE_U32_e64 1, %1
//! $vcc = S_AND_B64 $exec, %2                  $vcc = S_ANDN2_B64 $exec, %0
//! S_CBRANCH_VCCNZ %bb.1                       S_CBRANCH_VCCNZ %bb.1
//! ```

use mird_analysis::live::accessed_lanes;
use mird_analysis::{LiveIntervals, LiveRange};
use mird_isa::Wave;
use mird_mir::{Block, Function, Inst, Operand, RegFlags, RegOperand, VReg};
use mird_target::{Name, op, reg};

use super::terminators;

/// The three instructions, with the operands that join them.
struct Negation {
    condition: RegOperand,
    select: Inst,
    selected: VReg,
    compare: Inst,
    compared: RegOperand,
    mask: Inst,
}

/// Folds the condition of the block's branch, if it has this shape.
pub fn fold(f: &mut Function, live: &mut LiveIntervals, block: Block) -> Option<()> {
    let negation = find(f, live, block)?;
    let Negation { condition, select, mask, .. } = negation;
    let wave = Wave::of(&f.subtarget);
    let result = f.inst(mask).result()?.reg;
    let is_scc_dead = f.inst(mask).find_def(reg::SCC).is_some_and(|(_, scc)| scc.is_dead());
    let input = RegOperand::new(condition.reg, condition.flags & RegFlags::UNDEF).with_sub(condition.sub);
    let folded = f.build(mask, wave.andn2).like(mask).def(result).read(wave.exec).operand(input);
    let folded = folded.when(is_scc_dead, |folded| folded.dead_def(reg::SCC)).finish();
    live.indexes.replace(mask, folded);
    f.erase(mask);
    if let Some(reg) = condition.virt().filter(|reg| live[*reg].query(live.index(f, select)).value_in.is_some()) {
        live.recompute(f, reg);
    } else if let Some(reg) = condition.phys() {
        live.units.forget(reg);
    }
    erase_unneeded(f, live, &negation, folded);
    Some(())
}

/// The one instruction whose result an input of `reader` holds.
fn writer(f: &mut Function, live: &mut LiveIntervals, reader: Inst, input: RegOperand) -> Option<Inst> {
    let index = live.index(f, reader);
    let def_in = |range: &LiveRange| range.value_at(index).map(|value| range.def(value)).filter(|def| !def.is_block());
    let def = if let Some(reg) = input.virt() {
        let (interval, lanes) = (live.virt.get(reg)?, accessed_lanes(f, reg, input.sub));
        let part = interval.subranges.iter().find(|part| part.lanes.contains(lanes));
        def_in(if interval.has_subranges() { &part?.range } else { &interval.main })?
    } else {
        input.phys()?.units().try_fold(None, |last, unit| Some(last.max(Some(def_in(live.unit(f, unit))?))))??
    };
    live.indexes.inst_at(def)
}

fn find(f: &mut Function, live: &mut LiveIntervals, block: Block) -> Option<Negation> {
    let wave = Wave::of(&f.subtarget);
    let branch =
        terminators(f, block).find(|inst| matches!(inst.opcode(), op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ))?.id;
    let mask = writer(f, live, branch, RegOperand::read(wave.vcc)).filter(|mask| f.inst(*mask).opcode() == wave.and)?;
    let compared = match (f.inst(mask).reg(Name::Src0)?, f.inst(mask).reg(Name::Src1)?) {
        (exec, other) | (other, exec) if exec.reg == wave.exec => other,
        _ => return None,
    };
    let compare = writer(f, live, mask, compared).map(|compare| f.inst(compare))?;
    if !matches!(compare.opcode(), op::V_CMP_NE_U32_e32 | op::V_CMP_NE_U32_e64) || compare.block() != f.block_of(mask) {
        return None;
    }
    let (compare, tested) = match (*compare.operand(Name::Src0)?, *compare.operand(Name::Src1)?) {
        (Operand::Imm(1), Operand::Reg(tested)) | (Operand::Reg(tested), Operand::Imm(1)) => (compare.id, tested),
        _ => return None,
    };
    let selected = tested.virt()?;
    let select = writer(f, live, compare, tested).map(|select| f.inst(select))?;
    let constants = [Name::Src0Modifiers, Name::Src0, Name::Src1Modifiers, Name::Src1].map(|name| select.imm(name));
    if select.opcode() != op::V_CNDMASK_B32_e64 || constants != [0, 0, 0, 1].map(Some) {
        return None;
    }
    let negation =
        Negation { condition: select.reg(Name::Src2)?, select: select.id, selected, compare, compared, mask };
    (!is_overwritten(f, live, &negation) && live[selected].values().all(|(_, def)| !def.is_block())).then_some(negation)
}

/// Whether the condition's register holds another value by the time of the mask.
fn is_overwritten(f: &mut Function, live: &mut LiveIntervals, negation: &Negation) -> bool {
    let (early, late) = (live.index(f, negation.select), live.index(f, negation.mask));
    let differs = |range: &LiveRange| {
        let at_mask = range.query(late);
        !at_mask.is_kill && at_mask.value_in != range.query(early).value_out()
    };
    match (negation.condition.virt(), negation.condition.phys()) {
        (Some(reg), _) => differs(live.ensure(f, reg)),
        (_, Some(reg)) => reg.units().any(|unit| differs(live.unit(f, unit))),
        _ => true,
    }
}

/// Erases the compare and the select, as far as only the mask needed them.
fn erase_unneeded(f: &mut Function, live: &mut LiveIntervals, negation: &Negation, folded: Inst) {
    let Negation { select, selected, compare, compared, .. } = *negation;
    let vcc = Wave::of(&f.subtarget).vcc;
    let [select_at, compare_at, folded_at] = [select, compare, folded].map(|inst| live.index(f, inst).reg());
    match compared.virt() {
        Some(reg) if live[reg].query(folded_at).is_kill => live[reg].remove_def_at(compare_at),
        None if compared.reg == vcc
            && !f.insts_between(f.after(compare), folded.into()).any(|it| f.inst(it).reads(vcc)) => {}
        _ => return,
    }
    live.erase_inst(f, compare);
    let ended_at_compare = live[selected].query(compare_at).is_kill;
    live.shrink_to_uses(f, selected, None);
    if !f.has_uses(selected) && (ended_at_compare || live[selected].query(select_at).is_dead_def()) {
        live[selected].remove_def_at(select_at);
        live.erase_inst(f, select);
        if f.inst(select).result().is_some_and(RegOperand::reads) {
            live.shrink_to_uses(f, selected, None);
        }
    }
}
