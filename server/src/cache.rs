//! Results by the hash of all that they depend on, in memory and in the store.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use futures_util::future::{BoxFuture, FutureExt, TryFutureExt};
use mird_protocol::Result;
use moka::policy::EvictionPolicy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::Store;

/// What an entry costs beside its data.
const ENTRY_BYTES: usize = 512;

/// Eviction is batched, except after an entry of this size, a few of which would overshoot the bound.
const LARGE_ENTRY_BYTES: usize = 1 << 20;

/// Tells this build's results from those of any other that shares the store.
static BUILD: LazyLock<Key> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(std::fs::read);
    program.map_or_else(|_| Key::of(uuid::Uuid::new_v4()), Key::of)
});

/// A collision-resistant hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Key(blake3::Hash);

struct Blake3(blake3::Hasher);

impl Hasher for Blake3 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key takes the whole digest")
    }
}

impl Key {
    pub fn of(value: impl Hash) -> Key {
        let mut hasher = Blake3(blake3::Hasher::new());
        value.hash(&mut hasher);
        Key(hasher.0.finalize())
    }

    /// 128 bits of it, in hexadecimal.
    pub fn id(self) -> String {
        self.0.to_hex()[..32].into()
    }
}

#[derive(Clone)]
struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

/// A value, and whether it was there already.
pub(crate) struct Found<T> {
    pub value: Arc<T>,
    pub cached: bool,
}

/// A cache bounded by bytes. Calls that ask for the same key at once share one computation, and if the
/// one that started it is cancelled, another takes over.
pub(crate) struct Cache {
    entries: moka::future::Cache<Key, Entry>,
    store: Arc<Store>,
}

impl Cache {
    pub fn new(bytes: u64, store: Arc<Store>) -> Cache {
        let entries = moka::future::Cache::builder()
            .max_capacity(bytes / ENTRY_BYTES as u64)
            .weigher(|_, entry: &Entry| u32::try_from(entry.bytes / ENTRY_BYTES + 1).unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
            .build();
        Cache { entries, store }
    }

    /// The value under `key`. `make` gives it, with its size in bytes, if it is not in memory.
    pub fn in_memory<'a, T: Send + Sync + 'static>(
        &'a self,
        key: Key,
        make: impl Future<Output = Result<(Arc<T>, usize)>> + Send + 'a,
    ) -> BoxFuture<'a, Result<Found<T>>> {
        let entry = self.entry(key, make.map_ok(|(value, bytes)| Entry { value, bytes }).boxed());
        let typed = |(entry, cached): (Entry, bool)| Found {
            value: entry.value.downcast().expect("a key says what kind of value it is for"),
            cached,
        };
        entry.map_ok(typed).boxed()
    }

    async fn entry(&self, key: Key, make: BoxFuture<'_, Result<Entry>>) -> Result<(Entry, bool)> {
        let entry = self.entries.entry(key).or_try_insert_with(make).await.map_err(Arc::unwrap_or_clone)?;
        let cached = !entry.is_fresh();
        if !cached && entry.value().bytes > LARGE_ENTRY_BYTES {
            self.entries.run_pending_tasks().await;
        }
        Ok((entry.into_value(), cached))
    }

    /// The value under `key`, from memory, the store or `make`. A store that is down only costs time.
    pub async fn stored<T>(&self, key: Key, make: BoxFuture<'_, Result<Arc<T>>>) -> Result<Found<T>>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let mut was_stored = false;
        let fetch_or_make = async {
            let name = self.store.is_shared().then(|| Key::of((key, *BUILD)).id());
            if let Some(name) = &name
                && let Some(json) = self.store.result(name).boxed().await
                && let Ok(value) = serde_json::from_slice(&json)
            {
                was_stored = true;
                return Ok((Arc::new(value), 2 * json.len()));
            }
            let value = make.await?;
            let json = serde_json::to_vec(&value).expect("results are plain data");
            let bytes = 2 * json.len();
            if let Some(name) = &name {
                self.store.keep_result(name, json.into()).boxed().await;
            }
            Ok((value, bytes))
        };
        let found = self.in_memory(key, fetch_or_make).await?;
        Ok(Found { cached: found.cached || was_stored, ..found })
    }

    pub async fn forget(&self, key: Key) {
        self.entries.invalidate(&key).await;
    }

    pub async fn bytes(&self) -> u64 {
        self.entries.run_pending_tasks().await;
        self.entries.weighted_size() * ENTRY_BYTES as u64
    }
}
