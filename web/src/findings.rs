//! One target's analysis, as the dashboard and the report both lay it out.

use anyhow::Result;
use itertools::Itertools;
use maud::{Markup, html};
use rayon::prelude::*;
use semsweep_analysis::{Key, Model, Ranking};
use semsweep_client::output::Cell;
use semsweep_client::picks::Picks;
use semsweep_client::{Study, ablation, warnings};

use crate::figures::{Effects, Figure, MOST_SERIES};
use crate::html::{self, Linker, advice};

const MOST_PICKS: usize = 300;
pub const MOST_TRANSFERRED: usize = 16;
const MOST_TICKS: usize = 1_000;

pub struct Question<'a> {
    pub target: &'a str,
    /// The parameter on the x axis.
    pub against: Option<&'a str>,
    /// The dataset on the scatter's y axis.
    pub beside: Option<&'a str>,
}

pub struct Findings {
    pub markup: Markup,
    pub figures: Vec<Figure>,
}

/// The datasets that have a score, with their rankings.
pub fn rankings(study: &Study) -> Vec<(&str, Ranking<'_>)> {
    let ranking = |name| Some((name, study.dataset_ranking(name).ok()?));
    study.scores.datasets().take(MOST_TRANSFERRED).collect_vec().into_par_iter().filter_map(ranking).collect()
}

/// `None` if there is only one target to transfer between.
pub fn transfer<'a>(targets: impl Iterator<Item = (&'a str, &'a Ranking<'a>)>) -> Result<Option<Figure>> {
    let targets = targets.unique_by(|(name, _)| *name).collect_vec();
    (targets.len() > 1).then(|| Figure::transfer(&targets)).transpose()
}

pub fn picks_table(id: &str, study: &Study, keys: &[Key], picks: &Picks, link: Linker) -> Markup {
    let has_folds = picks.rows.iter().any(|pick| pick.fold.is_some());
    let extra: &[&str] = if has_folds {
        &["fold", "mean"]
    } else if picks.order.is_empty() {
        &[]
    } else {
        &["best"]
    };
    let rows = html! {
        @for pick in picks.rows.iter().take(MOST_PICKS) {
            tr {
                td { (html::model(&study.id(&pick.model), link)) }
                @for cell in study.cells(&pick.model, keys).chain([pick.score.into()]) { (html::cell(&cell)) }
                @if let Some((fold, mean)) = pick.fold { (html::cell(&(fold as u64).into())) (html::cell(&mean.into())) }
                @else if !extra.is_empty() { (html::cell(&Cell::from(pick.best))) }
            }
        }
    };
    html! {
        (html::table(id, ["id"].into_iter().chain(study.names(keys)).chain(["score"]).chain(extra.iter().copied()), rows))
        @if picks.rows.len() > MOST_PICKS { p.note { "These are the first " (MOST_PICKS) "; " code { "semsweep select" } " gives all." } }
    }
}

