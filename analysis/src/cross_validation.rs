use crate::ranking::Entry;
use crate::summary::first_highest;
use crate::{Key, Model, Ranking, RowId};

/// One of a sweep's scores, worked out on a part of its dataset.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fold {
    /// On the other folds' items.
    pub training: Option<f64>,
    /// On this fold's.
    pub held_out: Option<f64>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FoldPick {
    pub fold: usize,
    pub model: Model,
    pub held_out: Option<f64>,
}

/// A group's pick for each fold in which any model has a score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validated {
    pub picks: Vec<FoldPick>,
    /// Of the held-out scores that are defined.
    pub mean: Option<f64>,
}

impl Ranking<'_> {
    /// `split` gives each of [`rows`](Self::rows) for a fold, counted from 0. Combined targets keep their divisors.
    pub fn by_cross_validation(
        &self,
        groups: &[Key],
        folds: usize,
        split: impl Fn(RowId, usize) -> Fold,
    ) -> Vec<Validated> {
        let score = |entry: &Entry, fold, side: fn(Fold) -> Option<f64>| {
            let combined = self.combine(entry.rows.iter().map(|&row| side(split(row, fold)).unwrap_or(f64::NAN)));
            combined.is_finite().then_some(combined)
        };
        let validate = |group: Vec<&Entry>| {
            let pick = |fold| {
                let trained =
                    group.iter().filter_map(|&entry| Some((entry, score(entry, fold, |fold| fold.training)?)));
                let (entry, _) = first_highest(trained)?;
                Some(FoldPick { fold, model: entry.model.clone(), held_out: score(entry, fold, |fold| fold.held_out) })
            };
            let picks: Vec<FoldPick> = (0..folds).filter_map(pick).collect();
            let held_out: Vec<f64> = picks.iter().filter_map(|pick| pick.held_out).collect();
            Validated {
                mean: (!held_out.is_empty()).then(|| held_out.iter().sum::<f64>() / held_out.len() as f64),
                picks,
            }
        };
        self.groups(groups).into_iter().map(validate).filter(|group| !group.picks.is_empty()).collect()
    }
}
