//! The compiler work for one function of a job. All of it runs on the pool.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mird_analysis::Context;
use mird_analysis::context::{Note, NoteKind};
use mird_explain::{CallMask, Trace, Usage};
use mird_mir::{Function, print};
use mird_pipeline::{Failure, FailureKind, PassRecord, guard};
use mird_protocol::{Error, ErrorKind, Result, Severity};
use mird_report::{Allocation, FrameLayout, History, Pressure};
use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::job::Job;
use crate::module::{Finding, has_virtual_registers};

/// One function of a job, with the masks of the callees that were compiled before it.
#[derive(Clone)]
pub(crate) struct Task {
    pub job: Arc<Job>,
    pub index: usize,
    pub masks: Vec<(Arc<str>, CallMask)>,
}

/// What a run made of one function.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Compiled {
    pub mir: String,
    /// Each step's nanoseconds, and whether it changed the function.
    pub steps: Vec<(u64, bool)>,
    pub failure: Option<Finding>,
    pub notes: Vec<Finding>,
    /// Known once no virtual register is left.
    pub usage: Option<Usage>,
    pub mask: Option<CallMask>,
}

/// The reports that come from one traced run.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reports {
    pub allocation: Arc<Allocation>,
    pub histories: Vec<History>,
    pub frame: Arc<FrameLayout>,
    pub pressure: Arc<Pressure>,
}

/// A traced run. A function that failed has no reports.
#[derive(Serialize, Deserialize)]
pub(crate) struct Explained {
    pub compiled: Arc<Compiled>,
    pub reports: Option<Reports>,
}

impl Task {
    /// The cache key of one `kind` of result.
    pub fn key(&self, kind: impl std::hash::Hash) -> Key {
        Key::of((kind, self.job.key, self.job.module.keys[self.index], &self.masks))
    }

    /// The error for a query on a function that has no result.
    pub fn refusal(&self, finding: &Finding) -> Error {
        let kind = if finding.is_bug { ErrorKind::Internal } else { ErrorKind::BadInput };
        Error::of_diagnostic(kind, self.job.diagnostic(self.index, finding))
    }

    /// Gives `work` its own copy of the function, and a context.
    pub fn start<T>(
        &self,
        cancel: &AtomicBool,
        work: impl FnOnce(Function, &mut Context) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        guard("a report", || {
            let mut f = self.job.module.function(self.index)?.clone();
            self.masks.iter().for_each(|(callee, mask)| mask.narrow_calls(&mut f, callee));
            if self.job.ipra && !self.job.module.unit.is_ir() {
                f.frame.ignore_argument_alignment();
            }
            work(f, &mut Context::new(&self.job.options, cancel))
        })
    }

    /// As [`Task::start`], for a query: a failure is the call's error.
    pub fn answer<T>(
        &self,
        cancel: &AtomicBool,
        work: impl FnOnce(Function, &mut Context) -> Result<T, Failure>,
    ) -> Result<T> {
        self.start(cancel, work).map_err(|failure| self.refusal(&failure.into()))
    }

    /// The function after the first `steps` steps.
    pub fn after(&self, steps: usize, cancel: &AtomicBool) -> Result<Function> {
        self.answer(cancel, |mut f, cx| self.job.plan.run_steps(0..steps, &mut f, cx, |_, _, _| {}).map(|_| f))
    }

    pub fn compile(&self, cancel: &AtomicBool) -> Result<Compiled> {
        let outcome = self.start(cancel, |mut f, cx| {
            let records = self.job.plan.run(&mut f, cx, |_, _, _| {})?;
            Ok(self.finish(&f, &records, &cx.notes))
        });
        outcome.or_else(failed)
    }

    pub fn explain(&self, cancel: &AtomicBool) -> Result<Explained> {
        let plan = &self.job.plan;
        let outcome = self.start(cancel, |f, cx| {
            let mut trace = Trace::run(f, plan, cx)?;
            let compiled = self.finish(&trace.after, &trace.records, &cx.notes).into();
            let (allocation, histories, frame) =
                (trace.allocation().into(), trace.spill_histories(), trace.frame().into());
            let pressure =
                mird_explain::pressure(&mut trace.before, plan.point_name(plan.steps_before_allocation()), false)
                    .into();
            Ok(Explained { compiled, reports: Some(Reports { allocation, histories, frame, pressure }) })
        });
        outcome.or_else(|failure| Ok(Explained { compiled: failed(failure)?.into(), reports: None }))
    }

    fn finish(&self, f: &Function, records: &[PassRecord], notes: &[Note]) -> Compiled {
        let mut mir = String::with_capacity(self.job.module.unit.members()[self.index].range.len());
        print::function(f, self.job.options.simplify_mir, &mut mir);
        mir.shrink_to_fit();
        let finding = |note: &Note| Finding {
            severity: if note.kind == NoteKind::Warning { Severity::Warning } else { Severity::Remark },
            message: note.message.clone(),
            offset: note.inst.and_then(|inst| f.source_offset(inst)),
            is_bug: false,
        };
        let is_allocated = !has_virtual_registers(f);
        Compiled {
            mir,
            steps: records.iter().map(|record| (record.time.as_nanos() as u64, record.changed)).collect(),
            failure: None,
            notes: notes.iter().map(finding).collect(),
            usage: is_allocated.then(|| Usage::of(f)),
            mask: (self.job.ipra && is_allocated).then(|| CallMask::of(f)).flatten(),
        }
    }
}

/// A failure is a result like any other, unless the run was only cut short.
fn failed(failure: Failure) -> Result<Compiled> {
    match failure.kind {
        FailureKind::Cancelled => Err(Error::new(ErrorKind::Cancelled, failure.message)),
        _ => Ok(Compiled { failure: Some(failure.into()), ..Compiled::default() }),
    }
}
