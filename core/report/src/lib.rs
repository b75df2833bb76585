//! The plain data that mird's queries return.
