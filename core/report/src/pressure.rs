//! How many registers are live where.

use crate::{RegisterCounts, RegisterFile, SourceLine, ValueInfo};

data! {
    /// The register pressure of one function at one point of a run. Positions are those of that point.
    pub struct Pressure {
        /// The pass after which it was measured, or `input`.
        pub after: String,
        /// The registers that the allocator may use.
        pub budget: RegisterCounts,
        /// SGPRs in use at each position.
        pub sgprs: Vec<u32>,
        /// VGPRs in use at each position.
        pub vgprs: Vec<u32>,
        /// AGPRs in use at each position.
        pub agprs: Vec<u32>,
        /// The peak of each file that is used.
        pub peaks: Vec<Peak>,
        /// The highest pressure on each source line.
        pub lines: Vec<LinePressure>,
        /// The highest pressure in each loop.
        pub loops: Vec<LoopPressure>,
    }

    /// The first instruction at which a file's pressure is highest.
    pub struct Peak {
        /// The file.
        pub file: RegisterFile,
        /// The registers in use there.
        pub registers: u32,
        /// How many of them do not fit the budget: no allocator can spill fewer.
        pub forced_spills: u32,
        /// The position.
        pub position: u32,
        /// The instruction.
        pub instruction: String,
        /// Its source line.
        pub source: Option<SourceLine>,
        /// The header of the innermost loop that holds it.
        pub loop_header: Option<u32>,
        /// The values of that file that are live there, the widest first.
        pub live: Vec<LiveValue>,
    }

    /// A value that is live at a peak.
    pub struct LiveValue {
        /// Which value it is. `registers` counts only its live parts.
        #[serde(flatten)]
        pub info: ValueInfo,
        /// The loop around the peak neither reads nor writes it.
        pub passes_through: bool,
    }

    /// The highest pressure on a source line.
    pub struct LinePressure {
        /// The line.
        pub source: SourceLine,
        /// The pressure.
        #[serde(flatten)]
        pub peak: RegisterCounts,
    }

    /// The highest pressure in a loop, its inner loops included.
    pub struct LoopPressure {
        /// The number of its header block.
        pub header: u32,
        /// 1 for an outermost loop.
        pub depth: u32,
        /// Its first and last position.
        pub range: (u32, u32),
        /// The first source line in its header.
        pub source: Option<SourceLine>,
        /// The pressure.
        #[serde(flatten)]
        pub peak: RegisterCounts,
    }
}
