//! Follows a wrong read back to where its place and its variable parted.

use mird_mir::Inst;
use mird_report::Fault;
use rustc_hash::FxHashSet;

use super::cells::Cell;
use super::facts::Places;
use super::flow::{Edge, Flow};
use super::machine::Mismatch;
use super::parking::Sleep;
use super::program::Op;
use crate::outcome::{path, site};

/// The most nodes that a trace goes back through.
const DEPTH: usize = 1000;

/// A variable and the place that should hold it. The variable is `None` before it got its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    variable: Option<Cell>,
    place: Cell,
}

impl<'a> Flow<'a, '_> {
    pub fn explain(&mut self, mut node: usize, mismatch: &Mismatch) -> Fault {
        let (program, f) = (self.program, self.program.places.f);
        let mut claim = Claim { variable: Some(mismatch.variable), place: mismatch.place };
        let (mut ops, mut variable_step) = (&program.ops_of(node)[..mismatch.step], mismatch.variable_step);
        let mut blocks: Vec<_> = program.nodes[node].block.into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut slept: Option<&Sleep> = None;
        let (mut found, writer) = loop {
            if let Some((found, inst)) = self.rewind(ops, variable_step, &mut claim) {
                break (found, Some(inst));
            }
            let edge = if seen.len() < DEPTH { self.failing_edge(node, claim, &mut seen) } else { None };
            let Some((previous, sleep)) = edge else {
                let when = if node == 0 { "on entry" } else { "earlier" };
                break (format!("what {} held {when}", program.places.name(claim.place)), None);
            };
            if program.nodes[previous].exec_write.is_none()
                || program.nodes[previous].block != program.nodes[node].block
            {
                blocks.extend(program.nodes[previous].block);
            }
            (node, ops, variable_step, slept) = (previous, program.ops_of(previous), usize::MAX, slept.or(sleep));
            if sleep.is_some_and(|sleep| sleep.overwritten.binary_search(&claim.place).is_ok()) {
                break (format!("what a whole-wave write put in {}", program.places.name(claim.place)), None);
            }
        };
        let wake = slept.and_then(|sleep| program.nodes[sleep.to - 1].exec_write);
        if let Some(wake) = wake.map(|inst| site(f, inst)) {
            found += &format!(", in the lanes that were inactive until `{}` in {}", wake.text, wake.block);
        }
        blocks.reverse();
        Fault {
            instruction: Some(site(f, mismatch.inst)),
            location: program.places.name(mismatch.place),
            expected: program.variables.name(mismatch.variable),
            found,
            cause: wake.or(writer).map(|inst| site(f, inst)),
            path: path(f, &blocks),
        }
    }

    /// Takes a claim back through `ops`, or finds what made the place's value.
    fn rewind(&self, ops: &[Op], variable_step: usize, claim: &mut Claim) -> Option<(String, Inst)> {
        let program = self.program;
        let result_of = |inst| format!("the result of `{}`", site(program.places.f, inst).text);
        for (step, op) in ops.iter().enumerate().rev() {
            let variable = claim.variable.filter(|_| step < variable_step);
            match *op {
                Op::Assign { to, from } => {
                    if let Some(offset) = variable.and_then(|variable| to.position(variable)) {
                        claim.variable = Some(from.first + offset);
                    }
                }
                Op::Move { to, from } => claim.place = to.position(claim.place).map_or(claim.place, |n| from.first + n),
                Op::Write { variables, places, inst } if places.cells().contains(&claim.place) => {
                    let name = program.variables.name(variables.first + (claim.place - places.first));
                    return Some((format!("{name} as `{}` wrote it", site(program.places.f, inst).text), inst));
                }
                Op::Recompute { to, inst, .. } | Op::Clobber { to, inst } if to.cells().contains(&claim.place) => {
                    return Some((result_of(inst), inst));
                }
                Op::Call { clobbers, inst } => {
                    let unit = program.places.unit(claim.place);
                    if unit.is_some_and(|unit| program.clobbers[clobbers as usize].contains_unit(unit)) {
                        return Some((format!("what a call left in {}", program.places.name(claim.place)), inst));
                    }
                }
                Op::Compute { to, .. } | Op::Invent { to } | Op::Write { variables: to, .. }
                    if variable.is_some_and(|variable| to.cells().contains(&variable)) =>
                {
                    claim.variable = None;
                }
                _ => {}
            }
        }
        None
    }

    /// An edge into `node` on which the claim does not hold, and that the trace has not taken with it yet.
    fn failing_edge(
        &mut self,
        node: usize,
        claim: Claim,
        seen: &mut FxHashSet<(usize, Claim)>,
    ) -> Option<(usize, Option<&'a Sleep>)> {
        let lane_edges = self.sleeps.iter().filter(|sleep| sleep.to == node).map(|sleep| (sleep.from, Some(sleep)));
        let wave_edges = self.program.nodes[node].predecessors.iter().map(|previous| (*previous, None));
        wave_edges.chain(lane_edges).find(|&(previous, sleep)| {
            let Some(facts) = self.entries[previous].as_deref().filter(|_| !seen.contains(&(previous, claim))) else {
                return false;
            };
            self.machine.load(&self.liveness.live_in[previous], facts, self.program.ops_of(previous));
            let ran = self.machine.run(self.program.ops_of(previous)).is_ok();
            self.machine.finish(&self.liveness.crosses);
            let fact = claim
                .variable
                .map(|variable| Edge::new(self.program, self.liveness, node, sleep).carry(&mut self.machine, variable));
            ran && fact.is_none_or(|fact| {
                fact.places != Places::Any && !self.machine.sets.cells(&fact.places).contains(&claim.place)
            }) && seen.insert((previous, claim))
        })
    }
}
