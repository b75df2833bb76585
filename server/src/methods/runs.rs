//! `pipeline.run` and `pipeline.cancel`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use mird_protocol::{
    Cancelled, Engine, Error, ErrorKind, FunctionRun, Include, PassTime, PipelineCancel, PipelineRun, Progress, Result,
    Run,
};
use tokio_util::sync::CancellationToken;

use crate::cache::Key;
use crate::compile::{Needs, Outcome, Outcomes};
use crate::job::Job;
use crate::module::Module;
use crate::recipe::Recipe;
use crate::sessions::{Manifest, RunRecord};
use crate::{Handle, Service};

impl Handle for PipelineRun {
    async fn handle(self, service: &Service) -> Result<Run> {
        service.run(self, &|_| {}).await
    }
}

impl Handle for PipelineCancel {
    const IS_QUEUED: bool = false;

    async fn handle(self, service: &Service) -> Result<Cancelled> {
        let name = (self.session, self.job);
        let running = service.jobs.iter().filter(|job| job.0 == name);
        Ok(Cancelled { cancelled: running.map(|job| job.1.cancel()).count() > 0 })
    }
}

/// Keeps a run cancellable by name while it lasts.
struct Registration<'s>(&'s Service, uuid::Uuid);

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.0.jobs.remove(&self.1);
    }
}

impl Service {
    /// `pipeline.run`, telling `progress` of each function as it is done.
    pub(crate) async fn run(&self, mut call: PipelineRun, progress: &(dyn Fn(Progress) + Sync)) -> Result<Run> {
        let cancelled = CancellationToken::new();
        let _registration = call.job.take().map(|job| {
            let id = uuid::Uuid::new_v4();
            self.jobs.insert(id, ((call.session.clone(), job), cancelled.clone()));
            Registration(self, id)
        });
        let finished = cancelled.run_until_cancelled(Box::pin(self.run_to_end(call, progress))).await;
        finished.unwrap_or_else(|| Err(Error::new(ErrorKind::Cancelled, "the run was cancelled")))
    }

    async fn run_to_end(&self, mut call: PipelineRun, progress: &(dyn Fn(Progress) + Sync)) -> Result<Run> {
        let start = Instant::now();
        let recipe = Recipe::of(&call)?;
        let (job, run) = match (&call.session, &call.module, call.text.take(), &call.target) {
            (Some(session), Some(name), None, None) => {
                let manifest = self.manifest(session).await?;
                let module = self.session_module(session, manifest.module(name)?).await?;
                let job = self.job(module.clone(), &recipe).await?;
                (job, Some(self.remember(session, &manifest, name, &module, recipe).await?))
            }
            (None, None, Some(text), target) => {
                let module = self.open_module(text.into(), &target.clone().unwrap_or_default()).await?;
                (self.job(module, &recipe).await?, None)
            }
            _ => {
                return Err(Error::new(ErrorKind::InvalidParams, "give either session and module, or text and target"));
            }
        };
        let answer = self.answer(&job, &job.selected, &call.include.unwrap_or(vec![Include::Mir]), progress).await?;
        Ok(Run { run, wall_micros: start.elapsed().as_micros() as u64, ..answer })
    }

