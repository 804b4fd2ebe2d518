//! Faults on demand. This module is in test and benchmark builds only.

use std::sync::LazyLock;
use std::time::Duration;

use foldhash::HashMap;
use semsweep_jobs::Output;
use semsweep_jobs::json::to_json;
use semsweep_proto::report::Outcome;
use semsweep_proto::{Success, WorkerInfo};

/// `SEMSWEEP_DRILL_RELEASE` is another release's name, then any stages of which it has the next version. That
/// release has the features in `SEMSWEEP_DRILL_FEATURES`, with commas between, and no others.
pub(crate) fn disguise(info: &mut WorkerInfo) {
    let disguise = std::env::var("SEMSWEEP_DRILL_RELEASE").unwrap_or_default();
    let mut words = disguise.split_whitespace();
    if let Some(release) = words.next() {
        let features = std::env::var("SEMSWEEP_DRILL_FEATURES").unwrap_or_default();
        (info.release, info.features) = (release.into(), features.split_terminator(',').map(String::from).collect());
    }
    for stage in words {
        *info.stages.entry(stage.into()).or_default() += 1;
    }
}

/// `SEMSWEEP_DRILL_REPLAY` names a JSON object that has, for each job's work, its milliseconds, its output and the
/// number of its scores.
pub(crate) async fn replay(work: &str) -> Option<Outcome> {
    type Recording = HashMap<String, (u64, Output, usize)>;
    static RECORDING: LazyLock<Option<Recording>> =
        LazyLock::new(|| serde_json::from_slice(&std::fs::read(std::env::var_os("SEMSWEEP_DRILL_REPLAY")?).ok()?).ok());
    let (milliseconds, output, scores) = RECORDING.as_ref()?.get(work)?;
    tokio::time::sleep(Duration::from_millis(*milliseconds)).await;
    Some(Outcome::Success(Success { output: to_json(output), scores: vec![0.0; *scores], ..Success::default() }))
}
