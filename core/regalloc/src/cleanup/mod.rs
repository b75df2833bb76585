//! The passes that tidy up between the last rewriter and frame lowering. All of them work on physical registers.

pub mod copies;
pub mod exec_masking;
pub mod hoist;
pub mod sink;
