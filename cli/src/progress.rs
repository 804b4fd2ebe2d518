//! Following a sweep to its end, and saying how it ended.

use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use semsweep_proto::progress::State;
use semsweep_proto::{Patience, Progress, Revision, StageProgress, WaitRequest, WorkerStatus};
use semsweep_study::output::printable;

use crate::commands::best;
use crate::session::{Place, Session};
use crate::{logging, shell};

const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Keeps the asking to a small share of the database's time, however large the sweep.
const REST_PER_WORK: u32 = 8;
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// Returns when no job is left to run, or when `gives_up` says so.
pub async fn follow(
    session: &Session,
    revision: &Revision,
    gives_up: impl Fn(&Progress, &[WorkerStatus]) -> bool,
) -> Result<Progress> {
    let client = session.client.with_patience(Patience::Endless);
    let bar = logging::bar("{elapsed:>4} {bar:30} {pos}/{len} jobs, about {eta} left  {wide_msg}");
    let (mut epoch, mut logged, mut last_line, mut is_first) = (0, Instant::now(), String::new(), true);
    loop {
        let start = Instant::now();
        let mut status = semsweep_study::status(&client, Some(&revision.to_string())).await?;
        let progress = status.sweeps.pop().unwrap_or_default();
        if !matches!(progress.state(), State::Running | State::Paused) || gives_up(&progress, &status.workers) {
            return Ok(progress);
        }
        let sum = |field: fn(&StageProgress) -> u64| progress.stages.iter().map(field).sum::<u64>();
        let running = progress.stages.iter().filter(|stage| stage.running > 0).map(|stage| &stage.stage).join(", ");
        let doing = match progress.state() {
            State::Paused => "paused".into(),
            _ if running.is_empty() => progress.waiting.join("; "),
            _ => progress.long_jobs.iter().fold(running, |line, job| format!("{line} {:.0}%", 100.0 * job.progress)),
        };
        let line = format!("{} of {} scores; {doing}", progress.scores_done, revision.scores);
        bar.set_length(sum(StageProgress::jobs));
        bar.set_position(sum(|stage| stage.done + stage.failed + stage.blocked));
        if std::mem::take(&mut is_first) {
            // What an earlier run did says nothing about this one's pace.
            bar.reset_eta();
        }
        bar.set_message(printable(&line).into_owned());
        if logged.elapsed() >= LOG_INTERVAL && line != last_line {
            tracing::info!("{} of {} jobs, {line}", bar.position(), sum(StageProgress::jobs));
            (logged, last_line) = (Instant::now(), line);
        }

        tokio::time::sleep(start.elapsed().min(LONGEST_PAUSE) * REST_PER_WORK).await;
        let request = WaitRequest { epoch, for_progress: true };
        let wait = client.call_once(None, |link| async move { link.sweeps().wait(request).await });
        if let Ok(Ok(reply)) = tokio::time::timeout(LONGEST_PAUSE, wait).await {
            epoch = reply.get_ref().epoch;
        }
        if !session.is_in_process() {
            tokio::time::sleep_until((start + LONGEST_PAUSE / 4).into()).await;
        }
    }
}

/// Shows the best models and what went wrong. Success means that every job succeeded.
pub async fn conclude(session: &Session, place: &Place, revision: &Revision, progress: &Progress) -> Result<ExitCode> {
    progress.summaries.iter().for_each(|summary| logging::note(&format!("corpus {}", summary.replace('\n', "\n  "))));
    progress.warnings.iter().for_each(|warning| logging::warn(warning));
    let shown = if progress.scores_done > 0 { show_best(session, place, revision).await } else { Ok(()) };
    if progress.state() == State::Done {
        return shown.map(|()| ExitCode::SUCCESS);
    }
    progress.failures.iter().for_each(|failure| logging::fatal(&format!("{}: {}", failure.stage, failure.error)));
    let (failed, blocked) = progress
        .stages
        .iter()
        .fold((0, 0), |(failed, blocked), stage| (failed + stage.failed, blocked + stage.blocked));
    let why = match progress.state() {
        State::Cancelled => "it was cancelled".into(),
        State::Failed => format!("jobs failed: {failed}; jobs that depend on those: {blocked}"),
        _ => progress.waiting.join("; "),
    };
    logging::fatal(&format!(
        "{revision} has {} of its {} scores ({why}). All that is finished is kept",
        progress.scores_done, revision.scores
    ));
    Ok(ExitCode::FAILURE)
}

async fn show_best(session: &Session, place: &Place, revision: &Revision) -> Result<()> {
    let (datasets, store) = (best::show(session, revision).await?, place.flag(session.is_in_process()));
    let mut out = std::io::stdout().lock();
    writeln!(out, "\nGo on with:\n  {}", shell::command("results", &revision.name, &format!("{store} --format csv")))?;
    if let Some(dataset) = datasets.first() {
        let target = shell::flag("on", &semsweep_study::as_target(dataset));
        writeln!(out, "  {}", shell::command("select", &revision.name, &format!("{store}{target}")))?;
    }
    Ok(())
}
