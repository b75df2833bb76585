//! Questions about the allocation, pressure, resources and frame of one function, and `run.compare`.

use std::collections::BTreeMap;
use std::sync::Arc;

use mird_explain::{Demand, Trace};
use mird_protocol::{
    Answer, Comparison, Error, ErrorKind, FrameQuery, PressureQuery, RegallocExplain, RegallocQuery, ResourcesQuery,
    Result, RunCompare,
};
use mird_report::{Allocation, FrameLayout, FunctionComparison, History, Pressure, Resources};

use crate::compile::{Needs, Outcome};
use crate::job::Job;
use crate::task::{Reports, Task};
use crate::{Handle, Service};

const REPORTS: Needs = Needs { reports: true, callees: false };
pub(super) const CALLEES: Needs = Needs { reports: false, callees: true };

impl Service {
    pub(super) async fn job_of_run(&self, session: &str, run: &str) -> Result<Arc<Job>> {
        let manifest = self.manifest(session).await?;
        let record = manifest.run(run)?;
        self.job(self.session_module(session, &record.module).await?, &record.recipe).await
    }

    /// One function of a run, and what its callees take if `needs` asks for that.
    pub(super) async fn subject(
        &self,
        session: &str,
        run: &str,
        function: &str,
        needs: Needs,
    ) -> Result<(Outcome, Result<Demand>)> {
        let job = self.job_of_run(session, run).await?;
        let index = job.module.find(function)?;
        let mut outcomes = self.compile(&job, &[index], needs, &|_, _| {}).await?;
        let inherited = if needs.callees { self.inherited(&job, &outcomes).await?.remove(&index) } else { None };
        Ok((outcomes.remove(&index).expect("the function was asked for"), inherited.unwrap_or(Ok(Demand::default()))))
    }
}

impl Outcome {
    pub(super) fn succeeded(&self) -> Result<()> {
        self.compiled.failure.as_ref().map_or(Ok(()), |failure| Err(self.task.refusal(failure)))
    }

    fn reports(&self) -> Result<&Reports> {
        self.succeeded()?;
        Ok(self.explained.as_ref().and_then(|explained| explained.reports.as_ref()).expect("reports were asked for"))
    }
}

impl Task {
    pub(super) fn answered<T>(&self, report: T) -> Result<Answer<T>> {
        Ok(Answer { report, provenance: self.job.provenance.clone() })
    }
}

impl Handle for RegallocQuery {
    async fn handle(self, service: &Service) -> Result<Answer<Arc<Allocation>>> {
        let (outcome, _) = service.subject(&self.session, &self.run, &self.function, REPORTS).await?;
        outcome.task.answered(outcome.reports()?.allocation.clone())
    }
}

impl Handle for FrameQuery {
    async fn handle(self, service: &Service) -> Result<Answer<Arc<FrameLayout>>> {
        let (outcome, _) = service.subject(&self.session, &self.run, &self.function, REPORTS).await?;
        outcome.task.answered(outcome.reports()?.frame.clone())
    }
}

impl Handle for RegallocExplain {
    async fn handle(self, service: &Service) -> Result<Answer<History>> {
        let (outcome, _) = service.subject(&self.session, &self.run, &self.function, REPORTS).await?;
        if let Some(history) = outcome.reports()?.histories.iter().find(|history| history.info.vreg == self.value) {
            return outcome.task.answered(history.clone());
        }
        let replayed = service.result(&outcome.task, ("history", self.value.clone()), move |task, cancel| {
            let trace = task.answer(cancel, |f, cx| Trace::run(f, &task.job.plan, cx))?;
            let value = trace.value_named(&self.value);
            value
                .map(|value| trace.history(value))
                .ok_or_else(|| Error::unknown(ErrorKind::UnknownValue, "value", &self.value, None))
        });
        outcome.task.answered(History::clone(&*replayed.await?.value))
    }
}

impl Handle for PressureQuery {
    async fn handle(self, service: &Service) -> Result<Answer<Arc<Pressure>>> {
        let (Outcome { task, .. }, _) =
            service.subject(&self.session, &self.run, &self.function, Needs::default()).await?;
        let steps = task.job.steps_until(self.after.as_deref())?;
        let measured = service.result(&task, ("pressure", steps), move |task, cancel| {
            let plan = &task.job.plan;
            Ok(mird_explain::pressure(
                &mut task.after(steps, cancel)?,
                plan.point_name(steps),
                steps > plan.steps_before_allocation(),
            ))
        });
        task.answered(measured.await?.value)
    }
}

impl Handle for ResourcesQuery {
    async fn handle(self, service: &Service) -> Result<Answer<Resources>> {
        let (outcome, inherited) = service.subject(&self.session, &self.run, &self.function, CALLEES).await?;
        outcome.succeeded()?;
        let inherited = inherited?;
        outcome.task.answered(outcome.compiled.usage.as_ref().expect("its demand is known").resources(inherited))
    }
}

/// One function in one of two runs.
type Side = (Option<Resources>, Arc<Allocation>);

impl Handle for RunCompare {
    async fn handle(self, service: &Service) -> Result<Comparison> {
        let jobs = [
            service.job_of_run(&self.session, &self.before).await?,
            service.job_of_run(&self.session, &self.after).await?,
        ];
        let mut sides: BTreeMap<String, [Side; 2]> = BTreeMap::new();
        for (side, job) in jobs.iter().enumerate() {
            let outcomes =
                service.compile(job, &job.selected, Needs { reports: true, callees: true }, &|_, _| {}).await?;
            let inherited = service.inherited(job, &outcomes).await?;
            for index in &job.selected {
                let outcome = &outcomes[index];
                let resources = outcome
                    .compiled
                    .usage
                    .as_ref()
                    .zip(inherited[index].as_ref().ok())
                    .map(|(usage, demand)| usage.resources(*demand));
                let allocation = outcome.reports().map(|reports| reports.allocation.clone()).unwrap_or_default();
                sides.entry(job.module.name(*index).to_string()).or_default()[side] = (resources, allocation);
            }
        }
        let functions = sides.into_iter().map(|(name, [before, after])| FunctionComparison {
            name,
            spills: mird_explain::spill_changes(&before.1.spills, &after.1.spills),
            before: before.0,
            after: after.0,
        });
        let [before, after] = jobs.map(|job| job.provenance.clone());
        Ok(Comparison { before, after, functions: functions.collect() })
    }
}
