//! Enums whose variants are keywords of the IR.

/// Defines an enum with `from_name` and `name`, from pairs of variant and spelling.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident: $($variant:ident $spelling:literal,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $variant,)*
        }

        impl $name {
            /// The variant that is spelled `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($spelling => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The spelling in IR.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }
        }
    };
}

pub(crate) use keywords;
