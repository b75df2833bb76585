//! Instruction scheduling before register allocation.
//!
//! `machine-scheduler` ([`stages`]) splits each block into regions. For each region it builds the graph of
//! dependences (`graph`), adds the edges that express preferences (`shape`), and picks an order from both ends
//! (`list`). It then measures the register pressure, and keeps the order or goes back to the old one.

pub mod clauses;
mod graph;
mod hash_order;
mod list;
mod region;
mod shape;
pub mod stages;
mod timing;
