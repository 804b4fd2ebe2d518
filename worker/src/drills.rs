//! Faults on demand. This module is in test and benchmark builds only.

use semsweep_proto::WorkerInfo;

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
