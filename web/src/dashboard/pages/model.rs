//! One model: its parameters, its scores, its items, and a test against another.

use itertools::Itertools;
use maud::{Markup, html};
use semsweep_analysis::significance::LEVEL;
use semsweep_analysis::{Model, RowId};
use semsweep_client::Meter;
use semsweep_client::Study;
use semsweep_client::comparison::{Verdict, verdicts};
use semsweep_client::items::Items;
use semsweep_client::lines::{self, sort_worst_first};
use semsweep_semantics::dataset::Metric;
use semsweep_semantics::task::{ItemLine, ItemView, Scatter, Value};

use super::{Page, model_link, with_study};
use crate::dashboard::fault::Fault;
use crate::dashboard::visit::Visit;
use crate::html::{self, advice};
use crate::plot::{self, Dot};

const WORST_LISTED: usize = 15;
const WORST_NAMED: usize = 8;
const MOST_SCORES: usize = 100;

#[derive(Clone, Copy)]
struct Scored<'a> {
    dataset: &'a str,
    row: RowId,
    model: &'a Model,
    score: Option<f64>,
}

pub async fn page(visit: Visit) -> Page {
    with_study(visit, "/results", async |visit, study| content(visit, study).await).await
}

/// A name may leave keys open on some datasets, and then fits several of their scores. Each one's highest is first.
fn scores_of<'a>(study: &'a Study, name: &str) -> anyhow::Result<Vec<Scored<'a>>> {
    let mut found = Vec::new();
    for (dataset, rows) in study.scores.datasets().zip(study.named_everywhere(name)?) {
        let scored = rows.into_iter().map(|(row, model)| Scored { dataset, row, model, score: study.facts(row).score });
        found.extend(scored.sorted_by(|a, b| b.score.unwrap_or(f64::MIN).total_cmp(&a.score.unwrap_or(f64::MIN))));
    }
    Ok(found)
}

async fn content(visit: &Visit, study: &Study) -> Result<Markup, Fault> {
    let (address, name) = (&visit.address, visit.address.require("model")?);
    let found = scores_of(study, name).map_err(|error| Fault::not_found(&error.to_string()))?;
    let target = address.get("on").map(|on| study.target(on)).transpose()?;
    let wanted = target.and_then(|target| target.parts(&study.scores).next()).map(|(dataset, _)| dataset);
    let shown = found.iter().find(|scored| Some(scored.dataset) == wanted).or(found.first());
    let shown = *shown.ok_or_else(|| Fault::not_found("No model of this sweep fits that name."))?;
    let given = study.scores.keys().filter(|&key| !study.scores.value(shown.model, key).is_empty());
    let open = study
        .scores
        .keys()
        .filter(|&key| !found.iter().map(|scored| study.scores.value(scored.model, key)).all_equal())
        .collect_vec();
    let scores = html! {
        @for scored in found.iter().take(MOST_SCORES) {
            @let facts = study.facts(scored.row);
            tr aria-current=[(scored.row == shown.row).then_some("true")] {
                td { (scored.dataset) } td { (study.metric(scored.dataset)) } (html::cell(&scored.score.into()))
                td.number { @if let (Some(covered), Some(items)) = (facts.covered, facts.items) { (covered) " of " (items) } }
                @for cell in study.cells(scored.model, &open) { (html::cell(&cell)) }
                td { (model_link(&study.revision, &study.row_id(scored.row), scored.dataset)) }
            }
        }
    };
    Ok(html! {
        h2 { "Model " code { (name) } }
        p #parameters { @for key in given { span.chip { (study.scores.name(key)) " = " (study.scores.value(shown.model, key)) } " " } }
        h3 { "Scores" }
        (html::table("scores", ["dataset", "metric", "score", "covered"].into_iter().chain(study.names(&open)).chain(["id"]), scores))
        @if study.revision.imported { (advice("An imported sweep has only scores. Run its models with semsweep to see their items and to test differences.")) }
        @else { (details(visit, study, shown).await.unwrap_or_else(|why| advice(&semsweep_client::describe(&why)))) }
    })
}

