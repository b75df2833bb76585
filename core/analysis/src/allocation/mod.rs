//! The state that an allocator shares with the passes between it and the rewriter.

mod assignment;

pub use assignment::Assignment;
