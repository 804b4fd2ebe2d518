use crate::dataset::{Metric, Missing};
use crate::metric::{Judge, Resampled, Sample, ScoredItem};
use crate::task::Task;

/// A dataset's items as one model has them, without those that `missing = "skip"` drops.
#[derive(Clone)]
pub struct ScoredItems {
    pub(crate) items: Vec<ScoredItem>,
    metric: Metric,
    covered: usize,
}

impl ScoredItems {
    /// `coverage` says of each of the dataset's items whether the model has all that it takes.
    pub(crate) fn new(dataset: &dyn Task, coverage: &[bool]) -> Self {
        let (mut items, keeps_all) = (Vec::new(), dataset.missing() == Missing::Zero);
        for (place, (&is_covered, group)) in coverage.iter().zip(dataset.groups()).enumerate() {
            if is_covered || keeps_all {
                let (rating, relevant) = dataset.judgement(place);
                items.push(ScoredItem { place, outcome: items.len(), group, rating, relevant, is_covered });
            }
        }
        Self { items, metric: dataset.metric(), covered: coverage.iter().filter(|&&is_covered| is_covered).count() }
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
        self.metric.judge(self.items.iter().copied().filter(|item| keep(item.group)).collect())
    }

    /// Correlates with other ratings than the dataset's, given by an item's place there. An item without one is left out.
    pub fn judge_against(&self, rating: impl Fn(usize) -> Option<f64>) -> Judge {
        let rated = self.items.iter().filter_map(|item| Some(ScoredItem { rating: rating(item.place)?, ..*item }));
        if self.metric == Metric::Pearson { Metric::Pearson } else { Metric::Spearman }.judge(rated.collect())
    }

    /// Only the items at some places of the dataset. They are judged from the same outcomes as all are.
    #[doc(hidden)]
    pub fn only(&self, keep: &dyn Fn(usize) -> bool) -> Self {
        let items: Vec<ScoredItem> = self.items.iter().copied().filter(|item| keep(item.place)).collect();
        Self { covered: items.iter().filter(|item| item.is_covered).count(), items, metric: self.metric }
    }

    /// Each item's place in the dataset, with its outcome.
    #[doc(hidden)]
    pub fn with_outcomes<'a>(&'a self, outcomes: &'a [f64]) -> impl Iterator<Item = (usize, f64)> + 'a {
        self.items.iter().map(|item| (item.place, outcomes.get(item.outcome).copied().unwrap_or(f64::NAN)))
    }

    /// The score in each of the bootstrap's resamples of the items, or of a relevance dataset's queries.
    #[doc(hidden)]
    pub fn resample(&self, outcomes: &[f64]) -> Resampled {
        let (outcomes, ratings) = match self.metric {
            Metric::RelevantAt3 => {
                (self.judge().by_query(outcomes).into_iter().map(|(_, hit)| hit).collect(), Vec::new())
            }
            _ => {
                self.with_outcomes(outcomes).zip(&self.items).map(|((_, outcome), item)| (outcome, item.rating)).unzip()
            }
        };
        Resampled::new(&Sample::new(self.metric, outcomes, ratings))
    }
}
