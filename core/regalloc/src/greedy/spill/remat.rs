//! Computes a spilled value again before each use where that is possible.

use mird_analysis::context::observer::{Decision, RematObstacle};
use mird_analysis::live::Indexing;
use mird_analysis::{PassResult, SlotIndex, ValueId};
use mird_isa::{as_any_copy, is_rematerializable, mark_dead, set_flag_where};
use mird_mir::{Inst, RegFlags, RegOperand, VReg};
use mird_target::SubReg;
use rustc_hash::FxHashSet;

use super::{Accesses, Bundles, Spill};

/// The values that some use still reads.
type Needed = FxHashSet<(VReg, ValueId)>;

/// Leaves in `spill.regs` those that are still named afterwards.
pub(super) fn replace_uses(spill: &mut Spill) -> PassResult {
    let (mut needed, mut has_replaced) = (Needed::default(), false);
    for reg in spill.regs.clone() {
        let mut bundles = Bundles::of(spill.work.f, reg);
        while let Some(user) = bundles.next(spill.work.f) {
            spill.work.cancel.poll()?;
            has_replaced |= !spill.work.f.inst(user).is_debug() && replace_use(spill, reg, user, &mut needed);
        }
    }
    if has_replaced {
        erase_unneeded_defs(spill, &needed);
    }
    Ok(())
}

/// Returns whether `user` no longer reads `reg`.
fn replace_use(spill: &mut Spill, reg: VReg, user: Inst, needed: &mut Needed) -> bool {
    let accesses = Accesses::of(spill.work.f, user, reg);
    if !accesses.any(RegOperand::reads) {
        return false;
    }
    let index = spill.work.live.index(spill.work.f, user);
    let Some(value) = spill.work.live[reg].value_at(index) else {
        set_flag_where(spill.work.f, user, RegFlags::UNDEF, true, |operand| operand.is_use() && operand.reg == reg);
        return true;
    };
    if spill.inner_copies.contains(&user) {
        return false;
    }
    let def = match source(spill, &accesses, index.early()) {
        Ok(def) => def,
        Err(obstacle) => {
            spill.work.observer.record(spill.work.f, reg, || Decision::NotRematerialized { user, obstacle });
            mark_needed(spill, reg, value, needed);
            return false;
        }
    };
    let work = &mut *spill.work;
    let into = work.new_sibling(spill.original);
    work.f.constrain_class(into, work.f.class(reg));
    spill.new_regs.push(into);
    let copy = work.live.rematerialize_at(work.f, user.into(), (into.into(), SubReg::NONE), def, Indexing::Early);
    work.f.set_location(copy, work.f.inst(user).location());
    for (at, _) in accesses.0.into_iter().filter(|(_, operand)| operand.is_use()) {
        work.f.set_reg(at, into);
    }
    work.observer.record(work.f, reg, || Decision::Rematerialized { def, copy, into });
    true
}

/// The instruction to repeat for the accesses at `index`.
fn source(spill: &Spill, accesses: &Accesses, index: SlotIndex) -> Result<Inst, RematObstacle> {
    let (f, live) = (&*spill.work.f, &*spill.work.live);
    let def = live[spill.original].value_at(index).map(|value| live[spill.original].def(value));
    match def.and_then(|def| live.indexes.inst_at(def)) {
        None => Err(RematObstacle::NoSingleDefinition),
        Some(def) if !is_rematerializable(f.inst(def)) => Err(RematObstacle::NotRepeatable),
        Some(def) if !live.inputs_available_at(f, def, index) => Err(RematObstacle::InputsUnavailable),
        _ if accesses.any(|operand| if operand.is_def() { operand.reads() } else { operand.is_tied() }) => {
            Err(RematObstacle::TiedUse)
        }
        Some(def) => Ok(def),
    }
}

/// Adds a value to `needed`, with those that reach it through PHI values and inner copies.
fn mark_needed(spill: &Spill, reg: VReg, value: ValueId, needed: &mut Needed) {
    let (f, live) = (&*spill.work.f, &*spill.work.live);
    let mut pending: smallvec::SmallVec<[_; 8]> = smallvec::smallvec![(reg, value)];
    while let Some((reg, value)) = pending.pop() {
        if !needed.insert((reg, value)) {
            continue;
        }
        let def = live[reg].def(value);
        if def.is_block() {
            let ends = f[live.indexes.block_at(def)].predecessors().iter().map(|block| live.indexes.block_end(*block));
            pending.extend(ends.filter_map(|end| Some((reg, live[reg].value_before(end)?))));
        } else if let Some(copy) = live.indexes.inst_at(def).filter(|inst| spill.inner_copies.contains(inst)) {
            let source = as_any_copy(f.inst(copy)).and_then(|(_, from)| from.virt());
            pending.extend(source.and_then(|source| Some((source, live[source].value_at(def.early())?))));
        }
    }
}

fn erase_unneeded_defs(spill: &mut Spill, needed: &Needed) {
    let (f, live) = (&mut *spill.work.f, &*spill.work.live);
    for &reg in &spill.regs {
        let unneeded = live[reg].values().filter(|(value, def)| !def.is_block() && !needed.contains(&(reg, *value)));
        for inst in unneeded.filter_map(|(_, def)| live.indexes.inst_at(def)) {
            mark_dead(f, inst, reg, false);
            if !f.inst(inst).all_defs_dead() {
                continue;
            }
            spill.dead.push(inst);
            let members: Vec<Inst> = f.bundle(inst).skip(1).collect();
            if members.iter().all(|member| as_any_copy(f.inst(*member)).is_some_and(|(to, _)| to.reg == reg)) {
                for member in members {
                    mark_dead(f, member, reg, false);
                }
            }
        }
    }
    if spill.dead.is_empty() {
        return;
    }
    spill.work.erase_dead(&mut spill.dead, &spill.regs, &mut spill.new_regs);
    for reg in spill.regs.extract_if(.., |reg| !spill.work.f.is_referenced(*reg)).collect::<Vec<_>>() {
        spill.work.retire(reg);
    }
}
