//! Models that differ only by chance, such as in their seed, taken as one.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::OPEN;
use crate::ranking::Entry;
use crate::{Key, Model, Ranking};

/// Equal scores can have a deviation this small by rounding.
const NO_SPREAD: f64 = 1e-12;

/// What some scores have in common.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub n: usize,
    pub mean: f64,
    /// The sample's standard deviation. One score has none.
    pub sd: Option<f64>,
}

impl Spread {
    pub fn of(scores: &[f64]) -> Self {
        let (n, mean) = (scores.len(), scores.iter().sum::<f64>() / scores.len() as f64);
        let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
        let sd = (n > 1).then(|| (squares / (n - 1) as f64).sqrt());
        Self { n, mean, sd: sd.map(|sd| if sd < NO_SPREAD * mean.abs() { 0.0 } else { sd }) }
    }

    /// The variance of the mean.
    pub(crate) fn squared_error(self) -> f64 {
        self.sd.unwrap_or(0.0).powi(2) / self.n as f64
    }

    /// The mean's 95% interval, by Student's t.
    pub fn interval(self) -> Option<(f64, f64)> {
        let t = StudentsT::new(0.0, 1.0, self.n as f64 - 1.0).ok()?.inverse_cdf(0.975);
        let margin = t * self.squared_error().sqrt();
        Some((self.mean - margin, self.mean + margin))
    }
}

impl Entry {
    /// Each replicate's.
    pub fn scores(&self) -> &[f64] {
        if self.replicates.is_empty() { std::slice::from_ref(&self.score) } else { &self.replicates }
    }

    pub fn spread(&self) -> Spread {
        Spread::of(self.scores())
    }
}

impl Ranking<'_> {
    /// The models that differ only in these keys count as one, whose score is their mean.
    #[doc(hidden)]
    pub fn over(mut self, keys: &[Key]) -> Self {
        if keys.is_empty() {
            return self;
        }
        let mut alike = IndexMap::<Model, Vec<Entry>, RandomState>::default();
        for mut entry in self.entries {
            keys.iter().for_each(|key| entry.model.0[key.0] = OPEN);
            alike.entry(entry.model.clone()).or_default().push(entry);
        }
        let merged = |(model, entries): (Model, Vec<Entry>)| {
            let replicates = entries.iter().map(|entry| entry.score).collect_vec();
            let rows = entries.into_iter().flat_map(|entry| entry.rows).collect();
            Entry { model, score: Spread::of(&replicates).mean, rows, replicates }
        };
        let order = self.scores.text_order();
        self.entries = alike.into_iter().map(merged).sorted_by(|a, b| order(&a.model, &b.model)).collect();
        self
    }
}
