//! `machine-scheduler`: reorders the instructions of each region to hide latency without costing waves.
//!
//! ```text
//! %1 = GLOBAL_LOAD_DWORD %0, 0          %1 = GLOBAL_LOAD_DWORD %0, 0
//! %2 = V_ADD_U32 %1, %1           =>    %3 = GLOBAL_LOAD_DWORD %0, 4
//! %3 = GLOBAL_LOAD_DWORD %0, 4          %2 = V_ADD_U32 %1, %1
//! ```
//!
//! It needs live intervals and keeps them. It lowers the function's `occupancy` to what the result allows.
//!
//! The default strategy has four stages. The first schedules every region. The second retries those that limit
//! occupancy or spill, with tighter limits and no clusters. If waves were lost, the third retries the regions that
//! were held back for their sake. The last sinks cheap instructions to their only use in another region.

mod judge;
mod sink;
mod survey;

use mird_analysis::context::Cancel;
use mird_analysis::live::LiveIntervals;
use mird_analysis::pressure::{Downward, LiveLanes, Pressure};
use mird_analysis::{Context, Options, PassError, PassResult};
use mird_mir::{Function, Inst};
use mird_target::{Feature, op};

use self::judge::Budget;
pub(crate) use self::judge::{count_allocatable, least_acceptable_occupancy};
use crate::graph::{Graph, GraphBuilder};
use crate::list::{self, Job, Limits, Strategy, Tracker};
use crate::region::{Region, clear_undef_writes};
use crate::shape::{Shaper, Shaping};

/// Runs `machine-scheduler`.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    if !cx.options.enable_scheduler {
        return Ok(());
    }
    let strategy = strategy_of(f, cx.options)?;
    let live = cx.analyses.intervals(f);
    Scheduler::new(f, live, strategy, cx.options, cx.cancel).run()
}

