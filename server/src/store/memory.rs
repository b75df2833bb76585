//! Sessions in this process.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytes::Bytes;
use bytesize::ByteSize;
use dashmap::DashMap;
use mird_protocol::{Error, Result};

use super::{MANIFEST, Write};

struct Session {
    records: HashMap<String, Bytes>,
    /// What its records count towards the limit.
    bytes: u64,
    used: Instant,
}

pub(super) struct Memory {
    sessions: DashMap<String, Session>,
    /// Makes counting the sessions and adding one a single step.
    admission: Mutex<()>,
    held: AtomicU64,
    most_held: ByteSize,
    idle: Duration,
}

impl Memory {
    pub fn new(idle: Duration, most_held: ByteSize) -> Memory {
        Memory { sessions: DashMap::new(), admission: Mutex::new(()), held: AtomicU64::new(0), most_held, idle }
    }

    pub async fn create(&self, session: &str, manifest: Bytes, most: u32) -> Result<bool> {
        if self.sessions.len() >= most as usize {
            self.sweep().await?;
        }
        let _one_at_a_time = self.admission.lock();
        let has_room = self.sessions.len() < most as usize;
        if has_room {
            let records = HashMap::from([(MANIFEST.into(), manifest)]);
            self.sessions.insert(session.into(), Session { records, bytes: 0, used: Instant::now() });
        }
        Ok(has_room)
    }

    pub async fn read(&self, session: &str, name: &str) -> Result<Option<Bytes>> {
        let session = self.sessions.get_mut(session).filter(|session| session.used.elapsed() < self.idle);
        Ok(session.and_then(|mut session| {
            session.used = Instant::now();
            session.records.get(name).cloned()
        }))
    }

    pub async fn commit(&self, session: &str, old: Bytes, writes: Vec<Write>) -> Result<bool> {
        let Some(mut session) = self.sessions.get_mut(session).filter(|session| session.records[MANIFEST] == old)
        else {
            return Ok(false);
        };
        let mut records = session.records.clone();
        for (name, content) in writes {
            match content {
                Some(content) => records.insert(name, content),
                None => records.remove(&name),
            };
        }
        let bytes = records.values().map(|record| record.len() as u64).sum();
        let grown = |held: u64| Some(held - session.bytes + bytes).filter(|new| *new <= self.most_held.0.max(held));
        self.held
            .fetch_update(Relaxed, Relaxed, grown)
            .map_err(|_| Error::limit("--max-held-bytes", self.most_held))?;
        *session = Session { records, bytes, used: Instant::now() };
        Ok(true)
    }

    pub async fn remove(&self, session: &str) -> Result<bool> {
        let removed = self.sessions.remove(session);
        Ok(removed.inspect(|(_, session)| _ = self.held.fetch_sub(session.bytes, Relaxed)).is_some())
    }

    pub async fn sweep(&self) -> Result<usize> {
        self.sessions.retain(|_, session| {
            let is_idle = session.used.elapsed() >= self.idle;
            self.held.fetch_sub(if is_idle { session.bytes } else { 0 }, Relaxed);
            !is_idle
        });
        Ok(self.sessions.len())
    }
}
