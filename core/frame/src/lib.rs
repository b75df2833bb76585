//! Frame layout and lowering.
