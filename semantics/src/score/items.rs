use super::pairs::Pairs;
use crate::artifact::mismatch;
use crate::dataset::{Dataset, Metric, Missing};
use crate::task::{self, ItemLine, Judge, ScoredItem, Task};
use crate::{Artifact, Result};

/// A dataset's items as rows of one model, without those that `missing = "skip"` drops.
pub struct ScoredItems {
    pub(super) pairs: Pairs,
    items: Vec<ScoredItem>,
    metric: Metric,
    covered: usize,
}

impl ScoredItems {
    /// `rows` has an entry for each of the dataset's words.
    pub(super) fn new(dataset: &Dataset, rows: &[Option<usize>]) -> Result<Self> {
        if !dataset.is_consistent() {
            return Err(mismatch("dataset"));
        }
        let groups = task::of(dataset.metric).groups(dataset);
        let mut pairs = Pairs { roles: dataset.roles.clone(), words: Vec::new() };
        let (mut items, mut covered) = (Vec::new(), 0);
        for (place, (item, rows)) in dataset.items.iter().zip(rows.chunks(2 * dataset.roles.len())).enumerate() {
            let is_covered = rows.iter().all(Option::is_some);
            covered += usize::from(is_covered);
            if is_covered || dataset.missing == Missing::Zero {
                pairs.words.extend(rows.iter().map(|row| row.map(|row| row as u32)));
                let (outcome, group) = (items.len(), groups[place]);
                items.push(ScoredItem {
                    place,
                    outcome,
                    group,
                    rating: item.rating,
                    relevant: item.relevant,
                    is_covered,
                });
            }
        }
        Ok(Self { pairs, items, metric: dataset.metric, covered })
    }

    pub(super) fn task(&self) -> &'static dyn Task {
        task::of(self.metric)
    }

    /// The number of the dataset's items that lack no term.
    pub fn covered(&self) -> usize {
        self.covered
    }

    /// The place in the dataset of each item that is scored.
    pub fn places(&self) -> impl ExactSizeIterator<Item = usize> {
        self.items.iter().map(|item| item.place)
    }

    /// For each item that is scored, whether the model has all its words.
    pub fn is_covered(&self) -> impl Iterator<Item = bool> {
        self.items.iter().map(|item| item.is_covered)
    }

    pub fn judge(&self) -> Judge {
        self.judge_groups(|_| true)
    }

    /// Judges only some items of a rated dataset, or some queries of a relevance dataset, chosen by number from 0.
    pub fn judge_groups(&self, keep: impl Fn(usize) -> bool) -> Judge {
        let kept = self.items.iter().copied().filter(|item| keep(item.group));
        self.task().judge(self.metric, kept.collect())
    }

    /// Ranks against other ratings than the dataset's, given by an item's place there. An item without one is left out.
    pub fn judge_against(&self, rating: impl Fn(usize) -> Option<f64>) -> Judge {
        let rated = self.items.iter().filter_map(|item| Some(ScoredItem { rating: rating(item.place)?, ..*item }));
        task::of(Metric::Spearman).judge(Metric::Spearman, rated.collect())
    }

    /// Each item beside its outcome, for a person to read.
    #[doc(hidden)]
    pub fn lines(&self, dataset: &Dataset, outcomes: &[f64]) -> Result<Vec<ItemLine>> {
        if outcomes.len() != self.items.len() || self.places().any(|place| place >= dataset.items.len()) {
            return Err(mismatch("dataset"));
        }
        Ok(self.task().lines(dataset, &self.items, outcomes))
    }
}
