//! Checking an allocation.

use mird_report::{Check, Verdict, data};

params! {
    /// Checks a run: its allocation against the input, and its frame, as far as it runs those passes.
    pub struct RunCheck {
        /// The session.
        pub session: String,
        /// The run.
        pub run: String,
        /// Only this function. The default is all of the run's.
        pub function: Option<String>,
    }

    /// Checks a module that any compiler made: its allocation if `before` is given, and otherwise its frames.
    pub struct ModuleCheck {
        /// The session.
        pub session: String,
        /// The module after the last round of allocation or, without `before`, after `prologepilog`.
        pub module: String,
        /// The module just before allocation.
        pub before: Option<String>,
        /// Only these functions. The default is all.
        pub functions: Option<Vec<String>>,
    }
}

data! {
    /// The checks of some functions.
    pub struct Checks {
        /// The worst verdict: faulty, then undecided, then proved. With no function, it is undecided.
        pub verdict: Verdict,
        /// Each function, in the order of the module.
        pub functions: Vec<FunctionChecks>,
    }

    /// The checks of one function.
    pub struct FunctionChecks {
        /// Its name.
        pub name: String,
        /// The worst verdict of its checks, or undecided if it has none.
        pub verdict: Verdict,
        /// Each form that applies.
        pub checks: Vec<Check>,
        /// Why it has no checks: it cannot be read or compiled, or the run does not allocate it.
        pub error: Option<String>,
    }
}

impl FunctionChecks {
    /// Why the function is not proved.
    pub fn reason(&self) -> Option<&str> {
        let worst = self.checks.iter().find(|check| check.verdict == self.verdict);
        self.error.as_deref().or_else(|| worst?.reason.as_deref())
    }
}
