//! Register allocation and the passes around it.

pub mod cleanup;
pub mod fast;
pub mod redundant_debug_values;
pub mod sgpr_spills;
pub mod vgpr_copies;
pub mod whole_wave;
