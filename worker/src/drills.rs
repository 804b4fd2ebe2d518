//! Faults on demand. This module is in test and benchmark builds only.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use semsweep_grid::key::to_json;
use semsweep_grid::work::{Output, Work};
use semsweep_proto::report::Outcome;
use semsweep_proto::{Success, WorkerInfo};
use semsweep_semantics::Stop;

use crate::failure::{Failure, Result};

pub(crate) fn keep_busy(milliseconds: u64, stop: &Stop) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(milliseconds) {
        stop.check()?;
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}

/// `SEMSWEEP_DRILL` lists `action:text`, with `;` between. Each applies to the jobs whose stage and label hold the text.
pub(crate) fn misbehave(about: &str, stop: &Stop) -> Result<()> {
    let drills = std::env::var("SEMSWEEP_DRILL").unwrap_or_default();
    for (action, _) in
        drills.split(';').filter_map(|drill| drill.split_once(':')).filter(|(_, text)| about.contains(text))
    {
        match action.split_once('=') {
            Some(("slow", milliseconds)) => keep_busy(milliseconds.parse().unwrap_or(0), stop)?,
            Some(("hog", mebibytes)) => hog(mebibytes.parse().unwrap_or(0), stop)?,
            Some(("deaf", milliseconds)) => keep_busy(milliseconds.parse().unwrap_or(0), &Stop::default())?,
            Some(("spin", milliseconds)) => {
                let end = Instant::now() + Duration::from_millis(milliseconds.parse().unwrap_or(0));
                rayon::broadcast(|_| while Instant::now() < end {});
            }
            _ if action == "crash" => std::process::exit(70),
            _ if action == "panic" => panic!("a drill asked for it"),
            _ => return Err(Failure::Other("a drill asked for this error".into())),
        }
    }
    Ok(())
}

pub(crate) fn svd_iterations() -> Option<usize> {
    std::env::var("SEMSWEEP_DRILL_SVD_ITERATIONS").ok()?.parse().ok()
}

/// Fills memory that no estimate knows of, a mebibyte at a time.
fn hog(mebibytes: u64, stop: &Stop) -> Result<()> {
    let mut hoard = Vec::new();
    for _ in 0..mebibytes {
        hoard.push(std::hint::black_box(vec![1u8; 1 << 20]));
        keep_busy(4, stop)?;
    }
    Ok(())
}

pub(crate) fn save_interval() -> Option<Duration> {
    std::env::var("SEMSWEEP_DRILL_SAVE_MS").ok()?.parse().ok().map(Duration::from_millis)
}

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

/// `SEMSWEEP_DRILL_REPLAY` names a JSON object that has, for each job's work, its milliseconds and its output.
pub(crate) async fn replay(work: &Work) -> Option<Outcome> {
    static RECORDING: LazyLock<Option<HashMap<String, (u64, Output)>>> =
        LazyLock::new(|| serde_json::from_slice(&std::fs::read(std::env::var_os("SEMSWEEP_DRILL_REPLAY")?).ok()?).ok());
    let (milliseconds, output) = RECORDING.as_ref()?.get(&to_json(work))?;
    tokio::time::sleep(Duration::from_millis(*milliseconds)).await;
    let scores = if let Work::Score { scoring, .. } = work { scoring.spaces.len() * scoring.measures.len() } else { 0 };
    Some(Outcome::Success(Success { output: to_json(output), scores: vec![0.0; scores], ..Success::default() }))
}
