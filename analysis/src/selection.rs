use itertools::Itertools;

use crate::ranking::Entry;
use crate::summary::{first_highest, mean_and_margin};
use crate::{Key, Model, Ranking};

/// The model that a method chose in one group.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pick {
    pub model: Model,
    pub score: f64,
    /// The highest score in the group.
    pub best: f64,
}

impl Ranking<'_> {
    /// Each group's highest score.
    pub fn by_max(&self, groups: &[Key]) -> Vec<Pick> {
        self.pick(groups, |group| group)
    }

    /// Fixes the parameters in this order, each at the value whose remaining models have the highest upper 95% bound.
    pub fn by_heuristics(&self, groups: &[Key], order: &[Key]) -> Vec<Pick> {
        self.pick(groups, |group| order.iter().fold(group, |remaining, &key| self.keep_best_value(remaining, key)))
    }

    fn pick<'e>(&'e self, groups: &[Key], narrow: impl Fn(Vec<&'e Entry>) -> Vec<&'e Entry>) -> Vec<Pick> {
        let highest = |entries: &[&'e Entry]| first_highest(entries.iter().map(|&entry| (entry, entry.score)));
        let pick = |group: Vec<&'e Entry>| {
            let (_, best) = highest(&group)?;
            highest(&narrow(group)).map(|(entry, score)| Pick { model: entry.model.clone(), score, best })
        };
        self.groups(groups).into_iter().filter_map(pick).collect()
    }

    fn keep_best_value<'e>(&self, mut entries: Vec<&'e Entry>, key: Key) -> Vec<&'e Entry> {
        entries.sort_by_key(|entry| self.scores.value(&entry.model, key));
        let bounds = entries.chunk_by(|a, b| a.model.level(key) == b.model.level(key)).map(|same| {
            // In rising order, two values with the same scores get exactly the same bound.
            let (mean, margin) = mean_and_margin(same.iter().map(|entry| entry.score).sorted_by(f64::total_cmp));
            (same, mean + margin)
        });
        first_highest(bounds).map_or_else(Vec::new, |(same, _)| same.to_vec())
    }
}
