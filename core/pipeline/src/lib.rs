//! The pass table, llc's pass orders and the pass runner.
