//! The list of sweeps.

use std::cmp::Reverse;

use maud::{Markup, html};
use semsweep_proto::progress::State;
use semsweep_proto::{Progress, Revision, StageProgress};

use super::{Page, model_link};
use crate::dashboard::address::Address;
use crate::dashboard::cache::Best;
use crate::dashboard::frame;
use crate::dashboard::visit::Visit;
use crate::html;

const BEST_SHOWN: usize = 8;

/// Each stage's jobs are taken to last as long as those of it that are done, or else as long as any.
pub fn time_left(progress: &Progress) -> String {
    let sum = |field: fn(&StageProgress) -> f64| progress.stages.iter().map(field).sum::<f64>();
    let (running, usual) =
        (sum(|stage| stage.running as f64), sum(|stage| stage.seconds) / sum(|stage| stage.done as f64));
    let left = |stage: &StageProgress| {
        let each = if stage.done > 0 { stage.seconds / stage.done as f64 } else { usual };
        each * ((stage.ready + stage.waiting.saturating_sub(stage.blocked)) as f64 + stage.running as f64 / 2.0)
    };
    match progress.stages.iter().map(left).sum::<f64>() / running {
        _ if progress.state() != State::Running => String::new(),
        seconds if seconds.is_finite() => format!("about {}", html::duration(seconds)),
        _ => "not known yet".into(),
    }
}

pub fn best_scores(revision: &Revision, (best, is_current): &(Best, bool)) -> Markup {
    html! {
        @if best.is_empty() && !is_current { span.note { "reading…" } }
        @if !best.is_empty() {
            table.best { @for (dataset, score, id) in best.iter().take(BEST_SHOWN) {
                tr { td { (dataset) } td.number { (format!("{score:.4}")) } td { (model_link(revision, id, dataset)) } }
            } }
        }
        @if best.len() > BEST_SHOWN { span.note { "and " (best.len() - BEST_SHOWN) " more" } }
    }
}

pub async fn page(visit: Visit) -> Page {
    let mut sweeps = semsweep_client::status(&visit.client, None).await?.sweeps;
    sweeps.sort_by_key(|progress| Reverse(progress.revision.as_ref().map(|revision| revision.id)));
    let best = visit.shared.studies.best(&sweeps).await;
    let rows = html! {
        @for (progress, best) in sweeps.iter().zip(&best) {
            @let revision = progress.revision.clone().unwrap_or_default();
            tr {
                td { a.name id={ "sweep-" (revision.id) } href=(Address::of("/sweep", &revision)) { (revision.name) } br; span.note { (html::date(revision.submitted_at)) } }
                td { (revision.owner) }
                td.number { (revision.number) }
                td { (frame::badge(progress)) }
                td { span.scores { (progress.scores_done) " of " (revision.scores) } br; progress value=(progress.scores_done) max=(revision.scores) aria-label="scores" {} }
                td.wrap { @for stage in &progress.stages {
                    span.chip.finished[stage.done == stage.jobs()] { (stage.stage) " " (stage.done) "/" (stage.jobs()) } " "
                } }
                td { (time_left(progress)) }
                td { (best_scores(&revision, best)) }
            }
        }
    };
    let content = html! {
        @if sweeps.is_empty() {
            (html::advice("There are no sweeps yet. `semsweep init` writes a sweep file, and `semsweep run` or `semsweep submit` starts it."))
        } @else {
            (html::table("sweeps", ["sweep", "owner", "revision", "state", "scores", "jobs by stage", "time left", "best so far"], rows))
        }
    };
    Ok(visit.page("Sweeps", html! { h1 { "Sweeps" } (frame::live(true, content)) }))
}
