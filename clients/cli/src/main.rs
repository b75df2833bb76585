//! The `mird` command.

fn main() {}
