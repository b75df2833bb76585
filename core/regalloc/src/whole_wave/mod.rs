//! The passes around the whole-wave round of allocation.
//!
//! Liveness is tracked for the active lanes only. A VGPR whose inactive lanes matter too must therefore share
//! its register with no per-lane value, and must be copied and saved with every lane turned on.

pub mod copies;
pub mod preallocate;
pub mod reserve;
