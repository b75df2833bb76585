//! Proves a register allocation equivalent to its input.
