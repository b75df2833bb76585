//! Names by id and ids by name, through hash tables that the generator lays out.

use crate::blob::{ABSENT, TEXT};

/// The names of one kind of id: where each starts in the text, and an open-addressing table of ids.
#[derive(Clone, Copy)]
pub struct Names(pub &'static [u32], pub &'static [u16]);

impl Names {
    #[inline]
    pub fn get(self, id: u16) -> &'static str {
        let id = usize::from(id);
        &TEXT[self.0[id] as usize..self.0[id + 1] as usize - 1]
    }

    #[inline]
    pub fn find(self, name: &str) -> Option<u16> {
        let slots = self.1;
        let mut slot = hash(name.as_bytes()) as usize;
        loop {
            match slots[slot & (slots.len() - 1)] {
                ABSENT => return None,
                id if self.get(id) == name => return Some(id),
                _ => slot = slot.wrapping_add(1),
            }
        }
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        (0..self.0.len() as u16 - 1).map(move |id| self.get(id))
    }
}

/// Must equal `name_hash` in the generator.
#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ (product >> 32)
    };
    let (words, rest) = bytes.as_chunks::<8>();
    let state = words.iter().fold(bytes.len() as u64, |state, word| mix(state, u64::from_le_bytes(*word)));
    if rest.is_empty() { state } else { mix(state, rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))) }
}
