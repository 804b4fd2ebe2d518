//! Following a sweep to its end.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use semsweep_proto::progress::State;
use semsweep_proto::{Client, Patience, Progress, Revision, WaitRequest, WorkerStatus};

use crate::caller::status;

const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Keeps the asking to a small share of the database's time, however large the sweep.
const REST_PER_WORK: u32 = 8;
/// A pace that suits a coordinator which others use too.
pub const SHARED_PACE: Duration = Duration::from_millis(250);

/// Returns when no job is left to run, or when `watch` breaks off. It asks at most once in each `pace`.
pub async fn follow(
    client: &Client,
    revision: &Revision,
    pace: Duration,
    mut watch: impl FnMut(&Progress, &[WorkerStatus]) -> ControlFlow<()>,
) -> Result<Progress> {
    let (client, mut epoch) = (client.with_patience(Patience::Endless), 0);
    loop {
        let start = Instant::now();
        let mut status = status(&client, Some(&revision.to_string())).await?;
        let progress = status.sweeps.pop().unwrap_or_default();
        if !matches!(progress.state(), State::Running | State::Paused) || watch(&progress, &status.workers).is_break() {
            return Ok(progress);
        }
        tokio::time::sleep(start.elapsed().min(LONGEST_PAUSE) * REST_PER_WORK).await;
        let request = WaitRequest { epoch, for_progress: true };
        let wait = client.call_once(None, |link| async move { link.sweeps().wait(request).await });
        if let Ok(Ok(reply)) = tokio::time::timeout(LONGEST_PAUSE, wait).await {
            epoch = reply.get_ref().epoch;
        }
        tokio::time::sleep_until((start + pace).into()).await;
    }
}
