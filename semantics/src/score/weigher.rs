//! A space's vector for any of its rows.

use pulp::{Simd, WithSimd};

use super::{Cells, Sparse};
use crate::Result;
use crate::dense::Vectors;
use crate::simd::{SimdLevel, ln};
use crate::weighting::{CountSpace, Discr, Freq, NEGLIGIBLE, Weighting};

pub(crate) enum Weigher<'a> {
    Counts { cells: Cells<'a>, weighting: Weighting, contexts: Vec<f64>, simd: SimdLevel },
    Dense { vectors: &'a Vectors, scales: Vec<f64> },
}

impl<'a> Weigher<'a> {
    pub fn counts(cells: Cells<'a>, space: &CountSpace, simd: SimdLevel) -> Self {
        Self::Counts { cells, weighting: space.weighting, contexts: cells.context_probabilities(space), simd }
    }

    pub fn dense(vectors: &'a Vectors, svd_power: Option<f64>) -> Self {
        let scale = |column| {
            vectors
                .singular_values
                .get(column)
                .zip(svd_power)
                .map_or(1.0, |(value, power): (&f64, _)| value.powf(power - 1.0))
        };
        Self::Dense { vectors, scales: (0..vectors.dimensionality()).map(scale).collect() }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Counts { contexts: columns, .. } | Self::Dense { scales: columns, .. } => columns.len(),
        }
    }

    pub fn row(&self, row: u32) -> Result<Sparse> {
        match self {
            Self::Counts { cells, weighting, contexts, simd } => {
                let (counts, slots) = (cells.row(row, contexts.len())?, cells.slots(row));
                let mut values: Vec<f64> = counts.iter().map(|&(_, n)| n as f64).collect();
                let expected: Vec<f64> = counts.iter().map(|&(column, _)| slots * contexts[column as usize]).collect();
                simd.0.dispatch(Weigh { weighting: *weighting, counts: &mut values, expected: &expected });
                Ok(Sparse::new(counts.iter().map(|&(column, _)| column).zip(values)))
            }
            Self::Dense { vectors, scales } => {
                let values = vectors.row(row as usize).unwrap_or_default().iter().zip(scales);
                // Rounded as in an exported file, which then gives the same scores.
                Ok(Sparse::from_dense(values.map(|(&value, scale)| f64::from((f64::from(value) * scale) as f32))))
            }
        }
    }
}

/// Turns counts into weights, as [`Weighting::cell`] does, in loops that the compiler vectorises.
struct Weigh<'a> {
    weighting: Weighting,
    counts: &'a mut [f64],
    /// What each count would be if the two words were independent.
    expected: &'a [f64],
}

impl WithSimd for Weigh<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Weighting { discr, freq, neg, .. } = self.weighting;
        let (added, shift, least) = match discr {
            Discr::Pmi | Discr::None => (0.0, 0.0, f64::MIN),
            Discr::Cpmi => (1.0, 0.0, f64::MIN),
            Discr::Spmi => (0.0, neg.ln(), 0.0),
            Discr::Scpmi => (1.0, (2.0 * neg).ln(), 0.0),
        };
        for (cell, expected) in self.counts.iter_mut().zip(self.expected) {
            let value = if discr == Discr::None { 1.0 } else { ln::<S>(added + *cell / expected) - shift };
            let factor = match freq {
                Freq::One => 1.0,
                Freq::N => *cell,
                Freq::LogN => ln::<S>(1.0 + *cell),
            };
            *cell = if (value > least) & (value.abs() > NEGLIGIBLE) { factor * value } else { 0.0 };
        }
    }
}
