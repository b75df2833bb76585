//! Carries facts along the wave's edges and the sleeping lanes' edges until they settle.

use std::collections::BTreeSet;

use mird_mir::Properties;
use rustc_hash::FxHashMap;

use super::cells::Cell;
use super::facts::{Fact, Places};
use super::liveness::Liveness;
use super::machine::Machine;
use super::parking::Sleep;
use super::program::Program;
use crate::outcome::{Budget, Outcome};

pub struct Flow<'a, 'f> {
    pub program: &'a Program<'f>,
    pub liveness: &'a Liveness,
    pub sleeps: &'a [Sleep],
    /// For each node that has been reached, a fact for each live variable.
    pub entries: Vec<Option<Vec<Fact>>>,
    pub machine: Machine<'a, 'f>,
}

pub fn solve(program: &Program<'_>, liveness: &Liveness, sleeps: &[Sleep], budget: &Budget<'_>) -> Outcome {
    if program.nodes.is_empty() {
        return Ok(());
    }
    let entries = vec![None; program.nodes.len()];
    let mut flow = Flow { program, liveness, sleeps, entries, machine: Machine::new(program) };
    flow.entries[0] = Some(flow.initial_facts());
    let mut pending = BTreeSet::from([0]);
    // Each sweep goes through the nodes in order, so that a loop's changes are gathered before it is run again.
    let mut position = 0;
    while let Some(&node) = pending.range(position..).next().or(pending.first()) {
        pending.remove(&node);
        position = node + 1;
        let (live, ops) = (&liveness.live_in[node], program.ops_of(node));
        budget.spend(live.len() + ops.len() + std::mem::take(&mut flow.machine.work))?;
        flow.machine.load(live, flow.entries[node].as_deref().unwrap_or_default(), ops);
        if let Err(mismatch) = flow.machine.run(ops) {
            return Err(flow.explain(node, &mismatch).into());
        }
        if program.nodes[node].successors.is_empty() {
            continue;
        }
        flow.machine.finish(&liveness.crosses);
        budget.keep(std::mem::take(&mut flow.machine.sets.growth) / 4)?;
        let first_sleep = sleeps.partition_point(|sleep| sleep.from < node);
        let lane_edges = sleeps[first_sleep..].iter().take_while(|it| it.from == node).map(|it| (it.to, Some(it)));
        for (next, sleep) in program.nodes[node].successors.iter().map(|next| (*next, None)).chain(lane_edges) {
            budget.spend(liveness.live_in[next].len())?;
            if flow.send(next, sleep) {
                pending.insert(next);
            }
        }
    }
    Ok(())
}

impl Flow<'_, '_> {
    /// On entry, each register that has a value holds it.
    fn initial_facts(&self) -> Vec<Fact> {
        let f = self.program.variables.f;
        let mut defined = self.program.fixed.clone();
        defined.extend(f.entry().iter().flat_map(|entry| &f[*entry].live_ins).map(|live| live.reg));
        let fact = |&variable: &Cell| {
            let is_register = self.program.variables.unit(variable) == Some(variable as usize);
            if is_register && (defined.contains_unit(variable as usize) || !f.has(Properties::TRACKS_LIVENESS)) {
                Fact { places: Places::One(variable), recipe: None }
            } else {
                Fact::UNDEFINED
            }
        };
        self.liveness.live_in[0].iter().map(fact).collect()
    }

    /// Merges what the machine ended with into the entry of `next`, and says whether that must run again.
    fn send(&mut self, next: usize, sleep: Option<&Sleep>) -> bool {
        let live = &self.liveness.live_in[next];
        let known = self.entries[next].take();
        let mut changed = known.is_none();
        let mut facts = known.unwrap_or_else(|| vec![Fact::UNDEFINED; live.len()]);
        let mut edge = Edge::new(self.program, self.liveness, next, sleep);
        for (fact, &variable) in facts.iter_mut().zip(live) {
            let arriving = edge.carry(&mut self.machine, variable);
            let met = self.machine.sets.meet(*fact, arriving);
            changed |= met != std::mem::replace(fact, met);
        }
        self.entries[next] = Some(facts);
        changed
    }
}

/// A way from the machine's last node to a successor, or to where its sleeping lanes wake.
pub struct Edge<'a, 'f> {
    program: &'a Program<'f>,
    liveness: &'a Liveness,
    sleep: Option<&'a Sleep>,
    follows_exec_write: bool,
    /// The variables that are live where the lanes fall asleep, from the last one asked for.
    sleeping: &'a [Cell],
    /// What is left of the larger sets of places.
    narrowed: FxHashMap<Places, Places>,
}

impl<'a, 'f> Edge<'a, 'f> {
    pub fn new(
        program: &'a Program<'f>,
        liveness: &'a Liveness,
        next: usize,
        sleep: Option<&'a Sleep>,
    ) -> Edge<'a, 'f> {
        let follows_exec_write = next > 0 && program.nodes[next - 1].exec_write.is_some();
        let sleeping = sleep.map_or(&[][..], |sleep| &liveness.live_in[sleep.from + 1]);
        Edge { program, liveness, sleep, follows_exec_write, sleeping, narrowed: FxHashMap::default() }
    }

    /// The fact that arrives for a variable. Ask for variables in order.
    pub fn carry(&mut self, machine: &mut Machine<'_, '_>, variable: Cell) -> Fact {
        let Program { variables, places, .. } = self.program;
        let fact = machine.fact(variable);
        let Some(sleep) = self.sleep else {
            // A scalar that was copied to a VGPR is not in the lanes that EXEC may have gained since.
            let is_narrowed = self.follows_exec_write && variables.is_scalar(variable);
            return if is_narrowed { self.narrow(machine, fact, |place| !places.is_per_lane(place)) } else { fact };
        };
        self.sleeping = &self.sleeping[self.sleeping.iter().take_while(|live| **live < variable).count()..];
        if !variables.is_per_lane(variable) || self.sleeping.first() != Some(&variable) {
            return Fact::UNDEFINED;
        }
        let fact = self.narrow(machine, fact, |place| {
            places.is_per_lane(place) && sleep.overwritten.binary_search(&place).is_err()
        });
        // The lane's own inputs sleep with it, but the wave goes on changing scalars.
        let changes = |input: Cell| {
            !variables.is_per_lane(input)
                && self.liveness.writers(input).any(|node| sleep.through.binary_search(&node).is_ok())
        };
        let inputs = |formula| self.program.formula(formula).inputs.iter().flat_map(|input| input.cells());
        Fact { recipe: fact.recipe.filter(|(formula, _)| !inputs(*formula).any(changes)), ..fact }
    }

    fn narrow(&mut self, machine: &mut Machine<'_, '_>, fact: Fact, keep: impl Fn(Cell) -> bool) -> Fact {
        let is_large = machine.sets.cells(&fact.places).len() > 4;
        let mut filter = || machine.sets.filter(fact.places, &keep);
        Fact {
            places: if is_large { *self.narrowed.entry(fact.places).or_insert_with(filter) } else { filter() },
            ..fact
        }
    }
}
