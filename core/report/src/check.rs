//! What the checker found.

data! {
    /// Whether a function is right. A later variant outweighs an earlier one.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Verdict {
        /// Every property holds on every path.
        Proved,
        /// The checker can show neither.
        #[default]
        Undecided,
        /// A property fails on some path.
        Faulty,
    }

    /// What is checked.
    #[derive(Copy, Eq)]
    pub enum CheckForm {
        /// After allocation, every instruction reads in every active lane what it read before.
        #[default]
        Allocation,
        /// After `prologepilog`, the caller's registers are preserved and the frame is sound.
        Frame,
    }

    /// One form of check on one function.
    pub struct Check {
        /// What was checked.
        pub form: CheckForm,
        /// The outcome.
        pub verdict: Verdict,
        /// Why the verdict is not `proved`, in one sentence.
        pub reason: Option<String>,
        /// What is wrong, if the verdict is `faulty`.
        pub fault: Option<Fault>,
    }

    /// A place where the checked function goes wrong.
    pub struct Fault {
        /// The instruction that meets the wrong value. A fault in the frame's layout has none.
        pub instruction: Option<FaultSite>,
        /// The register or stack object concerned.
        pub location: String,
        /// What should be there.
        pub expected: String,
        /// What is there.
        pub found: String,
        /// The instruction that put it there, or that passed over the lanes concerned.
        pub cause: Option<FaultSite>,
        /// Blocks that lead from the entry to the fault, such as `bb.0`.
        pub path: Vec<String>,
    }

    /// An instruction of the checked function.
    pub struct FaultSite {
        /// Its text.
        pub text: String,
        /// Its block, such as `bb.2`.
        pub block: String,
        /// Where the input instruction that it stands for starts, in bytes from the start of the function's document.
        pub offset: Option<usize>,
        /// The line of the module's text that `offset` is in, from 1.
        pub line: Option<u32>,
    }
}

impl Verdict {
    /// The verdict as a word.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Undecided => "undecided",
            Verdict::Faulty => "faulty",
        }
    }
}

impl CheckForm {
    /// The form as a word.
    pub fn name(self) -> &'static str {
        match self {
            CheckForm::Allocation => "allocation",
            CheckForm::Frame => "frame",
        }
    }
}
