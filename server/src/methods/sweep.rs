//! `regalloc.sweep`.

use std::sync::Arc;

use mird_analysis::Context;
use mird_explain::{SweepSetting, SweepStart, smallest_without_spills};
use mird_protocol::{Answer, Error, ErrorKind, RegallocSweep, Result};
use mird_report::{Sweep, SweepPoint};

use super::queries::CALLEES;
use crate::compile::Outcome;
use crate::{Handle, Service};

/// The most points in one sweep.
const MAX_POINTS: usize = 512;
const STRATEGIES: [&str; 3] = ["max-occupancy", "max-ilp", "max-memory-clause"];

/// Every budget under every strategy.
fn settings(call: &RegallocSweep, max_waves: u32) -> Result<Vec<SweepSetting>> {
    let all_waves = (call.waves.is_none() && call.vgprs.is_none()).then(|| (1..=max_waves).collect());
    let waves = call.waves.clone().or(all_waves).into_iter().flatten().map(|waves| (Some(waves), None));
    let budgets: Vec<_> = waves.chain(call.vgprs.iter().flatten().map(|vgprs| (None, Some(*vgprs)))).collect();
    let strategies = call.strategies.as_ref().map_or(vec![None], |names| names.iter().map(Some).collect());
    if let Some(name) = strategies.iter().flatten().find(|name| !STRATEGIES.contains(&name.as_str())) {
        return Err(Error::unknown(
            ErrorKind::UnknownOption,
            "strategy",
            name,
            mird_pipeline::nearest(name, STRATEGIES),
        ));
    }
    if budgets.iter().any(|(waves, _)| waves.is_some_and(|waves| !(1..=max_waves).contains(&waves))) {
        return Err(Error::new(ErrorKind::InvalidParams, format!("this hardware holds 1 to {max_waves} waves")));
    }
    if budgets.len().saturating_mul(strategies.len()) > MAX_POINTS {
        return Err(Error::limit("points in a sweep", MAX_POINTS));
    }
    let under = |strategy: Option<&String>| -> Vec<_> {
        budgets.iter().map(|&(waves, vgprs)| SweepSetting { waves, vgprs, strategy: strategy.cloned() }).collect()
    };
    Ok(strategies.into_iter().flat_map(under).collect())
}

impl Handle for RegallocSweep {
    async fn handle(self, service: &Service) -> Result<Answer<Sweep>> {
        let (Outcome { task, .. }, inherited) =
            service.subject(&self.session, &self.run, &self.function, CALLEES).await?;
        let runs = |pass| task.job.plan.steps.iter().any(|step| step.pass.name == pass);
        if !runs("prologepilog") || task.job.plan.steps_before_allocation() == task.job.plan.steps.len() {
            return Err(Error::new(
                ErrorKind::InvalidParams,
                "a sweep needs a run that allocates registers and lays out the frame",
            ));
        }
        if self.strategies.is_some() && !runs("machine-scheduler") {
            return Err(Error::new(
                ErrorKind::InvalidParams,
                "strategies need a run that starts before machine-scheduler",
            ));
        }
        let (shared, inherited) = (task.clone(), inherited?);
        let start =
            service.pool.run(move |cancel| shared.answer(cancel, |f, cx| SweepStart::new(f, &shared.job.plan, cx)));
        let start = Arc::new(start.await?);
        let point = |setting: SweepSetting| {
            let start = start.clone();
            service.result(&task, ("sweep", setting.clone(), inherited), move |task, cancel| {
                let mut cx = Context::new(&task.job.options, cancel);
                start
                    .point(&setting, &task.job.plan, inherited, &mut cx)
                    .map_err(|failure| task.refusal(&failure.into()))
            })
        };
        let found = service.pool.all(settings(&self, start.max_waves())?.into_iter().map(point).collect()).await?;
        let points: Vec<_> = found.iter().map(|point| SweepPoint::clone(&point.value)).collect();
        task.answered(Sweep { smallest_without_spills: smallest_without_spills(&points), points })
    }
}
