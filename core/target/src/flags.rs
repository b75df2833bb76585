//! The target's small vocabularies in MIR: operand flags, memory-operand flags and target indexes.

use crate::tables;

macro_rules! vocabulary {
    ($(#[$doc:meta])+ $name:ident, $table:ident) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub u16);

        impl $name {
            /// Every value that has a name, in LLVM's order.
            pub fn all() -> impl Iterator<Item = $name> {
                tables::$table.iter().map(|entry| $name(entry.0))
            }

            /// The name as MIR spells it, if the value has one.
            pub fn name(self) -> Option<&'static str> {
                tables::$table.iter().find(|entry| entry.0 == self.0).map(|entry| entry.1)
            }

            /// The value that MIR spells so.
            pub fn from_name(name: &str) -> Option<$name> {
                tables::$table.iter().find(|entry| entry.1 == name).map(|entry| $name(entry.0))
            }
        }
    };
}

vocabulary! {
    /// The relocation in an operand's `target-flags(…)`; 0 is none.
    OperandFlag, OPERAND_FLAGS
}

vocabulary! {
    /// A target-specific flag of a memory operand, as its bit among LLVM's memory-operand flags.
    MemoryFlag, MEMORY_FLAGS
}

vocabulary! {
    /// The index in a `target-index(…)` operand.
    TargetIndex, TARGET_INDEXES
}
