//! Frame layout and lowering: the passes that turn stack objects into addresses.

mod agpr_spills;
mod call_frames;
mod cfi;
mod debug_values;
mod indexes;
mod layout;
pub mod prolog_epilog;
mod prologue;
mod saves;
mod scavenger;
mod scratch;
mod site;
mod survey;
