//! One sweep's progress, and the buttons that manage it.

use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use semsweep_client::sweep_name;
use semsweep_proto::manage_request::Action;
use semsweep_proto::progress::State;
use semsweep_proto::{ManageRequest, Progress, ProvenanceRequest, Revision, RevisionsRequest, StageProgress};

use super::sweeps::{best_scores, time_left};
use super::{Page, jobs, next_step};
use crate::dashboard::address::Address;
use crate::dashboard::fault::Fault;
use crate::dashboard::frame;
use crate::dashboard::visit::Visit;
use crate::{html, report};

const ACTIONS: [(&str, Action, &[State]); 4] = [
    ("Pause", Action::Pause, &[State::Running]),
    ("Resume", Action::Resume, &[State::Paused, State::Cancelled]),
    ("Cancel", Action::Cancel, &[State::Running, State::Paused]),
    ("Retry", Action::Retry, &[]),
];

pub async fn manage(visit: Visit) -> Page {
    let (name, wanted) = (visit.address.require("sweep")?, visit.address.require("action")?);
    let (_, action, _) = ACTIONS
        .iter()
        .find(|(label, ..)| label.eq_ignore_ascii_case(wanted))
        .ok_or_else(|| Fault::bad_request("There is no such action."))?;
    let request = &ManageRequest { sweep: Some(sweep_name(name)), action: (*action).into() };
    visit.client.call(|link| async move { link.sweeps().manage(request.clone()).await }).await?;
    Ok(Redirect::to(&visit.address.at("/sweep").without(|key| key != "sweep").to_string()).into_response())
}

pub async fn page(visit: Visit) -> Page {
    let progress = visit.progress().await?;
    let revision = progress.revision.clone().unwrap_or_default();
    let (this, all) =
        (Some(sweep_name(&revision.to_string())), Some(sweep_name(&format!("{}/{}", revision.owner, revision.name))));
    let activity = jobs::activity(&visit, this.clone()).await?;
    let (this, all) = (&ProvenanceRequest { sweep: this, with_sizes: false }, &RevisionsRequest { sweep: all });
    let provenance =
        visit.client.call(|link| async move { link.sweeps().provenance(this.clone()).await }).await?.into_inner();
    let revisions = visit
        .client
        .call(|link| async move { link.sweeps().revisions(all.clone()).await })
        .await?
        .into_inner()
        .revisions;
    let best = visit.shared.studies.best(std::slice::from_ref(&progress)).await.pop().unwrap_or_default();
    let changing = html! {
        p.lead {
            (frame::badge(&progress)) " " span #scores { (progress.scores_done) " of " (revision.scores) } " scores "
            progress value=(progress.scores_done) max=(revision.scores) aria-label="scores" {}
            @if progress.state() == State::Running { " Time left: " (time_left(&progress)) "." }
        }
        @if visit.may_manage(&revision.owner) { (buttons(&progress, &revision)) }
        @if let Some(next) = next_step(&progress).filter(|_| progress.state() != State::Running || progress.unservable > 0) { (html::advice(next)) }
        (troubles(&progress))
        @if progress.stages.iter().any(|stage| stage.stage == "program") {
            p { a #logs href=(Address::of("/logs", &revision)) { "What the programs have printed" } }
        }
        div.columns {
            @if !progress.stages.is_empty() { div { h2 { "Stages" } (stages(&progress)) } }
            @if progress.scores_done > 0 { div { h2 { "Best so far" } (best_scores(&revision, &best)) } }
        }
        (jobs::runs(&activity, &progress.long_jobs))
    };
    let content = html! {
        p.note {
            "Submitted " (html::date(revision.submitted_at)) @if revision.priority != 0 { ", with priority " (revision.priority) } "."
            @if revisions.len() > 1 { " Revisions:" @for other in &revisions { " " a href=(Address::of("/sweep", other)) { (other.number) } } }
        }
        (frame::live(progress.state() != State::Done || !best.1, changing))
        details { summary { "How the numbers were made" } (report::origin(&provenance)) }
    };
    Ok(visit.sweep_page(&progress, "/sweep", content))
}

fn buttons(progress: &Progress, revision: &Revision) -> Markup {
    let applies = |action, states: &[State]| {
        states.contains(&progress.state()) || action == Action::Retry && !progress.failures.is_empty()
    };
    html! {
        form.controls method="post" {
            @for (label, _, _) in ACTIONS.iter().filter(|(_, action, states)| applies(*action, states)) {
                button id=(label.to_lowercase()) formaction=(Address::of("/manage", revision).with("action", label.to_lowercase())) { (label) }
            }
        }
    }
}

fn stages(progress: &Progress) -> Markup {
    let rows = html! {
        @for stage in &progress.stages {
            tr { td { (stage.stage) } @for jobs in stage.columns() { td.number { (jobs) } } td.number { (html::duration(stage.seconds)) } }
        }
    };
    html::table("stages", ["stage"].into_iter().chain(StageProgress::COLUMNS).chain(["time"]), rows)
}

fn troubles(progress: &Progress) -> Markup {
    let failures = html! {
        @for failure in &progress.failures {
            tr { td.number { (failure.job) } td { (failure.stage) } td.number { (failure.attempts) } td.wrap.fault { (failure.error) } }
        }
    };
    html! {
        @if !progress.failures.is_empty() { h2 { "Failures" } (html::table("failures", ["job", "stage", "attempts", "error"], failures)) }
        @for (title, lines) in [("Why jobs are waiting", &progress.waiting), ("Warnings", &progress.warnings)] {
            @if !lines.is_empty() { h2 { (title) } ul { @for line in lines { li { (line) } } } }
        }
    }
}