fn strategy_of(f: &Function, options: &Options) -> PassResult<Strategy> {
    let named = f.ir().attributes.string("amdgpu-sched-strategy").or(options.sched_strategy.as_deref());
    match if f.subtarget.has(Feature::SiScheduler) { Some("si-scheduler") } else { named } {
        Some("max-ilp") => Ok(Strategy::Latency),
        Some("max-memory-clause") => Ok(Strategy::MemoryClauses),
        Some(name @ ("si-scheduler" | "iterative-ilp" | "iterative-minreg" | "iterative-maxocc")) => {
            Err(PassError::new(format!(
                "the scheduling strategy '{name}' is not supported; mird has the default, max-ilp and max-memory-clause"
            )))
        }
        _ => Ok(Strategy::Occupancy),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Stage {
    Initial,
    Unclustered,
    LowOccupancy,
    /// After instructions were sunk, perhaps to reach this occupancy.
    Sunk(Option<u32>),
}

/// What the stages know of a region.
struct RegionState {
    region: Region,
    live_in: LiveLanes,
    /// The most in its present order.
    pressure: Pressure,
    /// Whether some schedule of it came near a limit.
    is_tight: bool,
    /// Whether some schedule of it needed more registers than there are.
    spills: bool,
    /// Whether sinking changed what is live in it.
    is_affected: bool,
}

struct Scheduler<'a> {
    f: &'a mut Function,
    live: &'a mut LiveIntervals,
    options: &'a Options,
    cancel: Cancel<'a>,
    strategy: Strategy,
    budget: Budget,
    /// Block by block, and in each from the last to the first.
    regions: Vec<RegionState>,
    /// The occupancy that every region so far allows.
    occupancy: u32,
    graph: Graph,
    builder: GraphBuilder,
    shaper: Shaper,
    tracker: Tracker,
    walker: Downward,
}

impl<'a> Scheduler<'a> {
    fn new(
        f: &'a mut Function,
        live: &'a mut LiveIntervals,
        strategy: Strategy,
        options: &'a Options,
        cancel: Cancel<'a>,
    ) -> Scheduler<'a> {
        let mut walker = Downward::default();
        Scheduler {
            budget: Budget::of(f, options),
            regions: survey::regions(f, live, &mut walker),
            occupancy: judge::target_occupancy(f, options),
            graph: Graph::default(),
            builder: GraphBuilder::new(f),
            shaper: Shaper::default(),
            tracker: Tracker::default(),
            walker,
            f,
            live,
            options,
            cancel,
            strategy,
        }
    }

    fn run(mut self) -> PassResult {
        let starting_occupancy = self.f.info.occupancy;
        self.run_stage(Stage::Initial, |_| true)?;
        if self.strategy != Strategy::Occupancy {
            return Ok(());
        }
        self.shaper.is_retry = true;
        if !self.options.disable_unclustered_stage && self.regions.iter().any(|state| state.is_tight) {
            self.retry_unclustered()?;
        }
        if !self.options.disable_low_occupancy_stage && self.occupancy < starting_occupancy {
            self.run_stage(Stage::LowOccupancy, |state| state.is_tight)?;
        }
        sink::run(&mut self)
    }

    /// Whether a region has anything to reorder.
    fn has_choice(&self, index: usize) -> bool {
        self.regions[index].region.insts(self.f).nth(1).is_some()
    }

    fn run_stage(&mut self, stage: Stage, takes: impl Fn(&RegionState) -> bool) -> PassResult {
        for index in 0..self.regions.len() {
            if takes(&self.regions[index]) && self.has_choice(index) {
                self.reschedule(index, stage)?;
            }
        }
        Ok(())
    }

    /// Aims at one more wave, for as long as every region that stands in its way gives in.
    fn retry_unclustered(&mut self) -> PassResult {
        let initial = self.occupancy;
        let mut aim = Some(initial + 1).filter(|waves| *waves <= self.f.info.waves_per_eu.1);
        for index in 0..self.regions.len() {
            let state = &self.regions[index];
            let is_in_the_way = aim.unwrap_or(self.occupancy) > initial && state.pressure.occupancy(self.f) == initial;
            if (state.spills || is_in_the_way) && self.has_choice(index) {
                if let Some(waves) = aim.take() {
                    self.raise_occupancy(waves);
                }
                self.reschedule(index, Stage::Unclustered)?;
            }
        }
        Ok(())
    }

    fn raise_occupancy(&mut self, waves: u32) {
        self.occupancy = waves;
        let info = &mut self.f.info;
        info.occupancy = info.occupancy.max(waves).min(info.waves_per_eu.1).min(self.budget.most_waves);
    }

    /// Schedules a region, and keeps the result if the stage finds it good.
    fn reschedule(&mut self, index: usize, stage: Stage) -> PassResult {
        let region = self.regions[index].region;
        let original: Vec<Inst> = region.insts(self.f).collect();
        let aim = judge::target_occupancy(self.f, self.options);
        let limits = self.budget.limits(self.f, aim, self.regions[index].spills, stage == Stage::Unclustered);
        self.regions[index].is_tight |= self.reorder(region, &original, stage, limits)?;
        let after = self.measure(index);
        if self.accepts(index, stage, after, aim, limits) {
            self.regions[index].pressure = after;
        } else {
            region.restore(self.f, self.live, &original);
        }
        Ok(())
    }

    fn reorder(&mut self, region: Region, original: &[Inst], stage: Stage, limits: Limits) -> PassResult<bool> {
        let (f, graph) = (&mut *self.f, &mut self.graph);
        graph.insts.clear();
        graph.insts.extend(original.iter().filter(|inst| !f.inst(**inst).is_debug()));
        self.tracker.start(f, self.live, region, &graph.insts);
        self.builder.build(f, region, graph, self.cancel)?;
        graph.insts.iter().for_each(|inst| clear_undef_writes(f, *inst));
        let has_groups =
            graph.insts.iter().any(|inst| matches!(f.inst(*inst).opcode(), op::SCHED_GROUP_BARRIER | op::IGLP_OPT));
        let shapings: &[Shaping] = match self.strategy {
            Strategy::MemoryClauses => &[Shaping::Clusters, Shaping::Exports, Shaping::Fences],
            Strategy::Occupancy if !has_groups && stage != Stage::Unclustered => {
                &[Shaping::Clusters, Shaping::Groups, Shaping::Fusion, Shaping::Exports, Shaping::Fences]
            }
            _ => &[Shaping::Groups],
        };
        self.shaper.apply(shapings, f, graph, &mut self.builder.aliases, self.cancel)?;
        graph.measure();
        let job = Job { region, graph, tracker: &mut self.tracker, strategy: self.strategy, limits };
        let is_tight = list::schedule(f, self.live, job, self.cancel)?;
        region.place_debug_values(f, original);
        Ok(is_tight)
    }

    /// The most pressure in a region's present order.
    fn measure(&mut self, index: usize) -> Pressure {
        let RegionState { region, live_in, .. } = &self.regions[index];
        self.walker.reset(self.f, live_in);
        self.walker.advance(self.f, self.live, region.start(self.f), region.end);
        self.walker.peak
    }
}
