//! Takes one function through a plan.

use std::ops::Range;
use std::time::{Duration, Instant};

use mird_analysis::{Context, Keep, PassError};
use mird_ir::Attr;
use mird_mir::{Function, Properties};

use crate::{Failure, FailureKind, Pass, Plan, Step, guard};

/// What one step did to one function.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct PassRecord {
    /// The time spent in the pass, with the analyses that it computed.
    pub time: Duration,
    /// Whether it edited instructions, blocks, registers or stack objects.
    pub changed: bool,
}

impl Plan {
    /// Runs every step on `f`, and calls `after` with each step's index once it is done.
    pub fn run(
        &self,
        f: &mut Function,
        cx: &mut Context,
        after: impl FnMut(usize, &mut Function, &mut Context),
    ) -> Result<Vec<PassRecord>, Failure> {
        self.run_steps(0..self.steps.len(), f, cx, after)
    }

    /// Runs some of the steps, as [`Plan::run`] does. `cx` must be as the steps before them left it.
    pub fn run_steps(
        &self,
        steps: Range<usize>,
        f: &mut Function,
        cx: &mut Context,
        mut after: impl FnMut(usize, &mut Function, &mut Context),
    ) -> Result<Vec<PassRecord>, Failure> {
        if let Some(step) = self.steps[steps.clone()].iter().find(|step| !step.pass.takes_generic) {
            refuse_generic_registers(f, step.pass)?;
        }
        let mut records = Vec::with_capacity(steps.len());
        for index in steps {
            let step = &self.steps[index];
            let _span = tracing::debug_span!("pass", pass = step.pass.name).entered();
            records.push(guard(step.pass.name, || step.run(f, cx))?);
            if cx.options.verify_each && !f.has(Properties::FAILS_VERIFICATION) {
                crate::unit::verify(f, &format!("after {}", step.pass.name))?;
            }
            if !cx.options.verify_each {
                drop_unasked(cx, &self.steps[index + 1..]);
            }
            after(index, f, cx);
        }
        Ok(records)
    }

    /// How many steps come before the first allocator: all of them if there is none.
    pub fn steps_before_allocation(&self) -> usize {
        self.steps.iter().position(Step::is_allocator).unwrap_or(self.steps.len())
    }

    /// What to call the point after `steps` steps: the last of them, or `input`.
    pub fn point_name(&self, steps: usize) -> String {
        steps.checked_sub(1).map_or_else(|| "input".into(), |last| self.steps[last].boundary().to_string())
    }
}

impl Step {
    /// Whether the step gives registers to values.
    pub fn is_allocator(&self) -> bool {
        matches!(self.pass.name, "greedy" | "regallocfast")
    }

    fn run(&self, f: &mut Function, cx: &mut Context) -> Result<PassRecord, Failure> {
        let pass = self.pass;
        let is_empty = f.blocks().is_empty();
        if let Some((_, key)) =
            Properties::KEYS.iter().find(|(property, _)| (pass.needs - f.properties).contains(*property))
            && !is_empty
        {
            return Err(Failure::input(format!("{} needs a function with {key}: true", pass.name), None));
        }
        let size = |f: &Function| (f.edits(), f.num_vregs(), f.num_block_ids(), f.frame.live_objects().count());
        let (before, start) = (size(f), Instant::now());
        f.properties -= pass.clears;
        (cx.round, cx.observer.round) = (self.round, self.round);
        let is_skipped =
            (is_empty && !pass.takes_generic) || (pass.is_optimization && f.ir().attributes.has(Attr::OptNone));
        if !is_skipped {
            if pass.keeps.contains(Keep::SLOT_INDEXES) {
                cx.analyses.settle_indexes();
            }
            let outcome = cx.poll().and_then(|()| (pass.run)(f, cx));
            outcome.and_then(|()| cx.analyses.check_indexes()).map_err(|error| match error {
                PassError::Cancelled => {
                    Failure { kind: FailureKind::Cancelled, message: error.to_string(), offset: None }
                }
                PassError::InIr { message, offset } => {
                    Failure::input(format!("{}: {message}", pass.name), Some(offset))
                }
                PassError::Failed { message, inst } => Failure::at(f, inst, format!("{}: {message}", pass.name)),
            })?;
        }
        f.properties |= pass.sets;
        cx.analyses.retain(pass.keeps);
        Ok(PassRecord { time: start.elapsed(), changed: size(f) != before })
    }
}

/// llc drops an analysis after the last pass that asks for it, though later ones would use it if it were there.
fn drop_unasked(cx: &mut Context, later: &[Step]) {
    let leaves_ssa = |step: &Step| matches!(step.pass.name, "phi-node-elimination" | "twoaddressinstruction");
    if !later.iter().any(|step| leaves_ssa(step) || step.pass.name == "si-opt-vgpr-liverange") {
        cx.analyses.live_variables = None;
    }
    if !later.is_empty() && later.iter().all(leaves_ssa) {
        cx.analyses.retain(Keep::all() - Keep::INTERVALS);
    }
}

fn refuse_generic_registers(f: &Function, pass: &Pass) -> Result<(), Failure> {
    match f.vregs().filter(|reg| f.try_class(*reg).is_none()).find_map(|reg| f.refs(reg).next()) {
        Some((at, operand)) => {
            let message =
                format!("{} needs selected instructions, and {} has no register class", pass.name, operand.reg);
            Err(Failure::at(f, Some(at.inst), message))
        }
        None => Ok(()),
    }
}