    /// The parts to `include` for the `wanted` functions of a job.
    pub(super) async fn answer(
        &self,
        job: &Arc<Job>,
        wanted: &[usize],
        include: &[Include],
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Run> {
        let traced = [Include::Regalloc, Include::Why, Include::Pressure, Include::Frame];
        let needs = Needs {
            reports: traced.iter().any(|part| include.contains(part)),
            callees: include.contains(&Include::Resources),
        };
        let done = AtomicU32::new(0);
        let report = |function: usize, total: usize| {
            let (done, function) = (done.fetch_add(1, Ordering::Relaxed) + 1, job.module.name(function).to_string());
            progress(Progress { done, total: total as u32, function: Some(function), ..Progress::default() });
        };
        let outcomes = self.compile(job, wanted, needs, &report).await?;
        let selected: Vec<_> = wanted.iter().map(|index| &outcomes[index]).collect();
        let findings = selected.iter().flat_map(|outcome| {
            let compiled = &outcome.compiled;
            compiled.failure.iter().chain(&compiled.notes).map(|finding| job.diagnostic(outcome.task.index, finding))
        });
        let diagnostics = findings.collect();
        Ok(Run {
            mir: include.contains(&Include::Mir).then(|| module_text(job, &selected)),
            provenance: job.provenance.clone(),
            diagnostics,
            passes: pass_times(job, &selected),
            functions: self.functions(job, wanted, &outcomes, include).await?,
            ..Run::default()
        })
    }

    /// Adds a run to its session as the most recent, and returns its id. The same run again has the same id.
    async fn remember(
        &self,
        session: &str,
        manifest: &Manifest,
        name: &str,
        module: &Module,
        recipe: Recipe,
    ) -> Result<String> {
        let id = Key::of((name, &module.version, &recipe)).id();
        if manifest.runs.back().is_none_or(|latest| latest.id != id) {
            let record = RunRecord { id: id.clone(), module: manifest.module(name)?.clone(), recipe };
            let add = self.update(session, Some(module), |manifest| {
                manifest.runs.retain(|run| run.id != id);
                manifest.runs.push_back(record.clone());
                Ok(())
            });
            add.await?;
        }
        Ok(id)
    }

    async fn functions(
        &self,
        job: &Arc<Job>,
        wanted: &[usize],
        outcomes: &Outcomes,
        include: &[Include],
    ) -> Result<Vec<FunctionRun>> {
        let wants = |part| include.contains(&part);
        let inherited =
            if wants(Include::Resources) { self.inherited(job, outcomes).await? } else { Default::default() };
        let describe = async |index: usize| {
            let Outcome { task, compiled, explained, cached } = &outcomes[&index];
            let reports = |part| explained.as_ref()?.reports.as_ref().filter(|_| wants(part));
            let has_timeline = wants(Include::Timeline) && compiled.failure.is_none();
            let demand = inherited.get(&index).and_then(|demand| demand.as_ref().ok());
            Ok(FunctionRun {
                name: job.module.name(index).to_string(),
                cached: *cached,
                micros: compiled.steps.iter().map(|(nanos, _)| nanos).sum::<u64>() / 1000,
                error: compiled.failure.as_ref().map(|failure| failure.message.clone()),
                is_internal_error: compiled.failure.as_ref().is_some_and(|failure| failure.is_bug),
                regalloc: reports(Include::Regalloc).map(|reports| reports.allocation.clone()),
                why: reports(Include::Why).map(|reports| reports.histories.clone()),
                pressure: reports(Include::Pressure).map(|reports| reports.pressure.clone()),
                frame: reports(Include::Frame).map(|reports| reports.frame.clone()),
                resources: compiled.usage.as_ref().zip(demand).map(|(usage, demand)| usage.resources(*demand)),
                timeline: if has_timeline { Some(self.timeline(task).await?) } else { None },
            })
        };
        self.pool.all(wanted.iter().copied().map(&describe).collect()).await
    }
}

fn module_text(job: &Job, outcomes: &[&Outcome]) -> String {
    let mut text = String::new();
    job.module.unit.print_ir(&mut text);
    text.reserve(outcomes.iter().map(|outcome| outcome.compiled.mir.len()).sum());
    text.extend(outcomes.iter().map(|outcome| &*outcome.compiled.mir));
    text
}

fn pass_times(job: &Job, outcomes: &[&Outcome]) -> Vec<PassTime> {
    let native = job.plan.steps.iter().enumerate().map(|(index, step)| {
        let records = || outcomes.iter().filter_map(|outcome| outcome.compiled.steps.get(index));
        PassTime {
            name: step.pass.name.into(),
            instance: step.instance as u32,
            engine: Engine::Native,
            micros: records().map(|(nanos, _)| nanos).sum::<u64>().div_ceil(1000),
            changed: records().any(|(_, changed)| *changed),
        }
    });
    job.bridged.iter().cloned().chain(native).collect()
}