impl Findings {
    /// `prefix` keeps the ids of one target's tables apart from another's.
    pub fn new(study: &Study, ranking: &Ranking, question: &Question, prefix: &str, link: Linker) -> Result<Self> {
        let (scores, target, varying) = (&study.scores, question.target, Study::telling_keys(ranking));
        let values = |key| scores.domain(key).len() - 1;
        let named = |name| scores.key(name).ok().filter(|key| varying.contains(key));
        let widest = varying.iter().copied().filter(|&key| values(key) <= MOST_TICKS).max_by_key(|&key| values(key));
        let x =
            question.against.map(|name| scores.key(name)).transpose()?.or_else(|| named("dimensionality")).or(widest);
        anyhow::ensure!(
            x.is_none_or(|x| values(x) <= MOST_TICKS),
            "an axis takes a parameter with at most {MOST_TICKS} values"
        );
        let facets = named("operator").filter(|&key| Some(key) != x && values(key) <= MOST_SERIES);
        let (lines, too_many): (Vec<Key>, Vec<Key>) = varying
            .iter()
            .filter(|&&key| ![x, facets].contains(&Some(key)))
            .partition(|&&key| values(key) <= MOST_SERIES);
        let parts = study.target(target)?.parts(scores).map(|(name, _)| name).collect_vec();
        let beside = question.beside.or_else(|| scores.datasets().find(|name| !parts.contains(name)));

        let (groups, ablation) = (ranking.default_groups(), ranking.ablate());
        let order = ablation
            .iter()
            .flat_map(|ablation| &ablation.partial_r2)
            .map(|(key, _)| *key)
            .filter(|key| varying.contains(key))
            .chain(varying.clone())
            .unique()
            .collect_vec();
        let mut plotted = order.iter().filter(|key| lines.contains(key)).map(|&key| Some(key)).collect_vec();
        // Without lines, the facets' own parameter shows how it compares.
        plotted.insert(0, facets);
        let colour = facets.or(plotted.iter().flatten().next().copied());
        let families = if study.family_names().len() > 1 { study.split(ranking, true) } else { Vec::new() };
        let effects = |&key: &Option<Key>| {
            let effects = Effects { study, target, ranking, families: &families, x: x?, link };
            Some(effects.figure(key, facets.filter(|&facets| Some(facets) != key)))
        };
        let ((effects, scatter), (by_max, by_heuristics)) = rayon::join(
            || {
                let scatter = || {
                    beside.map_or(Ok(None), |dataset| Figure::scatter(study, target, ranking, dataset, colour, link))
                };
                rayon::join(|| plotted.par_iter().filter_map(effects).collect::<Vec<_>>(), scatter)
            },
            || {
                (
                    Picks::by_max(ranking, &groups),
                    ablation.as_ref().ok().map(|ablation| Picks::by_heuristics(ranking, &groups, ablation)),
                )
            },
        );
        let explained = ablation::Findings::new(study, ranking);
        let (bars, scatter) =
            (explained.as_ref().map(|explained| Figure::ablation(study, target, explained)), scatter?);
        let cautions = explained.iter().flat_map(|explained| &explained.warnings);
        let best = by_max
            .rows
            .iter()
            .filter_map(|pick| Some((&pick.model, pick.score?)))
            .reduce(|best, next| if next.1 > best.1 { next } else { best });
        let search = study.header.search.as_ref().map(|_| Figure::search(target, &study.best_so_far(ranking)));
        let markup = html! {
            @if let Some((model, score)) = best { (summary(study, ranking, &varying, model, score, link)) (meaning(study, target, ranking, model)?) }
            @for warning in warnings::left_out(ranking) { p.left-out { "Take care: " (warning) "." } }
            @if varying.is_empty() {
                (advice("There is one model, so there is nothing to compare. Give some keys of the grid a list of values, and run the sweep again."))
            } @else {
                @if let Some(figure) = &search { h3 { "The search" } (figure) }
                @for caution in cautions { p.note { "Take care: " (caution) "." } }
                div.columns {
                    div {
                        h3 { "Which parameters matter" }
                        @match &bars {
                            Ok(figure) => (figure),
                            Err(why) => (advice(&format!("No ablation: {why}."))),
                        }
                    }
                    @if let Some(figure) = effects.first() { div { h3 { "Mean scores" } (figure) } }
                }
                div.figures { @for figure in effects.iter().skip(1) { (figure) } }
                @if !too_many.is_empty() { p.note { "Too many values to plot as lines: " (study.names(&too_many).join(", ")) "." } }
                h3 { "Picks by the highest score" }
                (picks_table(&format!("{prefix}max"), study, &varying, &by_max, link))
                @if let Some(picks) = &by_heuristics {
                    h3 { "Picks by heuristics" }
                    p.note { "Parameters were fixed in this order: " (picks.order_in_words(study, ranking)) "." }
                    (picks_table(&format!("{prefix}heuristics"), study, &varying, picks, link))
                }
                @if let Some(figure) = &scatter { h3 { "Beside another dataset" } (figure) }
            }
        };

        let figures =
            bars.into_iter().chain(effects).chain(scatter).chain(search).filter(|_| !varying.is_empty()).collect();
        Ok(Self { markup, figures })
    }
}

fn summary(study: &Study, ranking: &Ranking, keys: &[Key], best: &Model, score: f64, link: Linker) -> Markup {
    let given = keys
        .iter()
        .map(|&key| (study.scores.name(key), study.scores.value(best, key)))
        .filter(|(_, value)| !value.is_empty());
    html! {
        p.lead {
            "The best of " (ranking.models().len()) " models scores " strong.best { (format!("{score:.4}")) } ": " (html::model(&study.id(best), link)) " "
            @for (name, value) in given { (html::chip(name, value)) }
        }
    }
}

/// What kind of number a target's score is, with the best model's own scores behind it.
fn meaning(study: &Study, text: &str, ranking: &Ranking, best: &Model) -> Result<Markup> {
    let (target, rows) = (study.target(text)?, ranking.rows_of(best).unwrap_or_default());
    let own = target.parts(&study.scores).zip(rows).map(|((dataset, operator), &row)| {
        let name = [dataset].into_iter().chain(operator).join(":");
        format!("{:.4} on {name}", study.facts(row).score.unwrap_or(f64::NAN))
    });
    let own = own.collect_vec().join(", ");
    let metric = target.parts(&study.scores).next().map_or("", |(dataset, _)| study.metric(dataset));
    Ok(html! {
        p.meaning {
            @if target.is_normalised() {
                "That is " strong { "a share of the best score" } ", not a correlation: each part is divided by the highest that any model has on it, "
                "and 1 would be the best on all. The model's own scores are " (own) "."
            } @else if target.is_combined() { "That is the mean of its scores: " (own) "." }
            @else if !metric.is_empty() { "The metric is " (metric) "." }
        }
    })
}
