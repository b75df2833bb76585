//! Reports on allocation, pressure, occupancy and frames.
