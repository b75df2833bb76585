//! The answers to the protocol's methods, by subject.

mod check;
mod info;
mod modules;
mod page;
mod queries;
mod runs;
mod sweep;
mod timeline;
