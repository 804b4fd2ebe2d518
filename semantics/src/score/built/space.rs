use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use crate::score::cells::Cells;
use crate::score::simd::{SimdLevel, ln};
use crate::score::trial::Row;
use crate::weighting::{CountSpace, Discr, Freq, NEGLIGIBLE, Weighting};
use crate::{Result, Stop};

/// Some of a vector's cells, in rising order of column. The others are zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparse {
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

impl Sparse {
    pub fn new(cells: impl ExactSizeIterator<Item = (u32, f64)>) -> Self {
        let (mut columns, mut values, mut kept) = (vec![0; cells.len()], vec![0.0; cells.len()], 0);
        for (column, value) in cells {
            // Zeros are unpredictable, so every cell is written and only the others advance.
            (columns[kept], values[kept]) = (column, value);
            kept += usize::from(value != 0.0);
        }
        columns.truncate(kept);
        values.truncate(kept);
        columns.shrink_to_fit();
        values.shrink_to_fit();
        Self { columns, values }
    }

    pub fn from_dense(values: impl ExactSizeIterator<Item = f64>) -> Self {
        Self::new((0..values.len() as u32).zip(values))
    }

    pub fn cells(&self) -> impl Iterator<Item = (usize, f64)> {
        self.columns.iter().map(|&column| column as usize).zip(self.values.iter().copied())
    }

    /// Its first `width` cells.
    pub fn to_dense(&self, width: usize) -> Vec<f64> {
        let mut dense = vec![0.0; width];
        self.cells().take_while(|&(column, _)| column < width).for_each(|(column, value)| dense[column] = value);
        dense
    }
}

/// The vectors of the words that a dataset needs. All other rows are empty.
pub(super) struct Space {
    pub width: usize,
    rows: Vec<Sparse>,
}

impl Space {
    /// `needed` is in rising order.
    pub fn weigh(cells: &Cells, space: &CountSpace, needed: &[u32], simd: SimdLevel, stop: &Stop) -> Result<Self> {
        let contexts = cells.context_probabilities(space);
        let weigh = |row: u32| {
            stop.check()?;
            if needed.binary_search(&row).is_err() {
                return Ok(Sparse::default());
            }
            let (counts, slots) = (cells.row(row, contexts.len())?, cells.slots(row));
            let mut values: Vec<f64> = counts.iter().map(|&(_, n)| n as f64).collect();
            let expected: Vec<f64> = counts.iter().map(|&(column, _)| slots * contexts[column as usize]).collect();
            simd.0.dispatch(Weigh { weighting: space.weighting, counts: &mut values, expected: &expected });
            Ok(Sparse::new(counts.iter().map(|&(column, _)| column).zip(values)))
        };
        let rows = (0..cells.axes.row_count() as u32).into_par_iter().map(weigh).collect::<Result<_>>()?;
        Ok(Self { width: contexts.len(), rows })
    }

    pub fn vector(&self, row: Row) -> &Sparse {
        static ZERO: Sparse = Sparse { columns: Vec::new(), values: Vec::new() };
        row.and_then(|row| self.rows.get(row as usize)).unwrap_or(&ZERO)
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
