//! Each space's score on the target of a search.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::{Ranking, Scores, Target};
use semsweep_jobs::planner::StoredScore;

use crate::cuts::grouped;
use crate::expand::Expansion;
use crate::manifest::Manifest;
use crate::settings::{Applies, Settings};
use crate::{Error, Result, parameters};

/// A table whose models are a space, by its place, and a way to compare items.
struct Table {
    scores: Scores,
    names: Vec<&'static str>,
    /// For each row.
    spaces: Vec<usize>,
}

impl Table {
    fn new() -> Self {
        let of_evaluations =
            parameters().iter().filter(|parameter| matches!(parameter.applies, Applies::ToEvaluation(_)));
        let names = of_evaluations.map(|parameter| parameter.name).collect_vec();
        Self { scores: Scores::new(names.iter().copied().chain(["space"])), names, spaces: Vec::new() }
    }

    fn push(&mut self, space: usize, dataset: &str, evaluation: &Settings, score: Option<f64>) {
        let (values, place) =
            (self.names.iter().map(|&name| evaluation.0.get(name).map_or("", String::as_str)), space.to_string());
        self.scores.push(dataset, values.chain([place.as_str()]), score);
        self.spaces.push(space);
    }

    /// A dataset's bare name needs no quotes, whatever it holds.
    fn target(&self, text: &str) -> semsweep_analysis::Result<Target> {
        Target::parse(text, &self.scores).or_else(|error| Target::dataset(text, &self.scores).map_err(|_| error))
    }
}

/// The names of a program's metrics are not known before it has run, so a sweep with those passes.
pub(crate) fn check_target(manifest: &Manifest, expansion: &Expansion) -> Result<()> {
    let Some((line, target)) = manifest.search.as_ref().and_then(|search| Some((search.line, search.on.as_ref()?)))
    else {
        return Ok(());
    };
    let mut table = Table::new();
    for evaluation in &expansion.evaluations {
        match &manifest.datasets[evaluation.dataset] {
            dataset if dataset.is_metrics => return Ok(()),
            dataset => table.push(0, &dataset.name, &evaluation.settings, None),
        }
    }
    table.target(target).map(drop).map_err(|fault| Error::at(line, format!("the target of the search: {fault}")))
}

/// The best score among the models of each space that has one, by the space's place.
pub(super) fn scores_on(
    target: &str,
    manifest: &Manifest,
    expansion: &Expansion,
    stored: &[StoredScore],
) -> semsweep_analysis::Result<HashMap<usize, f64>> {
    let (mut table, by_cell) = (Table::new(), grouped(stored, |score| (score.space, score.evaluation)));
    for (place, space) in expansion.spaces.iter().enumerate() {
        for evaluation in expansion.sets[space.set].iter().map(|&place| &expansion.evaluations[place]) {
            let Some(stored) = by_cell.get(&(space.key, evaluation.key)).map(|same| same[0]) else { continue };
            let dataset = &manifest.datasets[evaluation.dataset];
            if !dataset.is_metrics {
                table.push(place, &dataset.name, &evaluation.settings, stored.score);
            }
            for (name, &value) in &stored.metrics {
                table.push(place, name, &evaluation.settings, Some(value));
            }
        }
    }
    let mut best = HashMap::<usize, f64>::default();
    for (row, score) in Ranking::new(&table.scores, &table.target(target)?)?.scores_by_row() {
        best.entry(table.spaces[row.0]).and_modify(|best| *best = best.max(score)).or_insert(score);
    }
    Ok(best)
}
