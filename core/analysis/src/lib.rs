//! Analyses of machine functions, and the context that passes run in.

pub mod context;

pub use context::{Analyses, Context, Keep, Options, PassError, PassResult};
