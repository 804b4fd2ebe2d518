use std::borrow::Cow;

use itertools::Itertools;
use maud::{Markup, html};
use semsweep_client::Study;

use super::{Page, filters, model_link, with_study};
use crate::dashboard::address::Address;
use crate::dashboard::fault::Fault;
use crate::dashboard::visit::Visit;
use crate::findings::{self, Findings, Question};
use crate::html::advice;

pub async fn page(visit: Visit) -> Page {
    with_study(visit, "/analysis", async |visit, study| content(&visit.address, study)).await
}

/// The study as the URL's filters leave it.
pub fn narrowed<'a>(address: &Address, study: &'a Study) -> anyhow::Result<Cow<'a, Study>> {
    let conditions = address.conditions();
    Ok(if conditions.is_empty() { Cow::Borrowed(study) } else { Cow::Owned(study.clone().only(&conditions)?) })
}

pub fn choice<'a>(label: &str, name: &str, options: impl IntoIterator<Item = &'a str>, chosen: &str) -> Markup {
    html! { label { (label) select id=(name) name=(name) { @for option in options { option value=(option) selected[option == chosen] { @if option.is_empty() { "automatic" } (option) } } } } }
}

fn content(address: &Address, whole: &Study) -> Result<Markup, Fault> {
    let study = &*narrowed(address, whole)?;
    let rankings = findings::rankings(study);
    let searched = study
        .header
        .search
        .as_ref()
        .map(|search| search.target.as_str())
        .filter(|target| study.ranking(target).is_ok());
    let Some(target) = address.get("on").or(searched).or(rankings.first().map(|(name, _)| *name)) else {
        return Ok(advice(
            "No model has a defined score. The warnings on the Progress page say which words the corpus lacks.",
        ));
    };
    let mut combined = None;
    let ranking = match rankings.iter().find(|(name, _)| *name == target) {
        Some((_, ranking)) => ranking,
        None => &*combined.insert(study.ranking(target)?),
    };
    let question = Question { target, against: address.get("against"), beside: address.get("beside") };
    let targets = rankings.iter().map(|(name, ranking)| (*name, ranking)).chain([(target, ranking)]).collect_vec();
    let (found, transfer) = rayon::join(
        || Findings::new(study, ranking, &question, "", &|id| model_link(&study.revision, id, target)),
        || findings::transfer(targets.into_iter()),
    );
    let (Findings { markup, .. }, menus) = (found?, filters::parameters(whole));
    let cv = address.at("/cv").without(|name| ["against", "beside"].contains(&name)).with("on", target);
    Ok(html! {
        form method="get" action="/analysis" {
            input type="hidden" name="sweep" value=(study.revision);
            div.controls {
                label { "Target" input #on type="text" name="on" value=(target) list="targets" size="34"; }
                datalist #targets { @for name in study.scores.datasets() { option value=(semsweep_client::as_target(name)) {} } }
                (choice("On the x axis", "against", [""].into_iter().chain(menus.iter().map(|(name, _)| *name)), address.get("against").unwrap_or_default()))
                (choice("Scatter beside", "beside", [""].into_iter().chain(study.scores.datasets()), address.get("beside").unwrap_or_default()))
            }
            p.note {
                "A target is a dataset, DATASET:OPERATOR, or a sum of those with brackets. The datasets:"
                @for name in study.scores.datasets().take(50) { " " a href=(address.with("on", name)) { (name) } }
            }
            div.controls { (filters::menus(address, &menus)) }
        }
        h2 { (target) }
        (markup)
        @if let Some(figure) = transfer? { h3 { "Transfer" } (figure) }
        h3 { "Picks by cross-validation" }
        @if study.revision.imported { p.note { "An imported sweep has no items to split into folds." } }
        @else { form method="post" action=(cv) { button #cv { "Cross-validate" } } }
    })
}
