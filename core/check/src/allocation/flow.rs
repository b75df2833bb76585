//! Carries facts along the wave's edges and the sleeping lanes' edges until they settle.

use std::collections::BTreeSet;

use mird_mir::Properties;

use super::cells::Cell;
use super::liveness::Liveness;
use super::machine::{Fact, Machine};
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
        flow.machine.load(live, flow.entries[node].as_deref().unwrap_or_default());
        if let Err(mismatch) = flow.machine.run(ops) {
            return Err(flow.explain(node, &mismatch).into());
        }
        if program.nodes[node].successors.is_empty() {
            continue;
        }
        flow.machine.finish();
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
                Fact { is_defined: true, places: [variable][..].into(), recipe: None }
            } else {
                Fact::default()
            }
        };
        self.liveness.live_in[0].iter().map(fact).collect()
    }

    /// Merges what the machine ended with into the entry of `next`, and says whether that must run again.
    fn send(&mut self, next: usize, sleep: Option<&Sleep>) -> bool {
        let live = self.liveness.live_in[next].iter();
        let Some(mut facts) = self.entries[next].take() else {
            self.entries[next] = Some(live.map(|variable| self.fact(*variable, next, sleep)).collect());
            return true;
        };
        let meet =
            |changed, (fact, variable): (&mut Fact, &Cell)| fact.meet(&self.fact(*variable, next, sleep)) | changed;
        let changed = facts.iter_mut().zip(live).fold(false, meet);
        self.entries[next] = Some(facts);
        changed
    }

    /// What the machine's last node passes on, to a successor or to where its sleeping lanes wake.
    pub fn fact(&self, variable: Cell, next: usize, sleep: Option<&Sleep>) -> Fact {
        let Program { variables, places, nodes, .. } = self.program;
        let Some(sleep) = sleep else {
            let mut fact = self.machine.fact(variable);
            // A scalar that was copied to a VGPR is not in the lanes that EXEC may have gained since.
            if next > 0 && nodes[next - 1].exec_write.is_some() && variables.is_scalar(variable) {
                fact.places.retain(|place| !places.is_per_lane(*place));
            }
            return fact;
        };
        if !variables.is_per_lane(variable) || self.liveness.index(sleep.from + 1, variable).is_none() {
            return Fact::default();
        }
        let mut fact = self.machine.fact(variable);
        fact.places.retain(|place| places.is_per_lane(*place) && sleep.overwritten.binary_search(place).is_err());
        // The lane's own inputs sleep with it, but the wave goes on changing scalars.
        let changes = |input: Cell| {
            !variables.is_per_lane(input)
                && self.liveness.writers(input).any(|node| sleep.through.binary_search(&node).is_ok())
        };
        let inputs = |formula| self.program.formula(formula).inputs.iter().flat_map(|input| input.cells());
        fact.recipe = fact.recipe.filter(|(formula, _)| !inputs(*formula).any(changes));
        fact
    }
}
