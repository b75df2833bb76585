//! Register allocation and the passes around it.

pub mod cleanup;
pub mod fast;
pub mod greedy;
pub mod redundant_debug_values;
pub mod rewriter;
pub mod sgpr_spills;
pub mod vgpr_copies;
pub mod whole_wave;
