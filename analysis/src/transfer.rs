use itertools::Itertools;

use crate::model::matching_pairs;
use crate::summary::first_highest;
use crate::{Key, Model, Ranking, Result};

/// How picks that were made on one target do on another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transfer {
    pub rows: Vec<Transferred>,
    /// The mean of the rows' losses.
    pub mean_loss: Option<f64>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transferred {
    /// Its place among the picks. One pick serves several groups where it leaves a key of theirs open.
    pub pick: usize,
    pub model: Model,
    pub score: Option<f64>,
    /// The highest score in the group.
    pub best: f64,
    /// (best − score) / best, where best is above zero.
    pub loss: Option<f64>,
}

impl Ranking<'_> {
    /// Scores picks on this target. Where a pick leaves a key open that is no group's, it gets that key's best value.
    pub fn transfer(&self, picks: &[&Model], groups: &[Key]) -> Result<Transfer> {
        let own_groups = self.groups(groups);
        let group_models = own_groups.iter().map(|group| group[0].model.only(groups)).collect_vec();
        let bests =
            own_groups.iter().map(|group| group.iter().map(|entry| entry.score).fold(f64::MIN, f64::max)).collect_vec();
        let meetings = matching_pairs(&group_models.iter().collect_vec(), picks)?;
        let placed = meetings.iter().map(|&(group, pick)| picks[pick].filled_from(&group_models[group])).collect_vec();
        let found =
            matching_pairs(&placed.iter().collect_vec(), &self.entries.iter().map(|entry| &entry.model).collect_vec())?;
        let mut found = found.into_iter().into_group_map();
        let row = |(place, (model, &(group, pick))): (usize, (&Model, &(usize, usize)))| {
            let entries = found.remove(&place).unwrap_or_default().into_iter().map(|entry| &self.entries[entry]);
            let (chosen, best) = (first_highest(entries.map(|entry| (entry, entry.score))), bests[group]);
            let model = chosen.map_or_else(|| model.clone(), |(entry, _)| model.filled_from(&entry.model));
            let score = chosen.map(|(_, score)| score);
            Transferred {
                pick,
                model,
                score,
                best,
                loss: score.filter(|_| best > 0.0).map(|score| (best - score) / best),
            }
        };
        let rows = placed.iter().zip(&meetings).enumerate().map(row).collect_vec();
        let losses = rows.iter().filter_map(|row| row.loss).collect_vec();
        Ok(Transfer { mean_loss: (!losses.is_empty()).then(|| losses.iter().sum::<f64>() / losses.len() as f64), rows })
    }
}
