//! Runs compiler work off the async threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::{StreamExt, TryStreamExt, stream};
use mird_protocol::{Error, ErrorKind, Result};
use tokio::sync::Semaphore;

/// One call works on as many functions at once as there are cores, and the pool has this many times more
/// threads. So a short call shares the cores with a few long ones rather than waiting for them.
const THREADS_PER_CORE: usize = 4;

/// A bounded set of threads, handed out in the order of asking.
pub(crate) struct Pool {
    threads: Arc<Semaphore>,
    cores: usize,
}

/// Tells the work to stop once nobody waits for it.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Pool {
    pub fn new() -> Pool {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Pool { threads: Arc::new(Semaphore::new(cores * THREADS_PER_CORE)), cores }
    }

    /// Runs `work` on a thread of the pool. Its flag is set if this future is dropped.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let thread = self.threads.clone().acquire_owned().await.expect("the pool is never closed");
        let cancel = CancelOnDrop(Arc::default());
        let (flag, span) = (cancel.0.clone(), tracing::Span::current());
        let done = tokio::task::spawn_blocking(move || {
            let _held = thread;
            span.in_scope(|| work(&flag))
        });
        done.await.map_err(|panic| Error::new(ErrorKind::Internal, format!("a bug in mird: {panic}")))?
    }

    /// Holds a thread's place for work that another process does.
    pub async fn reserve(&self) -> impl Drop + use<> {
        self.threads.clone().acquire_owned().await.expect("the pool is never closed")
    }

    /// Awaits the parts of one call, as many at once as there are cores, and keeps their order.
    pub async fn all<T, F: Future<Output = Result<T>>>(&self, parts: Vec<F>) -> Result<Vec<T>> {
        let numbered: Vec<_> =
            parts.into_iter().enumerate().map(|(index, part)| async move { Ok((index, part.await?)) }).collect();
        let mut done: Vec<_> = stream::iter(numbered)
            .buffer_unordered(self.cores)
            .try_collect::<Vec<_>>()
            .await
            .map_err(|error: Error| error)?;
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, value)| value).collect())
    }

    /// The threads at work.
    pub fn busy(&self) -> usize {
        self.cores * THREADS_PER_CORE - self.threads.available_permits()
    }
}
