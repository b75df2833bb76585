//! The plain data that mird's queries return.
//!
//! A *position* counts the instructions of a function in layout order from 0, debug instructions aside.
//! Unless a type says otherwise, positions and values are those of the function just before allocation.

/// Declares types that travel as camelCase JSON and have a schema. `None` is left out.
#[macro_export]
macro_rules! data {
    ($($item:item)*) => {$(
        #[serde_with::skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

mod allocation;
mod check;
mod comparison;
mod frame;
mod pressure;
mod resources;
mod source;
mod sweep;
mod timeline;

pub use allocation::*;
pub use check::*;
pub use comparison::*;
pub use frame::*;
pub use pressure::*;
pub use resources::*;
pub use source::*;
pub use sweep::*;
pub use timeline::*;