async fn details(visit: &Visit, study: &Study, shown: Scored<'_>) -> anyhow::Result<Markup> {
    let items = Items::open(&visit.client, study, "this page", Meter::unseen()).await?;
    let (dataset, mut found) = (items.dataset(shown.dataset)?, Vec::new());
    items.lines(&[shown.row], &mut |_, _, lines| {
        found = lines;
        Ok(())
    })?;
    sort_worst_first(&mut found);
    let other = visit.address.get("with");
    let best = study
        .scores
        .rows(shown.dataset)?
        .filter(|(row, ..)| *row != shown.row)
        .filter_map(|(row, _, score)| Some((row, score?)));
    let best = best.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| study.row_id(row));
    Ok(html! {
        h3 { "Items of " (shown.dataset) }
        (agreement(dataset.view(), &found))
        h3 { "Compare on " (shown.dataset) }
        form.controls method="get" action="/model" {
            @for (name, value) in &visit.address.without(|name| name == "with").pairs { input type="hidden" name=(name) value=(value); }
            label { "Another model: an id, or KEY=VALUE,…" input #with type="text" name="with" size="34" value=[other.or(best.as_deref())]; }
            button.primary #compare { "Compare" }
        }
        @if let Some(other) = other {
            (comparison(study, &items, dataset.metric(), shown, other).unwrap_or_else(|why| advice(&semsweep_client::describe(&why))))
        }
    })
}

/// `lines` has the largest disagreements first.
fn agreement(view: &ItemView, lines: &[ItemLine]) -> Markup {
    let worst = html! {
        @for line in lines.iter().take(WORST_LISTED) {
            tr {
                @for (_, column) in view.brief {
                    @match view.value(line, column) {
                        Value::Text(text) => td { (text) },
                        other => (html::cell(&lines::cell(other))),
                    }
                }
                td { @if !line.is_covered { "lacks a word" } }
            }
        }
    };
    let headings = view.brief.iter().map(|(heading, _)| *heading).chain(["coverage"]);
    html! {
        div.columns {
            @if let Some(plot) = &view.scatter { (scatter(view, plot, lines)) }
            (html::table("worst", headings, worst))
        }
    }
}

fn scatter(view: &ItemView, plot: &Scatter, lines: &[ItemLine]) -> Markup {
    let at = |line: &ItemLine| {
        plot.columns.map(|column| match view.value(line, column) {
            Value::Number(number) | Value::Rank(number) => *number,
            _ => 0.0,
        })
    };
    let name = |line: &ItemLine| {
        plot.names.iter().map(|column| lines::cell(view.value(line, column)).rounded().into_owned()).join(" – ")
    };
    let dots = lines.iter().map(|line| Dot { at: at(line), group: 0 }).collect_vec();
    let named = lines.iter().take(WORST_NAMED).map(|line| (at(line), name(line))).collect_vec();
    html! {
        figure data-figure="items" {
            div.scroll { (plot::scatter(plot.caption, plot.titles, "", &[], &dots, &named)) }
            figcaption { (plot.caption) }
        }
    }
}

fn comparison(study: &Study, items: &Items, metric: Metric, shown: Scored, name: &str) -> anyhow::Result<Markup> {
    let ranking = study.dataset_ranking(shown.dataset)?;
    let (other, model) = study.named_row(name, shown.dataset, &ranking)?;
    let verdict = verdicts(items, metric, shown.row, &[other])?[&other];
    let row = html! { tr { @for cell in verdict.scores.map(Into::into).into_iter().chain(verdict.cells()) { (html::cell(&cell)) } } };
    let differences = study
        .scores
        .keys()
        .map(|key| (study.scores.name(key), [shown.model, model].map(|model| study.scores.value(model, key))));
    Ok(html! {
        p {
            "Beside " (model_link(&study.revision, &study.row_id(other), shown.dataset)) ": "
            @for (key, [own, others]) in differences.filter(|(_, [own, others])| own != others) { span.chip { (key) ": " (own) " → " (others) } " " }
        }
        (html::table("comparison", ["this score", "its score"].into_iter().chain(Verdict::columns(metric)), row))
        p { "The difference is " strong { @if verdict.test.p >= LEVEL { "not " } "significant" } " at " (LEVEL) ", two-sided and not corrected for selection." }
    })
}
