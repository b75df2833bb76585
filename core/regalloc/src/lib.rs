//! Register allocation and the passes around it.

pub mod accumulator_copies;
pub mod cleanup;
pub mod fast;
pub mod greedy;
pub mod last_scratch_load;
pub mod redundant_debug_values;
pub mod rewriter;
pub mod sequential_addresses;
pub mod sgpr_spills;
pub mod slot_coloring;
pub mod vgpr_copies;
pub mod whole_wave;
