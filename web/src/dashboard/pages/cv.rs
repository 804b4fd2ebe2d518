//! Picks by cross-validation, which are worked out on request.

use axum::response::{IntoResponse, Redirect};
use maud::html;
use semsweep_client::items::Items;
use semsweep_client::picks::{FOLDS, Picks};
use semsweep_proto::Progress;

use super::analysis::narrowed;
use super::{Page, model_link};
use crate::dashboard::fault::Fault;
use crate::dashboard::frame;
use crate::dashboard::visit::Visit;
use crate::findings::picks_table;

/// A deleted sweep's name may be given to another, so the revision's id is a part of it.
fn question(visit: &Visit, progress: &Progress) -> String {
    format!("{:?} {}", progress.revision.as_ref().map(|revision| revision.id), visit.address)
}

pub async fn start(visit: Visit) -> Page {
    let (progress, target) = (visit.progress().await?, visit.address.require("on")?.to_owned());
    let whole =
        visit.shared.studies.get(&progress).await?.ok_or_else(|| Fault::bad_request("There are no scores yet."))?;
    let (client, address) = (visit.client.clone(), visit.address.clone());
    visit.shared.validations.start(question(&visit, &progress), async move |meter| {
        let study = &*narrowed(&address, &whole)?;
        let ranking = study.ranking(&target)?;
        let picks = Picks::by_cv(&Items::open(&client, study, "cv", meter).await?, &ranking, &ranking.default_groups(), FOLDS)?;
        Ok(html! {
            @if let Some(warning) = &study.unfinished { (crate::html::advice(warning)) }
            (picks_table("cv-picks", study, &ranking.varying_keys(), &picks, &|id| model_link(&study.revision, id, &target)))
        })
    });
    Ok(Redirect::to(&visit.address.to_string()).into_response())
}

pub async fn page(visit: Visit) -> Page {
    let (progress, target) = (visit.progress().await?, visit.address.require("on")?);
    let validation = visit.shared.validations.get(&question(&visit, &progress));
    let outcome = validation.as_ref().map(|validation| (validation.outcome.get(), validation.percent()));
    let state = html! {
        @match outcome {
            Some((Some(Ok(picks)), _)) => (picks),
            Some((Some(Err(why)), _)) => p.fault { (why) },
            Some((None, percent)) => p { "Working out each item's similarity: " progress value=(percent) max="100" aria-label="models" {} },
            None => form method="post" action=(visit.address) { button { "Cross-validate" } },
        }
    };
    let content = html! {
        h2 { "Cross-validation on " (target) }
        p.note { "For each of " (FOLDS) " folds, the best model on the others and its score on this one. " a href=(visit.address.at("/analysis")) { "Back to the analysis" } }
        (frame::live(matches!(outcome, Some((None, _))), state))
    };
    Ok(visit.sweep_page(&progress, "/analysis", content))
}
