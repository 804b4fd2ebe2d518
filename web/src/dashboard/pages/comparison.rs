//! Testing a model against another of the same dataset.

use anyhow::Result;
use itertools::Itertools;
use maud::{Markup, html};
use semsweep_analysis::significance::LEVEL;
use semsweep_analysis::{Model, RowId};
use semsweep_client::Study;
use semsweep_client::comparison::{Verdict, verdicts};
use semsweep_client::items::Items;

use super::model_link;
use crate::dashboard::address::Address;
use crate::html;

const BEST_OFFERED: usize = 15;
const NEIGHBOURS_OFFERED: usize = 60;

/// Each key in which two models differ, with both values.
fn differences<'a>(study: &'a Study, models: [&'a Model; 2]) -> impl Iterator<Item = (&'a str, [&'a str; 2])> {
    let value =
        move |model, key| Some(study.scores.value(model, key)).filter(|value| !value.is_empty()).unwrap_or("n/a");
    let all = study.scores.keys().map(move |key| (study.scores.name(key), models.map(|model| value(model, key))));
    all.filter(|(_, [own, others])| own != others)
}

/// The best of the dataset's other models, and those that differ from this one in a single key.
fn picker(study: &Study, row: RowId, model: &Model, chosen: Option<&str>) -> Result<Markup> {
    let others = study.scores.rows(study.dataset_of(row))?.filter(|(other, ..)| *other != row);
    let others = others.filter_map(|(row, model, score)| Some((row, model, score?))).collect_vec();
    let best = others.iter().k_smallest_by(BEST_OFFERED, |a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0))).collect_vec();
    let is_near = |(_, other, _): &&(RowId, &Model, f64)| differences(study, [model, other]).nth(1).is_none();
    let near = others.iter().filter(is_near).take(NEIGHBOURS_OFFERED).collect_vec();
    Ok(html! {
        select #other name="other" {
            @for (title, models) in [("The best", best), ("With one key changed", near)] {
                optgroup label=(title) { @for (row, other, score) in models {
                    @let changes = differences(study, [model, other]).map(|(key, [_, value])| format!("{key} = {value}")).join(", ");
                    @let id = study.row_id(*row);
                    option value=(id) selected[chosen == Some(id.as_str())] { (format!("{score:.4}")) "  " (changes) }
                } }
            }
        }
    })
}

pub fn section(address: &Address, study: &Study, items: &Items, row: RowId, model: &Model) -> Result<Markup> {
    let other = address.get("with").or(address.get("other"));
    let answer = other.map(|name| answer(study, items, row, model, name));
    Ok(html! {
        h3 #comparing { "Compare on " (study.dataset_of(row)) }
        // The fragment brings the answer into view.
        form.controls method="get" action="/model#comparing" autocomplete="off" {
            @for (name, value) in &address.without(|name| ["with", "other"].contains(&name)).pairs { input type="hidden" name=(name) value=(value); }
            label { "Another model, by its score and what differs" (picker(study, row, model, other)?) }
            label { "Or an id, or KEY=VALUE,…" input #with type="text" name="with" size="24" value=[address.get("with")]; }
            button.primary #compare { "Compare" }
            @if let Some(Err(why)) = &answer { pre.fault role="alert" { (semsweep_client::describe(why)) } }
        }
        @if let Some(Ok(answer)) = answer { (answer) }
    })
}

fn answer(study: &Study, items: &Items, row: RowId, model: &Model, name: &str) -> Result<Markup> {
    let dataset = study.dataset_of(row);
    let (ranking, metric) = (study.dataset_ranking(dataset)?, items.dataset(dataset)?.metric());
    let (other, others_model) = study.named_row(name, dataset, &ranking)?;
    let verdict = verdicts(items, metric, row, &[other])?[&other];
    let (link, [own, others]) = (model_link(&study.revision, &study.row_id(other), dataset), verdict.scores);
    let is_significant = verdict.test.p < LEVEL;
    let is_ahead = if is_significant { verdict.reference_is_ahead() } else { own > others };
    let cells = html! { tr { @for cell in verdict.scores.map(Into::into).into_iter().chain(verdict.cells()) { (html::cell(&cell)) } } };
    Ok(html! {
        p.lead #verdict {
            "This model "
            strong {
                @match (is_significant, is_ahead) {
                    (true, true) => "is significantly better than",
                    (true, false) => "is significantly worse than",
                    _ if own == others => "scores the same as",
                    (false, true) => "scores higher, but is not significantly better than",
                    (false, false) => "scores lower, but is not significantly worse than",
                }
            }
            " " (link) (format!(": {own:.4} against {others:.4}."))
        }
        p { @for (key, [own, others]) in differences(study, [model, others_model]) { span.chip { (key) ": " (own) " → " (others) } " " } }
        (html::table("comparison", ["this score", "its score"].into_iter().chain(Verdict::columns(metric)), cells))
        p.note { "The test is two-sided at " (LEVEL) ", and not corrected for the selection of the models." }
    })
}
