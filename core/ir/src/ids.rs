//! Typed indexes into a module and into a function body.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub struct $name(pub u32);

        impl $name {
            /// The id as an index into a side table.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A function, variable, alias or ifunc, numbered in the order of the text.
    GlobalId;
    /// An interned type.
    TypeId;
    /// An interned constant.
    ConstId;
    /// A metadata node. This is not the number that it has in the text.
    MetadataId;
    /// An argument or an instruction of one function: the arguments first, then every instruction
    /// in order, whether or not it has a result.
    LocalId;
    /// A basic block of one function, numbered in the order of the text.
    BlockId;
}
