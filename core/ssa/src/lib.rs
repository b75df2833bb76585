//! Machine passes from SSA form up to scheduling.
