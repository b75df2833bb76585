//! Machine passes from SSA form up to scheduling.

pub mod coalescer;
pub mod control_flow;
pub mod dead_code;
pub mod dead_lanes;
pub mod dpp_combine;
pub mod exec_masks;
pub mod implicit_defs;
pub mod independent_lanes;
pub mod live_variables;
pub mod long_branch;
pub mod partial_registers;
pub mod phi_elimination;
pub mod pre_allocation;
pub mod two_address;
pub mod unreachable_blocks;
mod upkeep;
pub mod vector_live_range;
pub mod whole_quad;
