//! Drops a mask operation that repeats the one that feeds it: `x & (x & y)` becomes `x & y`, and so for `|`.

use mird_analysis::Analyses;
use mird_isa::Wave;
use mird_mir::{At, Function, Inst, InstRef, Operand, Reg};
use mird_target::{Name, op, reg};
use smallvec::SmallVec;

use crate::upkeep::Upkeep;

/// Simplifies the mask operations from `at` to the end of its block. Their registers are added to `stale`.
pub fn simplify_from(f: &mut Function, analyses: &mut Analyses, at: At, stale: &mut Vec<Reg>) {
    let mut next = at.inst();
    while let Some(inst) = next {
        next = f.next_bundle(inst);
        if matches!(f.inst(inst).opcode(), op::S_AND_B32 | op::S_AND_B64 | op::S_OR_B32 | op::S_OR_B64) {
            simplify(f, analyses, inst, stale);
        }
    }
}

/// The terms of one source: itself if it is not virtual, or those of a copy or like operation in the block.
fn terms(user: InstRef, source: &Operand, found: &mut SmallVec<[Operand; 4]>) {
    let (f, exec) = (user.function, Wave::of(&user.function.subtarget).exec);
    let Some(reg) = source.reg().virt() else { return found.push(*source) };
    let Some(def) = f.unique_def(reg).map(|def| f.inst(def)) else { return };
    if def.block() != user.block() || !(def.is_full_copy() || def.opcode() == user.opcode()) {
        return;
    }
    // The copy that opens a region only pretends to write EXEC.
    let changes_exec =
        |inst: InstRef| inst.modifies(reg::EXEC) && inst.as_copy().is_none_or(|(written, _)| written.reg == exec);
    let onward = f.insts_between(def.id.into(), At::End(def.block())).map(|inst| f.inst(inst));
    if onward.into_iter().find(|inst| inst.id == user.id || changes_exec(*inst)).is_some_and(|stop| stop.id == user.id)
    {
        let inputs =
            def.uses().filter(|(_, input)| !input.is_implicit() && (input.reg.is_virtual() || input.reg == exec));
        found.extend(inputs.map(|(_, input)| input.into()));
    }
}

fn simplify(f: &mut Function, analyses: &mut Analyses, inst: Inst, stale: &mut Vec<Reg>) -> Option<()> {
    let view = f.inst(inst);
    let (first, second) = (view.find(Name::Src0)?, view.find(Name::Src1)?);
    let mut found = SmallVec::new();
    terms(view, f.operand(first), &mut found);
    let nested = if found.len() == 1 { second } else { first };
    terms(view, f.operand(second), &mut found);
    let kept = match found[..] {
        [a, b, c] if a.same_as(&b) => c,
        [a, b, c] if a.same_as(&c) || b.same_as(&c) => b,
        _ => return None,
    };
    let bypassed = f.operand(nested).reg().virt()?;
    f.remove_operand(nested);
    f.add_operand(inst, kept);
    stale.extend(found.iter().map(Operand::reg).chain([bypassed.into()]));
    if f.all_refs(bypassed).all(|(_, operand)| operand.is_def()) {
        analyses.erase(f, f.unique_def(bypassed)?);
    }
    Some(())
}
