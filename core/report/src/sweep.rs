//! One function under a range of register budgets.

use crate::Resources;

data! {
    /// The results of a sweep.
    pub struct Sweep {
        /// Each budget under each strategy.
        pub points: Vec<SweepPoint>,
        /// The index of the point with the smallest budget that spills no vector register.
        pub smallest_without_spills: Option<usize>,
    }

    /// One budget under one scheduling strategy.
    pub struct SweepPoint {
        /// The function attributes that give this point, as they are written in IR.
        pub attributes: String,
        /// The waves asked for, in a sweep of waves.
        pub waves: Option<u32>,
        /// The VGPRs allowed, in a sweep of VGPR counts.
        pub vgprs: Option<u32>,
        /// The scheduling strategy, if one was set.
        pub strategy: Option<String>,
        /// What the function then takes, unless it fails.
        pub resources: Option<Resources>,
        /// The registers that its spill code moves, each weighted by how often its block runs.
        pub spill_cost: f64,
        /// Why it fails.
        pub error: Option<String>,
    }
}
