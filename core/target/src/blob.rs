//! Reads the generated tables in place. Each row type mirrors the bytes that the generator packs for it.

use bytemuck::{Pod, Zeroable};

use crate::tables::BLOB_SIZE;

const _: () = assert!(cfg!(target_endian = "little"), "the tables are little-endian");

#[repr(C, align(8))]
struct Aligned([u8; BLOB_SIZE]);

static BLOB: Aligned = Aligned(*include_bytes!("generated/tables.bin"));

/// Every name and other text, one a line.
pub static TEXT: &str = include_str!("generated/names.txt");

/// The id that stands for none in a table.
pub const ABSENT: u16 = u16::MAX;

#[inline]
pub fn section<T: Pod>(start: usize, end: usize) -> &'static [T] {
    bytemuck::cast_slice(&BLOB.0[start..end])
}

/// A run of items in another table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn of<T>(self, table: &'static [T]) -> &'static [T] {
        &table[self.start as usize..][..self.len as usize]
    }

    pub fn text(self) -> &'static str {
        &TEXT[self.start as usize..][..self.len as usize]
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub fn set_bits(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| index * 64 + word.trailing_zeros() as usize);
            word &= word.wrapping_sub(1);
            bit
        })
    })
}

/// Defines one documented `bool` method for each bit of the word that `$word` computes from `$this`.
macro_rules! flag_methods {
    (|$this:ident: $receiver:ty| $word:expr; $($(#[$doc:meta])+ $bit:literal $name:ident,)+) => {
        $($(#[$doc])+
        #[inline]
        pub fn $name(self: $receiver) -> bool {
            let $this = self;
            $word & (1 << $bit) != 0
        })+
    };
}

/// Makes `Debug` and `Display` print an id's name.
macro_rules! display_by_name {
    ($id:ty) => {
        impl std::fmt::Debug for $id {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::fmt::Display for $id {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
