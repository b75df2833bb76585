//! The last resort: takes a register anyway, and looks for other places for those that had it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use mird_analysis::PassResult;
use mird_analysis::allocation::{Interference, Tenancy};
use mird_analysis::context::observer::Decision;
use mird_mir::{Function, VReg};
use mird_target::PhysReg;
use smallvec::SmallVec;

use super::evict::rivals;
use super::order::Order;
use super::queue::{Heap, Ranking, Stage};
use super::select::{Choice, Selector};
use super::work::Work;

const MAX_DEPTH: u32 = 5;
/// With this many rivals in one unit, one is sure to have nowhere to go.
const TOO_MANY_RIVALS: usize = 8;
/// The search is exponential. llc would go on, for minutes or for years.
const MAX_TRIALS: u32 = 1 << 20;

/// One search for a recoloring.
#[derive(Default)]
pub struct Session {
    /// The registers that were placed in this search, and must stay.
    pub pinned: Vec<VReg>,
    /// Where the registers that were moved came from.
    moved: Vec<(VReg, PhysReg)>,
    depth: u32,
    trials: u32,
}

/// Tries each register of `order` in turn, and undoes each trial that fails.
pub fn last_chance(
    selector: &mut Selector,
    work: &mut Work,
    (reg, order): (VReg, &Order),
    requeued: &mut Vec<VReg>,
    session: &mut Session,
) -> PassResult<Choice> {
    if session.depth >= MAX_DEPTH {
        return Ok(Choice::Impossible);
    }
    session.pinned.push(reg);
    let (pinned, moved) = (session.pinned.len(), session.moved.len());
    for phys in order.iter() {
        work.cancel.poll()?;
        if session.trials >= MAX_TRIALS {
            break;
        }
        if work.seats.matrix.check(work.f, work.live, reg, phys) == Interference::Fixed {
            continue;
        }
        let Some(rivals) = movable_rivals(work, reg, phys, &session.pinned) else { continue };
        session.trials += 1;
        let homeless = displace(work, &rivals, session);
        work.seats.assign(work.live, reg, phys);
        let mut produced = Vec::new();
        let is_solved = rehouse(selector, work, homeless, &mut produced, session)?;
        let is_alive = work.seats.unassign(work.live, reg).is_some();
        if is_solved {
            requeued.append(&mut produced);
            session.pinned.retain(|other| is_alive || *other != reg);
            report(work, session);
            return Ok(if is_alive { Choice::Register(phys) } else { Choice::Later });
        }
        session.pinned.truncate(pinned);
        requeued.extend(produced.into_iter().filter(|other| !rivals.contains(other)));
        undo(work, &session.moved.split_off(moved));
    }
    Ok(Choice::Impossible)
}

/// The rivals for `phys`, unless one of them plainly cannot move.
fn movable_rivals(work: &Work, reg: VReg, phys: PhysReg, pinned: &[VReg]) -> Option<SmallVec<[VReg; 8]>> {
    let has_tied_def = |f: &Function, reg| f.defs(reg).any(|(_, def)| def.is_tied());
    // It is as stuck as `reg` is, unless it has fewer ties or could slide to an overlapping tuple.
    let is_stuck = |rival| {
        work.queue.stage(rival) == Stage::Done
            && work.f.class(rival) == work.f.class(reg)
            && work.seats.assignment.phys(rival) == Some(phys)
            && (!has_tied_def(work.f, reg) || has_tied_def(work.f, rival))
    };
    let is_hopeless = |column| {
        let mut seen: SmallVec<[VReg; TOO_MANY_RIVALS]> = SmallVec::new();
        let walk = work.seats.matrix.column(column).try_overlaps(&work.live[reg], |&Tenancy { reg: rival, .. }| {
            seen.extend((!seen.contains(&rival)).then_some(rival));
            let is_hopeless = seen.len() == TOO_MANY_RIVALS || pinned.contains(&rival) || is_stuck(rival);
            if is_hopeless { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        walk.is_break()
    };
    (!work.seats.matrix.columns_of(phys).any(is_hopeless)).then(|| rivals(work, reg, phys))
}

fn displace(work: &mut Work, rivals: &[VReg], session: &mut Session) -> Heap {
    let mut homeless = Heap::new();
    for &rival in rivals {
        let ranking = Ranking { f: work.f, live: work.live, assignment: work.seats.assignment, orders: work.orders };
        homeless.push(work.queue.rank(ranking, rival));
        session.moved.extend(work.seats.unassign(work.live, rival).map(|phys| (rival, phys)));
    }
    homeless
}

fn rehouse(
    selector: &mut Selector,
    work: &mut Work,
    mut homeless: Heap,
    produced: &mut Vec<VReg>,
    session: &mut Session,
) -> PassResult<bool> {
    while let Some((_, Reverse(reg))) = homeless.pop() {
        session.depth += 1;
        let choice = selector.choose(work, reg, produced, session)?;
        session.depth -= 1;
        match choice {
            Choice::Register(phys) => {
                work.seats.assign(work.live, reg, phys);
                session.pinned.push(reg);
            }
            Choice::Later if work.live[reg].is_empty() => {}
            Choice::Later | Choice::Impossible => return Ok(false),
        }
    }
    Ok(true)
}

/// All are taken out before any goes back, since they may be in each other's old places.
fn undo(work: &mut Work, moved: &[(VReg, PhysReg)]) {
    for &(reg, _) in moved {
        work.seats.unassign(work.live, reg);
    }
    for &(reg, phys) in moved {
        if !work.live[reg].is_empty() && work.f.is_referenced(reg) && work.seats.assignment.phys(reg).is_none() {
            work.seats.assign(work.live, reg, phys);
        }
    }
}

fn report(work: &mut Work, session: &Session) {
    for &(reg, from) in session.moved.iter().filter(|_| session.depth == 0) {
        if let Some(to) = work.seats.assignment.phys(reg) {
            work.observer.record(work.f, reg, || Decision::Recolored { from, to });
        }
    }
}
