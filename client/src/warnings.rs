//! What a reader of an analysis could not tell from its table.

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;
use semsweep_analysis::{Entry, Key, LeftOut, Ranking};
use semsweep_grid::parameter::SEED;

use crate::Study;
use crate::filter::Condition;

/// Below this share of a dataset's items, a score says more about the model's vocabulary than about its vectors.
const LOW_COVERAGE: f64 = 0.75;
const MODELS_NAMED: usize = 8;

pub(crate) fn counted(number: usize, what: &str) -> String {
    format!("{number} {what}{}", if number == 1 { "" } else { "s" })
}

/// The models that `--where` leaves out only because one of its keys does not apply to them.
#[derive(Default)]
pub(crate) struct PassedOver {
    models: HashSet<u64>,
    /// Each as it would keep them.
    conditions: Vec<String>,
}

impl PassedOver {
    /// Takes a score that was left out, with each condition that it fails and its value for that.
    pub fn add<'a>(&mut self, id_part: u64, failed: impl Iterator<Item = (&'a Condition, Option<&'a str>)> + Clone) {
        if failed.clone().all(|(condition, value)| value.is_some_and(|value| condition.passes_over(value)))
            && self.models.insert(id_part)
        {
            for wider in failed.map(|(Condition { key, values }, _)| format!("{key}={},", values.join(","))) {
                if !self.conditions.contains(&wider) {
                    self.conditions.push(wider);
                }
            }
        }
    }

    pub fn note(&self) -> Option<String> {
        let keys = self.conditions.iter().filter_map(|wider| wider.split('=').next()).join(" or ");
        let (models, wider) = (
            counted(self.models.len(), "model"),
            self.conditions.iter().map(|wider| format!("`--where {wider}`")).join(" and "),
        );
        (!self.models.is_empty()).then(|| {
            format!(
                "--where leaves out {models} that {keys} does not apply to. With its last comma, {wider} keeps those"
            )
        })
    }
}

/// The scores that a target does not use.
pub fn left_out(ranking: &Ranking) -> Vec<String> {
    let undefined =
        ranking.left_out().iter().filter(|part| part.undefined > 0).map(|LeftOut { part, undefined, .. }| {
            format!(
                "left out: {} whose score on {part} is undefined, as when all its similarities are equal",
                counted(*undefined, "model")
            )
        });
    let unmatched =
        ranking.left_out().iter().filter(|part| part.unmatched > 0).map(|LeftOut { part, unmatched, .. }| {
            format!(
                "left out: {} with a score on {part}, but no defined one on another part of the target",
                counted(*unmatched, "model")
            )
        });
    undefined.chain(unmatched).unique().collect()
}

impl Study {
    pub(crate) fn passed_over(&self, narrowed: &Self, conditions: &[Condition]) -> Result<PassedOver> {
        let keys: Vec<Key> = conditions.iter().map(|condition| self.scores.key(&condition.key)).try_collect()?;
        let (kept, mut passed_over) = (narrowed.rows(), PassedOver::default());
        for dataset in self.scores.datasets() {
            let rows = self.scores.rows(dataset)?.collect_vec();
            let applies = |key| rows.iter().any(|(_, model, _)| !self.scores.value(model, key).is_empty());
            let tests = conditions.iter().zip(&keys).filter(|(_, key)| applies(**key)).collect_vec();
            for (row, model, _) in rows.iter().filter(|(row, ..)| kept.binary_search(row).is_err()) {
                let values = tests.iter().map(|&(condition, &key)| (condition, self.scores.value(model, key)));
                let failed = values
                    .filter(|(condition, value)| !condition.admits(value))
                    .map(|(condition, value)| (condition, Some(value)));
                if failed.clone().next().is_some() {
                    passed_over.add(self.facts(*row).id_part, failed);
                }
            }
        }
        Ok(passed_over)
    }

    /// What to say beside an ablation, if the sweep's spaces are no even sample of its grid.
    pub fn bias(&self) -> Option<&'static str> {
        let warning = "an adaptive search tries mostly good spaces, so its sample is biased, and so are these effects. A random search gives a fair one";
        self.header.search.as_ref().filter(|search| search.is_adaptive).map(|_| warning)
    }

    pub fn seed_note(&self, ranking: &Ranking) -> Option<&'static str> {
        let varies = self.scores.key(SEED.name).is_ok_and(|seed| !ranking.is_fixed(seed));
        varies.then_some("seed varies, and each seed counts as a model of its own, so the luckiest wins. --over seed takes their mean")
    }

    /// One warning for all of these models.
    pub fn low_coverage<'e>(&self, entries: impl IntoIterator<Item = &'e Entry>) -> Option<String> {
        let mut lines = Vec::new();
        for (entry, &row) in entries.into_iter().flat_map(|entry| entry.rows.iter().map(move |row| (entry, row))) {
            let facts = self.facts(row);
            if let Some((covered, items)) = facts.covered.zip(facts.items)
                && f64::from(covered) < LOW_COVERAGE * f64::from(items)
            {
                lines.push((self.id(&entry.model), self.dataset_of(row), covered, items));
            }
        }
        let lines = lines.into_iter().unique_by(|(id, dataset, ..)| (id.clone(), *dataset)).collect_vec();
        let named = lines
            .iter()
            .take(MODELS_NAMED)
            .map(|(id, dataset, covered, items)| format!("{id} covers {covered} of {items} items of {dataset}"));
        let more = lines.len().checked_sub(MODELS_NAMED + 1).map(|more| format!("and {} more", more + 1));
        (!lines.is_empty()).then(|| format!("low coverage: {}", named.chain(more).join("; ")))
    }
}
