//! A function after each pass.

use crate::{RegisterCounts, SourceLine};

data! {
    /// The size of a function after one pass.
    pub struct Stage {
        /// The pass, as `-stop-after` names it, or `input`.
        pub after: String,
        /// Whether the pass changed the function.
        pub changed: bool,
        /// Its instructions, debug instructions aside.
        pub instructions: u32,
        /// Its peak pressure.
        pub pressure: RegisterCounts,
        /// Its instructions that store a spilled register.
        pub stores: u32,
        /// Its instructions that reload one.
        pub reloads: u32,
    }

    /// One line of a function's body.
    pub struct ListingLine {
        /// The text, without the body's indentation.
        pub text: String,
        /// The position of its instruction in this listing.
        pub position: Option<u32>,
        /// The line of the input that the instruction came from, from 1.
        pub input_line: Option<u32>,
        /// The instruction's source line.
        pub source: Option<SourceLine>,
    }

    /// How a line of a diff relates to the two sides.
    #[derive(Copy, Eq)]
    pub enum DiffKind {
        /// It is on both.
        #[default]
        Context,
        /// It is only before the pass.
        Removed,
        /// It is only after the pass.
        Added,
    }

    /// One line of what a pass changed.
    pub struct DiffLine {
        /// Which side it is on.
        pub kind: DiffKind,
        /// The text.
        pub text: String,
        /// Its index in the listing before the pass.
        pub before: Option<u32>,
        /// Its index in the listing after the pass.
        pub after: Option<u32>,
    }
}
