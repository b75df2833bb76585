//! An interner that many threads add to while others hold references into it.

use std::hash::{BuildHasher, Hash};
use std::sync::{OnceLock, PoisonError, RwLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// The first chunk holds `1 << FIRST_CHUNK_BITS` entries, and each later one twice as many.
const FIRST_CHUNK_BITS: u32 = 5;
const CHUNKS: usize = 28;

type Chunk<K, V> = Box<[OnceLock<(K, V)>]>;

/// Gives each distinct key a dense index, and keeps a value derived from it. Entries never move.
pub(crate) struct Pool<K, V = ()> {
    chunks: [OnceLock<Chunk<K, V>>; CHUNKS],
    indexes: RwLock<HashTable<u32>>,
}

impl<K, V> Default for Pool<K, V> {
    fn default() -> Self {
        Self { chunks: [const { OnceLock::new() }; CHUNKS], indexes: RwLock::default() }
    }
}

fn chunk_and_slot(index: u32) -> (usize, usize) {
    let biased = u64::from(index) + (1 << FIRST_CHUNK_BITS);
    let bits = biased.ilog2();
    ((bits - FIRST_CHUNK_BITS) as usize, (biased - (1 << bits)) as usize)
}

impl<K: Hash + Eq, V> Pool<K, V> {
    pub fn get(&self, index: u32) -> &(K, V) {
        let (chunk, slot) = chunk_and_slot(index);
        self.chunks[chunk].get().and_then(|entries| entries[slot].get()).expect("an id from this module")
    }

    /// The index of `key`. `derive` runs only if the key is new, and must not intern.
    pub fn intern(&self, key: K, derive: impl FnOnce(&K) -> V) -> u32 {
        let hash = FxBuildHasher.hash_one(&key);
        let find = |indexes: &HashTable<u32>| indexes.find(hash, |&index| self.get(index).0 == key).copied();
        let known = find(&self.indexes.read().unwrap_or_else(PoisonError::into_inner));
        if let Some(index) = known {
            return index;
        }
        let mut indexes = self.indexes.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = find(&indexes) {
            return index;
        }
        let index = indexes.len() as u32;
        let (chunk, slot) = chunk_and_slot(index);
        let capacity = 1usize << (chunk as u32 + FIRST_CHUNK_BITS);
        let entries = self.chunks[chunk].get_or_init(|| (0..capacity).map(|_| OnceLock::new()).collect());
        let value = derive(&key);
        entries[slot].get_or_init(|| (key, value));
        indexes.insert_unique(hash, index, |&index| FxBuildHasher.hash_one(&self.get(index).0));
        index
    }
}
