//! The percentile bootstrap (Efron 1979).

use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::Sample;

const RESAMPLES: u64 = 1000;

/// A score in each resample of some items, or NaN where it is undefined.
///
/// The resamples depend only on the number of items. So they are the same in every run, and for every model.
#[derive(Clone, Debug)]
pub struct Resampled(pub Vec<f64>);

impl Resampled {
    pub(crate) fn new(sample: &Sample) -> Self {
        let score = |resample: u64| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(resample + RESAMPLES * sample.len() as u64);
            let mut weights = vec![0.0; sample.len()];
            for _ in 0..sample.len() {
                weights[random.random_range(0..sample.len() as u32) as usize] += 1.0;
            }
            sample.score(&weights).unwrap_or(f64::NAN)
        };
        Self((0..RESAMPLES).into_par_iter().map(score).collect())
    }

    /// The range of the middle 95%.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let sorted = self.0.iter().copied().filter(|score| score.is_finite()).sorted_by(f64::total_cmp).collect_vec();
        let last = sorted.len().checked_sub(1)?;
        Some([0.025, 0.975].map(|share| {
            let place = share * last as f64;
            let (below, above) = (sorted[place as usize], sorted[last.min(place as usize + 1)]);
            below + place.fract() * (above - below)
        }))
    }
}
