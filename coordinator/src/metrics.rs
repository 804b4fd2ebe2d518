//! Prometheus metrics. Counters are this coordinator's, and gauges the whole store's.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;

#[derive(Default)]
pub(crate) struct Metrics {
    pub claimed: Counter,
    pub ended: Family<[(&'static str, &'static str); 1], Counter>,
    pub received_bytes: Counter,
    pub sent_bytes: Counter,
    pub direct_bytes: Counter,
}

impl Metrics {
    pub fn ended(&self, outcome: &'static str) {
        self.ended.get_or_create(&[("outcome", outcome)]).inc();
    }
}
