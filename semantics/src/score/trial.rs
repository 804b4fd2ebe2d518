use foldhash::{HashMap, HashMapExt};

use super::Judge;
use crate::artifact::mismatch;
use crate::dataset::{Dataset, Metric, Missing, Role};
use crate::{Artifact, Result, normalise};

/// A word's row in a model, if the model has it.
pub(super) type Row = Option<u32>;

/// A dataset's items as rows of one model, without those that `missing = "skip"` drops.
pub struct Trial {
    pub(super) roles: Vec<Role>,
    /// The left and then the right words of each item.
    words: Vec<Row>,
    items: Vec<TrialItem>,
    metric: Metric,
    covered: usize,
}

#[derive(Clone, Copy)]
pub(super) struct TrialItem {
    place: usize,
    /// What folds split by: the item's place in the dataset, or its query's among the queries.
    pub group: usize,
    pub rating: f64,
    pub relevant: bool,
}

impl Trial {
    /// `rows` has an entry for each of the dataset's words.
    pub(super) fn new(dataset: &Dataset, rows: &[Option<usize>]) -> Result<Self> {
        if !dataset.is_consistent() {
            return Err(mismatch("dataset"));
        }
        let (roles, metric) = (dataset.roles.clone(), dataset.metric);
        let mut trial = Self { roles, words: Vec::new(), items: Vec::new(), metric, covered: 0 };
        let mut queries = HashMap::new();
        for (place, (item, rows)) in dataset.items.iter().zip(rows.chunks(2 * dataset.roles.len())).enumerate() {
            let group = match metric {
                Metric::Spearman => place,
                Metric::RelevantAt3 => {
                    let next = queries.len();
                    *queries
                        .entry(item.left.iter().map(|word| normalise(&word.text)).collect::<Vec<_>>())
                        .or_insert(next)
                }
            };
            let is_covered = rows.iter().all(Option::is_some);
            trial.covered += usize::from(is_covered);
            if is_covered || dataset.missing == Missing::Zero {
                trial.words.extend(rows.iter().map(|row| row.map(|row| row as u32)));
                trial.items.push(TrialItem { place, group, rating: item.rating, relevant: item.relevant });
            }
        }
        Ok(trial)
    }

    /// The number of the dataset's items that lack no term.
    pub fn covered(&self) -> usize {
        self.covered
    }

    /// The place in the dataset of each item that is scored.
    pub fn places(&self) -> impl ExactSizeIterator<Item = usize> {
        self.items.iter().map(|item| item.place)
    }

    pub fn judge(&self) -> Judge {
        self.judge_groups(|_| true)
    }

    /// Judges only some items of a rated dataset, or some queries of a relevance dataset, chosen by number from 0.
    pub fn judge_groups(&self, keep: impl Fn(usize) -> bool) -> Judge {
        Judge::new(self.metric, self.items.iter().copied().enumerate().filter(|(_, item)| keep(item.group)).collect())
    }

    /// Ranks against other ratings than the dataset's, given by an item's place there. An item without one is left out.
    pub fn judge_against(&self, rating: impl Fn(usize) -> Option<f64>) -> Judge {
        let rated =
            |(place, item): (usize, &TrialItem)| Some((place, TrialItem { rating: rating(item.place)?, ..*item }));
        Judge::new(Metric::Spearman, self.items.iter().enumerate().filter_map(rated).collect())
    }

    /// For each item that is scored, whether the model has all its words.
    pub fn is_covered(&self) -> impl Iterator<Item = bool> {
        self.pairs().map(|pair| pair.into_iter().flatten().all(Option::is_some))
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [&[Row]; 2]> {
        self.words.chunks(2 * self.roles.len()).map(|words| words.split_at(self.roles.len()).into())
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = u32> {
        self.words.iter().flatten().copied()
    }
}
