//! The machine scheduler.
