//! Compiles one function under several budgets, sharing the passes that no budget affects.

use mird_analysis::{Analyses, Context};
use mird_mir::Function;
use mird_pipeline::{Failure, FailureKind, Plan};
use mird_report::SweepPoint;

use crate::{Demand, Trace, Usage};

/// One budget and strategy. What is left out stays as the function has it.
#[derive(Clone, Debug, Default, Hash)]
#[allow(missing_docs)]
pub struct SweepSetting {
    pub waves: Option<u32>,
    pub vgprs: Option<u32>,
    pub strategy: Option<String>,
}

impl SweepSetting {
    fn attributes(&self) -> Vec<(&'static str, String)> {
        let all = [
            ("amdgpu-waves-per-eu", self.waves.map(|waves| waves.to_string())),
            ("amdgpu-num-vgpr", self.vgprs.map(|vgprs| vgprs.to_string())),
            ("amdgpu-sched-strategy", self.strategy.clone()),
        ];
        all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

/// A function taken up to the first pass that looks at its budget: the coalescer, the scheduler or the allocator.
pub struct SweepStart {
    function: Function,
    analyses: Analyses,
    steps_done: usize,
}

impl SweepStart {
    /// Runs the steps that all points share.
    pub fn new(mut function: Function, plan: &Plan, cx: &mut Context) -> Result<SweepStart, Failure> {
        let shared = &plan.steps[..plan.steps_before_allocation()];
        let steps_done = shared
            .iter()
            .take_while(|step| !matches!(step.pass.name, "register-coalescer" | "machine-scheduler"))
            .count();
        plan.run_steps(0..steps_done, &mut function, cx, |_, _, _| {})?;
        Ok(SweepStart { function, analyses: std::mem::take(&mut cx.analyses), steps_done })
    }

    /// The most waves that the function's hardware holds.
    pub fn max_waves(&self) -> u32 {
        self.function.subtarget.max_waves_per_eu()
    }

    /// Runs the rest of the plan under one setting. `inherited` is what the function's callees take.
    pub fn point(
        &self,
        setting: &SweepSetting,
        plan: &Plan,
        inherited: Demand,
        cx: &mut Context,
    ) -> Result<SweepPoint, Failure> {
        let (mut f, attributes) = (self.function.clone(), setting.attributes());
        attributes.iter().for_each(|(key, value)| f.set_attribute(key, value));
        mird_isa::refresh_reserved(&mut f);
        cx.analyses = self.analyses.clone();
        let written: Vec<_> = attributes.iter().map(|(key, value)| format!("\"{key}\"=\"{value}\"")).collect();
        let SweepSetting { waves, vgprs, strategy } = setting.clone();
        let point = SweepPoint { attributes: written.join(" "), waves, vgprs, strategy, ..SweepPoint::default() };
        match Trace::resume(f, plan, self.steps_done, cx) {
            Ok(trace) => {
                let resources = Usage::of(&trace.after).resources(inherited);
                Ok(SweepPoint { resources: Some(resources), spill_cost: trace.spill_cost(), ..point })
            }
            Err(failure) if failure.kind == FailureKind::Input => {
                Ok(SweepPoint { error: Some(failure.message), ..point })
            }
            Err(failure) => Err(failure),
        }
    }
}

/// The first of the points with the smallest vector budget at which no vector register spills.
pub fn smallest_without_spills(points: &[SweepPoint]) -> Option<usize> {
    let budgets = points.iter().enumerate().filter_map(|(index, point)| {
        let resources = point.resources.as_ref().filter(|resources| resources.vgpr_spills == 0)?;
        Some((resources.budget.vgprs + resources.budget.agprs, index))
    });
    budgets.min().map(|(_, index)| index)
}
