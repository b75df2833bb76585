//! `run.check` and `module.check`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mird_mir::Function;
use mird_pipeline::{Failure, FailureKind, guard};
use mird_protocol::{Checks, Error, ErrorKind, FunctionChecks, ModuleCheck, Result, RunCheck};
use mird_report::Check;

use crate::compile::Needs;
use crate::module::{Module, has_virtual_registers};
use crate::task::Task;
use crate::{Handle, Service};

const NOTHING_TO_CHECK: &str = "the run has neither a native allocator with its rewriter nor prologepilog";

fn gather(functions: Vec<FunctionChecks>) -> Checks {
    Checks { verdict: functions.iter().map(|function| function.verdict).max().unwrap_or_default(), functions }
}

/// Gives each fault its lines, which move when another function is edited and so are not cached.
fn conclude(module: &Module, index: usize, outcome: Result<Vec<Check>, String>) -> FunctionChecks {
    let (mut checks, error) = outcome.map_or_else(|error| (Vec::new(), Some(error)), |checks| (checks, None));
    let faults = checks.iter_mut().filter_map(|check| check.fault.as_mut());
    for site in faults.flat_map(|fault| fault.instruction.iter_mut().chain(&mut fault.cause)) {
        site.line = site.offset.map(|offset| module.line(index, offset));
    }
    let verdict = checks.iter().map(|check| check.verdict).max().unwrap_or_default();
    FunctionChecks { name: module.name(index).to_string(), verdict, checks, error }
}

/// A check that was cut short has no result, and must not be cached as undecided.
fn unless_cancelled<T>(cancel: &AtomicBool, result: T) -> Result<T> {
    if cancel.load(Ordering::Relaxed) {
        Err(Error::new(ErrorKind::Cancelled, "the check was cancelled"))
    } else {
        Ok(result)
    }
}

/// Runs the function again, and checks it at each point that has a form.
fn check_run(task: &Task, cancel: &AtomicBool) -> Result<Vec<Check>> {
    let plan = &task.job.plan;
    let start = plan.steps_before_allocation();
    let last_of = |names: &[&str]| plan.steps.iter().rposition(|step| names.contains(&step.pass.name));
    let allocated = last_of(&["virtregrewriter", "regallocfast"]).filter(|last| start <= *last);
    let finished = last_of(&["prologepilog"]);
    let checks = task.answer(cancel, |mut f, cx| {
        if plan.steps.is_empty() && !has_virtual_registers(&f) {
            return Ok(vec![mird_check::frame(&f, cancel)]);
        }
        let (mut before, mut checks) = ((start == 0).then(|| f.clone()), Vec::new());
        plan.run(&mut f, cx, |step, f, _| {
            if step + 1 == start {
                before = Some(f.clone());
            }
            checks.extend(
                before.take_if(|_| Some(step) == allocated).map(|before| mird_check::allocation(&before, f, cancel)),
            );
            checks.extend((Some(step) == finished).then(|| mird_check::frame(f, cancel)));
        })?;
        Ok(checks)
    })?;
    unless_cancelled(cancel, checks)
}

impl Handle for RunCheck {
    async fn handle(self, service: &Service) -> Result<Checks> {
        let job = service.job_of_run(&self.session, &self.run).await?;
        let selected = match &self.function {
            Some(name) => vec![job.module.find(name)?],
            None => job.selected.clone(),
        };
        let outcomes = service.compile(&job, &selected, Needs::default(), &|_, _| {}).await?;
        let check = async |index: usize| {
            let outcome = &outcomes[&index];
            let checks = match outcome.succeeded() {
                Ok(()) => Ok(Vec::clone(&*service.result(&outcome.task, "check", check_run).await?.value)),
                Err(error) if error.data.kind == ErrorKind::Internal => return Err(error),
                Err(error) => Err(error.message),
            };
            let checks =
                checks.and_then(|checks| if checks.is_empty() { Err(NOTHING_TO_CHECK.into()) } else { Ok(checks) });
            Ok(conclude(&job.module, index, checks))
        };
        Ok(gather(service.pool.all(selected.iter().copied().map(&check).collect()).await?))
    }
}

/// Reads a function without verifying it: the verifier would refuse some faults that the checker can explain.
fn read(module: &Module, name: &str, which: &str) -> Result<Function, String> {
    let source = module.unit.source();
    let index = source.documents().iter().position(|document| &*document.name == name);
    let index = index.ok_or_else(|| format!("the module {which} has no such machine function"))?;
    source.parse_function(index).map_err(|error| {
        let line = source.text().bytes().take(error.offset).filter(|byte| *byte == b'\n').count() + 1;
        format!("line {line} of the module {which}: {error}")
    })
}

fn check_module(before: Option<&Module>, after: &Module, index: usize, cancel: &AtomicBool) -> Result<FunctionChecks> {
    let name = after.name(index);
    let check = || {
        let output = read(after, name, "to check")?;
        Ok(vec![match before {
            Some(before) => mird_check::allocation(&read(before, name, "before allocation")?, &output, cancel),
            None => mird_check::frame(&output, cancel),
        }])
    };
    let outcome = guard("the checker", || Ok::<_, Failure>(check())).map_err(|failure| {
        let kind =
            if matches!(failure.kind, FailureKind::Cancelled) { ErrorKind::Cancelled } else { ErrorKind::Internal };
        Error::new(kind, failure.message)
    })?;
    unless_cancelled(cancel, conclude(after, index, outcome))
}

impl Handle for ModuleCheck {
    async fn handle(self, service: &Service) -> Result<Checks> {
        let manifest = service.manifest(&self.session).await?;
        let open = async |name: &str| service.session_module(&self.session, manifest.module(name)?).await;
        let after = open(&self.module).await?;
        let before = match &self.before {
            Some(name) => Some(open(name).await?),
            None => None,
        };
        let selected: Vec<usize> = match &self.functions {
            Some(names) => names.iter().map(|name| after.find(name)).collect::<Result<_>>()?,
            None => (0..after.unit.members().len()).collect(),
        };
        let check = |index| {
            let (before, after) = (before.clone(), Arc::clone(&after));
            service.pool.run(move |cancel| check_module(before.as_deref(), &after, index, cancel))
        };
        Ok(gather(service.pool.all(selected.into_iter().map(check).collect()).await?))
    }
}
