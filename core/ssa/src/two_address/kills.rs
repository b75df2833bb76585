//! Whether a value ends at an instruction, by the intervals if there are any and by flags otherwise.

use mird_analysis::{Analyses, LiveRange, SlotIndex};
use mird_mir::{Block, Function, Inst, InstRef, OperandRef, Reg, VReg};
use mird_target::op;

/// The source and the destination of an instruction that the coalescer may remove.
pub fn coalescable(inst: InstRef) -> Option<(Reg, Reg)> {
    match (inst.opcode(), inst.operands()) {
        (op::COPY, [to, from, ..]) | (op::INSERT_SUBREG | op::SUBREG_TO_REG, [to, _, from, ..]) => {
            Some((from.reg(), to.reg()))
        }
        _ => None,
    }
}

fn ends_at(range: &LiveRange, index: SlotIndex) -> bool {
    range.segments.get(range.find(index)).is_some_and(|segment| !segment.end.is_block() && segment.end.same_inst(index))
}

/// Whether `inst` is the last reader of the value in `reg`.
pub fn dies_at(f: &mut Function, analyses: &mut Analyses, inst: Inst, reg: Reg) -> bool {
    let Some((index, live)) = analyses.intervals.as_mut().and_then(|live| Some((live.indexes.get(inst)?, live))) else {
        return f.inst(inst).uses().any(|(_, input)| input.is_kill() && input.reg == reg);
    };
    match (reg.virt(), reg.phys()) {
        (Some(reg), _) => ends_at(live.ensure(f, reg), index),
        (_, Some(reg)) => !f.is_reserved(reg) && reg.units().all(|unit| ends_at(live.unit(f, unit), index)),
        _ => false,
    }
}

/// Whether an input is the last read of its value.
pub fn is_last_read(f: &mut Function, analyses: &mut Analyses, at: OperandRef) -> bool {
    let input = f.reg_operand(at);
    input.is_kill() || dies_at(f, analyses, at.inst, input.reg)
}

/// Whether the value dies at `inst` even once the copies that made it are coalesced. With `trust_physical`,
/// any read of a physical register is taken to be its last.
pub fn dies_for_good(
    f: &mut Function,
    analyses: &mut Analyses,
    mut inst: Inst,
    mut reg: Reg,
    trust_physical: bool,
) -> bool {
    // The bound only matters for copies that go round in a circle.
    for _ in 0..=f.num_vregs() {
        let Some(value) = reg.virt() else {
            let has_one_reader = |f: &Function| {
                f.all_insts().flat_map(|inst| f.inst(inst).uses()).filter(|(_, input)| input.reg == reg).take(2).count()
                    == 1
            };
            return reg.is_physical() && (trust_physical || dies_at(f, analyses, inst, reg) || has_one_reader(f));
        };
        if !dies_at(f, analyses, inst, reg) {
            return false;
        }
        let mut defs = f.defs(value);
        let Some((def, _)) = defs.next().filter(|_| defs.next().is_none()) else { return true };
        let Some((source, _)) = coalescable(f.inst(def.inst)) else { return true };
        (inst, reg) = (def.inst, source);
    }
    false
}

/// The instruction at which `reg` ends in `block`, if that is known.
pub fn end_in(f: &mut Function, analyses: &mut Analyses, reg: VReg, block: Block) -> Option<Inst> {
    let Some(live) = &mut analyses.intervals else { return analyses.live_variables.as_ref()?.end_in(f, reg, block) };
    live.ensure(f, reg);
    let (interval, last) = (&live[reg], live.indexes.prev_slot(live.indexes.block_end(block)));
    let position = interval.find(last);
    if interval.segments.get(position).is_some_and(|segment| segment.start < last) {
        return None;
    }
    let end = live.indexes.inst_at(interval.segments.get(position.checked_sub(1)?)?.end)?;
    (f.try_block_of(end) == Some(block)).then_some(end)
}
