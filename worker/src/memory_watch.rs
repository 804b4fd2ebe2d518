//! Watches the process's real memory, as a job's share is only an estimate.

use std::time::Duration;

use bytesize::ByteSize;
use tokio::sync::watch;

use crate::held::Held;

const LOOK_INTERVAL: Duration = Duration::from_millis(10);
/// For the jobs that were stopped to free their memory.
const SETTLING: Duration = Duration::from_millis(50);

fn resident() -> Option<u64> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
}

/// Stops jobs whenever the process has more than `limit` bytes. Never returns.
pub(crate) async fn watch(held: &watch::Sender<Held>, limit: u64) {
    let mut changes = held.subscribe();
    loop {
        drop(changes.wait_for(Held::is_computing).await);
        tokio::time::sleep(LOOK_INTERVAL).await;
        let Some(resident) = resident().filter(|&resident| resident > limit) else { continue };
        if held.send_if_modified(|held| held.shed_jobs(resident)) {
            tracing::warn!("this process has {} of memory, so it hands jobs back", ByteSize(resident));
            tokio::time::sleep(SETTLING).await;
        }
    }
}
