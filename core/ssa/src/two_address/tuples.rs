//! Turns the instructions that assemble tuples into copies to parts of a register.

use mird_analysis::{Analyses, PassError, PassResult};
use mird_mir::{Function, Inst, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg, op};
use smallvec::SmallVec;

use crate::upkeep::Upkeep;

/// Replaces a `REG_SEQUENCE` by a copy for each defined input. Returns the first instruction that stands for it.
pub fn expand_sequence(f: &mut Function, analyses: &mut Analyses, inst: Inst) -> PassResult<Inst> {
    let view = f.inst(inst);
    let tuple = view.result().ok_or_else(|| PassError::at(inst, "REG_SEQUENCE has no result"))?.reg;
    let mut parts: SmallVec<[(RegOperand, SubReg); 8]> =
        view.uses().map(|(at, input)| (input, view.sub_index_at(at.index + 1))).collect();
    let mut copies = SmallVec::<[Inst; 8]>::new();
    let mut undefined = LaneMask::NONE;
    for index in 0..parts.len() {
        let (mut input, part) = parts[index];
        if input.is_undef() {
            undefined |= part.lanes();
            continue;
        }
        // The value must last until its last copy.
        if input.is_kill()
            && let Some((later, _)) = parts[index + 1..].iter_mut().find(|(later, _)| later.reg == input.reg)
        {
            (*later, input) = (later.with(RegFlags::KILL), input.without(RegFlags::KILL));
        }
        let written = RegOperand::def(tuple).with_sub(part).with(RegFlags::UNDEF.when(copies.is_empty()));
        let copy = f.build(inst, op::COPY).like(inst).operand(written).operand(input).finish();
        if input.is_kill() {
            analyses.move_kill(input.reg, inst, copy);
        }
        copies.push(copy);
    }
    let Some(&first) = copies.first() else {
        f.set_opcode(inst, op::IMPLICIT_DEF);
        f.truncate_operands(inst, 1);
        return Ok(inst);
    };
    if let Some(tuple) = tuple.virt().filter(|_| undefined.any()) {
        undefine_reads(f, analyses, inst, tuple, undefined);
    }
    analyses.erase(f, inst);
    analyses.inserted(f, &copies);
    analyses.refresh(f, parts.iter().map(|(input, _)| input.reg).chain([tuple]));
    Ok(first)
}

/// Marks the reads of the lanes that `def` leaves unwritten, which intervals could not otherwise be computed for.
fn undefine_reads(f: &mut Function, analyses: &Analyses, def: Inst, tuple: VReg, lanes: LaneMask) {
    let Some((live, interval)) = analyses.intervals.as_ref().and_then(|live| Some((live, live.virt.get(tuple)?)))
    else {
        return;
    };
    let Some(value) = interval.query(live.index(f, def)).value_out() else { return };
    f.for_each_ref(tuple, |f, at, input| {
        let reads_lanes =
            input.is_use() && !input.is_debug() && input.sub.is_some() && input.sub.lanes().overlaps(lanes);
        if reads_lanes && interval.value_at(live.index(f, at.inst)) == Some(value) {
            f.set_flag(at, RegFlags::UNDEF, true);
        }
    });
}

/// Turns `%0 = INSERT_SUBREG %0, %1, part` into `%0.part = COPY %1`.
pub fn insertion_to_copy(f: &mut Function, analyses: &mut Analyses, inst: Inst) -> PassResult {
    let view = f.inst(inst);
    let (Some(result), Some(rest), 4..) = (view.result(), view.reg_at(1), view.operands().len()) else {
        return Err(PassError::at(inst, "INSERT_SUBREG has the wrong operands"));
    };
    let (part, [written, whole, index]) = (view.sub_index_at(3), [0, 1, 3].map(|index| OperandRef::new(inst, index)));
    f.remove_operand(index);
    f.remove_operand(whole);
    f.set_sub(written, part);
    f.set_flag(written, RegFlags::UNDEF, rest.is_undef());
    f.set_opcode(inst, op::COPY);
    analyses.refresh(f, [result.reg]);
    Ok(())
}
