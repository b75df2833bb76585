//! Where values went, what their spills cost, and why.

use crate::{RegisterCounts, SourceLine, ValueInfo};

data! {
    /// The register allocation of one function.
    pub struct Allocation {
        /// One more than the highest register that the function itself uses in each file.
        #[serde(flatten)]
        pub used: RegisterCounts,
        /// Every value that was given a register or a slot.
        pub values: Vec<Value>,
        /// The values that spill, the costliest first.
        pub spills: Vec<Spill>,
        /// The registers that the function saves for its caller.
        pub callee_saves: Vec<SavedRegister>,
        /// Spill code that belongs to no value of this run: it was in the input, or frees a register for a moment.
        pub other_accesses: Vec<SpillAccess>,
    }

    /// A value and the places that hold it over its life.
    pub struct Value {
        /// Which value it is.
        #[serde(flatten)]
        pub info: ValueInfo,
        /// Its places, in the order in which it reaches them.
        pub locations: Vec<Location>,
    }

    /// A register or spill slot that holds a value.
    pub struct Location {
        /// `$vgpr4_vgpr5` or `%stack.3`.
        pub place: String,
        /// The hardware number of the first register, or none for a slot.
        pub index: Option<u32>,
        /// The file of that register, or none for a slot.
        pub file: Option<crate::RegisterFile>,
        /// The first and last position of each stretch over which it does.
        pub ranges: Vec<(u32, u32)>,
    }

    /// What a spilled register is kept in.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum SpillTarget {
        /// Scratch memory.
        #[default]
        Scratch,
        /// A free AGPR.
        Agpr,
        /// A free VGPR.
        Vgpr,
        /// A lane of a VGPR.
        Lane,
    }

    /// A value that spills.
    pub struct Spill {
        /// Which value it is.
        #[serde(flatten)]
        pub info: ValueInfo,
        /// The instruction that defines it.
        pub definition: String,
        /// The position of that instruction.
        pub position: u32,
        /// What it is kept in. A wide value can be split between targets.
        pub targets: Vec<SpillTarget>,
        /// The registers that its stores and reloads move, each weighted by how often its block runs.
        pub cost: f64,
        /// The instructions of the output that store it.
        pub stores: Vec<SpillAccess>,
        /// The instructions of the output that reload it.
        pub reloads: Vec<SpillAccess>,
    }

    /// One instruction of the output that stores or reloads a register.
    pub struct SpillAccess {
        /// Whether it stores.
        pub is_store: bool,
        /// What it stores to or reloads from.
        pub target: SpillTarget,
        /// `%stack.3`, `$agpr7` or `$vgpr40[12]`.
        pub place: String,
        /// How many 32-bit registers it moves.
        pub registers: u32,
        /// Its position in the output.
        pub output_position: u32,
        /// The position that it stands at, before allocation.
        pub position: Option<u32>,
        /// The number of its block.
        pub block: u32,
        /// How many loops hold it.
        pub loop_depth: u32,
        /// How often it runs for each entry to the function, as llc estimates it.
        pub frequency: f64,
        /// The source line that it serves.
        pub source: Option<SourceLine>,
    }

    /// A register that a function saves for its caller.
    pub struct SavedRegister {
        /// The register.
        pub register: String,
        /// Its saves and restores.
        pub accesses: Vec<SpillAccess>,
    }

    /// What the allocator did with one value.
    pub struct History {
        /// Which value it is.
        #[serde(flatten)]
        pub info: ValueInfo,
        /// The outcome and its main cause, in a few sentences.
        pub summary: String,
        /// Each decision, in order.
        pub events: Vec<HistoryEvent>,
    }

    /// The kind of a decision.
    #[derive(Copy, Eq)]
    pub enum EventKind {
        /// It was given a register.
        #[default]
        Assigned,
        /// It lost its register to another value.
        Evicted,
        /// It was moved to another register.
        Recolored,
        /// It was put back in the queue.
        Deferred,
        /// It was cut into pieces.
        Split,
        /// It is computed again at a use.
        Rematerialized,
        /// It could not be computed again at a use.
        NotRematerialized,
        /// It was moved to a stack slot.
        Spilled,
    }

    /// One decision about a value, or a piece of it.
    pub struct HistoryEvent {
        /// What was decided.
        pub kind: EventKind,
        /// The piece that it is about.
        pub vreg: String,
        /// The decision in plain words.
        pub sentence: String,
        /// The register or slot concerned.
        pub place: Option<String>,
        /// The piece's spill weight. None if it has none or cannot be spilled.
        pub weight: Option<f32>,
        /// The value that evicted it.
        pub by: Option<String>,
        /// The pieces that it became.
        pub into: Vec<String>,
    }
}

impl SpillTarget {
    /// The target in words.
    pub fn name(self) -> &'static str {
        ["scratch", "AGPRs", "VGPRs", "VGPR lanes"][self as usize]
    }
}
