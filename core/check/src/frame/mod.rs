//! Proves that a finished function preserves its caller's registers and stays inside its frame.
//!
//! The function is run on symbolic values for one lane at a time: once for a lane that is active on entry, and once
//! for one that is not. Where it writes constants to EXEC, each group of lanes that those tell apart gets its own runs.

mod contract;
mod memory;
mod objects;
mod state;
mod step;

use std::collections::BTreeSet;

use mird_mir::{Block, Function, Inst, Operand};

use crate::logic::{self, Logic};
use crate::outcome::{Budget, Outcome, Stop};
use contract::Contract;
use state::State;

/// The most groups of lanes that get their own runs.
const MAX_GROUPS: usize = 64;

/// The lanes that one run stands for.
#[derive(Clone, Copy)]
struct Probe {
    /// A bit for each. No constant that the function writes to EXEC tells them apart.
    lanes: u64,
    /// Whether they are active on entry.
    is_active: bool,
}

/// One run of the function.
struct Run<'a> {
    f: &'a Function,
    probe: Probe,
    contract: &'a Contract,
    /// The first instruction whose effect on the probe had to be guessed, and why.
    doubt: Option<(Inst, &'static str)>,
    /// Whether the states have settled, so that what they show is final.
    is_settled: bool,
}

pub fn check(f: &Function, budget: &Budget<'_>) -> Outcome {
    let insts = || f.all_insts().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug());
    let is_unfinished = |operand: &Operand| operand.as_frame().is_some() || operand.reg().is_virtual();
    if let Some(inst) = insts().find(|inst| inst.operands().iter().any(is_unfinished)) {
        return Err(Stop::at(f, inst.id, "has a virtual register or a frame index, so the frame is not laid out yet"));
    }
    objects::check_layout(f)?;
    let contract = Contract::of(f);
    if !contract.returns && !insts().any(memory::is_scratch_access) {
        return Ok(());
    }
    let mut groups = vec![u64::MAX >> (64 - f.subtarget.wave_size())];
    for inst in insts().filter(|inst| contract.returns && matches!(Logic::of(inst.opcode()), Some(Logic::Unary(_)))) {
        if let [to, Operand::Imm(mask), ..] = *inst.operands()
            && to.reg() == logic::exec(f)
            && groups.len() < MAX_GROUPS
        {
            let halves = groups.iter().flat_map(|lanes| [lanes & mask as u64, lanes & !mask as u64]);
            groups = halves.filter(|lanes| *lanes != 0).collect();
        }
    }
    let order: Vec<_> = f.post_order().into_iter().rev().collect();
    for is_active in [true, false].into_iter().filter(|is_active| *is_active || contract.returns) {
        for &lanes in &groups {
            let mut run =
                Run { f, probe: Probe { lanes, is_active }, contract: &contract, doubt: None, is_settled: false };
            run.solve(&order, budget).map_err(|stop| match run.doubt.map(|(inst, why)| Stop::at(f, inst, why)) {
                Some(Stop::Undecided(doubt)) => stop.doubted(&doubt),
                _ => stop,
            })?;
        }
    }
    Ok(())
}

impl Run<'_> {
    fn solve(&mut self, order: &[Block], budget: &Budget<'_>) -> Outcome {
        let mut rank = vec![0; self.f.num_block_ids()];
        order.iter().enumerate().for_each(|(index, block)| rank[block.0 as usize] = index);
        let mut entries: Vec<Option<State>> = vec![None; order.len()];
        let Some(first) = entries.first_mut() else { return Ok(()) };
        *first = Some(State::on_entry(self.probe.is_active));
        let has_edges = !self.f[order[0]].successors().is_empty();
        let mut pending: BTreeSet<_> = has_edges.then_some(0).into_iter().collect();
        let mut position = 0;
        while let Some(&index) = pending.range(position..).next().or(pending.first()) {
            pending.remove(&index);
            position = index + 1;
            let Some(mut state) = entries[index].clone() else { continue };
            self.block(order[index], &mut state, budget)?;
            for next in self.f[order[index]].successors().iter().map(|next| rank[next.0 as usize]) {
                budget.spend(state.size())?;
                let changed = match &mut entries[next] {
                    Some(known) => known.meet(&state),
                    unreached => {
                        budget.keep(state.size() / 2)?;
                        *unreached = Some(state.clone());
                        true
                    }
                };
                pending.extend(changed.then_some(next));
            }
        }
        self.is_settled = true;
        order
            .iter()
            .zip(entries)
            .try_for_each(|(block, state)| state.map_or(Ok(()), |mut it| self.block(*block, &mut it, budget)))
    }

    fn block(&mut self, block: Block, state: &mut State, budget: &Budget<'_>) -> Outcome {
        if self.probe.is_active {
            state.assume_active();
        }
        for inst in self.f.insts(block).map(|inst| self.f.inst(inst)).filter(|inst| !logic::is_annotation(*inst)) {
            budget.spend(if inst.desc().is_call() { state.size() } else { 4 })?;
            if !inst.desc().is_return() {
                self.step(inst, state)?;
            } else if self.is_settled {
                self.check_return(inst, state)?;
            }
        }
        Ok(())
    }
}
