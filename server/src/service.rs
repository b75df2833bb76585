//! The service that every transport and every embedded client calls.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use mird_protocol::{Call, Error, ErrorKind, Result};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::bridge::Bridge;
use crate::cache::Cache;
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::store::Store;
use crate::{Config, Limits};

/// A call that a [`Service`] can answer.
pub trait Handle: Call {
    /// Whether the call waits its turn. One that frees resources must get through a full queue.
    const IS_QUEUED: bool = true;

    /// Answers the call. [`Service::call`] adds the limits, the deadline and the metrics.
    fn handle(self, service: &Service) -> impl Future<Output = Result<Self::Answer>> + Send;
}

/// A job's session, if it has one, and its name.
pub(crate) type JobName = (Option<String>, String);

/// Sessions, the cache and the pool.
pub struct Service {
    pub(crate) limits: Limits,
    pub(crate) store: Arc<Store>,
    pub(crate) cache: Cache,
    pub(crate) pool: Pool,
    pub(crate) bridge: Option<Bridge>,
    pub(crate) metrics: Metrics,
    /// The runs that can be cancelled by name, each under a number of its own.
    pub(crate) jobs: DashMap<uuid::Uuid, (JobName, CancellationToken)>,
    queue: Semaphore,
}

impl Service {
    /// A service with these settings.
    pub fn new(Config { store, llc, limits }: Config) -> Result<Service> {
        let store = Arc::new(Store::open(store.as_deref(), &limits)?);
        Ok(Service {
            cache: Cache::new(limits.max_cache_bytes.0, store.clone()),
            store,
            pool: Pool::new(),
            bridge: llc.map(Bridge::new).transpose()?,
            metrics: Metrics::new(),
            jobs: DashMap::new(),
            queue: Semaphore::new(limits.max_queue as usize),
            limits,
        })
    }

    /// Answers a call, within `timeout` if one is given.
    pub async fn call<C: Handle>(&self, call: C, timeout: Option<Duration>) -> Result<C::Answer> {
        self.supervise(C::METHOD, C::IS_QUEUED, timeout, Box::pin(call.handle(self))).await
    }

    pub(crate) async fn supervise<T>(
        &self,
        method: &'static str,
        is_queued: bool,
        timeout: Option<Duration>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (start, most) = (Instant::now(), Duration::from_secs(self.limits.max_run_seconds));
        let timeout = timeout.filter(|timeout| *timeout < most);
        let overdue = |_| match timeout {
            Some(timeout) => {
                Error::new(ErrorKind::Timeout, format!("no answer within timeoutMs ({})", timeout.as_millis()))
            }
            None => Error::limit("--max-run-seconds", self.limits.max_run_seconds),
        };
        let span = tracing::info_span!("request", method);
        let admitted = async {
            let place = is_queued.then(|| self.queue.try_acquire()).transpose();
            let _place = place.map_err(|_| Error::limit("--max-queue", self.limits.max_queue))?;
            tokio::time::timeout(timeout.unwrap_or(most), work).await.map_err(overdue)?
        };
        let result = admitted.instrument(span.clone()).await;
        // Only the kind of an error is logged, since its message can quote the client's code.
        let outcome = result.as_ref().err().map(|error| error.data.kind);
        tracing::info!(parent: &span, error = outcome.map(tracing::field::debug), micros = start.elapsed().as_micros() as u64, "answered");
        self.metrics.count_call(method, outcome, start.elapsed());
        result
    }

    /// The calls that are running or waiting.
    pub(crate) fn queued(&self) -> usize {
        self.limits.max_queue as usize - self.queue.available_permits()
    }
}
