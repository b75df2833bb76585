//! The mird daemon: sessions, cache, work pool and transports.
//!
//! A [`Service`] answers the calls of `mird_protocol`, whether they come from [`serve`] or from the same
//! process. A call is cancelled by dropping its future, which stops the passes that only it waits for.

mod access;
mod bridge;
mod cache;
mod compile;
mod config;
mod edit;
mod http;
mod job;
mod methods;
mod metrics;
mod module;
mod pool;
mod recipe;
mod rpc;
mod service;
mod sessions;
mod store;
mod task;

pub use config::{Config, Limits, Listen};
pub use http::serve;
pub use service::{Handle, Service};
