//! Tests against a real `mird serve` on loopback.

mod access;
mod commands;
mod errors;
mod queries;
mod support;
