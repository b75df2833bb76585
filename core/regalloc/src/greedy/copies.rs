//! Removes copies by giving the registers at their two ends the same place.

use mird_analysis::PassResult;
use mird_analysis::allocation::Interference;
use mird_analysis::context::observer::Decision;
use mird_mir::{Function, Inst, Reg, RegOperand, VReg};
use mird_target::PhysReg;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::work::Work;

/// Each `COPY` between `reg` and another register, with the operand of `reg` and the other one.
fn copies_of(f: &Function, reg: VReg) -> impl Iterator<Item = (Inst, RegOperand, RegOperand)> {
    f.refs(reg).filter(|(_, ours)| !ours.is_implicit()).filter_map(move |(at, ours)| {
        let (to, from) = f.inst(at.inst).as_copy()?;
        Some((at.inst, ours, if ours.is_def() { from } else { to })).filter(|(.., theirs)| theirs.reg != reg)
    })
}

fn are_different_parts(a: RegOperand, b: RegOperand) -> bool {
    a.sub.is_some() && b.sub.is_some() && a.sub != b.sub
}

/// How often copies run that would vanish if `reg` were in `hint` around them.
pub fn saved_by_hint(work: &Work, reg: VReg, hint: PhysReg) -> u64 {
    let interval = &work.live[reg];
    let lives_on = |copy: Inst, ours: RegOperand| {
        let index = work.live.index(work.f, copy).reg();
        let lanes = if ours.is_def() { !ours.sub.lanes() } else { ours.sub.lanes() };
        let mut parts = interval.subranges.iter().filter(|sub| sub.lanes.overlaps(lanes));
        if ours.sub.is_some() { parts.any(|sub| sub.live_at(index)) } else { interval.live_at(index) }
    };
    copies_of(work.f, reg)
        .filter(|&(copy, ours, theirs)| !(are_different_parts(ours, theirs) || (ours.reads() && lives_on(copy, ours))))
        .filter(|(_, ours, theirs)| work.seats.assignment.resolve(theirs.reg) == hint.sub(ours.sub))
        .fold(0, |sum, (copy, ..)| sum.saturating_add(work.flow.frequencies.of(work.f.block_of(copy))))
}

/// The other end of a copy.
struct Partner {
    reg: Reg,
    /// Where our end must be for the copy to vanish.
    wanted: PhysReg,
    frequency: u64,
}

fn partners(work: &Work, reg: VReg) -> SmallVec<[Partner; 4]> {
    let partner = |(copy, ours, theirs): (Inst, RegOperand, RegOperand)| {
        let part = if theirs.sub.is_some() { theirs.sub } else { ours.sub };
        let wanted = match theirs.phys() {
            Some(phys) if part.is_some() => phys.matching_super(part, work.f.class(reg))?,
            _ if are_different_parts(ours, theirs) => return None,
            _ => work.seats.assignment.resolve(theirs.reg)?,
        };
        Some(Partner { reg: theirs.reg, wanted, frequency: work.flow.frequencies.of(work.f.block_of(copy)) })
    };
    copies_of(work.f, reg).filter_map(partner).collect()
}

/// Moves the registers that copies connect with `start` to its register, where that is free and no worse.
pub fn spread_color(work: &mut Work, start: VReg) -> PassResult {
    let Some(color) = work.seats.assignment.phys(start) else { return Ok(()) };
    let (mut seen, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(reg) = pending.pop() {
        work.cancel.poll()?;
        let Some(current) = work.seats.assignment.phys(reg) else { continue };
        let fits = current == color
            || (work.f.class(reg).contains(color)
                && work.seats.matrix.check(work.f, work.live, reg, color) == Interference::Free);
        if !fits {
            continue;
        }
        let partners = partners(work, reg);
        if current != color {
            let copying = |phys| {
                let others = partners.iter().filter(|partner| partner.wanted != phys);
                others.fold(0, |sum: u64, partner| sum.saturating_add(partner.frequency))
            };
            if copying(current) < copying(color) {
                continue;
            }
            work.seats.unassign(work.live, reg);
            work.seats.assign(work.live, reg, color);
            work.observer.record(work.f, reg, || Decision::Recolored { from: current, to: color });
        }
        pending.extend(partners.iter().filter_map(|partner| partner.reg.virt()).filter(|other| seen.insert(*other)));
    }
    Ok(())
}
