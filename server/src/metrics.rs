//! What `/metrics` reports, in Prometheus's format.

use std::time::Duration;

use heck::ToLowerCamelCase;
use mird_protocol::ErrorKind;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::Service;

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    calls: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    functions: Family<Labels<1>, Counter>,
}

impl Metrics {
    pub fn new() -> Metrics {
        let seconds =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(1e-4, 4.0, 11))) as fn() -> _);
        Metrics { calls: Family::default(), seconds, functions: Family::default() }
    }

    pub fn count_call(&self, method: &str, error: Option<ErrorKind>, time: Duration) {
        let outcome = error.map_or_else(|| "ok".into(), |kind| format!("{kind:?}").to_lower_camel_case());
        self.calls.get_or_create(&[("method", method.into()), ("outcome", outcome)]).inc();
        self.seconds.get_or_create(&[("method", method.into())]).observe(time.as_secs_f64());
    }

    pub fn count_function(&self, cached: bool) {
        self.functions.get_or_create(&[("cached", cached.to_string())]).inc();
    }
}

impl Service {
    pub(crate) async fn metrics_text(&self) -> String {
        let gauges = [
            ("queued_calls", "Calls that are running or waiting", Some(self.queued() as i64)),
            ("busy_threads", "Threads of the pool that are at work", Some(self.pool.busy() as i64)),
            ("cache_bytes", "The size of the cache in memory", Some(self.cache.bytes().await as i64)),
            ("sessions", "Open sessions", self.store.sweep().await.ok().map(|open| open as i64)),
        ];
        let mut registry = Registry::with_prefix("mird");
        registry.register("calls", "Calls answered", self.metrics.calls.clone());
        registry.register("call_seconds", "The time that calls took", self.metrics.seconds.clone());
        registry.register("functions", "Functions that runs asked for", self.metrics.functions.clone());
        for (name, help, value) in gauges {
            value.into_iter().for_each(|value| registry.register(name, help, ConstGauge::new(value)));
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }
}
