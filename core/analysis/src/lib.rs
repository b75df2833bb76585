//! Analyses of machine functions, and the context that passes run in.

pub mod alias;
pub mod allocation;
pub mod context;

pub use context::{Analyses, Context, Keep, Options, PassError, PassResult};
