//! Questions about a run.

use mird_report::{DiffLine, FunctionComparison, ListingLine, Stage, data};

use crate::Provenance;

/// Declares the parameters of questions about one function of a run.
macro_rules! function_queries {
    ($($(#[$doc:meta])* $name:ident { $($fields:tt)* })*) => {
        params! {$(
            $(#[$doc])*
            pub struct $name {
                /// The session.
                pub session: String,
                /// The run.
                pub run: String,
                /// The function.
                pub function: String,
                $($fields)*
            }
        )*}
    };
}

function_queries! {
    /// Where each value went, and which values spill at what cost.
    RegallocQuery {}

    /// What the allocator did with one value, and why.
    RegallocExplain {
        /// The value, such as `%5`.
        pub value: String,
    }

    /// Register pressure by instruction, source line and loop, and what is live at the peak.
    PressureQuery {
        /// A pass of the run, or `input`. The default is just before allocation.
        pub after: Option<String>,
    }

    /// Registers, scratch, LDS and occupancy, with callees counted.
    ResourcesQuery {}

    /// Every byte of the frame, and every spill lane.
    FrameQuery {}

    /// The function's size, pressure and spill code after each pass.
    RunTimeline {}

    /// A page of the function's body after a pass.
    RunSnapshot {
        /// A pass of the run, or `input`. The default is just before allocation.
        pub after: Option<String>,
        /// The first line wanted, from 0.
        pub offset: Option<usize>,
        /// The most lines wanted. The default is 1,000, and the most is 20,000.
        pub limit: Option<usize>,
    }

    /// A page of what one pass changed.
    RunDiff {
        /// A pass of the run.
        pub pass: String,
        /// The first line wanted, from 0.
        pub offset: Option<usize>,
        /// The most lines wanted. The default is 1,000, and the most is 20,000.
        pub limit: Option<usize>,
    }

    /// Compiles the function under a range of register budgets and scheduling strategies.
    RegallocSweep {
        /// Values for the least of `amdgpu-waves-per-eu`. The default, without `vgprs`, is all that the hardware has.
        pub waves: Option<Vec<u32>>,
        /// VGPR budgets, set through `amdgpu-num-vgpr`.
        pub vgprs: Option<Vec<u32>>,
        /// `max-occupancy`, `max-ilp` or `max-memory-clause`. The default is the function's own.
        pub strategies: Option<Vec<String>>,
    }
}

params! {
    /// One function's reports as a self-contained HTML page.
    pub struct RunPage {
        /// The session.
        pub session: String,
        /// The run.
        pub run: String,
        /// The function. The default is the one that spills most.
        pub function: Option<String>,
        /// The views to show. The default is all but `sweep`.
        pub views: Option<Vec<View>>,
        /// The pass after which pressure and the listing are taken. The default is just before allocation.
        pub after: Option<String>,
        /// As in `regalloc.sweep`.
        pub waves: Option<Vec<u32>>,
        /// As in `regalloc.sweep`.
        pub vgprs: Option<Vec<u32>>,
        /// As in `regalloc.sweep`.
        pub strategies: Option<Vec<String>>,
    }

    /// What changed in resources and in which values spill, from one run to another.
    pub struct RunCompare {
        /// The session.
        pub session: String,
        /// The first run.
        pub before: String,
        /// The second run.
        pub after: String,
    }
}

data! {
    /// A part of a page.
    #[derive(Copy, Eq)]
    pub enum View {
        /// Resources, and what limits occupancy.
        #[default]
        Summary,
        /// The pressure curve against the budget.
        Pressure,
        /// Live ranges by register.
        Ranges,
        /// The values that spill, and why.
        Spills,
        /// The function's instructions.
        Listing,
        /// The frame to scale.
        Frame,
        /// Each pass's time and effect.
        Passes,
        /// Other register budgets.
        Sweep,
    }

    /// A page that needs nothing but a browser.
    pub struct Page {
        /// Its HTML.
        pub html: String,
    }

    /// A report, with what it stands for.
    #[schemars(rename = "{T}Answer")]
    pub struct Answer<T> {
        /// The report.
        #[serde(flatten)]
        pub report: T,
        /// What the run stands for.
        pub provenance: Provenance,
    }

    /// A function after each pass.
    pub struct Timeline {
        /// The input, then each pass.
        pub stages: Vec<Stage>,
    }

    /// A page of a function's body.
    pub struct Snapshot {
        /// The pass after which it was taken, or `input`.
        pub after: String,
        /// The lines of the whole body.
        pub total: usize,
        /// The lines of this page.
        pub lines: Vec<ListingLine>,
    }

    /// A page of what a pass changed, with three lines of context.
    pub struct Diff {
        /// The lines of the whole diff.
        pub total: usize,
        /// The lines of this page.
        pub lines: Vec<DiffLine>,
    }

    /// What differs between two runs.
    pub struct Comparison {
        /// What the first run stands for.
        pub before: Provenance,
        /// What the second run stands for.
        pub after: Provenance,
        /// Every function of either.
        pub functions: Vec<FunctionComparison>,
    }
}
