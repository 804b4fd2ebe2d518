//! Faults on demand. This module is in test and benchmark builds only.

use std::path::Path;
use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// With `SEMSWEEP_DRILL_WAIT=POINT`, says that it has come there, and waits for as long as a file of that name exists.
pub(crate) fn wait_at(point: &str) {
    if std::env::var("SEMSWEEP_DRILL_WAIT").as_deref() == Ok(point) && Path::new(point).exists() {
        tracing::info!("waiting at {point}");
        let start = Instant::now();
        while Path::new(point).exists() && start.elapsed() < LONGEST_WAIT {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
