//! Where sessions live: in this process, or in a folder or Valkey that replicas share.
//!
//! A session is a set of named records that expire together. A shared store also keeps results. There,
//! every record is sealed with a format version and a checksum, and one that fails either is never served.

mod folder;
mod memory;
mod valkey;

use std::time::Duration;

use bytes::Bytes;
use mird_protocol::{Error, ErrorKind, Result};

use crate::Limits;

/// The record that says what a session holds. It exists as long as the session does.
pub(crate) const MANIFEST: &str = "manifest";
/// Starts every shared record, and names the version of its format.
const FORMAT: &[u8] = b"mird store 1\n";

/// A record's new content, or `None` to delete it.
pub(crate) type Write = (String, Option<Bytes>);

enum Backend {
    Memory(memory::Memory),
    Folder(folder::Folder),
    Valkey(Box<valkey::Valkey>),
}

pub(crate) struct Store(Backend);

macro_rules! on_backend {
    ($store:expr, $backend:ident => $call:expr) => {
        match &$store.0 {
            Backend::Memory($backend) => $call,
            Backend::Folder($backend) => $call,
            Backend::Valkey($backend) => $call,
        }
    };
}

fn unreachable_store(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Store, format!("the store failed: {cause}"))
}

impl Store {
    pub fn open(url: Option<&str>, limits: &Limits) -> Result<Store> {
        let idle = Duration::from_secs(limits.max_idle_seconds);
        Ok(Store(match url.map(|url| url.split_once("://").unwrap_or(("file", url))) {
            None => Backend::Memory(memory::Memory::new(idle, limits.max_held_bytes)),
            Some(("file", path)) => Backend::Folder(folder::Folder::open(path.into(), idle)?),
            Some(("redis" | "valkey", rest)) => {
                Backend::Valkey(valkey::Valkey::open(&format!("redis://{rest}"), idle)?.into())
            }
            Some((scheme, _)) => {
                return Err(unreachable_store(format!("'{scheme}://' is not a folder or a redis:// URL")));
            }
        }))
    }

    /// Whether other processes see the store.
    pub fn is_shared(&self) -> bool {
        !matches!(self.0, Backend::Memory(_))
    }

    fn seal(&self, content: Bytes) -> Bytes {
        if self.is_shared() { [FORMAT, blake3::hash(&content).as_bytes(), &content].concat().into() } else { content }
    }

    fn unseal(&self, record: Bytes) -> Result<Bytes> {
        if !self.is_shared() {
            return Ok(record);
        }
        let parts = record.strip_prefix(FORMAT).and_then(|rest| rest.split_first_chunk());
        let sound = parts.filter(|(checksum, content)| blake3::hash(content) == **checksum);
        sound
            .map(|(_, content)| record.slice_ref(content))
            .ok_or_else(|| unreachable_store("a record is damaged, or of a later format"))
    }

    /// Starts a session, unless `most` are open.
    pub async fn create(&self, session: &str, manifest: Bytes, most: u32) -> Result<()> {
        let manifest = self.seal(manifest);
        let created = on_backend!(self, backend => backend.create(session, manifest, most).await)?;
        if created { Ok(()) } else { Err(Error::limit("--max-sessions", most)) }
    }

    /// One record of a session. Reading keeps the session from expiring.
    pub async fn read(&self, session: &str, name: &str) -> Result<Option<Bytes>> {
        on_backend!(self, backend => backend.read(session, name).await)?.map(|record| self.unseal(record)).transpose()
    }

    /// Makes all the writes and replaces the manifest, if that is still `old`. Returns whether it was.
    pub async fn commit(&self, session: &str, old: Bytes, new: Bytes, writes: Vec<Write>) -> Result<bool> {
        let all = writes.into_iter().chain([(MANIFEST.into(), Some(new))]);
        let writes: Vec<Write> = all.map(|(name, content)| (name, content.map(|content| self.seal(content)))).collect();
        let old = self.seal(old);
        on_backend!(self, backend => backend.commit(session, old, writes).await)
    }

    /// Ends a session, and returns whether it existed.
    pub async fn remove(&self, session: &str) -> Result<bool> {
        on_backend!(self, backend => backend.remove(session).await)
    }

    /// Drops what has been idle for too long, and returns how many sessions are left.
    pub async fn sweep(&self) -> Result<usize> {
        on_backend!(self, backend => backend.sweep().await)
    }

    /// A stored result, if it is there and sound.
    pub async fn result(&self, name: &str) -> Option<Bytes> {
        let found = match &self.0 {
            Backend::Memory(_) => Ok(None),
            Backend::Folder(folder) => folder.result(name).await,
            Backend::Valkey(valkey) => valkey.result(name).await,
        };
        let content = found.and_then(|record| record.map(|record| self.unseal(record)).transpose());
        content.inspect_err(|error| tracing::warn!(%error, "a stored result is computed again")).ok()?
    }

    /// Stores a result if the store takes it.
    pub async fn keep_result(&self, name: &str, content: Bytes) {
        let kept = match &self.0 {
            Backend::Memory(_) => Ok(()),
            Backend::Folder(folder) => folder.keep_result(name, self.seal(content)).await,
            Backend::Valkey(valkey) => valkey.keep_result(name, self.seal(content)).await,
        };
        if let Err(error) = kept {
            tracing::warn!(%error, "a result was not stored");
        }
    }
}
