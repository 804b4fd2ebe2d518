//! A file for each page.

pub mod analysis;
pub mod cv;
mod filters;
pub mod jobs;
pub mod logs;
pub mod model;
pub mod results;
pub mod sign_in;
pub mod sweep;
pub mod sweeps;

use std::sync::Arc;

use axum::response::Response;
use maud::{Markup, html};
use semsweep_client::Study;
use semsweep_proto::progress::State;
use semsweep_proto::{Progress, Revision};

use super::address::Address;
use super::compute::compute;
use super::fault::Fault;
use super::frame;
use super::visit::Visit;
use crate::html::advice;

pub type Page = Result<Response, Fault>;

/// `on` is the target that the model was found on.
fn model_link(revision: &Revision, id: &str, on: &str) -> Markup {
    html! { a.model href=(Address::of("/model", revision).with("model", id).with("on", on)) { (id) } }
}

/// What to do about a sweep that has not ended well.
fn next_step(progress: &Progress) -> Option<&'static str> {
    match progress.state() {
        State::Done => None,
        State::Failed => Some(
            "Some jobs have failed. Mend the cause that the Progress page gives, and then press Retry there, or submit the file again.",
        ),
        State::Paused | State::Cancelled => Some("The sweep was stopped. Resume on the Progress page goes on with it."),
        _ if progress.unservable > 0 => {
            Some("No worker can take the jobs that are ready. Start one with `semsweep worker`, or use `semsweep run`.")
        }
        _ => Some("The sweep is running. Load this page again to see its newer scores."),
    }
}

/// A page about the scores of the sweep that the URL names, or one that says why there are none.
async fn with_study(
    visit: Visit,
    tab: &'static str,
    content: impl AsyncFnOnce(&Visit, &Arc<Study>) -> Result<Markup, Fault> + Send + 'static,
) -> Page {
    let progress = visit.progress().await?;
    let next = next_step(&progress).unwrap_or_default();
    let Some(study) = visit.shared.studies.get(&progress).await? else {
        return Ok(visit.sweep_page(
            &progress,
            tab,
            frame::live(true, advice(&format!("There are no scores yet. {next}"))),
        ));
    };
    compute(async move || {
        let content = html! {
            @if let Some(warning) = &study.unfinished { (advice(&format!("{warning}. {next}"))) }
            (content(&visit, &study).await?)
        };
        Ok(visit.sweep_page(&progress, tab, content))
    })
    .await?
}
