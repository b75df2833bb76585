//! mird's JSON-RPC requests, responses and error codes.
//!
//! Each method is a parameter type that implements [`Call`]. The table in `methods.rs` lists them all, and
//! [`openrpc`] describes them from it.

/// Declares parameter types, in which an unknown field is an error.
macro_rules! params {
    ($($item:item)*) => { mird_report::data! { $(#[serde(deny_unknown_fields)] $item)* } };
}

mod checks;
mod error;
mod methods;
mod modules;
mod queries;
mod runs;
mod schema;
mod server;

pub use checks::*;
pub use error::*;
pub use methods::Call;
pub use mird_report as report;
pub use modules::*;
pub use queries::*;
pub use runs::*;
pub use schema::openrpc;
pub use server::*;
