//! Analyses of machine functions, and the context that passes run in.

pub mod alias;
pub mod allocation;
pub mod context;
mod debug_variables;
mod dominators;
mod frequency;
pub mod live;
pub mod live_variables;
mod loops;
pub mod physical;
pub mod pressure;
pub mod verify;

pub use context::{Analyses, Context, Keep, Options, PassError, PassResult, Round};
pub use debug_variables::DebugVariables;
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use live::{LiveInterval, LiveIntervals, LiveRange, Segment, SlotIndex, SlotIndexes, SubRange, ValueId};
pub use live_variables::LiveVariables;
pub use loops::{Loop, LoopData, Loops};
