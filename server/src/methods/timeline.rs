//! A function after each pass: `run.timeline`, `run.snapshot` and `run.diff`.

use std::sync::Arc;

use mird_protocol::{Answer, Diff, Error, ErrorKind, Result, RunDiff, RunSnapshot, RunTimeline, Snapshot, Timeline};
use mird_report::{ListingLine, Stage};

use crate::compile::Needs;
use crate::task::Task;
use crate::{Handle, Service};

const DEFAULT_PAGE: usize = 1000;
const MAX_PAGE: usize = 20_000;

fn page<T>(lines: &[T], offset: Option<usize>, limit: Option<usize>) -> impl Iterator<Item = &T> {
    lines.iter().skip(offset.unwrap_or(0)).take(limit.unwrap_or(DEFAULT_PAGE).min(MAX_PAGE))
}

impl Service {
    pub(super) async fn timeline(&self, task: &Task) -> Result<Vec<Stage>> {
        let stages = self.result(task, "timeline", |task, cancel| {
            task.answer(cancel, |f, cx| mird_explain::timeline(f, &task.job.plan, cx))
        });
        Ok(stages.await?.value.to_vec())
    }

    /// The body after some steps. In the cache, `input_line` counts from the start of the function.
    pub(super) async fn listing(&self, task: &Task, steps: usize) -> Result<Arc<Vec<ListingLine>>> {
        let lines = self.result(task, ("listing", steps), move |task, cancel| {
            let line = |offset| task.job.module.line(task.index, offset);
            Ok(mird_explain::listing(&task.after(steps, cancel)?, |offset| line(offset) - line(0)))
        });
        Ok(lines.await?.value)
    }
}

impl Handle for RunTimeline {
    async fn handle(self, service: &Service) -> Result<Answer<Timeline>> {
        let task = service.subject(&self.session, &self.run, &self.function, Needs::default()).await?.0.task;
        task.answered(Timeline { stages: service.timeline(&task).await? })
    }
}

impl Handle for RunSnapshot {
    async fn handle(self, service: &Service) -> Result<Answer<Snapshot>> {
        let task = service.subject(&self.session, &self.run, &self.function, Needs::default()).await?.0.task;
        let steps = task.job.steps_until(self.after.as_deref())?;
        let all = service.listing(&task, steps).await?;
        let first_line = task.job.bridged.is_none().then(|| task.job.module.line(task.index, 0));
        let placed = |line: &ListingLine| ListingLine {
            input_line: line.input_line.zip(first_line).map(|(line, first)| first + line),
            ..line.clone()
        };
        let lines = page(&all, self.offset, self.limit).map(placed).collect();
        task.answered(Snapshot { after: task.job.plan.point_name(steps), total: all.len(), lines })
    }
}

impl Handle for RunDiff {
    async fn handle(self, service: &Service) -> Result<Answer<Diff>> {
        let task = service.subject(&self.session, &self.run, &self.function, Needs::default()).await?.0.task;
        let steps = task.job.steps_until(Some(&self.pass))?;
        let earlier =
            steps.checked_sub(1).ok_or_else(|| Error::new(ErrorKind::UnknownPass, "'input' is not a pass"))?;
        let (before, after) = tokio::try_join!(service.listing(&task, earlier), service.listing(&task, steps))?;
        let all =
            service.result(&task, ("diff", steps), move |_, _| Ok(mird_explain::diff(&before, &after))).await?.value;
        task.answered(Diff { total: all.len(), lines: page(&all, self.offset, self.limit).cloned().collect() })
    }
}
