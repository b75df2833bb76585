//! Machine passes from SSA form up to scheduling.

pub mod coalescer;
pub mod dpp_combine;
pub mod independent_lanes;
pub mod partial_registers;
