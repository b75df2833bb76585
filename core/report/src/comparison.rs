//! What differs between two runs.

use crate::Resources;

data! {
    /// One function in two runs.
    pub struct FunctionComparison {
        /// Its name.
        pub name: String,
        /// Its resources in the first run, if it has a result there.
        pub before: Option<Resources>,
        /// Its resources in the second run, if it has a result there.
        pub after: Option<Resources>,
        /// The values whose spilling differs, the largest change in cost first.
        pub spills: Vec<SpillChange>,
    }

    /// How the spilling of a value differs. Values are matched by variable and source line, or else by register.
    pub struct SpillChange {
        /// The variable and line, or the virtual register.
        pub value: String,
        /// Its registers that spill in the first run.
        pub registers_before: u32,
        /// Its registers that spill in the second run.
        pub registers_after: u32,
        /// Its spill cost in the first run.
        pub cost_before: f64,
        /// Its spill cost in the second run.
        pub cost_after: f64,
    }
}
