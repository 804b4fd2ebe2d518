//! Who runs what.

use bytesize::ByteSize;
use itertools::Itertools;
use maud::{Markup, html};
use semsweep_proto::{ActivityReply, ActivityRequest, JobRun, LongJob, SweepName};

use super::Page;
use crate::dashboard::fault::Fault;
use crate::dashboard::frame;
use crate::dashboard::visit::Visit;
use crate::html;
use crate::plot::{self, Pen, Span};

/// The common ones first, as colours repeat after seven.
const STAGES: [&str; 7] = ["score", "ingest", "count", "train", "vocabulary", "merge", "other"];

pub async fn activity(visit: &Visit, sweep: Option<SweepName>) -> Result<ActivityReply, Fault> {
    let request = &ActivityRequest { sweep };
    Ok(visit.client.call(|link| async move { link.sweeps().activity(request.clone()).await }).await?.into_inner())
}

pub async fn workers(visit: Visit) -> Page {
    let (status, activity) = (semsweep_client::status(&visit.client, None).await?, activity(&visit, None).await?);
    let rows = html! {
        @for (worker, info) in status.workers.iter().filter_map(|worker| Some((worker, worker.info.as_ref()?))) {
            tr {
                td { (info.name) } td { (info.release) } td.number { (worker.jobs) }
                td { meter value=(worker.threads_in_use) max=(info.threads) aria-label="threads" {} " " (worker.threads_in_use) " of " (info.threads) }
                td { meter value=(worker.memory_in_use) max=(info.memory) aria-label="memory" {} " " (ByteSize(worker.memory_in_use)) " of " (ByteSize(info.memory)) }
                td.wrap.fault { (worker.trouble) }
            }
        }
    };
    let content = html! {
        @if status.workers.is_empty() { (html::advice("No worker is connected. Start one with `semsweep worker --coordinator URL`.")) }
        @else { (html::table("workers", ["worker", "release", "jobs", "threads in use", "memory reserved", "trouble"], rows)) }
        (runs(&activity, &status.sweeps.into_iter().flat_map(|sweep| sweep.long_jobs).collect_vec()))
    };
    Ok(visit.page("Workers", html! { h1 { "Workers" } (frame::live(true, content)) }))
}

pub fn runs(activity: &ActivityReply, long_jobs: &[LongJob]) -> Markup {
    let rows = html! {
        @for job in activity.jobs.iter().filter(|job| job.is_running) {
            @let attempt = job.attempt.unwrap_or_default();
            tr {
                td.number { (attempt.job) } td { (job.stage) } td.wrap { (job.label) } td { (job.worker) } td.number { (attempt.number) }
                td.number {
                    (html::duration(job.milliseconds as f64 / 1e3))
                    @for long in long_jobs.iter().filter(|long| long.job == attempt.job).take(1) { (format!(", at {:.0}%", 100.0 * long.progress)) }
                }
                td.number { (ByteSize(job.memory)) } td.wrap.fault { (job.error) }
            }
        }
    };
    html! {
        @if !rows.0.is_empty() {
            h2 { "Running" }
            (html::table("running", ["job", "stage", "about", "worker", "attempt", "time", "memory", "last error"], rows))
        }
        @if !activity.jobs.is_empty() { h2 { "Timeline" } figure data-figure="timeline" { div.scroll { (timeline(&activity.jobs)) } } }
    }
}

fn timeline(jobs: &[JobRun]) -> Markup {
    let first = jobs.iter().map(|job| job.started_at).min().unwrap_or(0);
    let kind = |job: &JobRun| STAGES.iter().position(|stage| *stage == job.stage).unwrap_or(STAGES.len() - 1);
    let used = jobs.iter().map(kind).sorted().dedup().collect_vec();
    let spans = jobs.iter().map(|job| {
        let (start, seconds) = ((job.started_at - first) as f64 / 1e3, job.milliseconds as f64 / 1e3);
        let about = format!("{} {}, {}", job.stage, job.label, html::duration(seconds));
        Span {
            worker: &job.worker,
            stage: used.partition_point(|&other| other < kind(job)),
            times: [start, start + seconds],
            about,
        }
    });
    let stages = used.iter().map(|&kind| (STAGES[kind].to_owned(), Pen::nth(kind))).collect_vec();
    plot::timeline("The latest jobs of each worker over time", &stages, &spans.collect_vec())
}
