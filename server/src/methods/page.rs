//! `run.page`.

use mird_protocol::{Error, ErrorKind, Include, Page, PressureQuery, RegallocSweep, Result, RunPage, View};

use crate::compile::Needs;
use crate::{Handle, Service};

/// The reports that a view shows.
fn reports(view: View) -> &'static [Include] {
    match view {
        View::Summary => &[Include::Resources, Include::Pressure],
        View::Pressure | View::Ranges | View::Listing => &[Include::Pressure, Include::Regalloc],
        View::Spills => &[Include::Regalloc, Include::Why],
        View::Frame => &[Include::Frame],
        View::Passes => &[Include::Timeline],
        View::Sweep => &[],
    }
}

impl Handle for RunPage {
    async fn handle(self, service: &Service) -> Result<Page> {
        let RunPage { session, run, function, views, after, waves, vgprs, strategies } = self;
        let usual =
            [View::Summary, View::Pressure, View::Ranges, View::Spills, View::Listing, View::Frame, View::Passes];
        let views = views.unwrap_or(usual.into());
        let job = service.job_of_run(&session, &run).await?;
        let function = match function {
            Some(name) => name,
            None => {
                let all = service.answer(&job, &job.selected, &[Include::Resources], &|_| {}).await?;
                let chosen = all.by_concern().first().copied().or(all.functions.first());
                chosen.ok_or_else(|| Error::new(ErrorKind::BadInput, "the module has no function"))?.name.clone()
            }
        };
        let include: Vec<_> = views.iter().flat_map(|view| reports(*view)).copied().collect();
        let mut answer = service.answer(&job, &[job.module.find(&function)?], &include, &|_| {}).await?;
        let mut shown = answer.functions.remove(0);
        let (mut listing, mut sweep) = (None, None);
        if views.contains(&View::Listing) && shown.error.is_none() {
            let task = service.subject(&session, &run, &function, Needs::default()).await?.0.task;
            listing = Some(service.listing(&task, job.steps_until(after.as_deref())?).await?);
        }
        if after.is_some() {
            let query = PressureQuery { session: session.clone(), run: run.clone(), function: function.clone(), after };
            // The allocation's positions are those of another point.
            (shown.pressure, shown.regalloc) = (Some(Box::pin(query.handle(service)).await?.report), None);
        }
        if views.contains(&View::Sweep) {
            sweep = Some(
                Box::pin(RegallocSweep { session, run, function, waves, vgprs, strategies }.handle(service))
                    .await?
                    .report,
            );
        }
        let render = move |_: &_| {
            let data = serde_json::json!({
                "function": shown, "passes": answer.passes, "provenance": answer.provenance,
                "listing": listing, "sweep": sweep, "views": views,
            });
            Ok(Page { html: mird_web::page(&data) })
        };
        service.pool.run(render).await
    }
}
