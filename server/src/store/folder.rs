//! Sessions and results in a folder: `sessions/ID/RECORD` and `results/NAME`.
//!
//! A file's time of modification is its last use. Files are replaced whole, by renaming.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use mird_protocol::Result;

use super::{MANIFEST, Write, unreachable_store};

#[derive(Clone)]
pub(super) struct Folder {
    root: PathBuf,
    idle: Duration,
}

/// `None` where a file or its folder is missing.
fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

fn replace(folder: &Path, name: &str, content: &[u8], is_durable: bool) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    if is_durable {
        file.as_file().sync_all()?;
    }
    file.persist(folder.join(name))?;
    Ok(())
}

impl Folder {
    pub fn open(root: PathBuf, idle: Duration) -> Result<Folder> {
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        for part in ["sessions", "results"] {
            let made = private.recursive(true).create(root.join(part));
            made.map_err(|error| unreachable_store(format!("{}: {error}", root.display())))?;
        }
        Ok(Folder { root, idle })
    }

    /// Runs `work` on the path of one entry, off the async threads.
    async fn with<T: Send + 'static>(
        &self,
        part: &str,
        name: &str,
        work: impl FnOnce(&Folder, PathBuf) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (folder, path) = (self.clone(), self.root.join(part).join(name));
        let run = move || fs::metadata(&folder.root).and_then(|_| work(&folder, path));
        tokio::task::spawn_blocking(run).await.map_err(unreachable_store)?.map_err(unreachable_store)
    }

    /// Keeps every other process from changing sessions until the file is dropped.
    fn lock(&self) -> io::Result<File> {
        let file = File::create(self.root.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn is_fresh(&self, path: &Path) -> io::Result<bool> {
        let used = if_present(fs::metadata(path).and_then(|metadata| metadata.modified()))?;
        Ok(used.is_some_and(|used| used.elapsed().unwrap_or_default() < self.idle))
    }

    /// Reads `path` if `marker` has been used lately, and uses that.
    fn read_fresh(&self, marker: &Path, path: &Path) -> io::Result<Option<Bytes>> {
        if !self.is_fresh(marker)? {
            return Ok(None);
        }
        let touched = File::options().append(true).open(marker).and_then(|file| file.set_modified(SystemTime::now()));
        if_present(touched.and_then(|()| fs::read(path)).map(Bytes::from))
    }

    /// Removes idle sessions and counts the rest. The caller holds the lock.
    fn sweep_sessions(&self) -> io::Result<usize> {
        fs::read_dir(self.root.join("sessions"))?.try_fold(0, |left, entry| {
            let path = entry?.path();
            if self.is_fresh(&path.join(MANIFEST))? { Ok(left + 1) } else { fs::remove_dir_all(path).map(|()| left) }
        })
    }

    pub async fn create(&self, session: &str, manifest: Bytes, most: u32) -> Result<bool> {
        self.with("sessions", session, move |folder, path| {
            let _lock = folder.lock()?;
            let has_room = folder.sweep_sessions()? < most as usize;
            if has_room {
                fs::create_dir(&path)?;
                replace(&path, MANIFEST, &manifest, true)?;
            }
            Ok(has_room)
        })
        .await
    }

    pub async fn read(&self, session: &str, name: &str) -> Result<Option<Bytes>> {
        let name = name.to_owned();
        self.with("sessions", session, move |folder, path| folder.read_fresh(&path.join(MANIFEST), &path.join(name)))
            .await
    }

    pub async fn commit(&self, session: &str, old: Bytes, mut writes: Vec<Write>) -> Result<bool> {
        // Additions, the manifest, then deletions: after a crash, the manifest names only what is there.
        writes.sort_by_key(|(_, content)| content.is_none());
        self.with("sessions", session, move |folder, path| {
            let _lock = folder.lock()?;
            if if_present(fs::read(path.join(MANIFEST)))?.is_none_or(|current| current != old) {
                return Ok(false);
            }
            for (name, content) in writes {
                match content {
                    Some(content) => replace(&path, &name, &content, true)?,
                    None => _ = if_present(fs::remove_file(path.join(name)))?,
                }
            }
            #[cfg(unix)]
            File::open(&path)?.sync_all()?;
            Ok(true)
        })
        .await
    }

    pub async fn remove(&self, session: &str) -> Result<bool> {
        self.with("sessions", session, |folder, path| {
            let _lock = folder.lock()?;
            Ok(if_present(fs::remove_dir_all(path))?.is_some())
        })
        .await
    }

    pub async fn sweep(&self) -> Result<usize> {
        self.with("results", "", |folder, results| {
            for entry in fs::read_dir(results)? {
                let path = entry?.path();
                if !folder.is_fresh(&path)? {
                    if_present(fs::remove_file(path))?;
                }
            }
            let _lock = folder.lock()?;
            folder.sweep_sessions()
        })
        .await
    }

    pub async fn result(&self, name: &str) -> Result<Option<Bytes>> {
        self.with("results", name, |folder, path| folder.read_fresh(&path, &path)).await
    }

    pub async fn keep_result(&self, name: &str, record: Bytes) -> Result<()> {
        let name = name.to_owned();
        self.with("results", "", move |_, results| replace(&results, &name, &record, false)).await
    }
}
