//! Running passes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use mird_report::{Allocation, FrameLayout, History, Pressure, Resources, Stage, data};

use crate::{Diagnostic, Target};

params! {
    /// Runs passes on a module. With no passes and no start, the start is chosen from the input.
    pub struct PipelineRun {
        /// The session. Without one, give `text`.
        pub session: Option<String>,
        /// The module of that session.
        pub module: Option<String>,
        /// MIR or LLVM IR, for a run outside any session.
        pub text: Option<String>,
        /// The hardware, for `text`.
        pub target: Option<Target>,
        /// Passes to run, as llc's `-run-pass`.
        pub passes: Option<Vec<String>>,
        /// Start before this pass of llc's pipeline. `greedy,2` is its third `greedy`.
        pub start_before: Option<String>,
        /// Start after this pass.
        pub start_after: Option<String>,
        /// Stop before this pass.
        pub stop_before: Option<String>,
        /// Stop after this pass. The default is `prologepilog`.
        pub stop_after: Option<String>,
        /// 0 to 3. The default is 3.
        pub opt_level: Option<u8>,
        /// Only these functions.
        pub functions: Option<Vec<String>>,
        /// llc's flags in camelCase, such as `stressRegalloc`. `server.info` lists them.
        pub options: Option<BTreeMap<String, serde_json::Value>>,
        /// Compile callees first and narrow the register masks of calls, as a full build does.
        pub ipra: Option<bool>,
        /// `llc` runs every pass in the llc bridge.
        pub engine: Option<Engine>,
        /// What the answer holds. The default is `["mir"]`.
        pub include: Option<Vec<Include>>,
        /// A name by which `pipeline.cancel` can stop the run.
        pub job: Option<String>,
    }

    /// Stops the calls that were given a `job` name, on this server.
    pub struct PipelineCancel {
        /// The session of the job, if it has one.
        pub session: Option<String>,
        /// The name.
        pub job: String,
    }
}

data! {
    /// What runs a pass.
    #[derive(Copy, Eq)]
    pub enum Engine {
        /// mird itself.
        #[default]
        Native,
        /// The operator's llc.
        Llc,
    }

    /// A part of a run's answer.
    #[derive(Copy, Eq)]
    pub enum Include {
        /// The module's MIR after the passes.
        #[default]
        Mir,
        /// As `regalloc.query`.
        Regalloc,
        /// As `regalloc.explain`, for each value that spills.
        Why,
        /// As `pressure.query`.
        Pressure,
        /// As `resources.query`.
        Resources,
        /// As `frame.layout`.
        Frame,
        /// As `run.timeline`.
        Timeline,
    }

    /// What a run's answers stand for.
    pub struct Provenance {
        /// The llc command that gives the same functions.
        pub command: String,
        /// Whether the start was chosen from the input rather than asked for.
        pub assumed: bool,
        /// How the user's own build can differ, and how to go further.
        pub notes: Vec<String>,
    }

    /// The result of a run.
    pub struct Run {
        /// Its id for queries, in a session.
        pub run: Option<String>,
        /// The module's MIR, without the functions that failed.
        pub mir: Option<String>,
        /// What the run stands for.
        pub provenance: Provenance,
        /// The time that this call took.
        pub wall_micros: u64,
        /// Errors, warnings and remarks.
        pub diagnostics: Vec<Diagnostic>,
        /// The passes, in order.
        pub passes: Vec<PassTime>,
        /// The functions, in the order of the module.
        pub functions: Vec<FunctionRun>,
    }

    /// One pass of a run.
    pub struct PassTime {
        /// Its name. For the bridge, the whole stretch that llc ran.
        pub name: String,
        /// Which run of that pass in llc's pipeline it is, from 0.
        pub instance: u32,
        /// What ran it.
        pub engine: Engine,
        /// The time spent in it, summed over functions. A cached function adds the time of the run that made it.
        pub micros: u64,
        /// Whether it changed any function.
        pub changed: bool,
    }

    /// One function of a run.
    pub struct FunctionRun {
        /// Its name.
        pub name: String,
        /// Whether its result came from the cache.
        pub cached: bool,
        /// The time spent in its passes.
        pub micros: u64,
        /// Why it has no result.
        pub error: Option<String>,
        /// Whether that is a bug in mird.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_internal_error: bool,
        /// Its allocation.
        pub regalloc: Option<Arc<Allocation>>,
        /// The histories of its spilled values.
        pub why: Option<Vec<History>>,
        /// Its pressure before allocation.
        pub pressure: Option<Arc<Pressure>>,
        /// Its resources.
        pub resources: Option<Resources>,
        /// Its frame.
        pub frame: Option<Arc<FrameLayout>>,
        /// Its size after each pass.
        pub timeline: Option<Vec<Stage>>,
    }

    /// The answer of `pipeline.cancel`.
    pub struct Cancelled {
        /// Whether such a job was running.
        pub cancelled: bool,
    }

    /// A notification of `pipeline.subscribe`. The last one has `result` or `error`.
    pub struct Progress {
        /// The functions that are done.
        pub done: u32,
        /// The functions of the run.
        pub total: u32,
        /// The function that was just finished.
        pub function: Option<String>,
        /// The answer, as `pipeline.run` gives it.
        pub result: Option<Run>,
        /// Why there is none.
        pub error: Option<crate::Error>,
    }
}

impl Run {
    /// The functions that have a result, the one most in need of attention first.
    pub fn by_concern(&self) -> Vec<&FunctionRun> {
        let mut functions: Vec<_> = self.functions.iter().filter(|function| function.error.is_none()).collect();
        functions.sort_by_key(|function| {
            let concern = |resources: &Resources| {
                (resources.vgpr_spills, resources.sgpr_spills, resources.is_entry, Reverse(resources.occupancy))
            };
            Reverse(function.resources.as_ref().map(concern))
        });
        functions
    }
}
