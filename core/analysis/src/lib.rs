//! Analyses of machine functions, and the context that passes run in.
