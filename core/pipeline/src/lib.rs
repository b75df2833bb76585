//! The pass table, llc's pass orders and the pass runner.
//!
//! A [`Plan`] is a list of passes, named one by one or as a span of llc's pipeline. A [`Unit`] is an
//! input file, whose functions load independently. [`Plan::run`] takes one function through the passes.

mod call_order;
mod failure;
mod order;
mod plan;
mod run;
mod table;
mod unit;

pub use call_order::callees_first;
pub use failure::{Failure, FailureKind, guard};
pub use plan::{Boundary, Plan, PlanError, Span, Step, nearest};
pub use run::PassRecord;
pub use table::{PASSES, Pass};
pub use unit::{Member, Unit};
