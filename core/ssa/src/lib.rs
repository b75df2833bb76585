//! Machine passes from SSA form up to scheduling.

pub mod dpp_combine;
