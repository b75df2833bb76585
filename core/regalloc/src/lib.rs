//! Register allocation and the passes around it.
