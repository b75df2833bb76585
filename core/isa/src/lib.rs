//! The target's rules on machine functions: which registers are free to use, which operands are legal,
//! what may move, and how spills, branches and recomputed values are built.
//!
//! Nothing here keeps state or needs an analysis. Register budgets are methods of
//! [`Function`](mird_mir::Function), since its initial facts depend on them.

mod branch;
mod callee_saves;
mod classes;
mod commute;
mod constants;
mod conventions;
mod debug_values;
mod latency;
mod legality;
mod liveness_flags;
mod locations;
mod motion;
mod order;
mod placement;
mod remat;
mod reserved;
mod spill;
mod spill_lanes;
mod usage;
mod wave;

pub use branch::*;
pub use callee_saves::*;
pub use classes::*;
pub use commute::*;
pub use constants::*;
pub use conventions::*;
pub use debug_values::*;
pub use latency::*;
pub use legality::*;
pub use liveness_flags::*;
pub use locations::*;
pub use motion::*;
pub use order::*;
pub use placement::*;
pub use remat::*;
pub use reserved::*;
pub use spill::*;
pub use spill_lanes::*;
pub use usage::*;
pub use wave::*;
