//! One model: its parameters, its scores, its items, and a test against another.

use itertools::Itertools;
use maud::{Markup, html};
use semsweep_analysis::{Model, RowId};
use semsweep_client::Meter;
use semsweep_client::Study;
use semsweep_client::items::Items;
use semsweep_client::lines::{self, sort_worst_first};
use semsweep_grid::parameter::OPERATOR;
use semsweep_semantics::task::{ItemLine, ItemView, Scatter, Value};

use super::{Page, comparison, model_link, with_study};
use crate::dashboard::fault::Fault;
use crate::dashboard::visit::Visit;
use crate::html::{self, advice};
use crate::plot::{self, Dot, Legend, Tip};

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
    let operator = study.scores.key(OPERATOR.name).ok();
    // A part of the target may fix an operator, which the model's name then leaves open.
    let of_part = |(dataset, wanted): (&str, Option<&str>)| {
        let fits = |scored: &&Scored| {
            wanted.zip(operator).is_none_or(|(wanted, key)| study.scores.value(scored.model, key) == wanted)
        };
        found.iter().filter(|scored| scored.dataset == dataset).find(fits)
    };
    let mut parts = target.iter().flat_map(|target| target.parts(&study.scores)).filter_map(of_part).collect_vec();
    parts.extend(found.first().filter(|_| parts.is_empty()));
    let shown = **parts.first().ok_or_else(|| Fault::not_found("No model of this sweep fits that name."))?;
    let open = study
        .scores
        .keys()
        .filter(|&key| !found.iter().map(|scored| study.scores.value(scored.model, key)).all_equal())
        .collect_vec();
    let scores = html! {
        @for scored in found.iter().take(MOST_SCORES) {
            @let facts = study.facts(scored.row);
            tr aria-current=[parts.iter().any(|part| part.row == scored.row).then_some("true")] {
                td { (scored.dataset) } td { (study.metric(scored.dataset)) } (html::cell(&scored.score.into()))
                td.number { @if let (Some(covered), Some(items)) = (facts.covered, facts.items) { (covered) " of " (items) } }
                @for cell in study.cells(scored.model, &open) { (html::cell(&cell)) }
                td { (model_link(&study.revision, &study.row_id(scored.row), scored.dataset)) }
            }
        }
    };
    Ok(html! {
        h2 { "Model " code { (name) } }
        p #parameters { (parameters(study, &parts)) }
        h3 { "Scores" }
        (html::table("scores", ["dataset", "metric", "score", "covered"].into_iter().chain(study.names(&open)).chain(["id"]), scores))
        @if found.len() > MOST_SCORES { p.note { "These are the first " (MOST_SCORES) " of " (found.len()) "." } }
        @if study.revision.imported { (advice("An imported sweep has only scores. Run its models with semsweep to see their items and to test differences.")) }
        @else { (details(visit, study, shown).await.unwrap_or_else(|why| advice(&semsweep_client::describe(&why)))) }
    })
}

/// A value that differs between the parts of a target is given for each.
fn parameters(study: &Study, parts: &[&Scored]) -> Markup {
    html! {
        @for key in study.scores.keys() {
            @let values = parts.iter().map(|part| (study.scores.value(part.model, key), part.dataset));
            @let given = values.filter(|(value, _)| !value.is_empty()).collect_vec();
            @match given.iter().map(|(value, _)| value).all_equal_value() {
                Ok(value) => (html::chip(study.scores.name(key), value)),
                Err(_) => @for (value, dataset) in &given { (html::chip(study.scores.name(key), &format!("{value} on {dataset}"))) },
            }
        }
    }
}

async fn details(visit: &Visit, study: &Study, shown: Scored<'_>) -> anyhow::Result<Markup> {
    let items = Items::open(&visit.client, study, "this page", Meter::unseen()).await?;
    let (dataset, mut found) = (items.dataset(shown.dataset)?, Vec::new());
    items.lines(&[shown.row], &mut |_, _, lines| {
        found = lines;
        Ok(())
    })?;
    sort_worst_first(&mut found);
    Ok(html! {
        (comparison::section(&visit.address, study, &items, shown.row, shown.model)?)
        h3 { "Items of " (shown.dataset) }
        (agreement(dataset.view(), &found))
        p.note { "The table has the " (found.len().min(WORST_LISTED)) " of " (found.len()) " items on which the model does worst." }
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
    let named = lines.iter().take(WORST_NAMED).map(name).collect_vec();
    let tip = |number: usize| {
        let [x, y] = dots[number].at;
        Tip { lines: vec![name(&lines[number]), format!("{x:.4}, {y:.4}")], link: None }
    };
    html! {
        figure data-figure="items" {
            (plot::scatter(plot.caption, plot.titles, Legend::default(), &dots, &named, &tip))
            figcaption { (plot.caption) }
        }
    }
}
