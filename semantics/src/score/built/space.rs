use rayon::prelude::*;

use crate::score::cells::Cells;
use crate::score::moments::{CONSTANT_CELLS, Moments};
use crate::score::trial::Row;
use crate::weighting::CountSpace;
use crate::{Result, Stop};

/// A vector's non-zero cells, in rising order of column.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparse {
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

impl FromIterator<(u32, f64)> for Sparse {
    fn from_iter<I: IntoIterator<Item = (u32, f64)>>(cells: I) -> Self {
        let cells = cells.into_iter();
        let most = cells.size_hint().0;
        let (mut columns, mut values) = (Vec::with_capacity(most), Vec::with_capacity(most));
        for (column, value) in cells {
            // Zeros are unpredictable, so each cell is added and a zero is taken back.
            columns.push(column);
            values.push(value);
            let kept = columns.len() - usize::from(value == 0.0);
            columns.truncate(kept);
            values.truncate(kept);
        }
        columns.shrink_to_fit();
        values.shrink_to_fit();
        Self { columns, values }
    }
}

impl Sparse {
    pub fn cells(&self) -> impl Iterator<Item = (usize, f64)> {
        self.columns.iter().map(|&column| column as usize).zip(self.values.iter().copied())
    }

    pub fn dot(&self, dense: &[f64]) -> f64 {
        // Four sums, so that each addition need not wait for the last.
        let ((columns, last_columns), (values, last_values)) =
            (self.columns.as_chunks::<4>(), self.values.as_chunks::<4>());
        let mut sums = [0.0; 4];
        for (columns, values) in columns.iter().zip(values) {
            (0..4).for_each(|lane| sums[lane] += values[lane] * dense[columns[lane] as usize]);
        }
        last_columns.iter().zip(last_values).map(|(&column, value)| value * dense[column as usize]).chain(sums).sum()
    }

    pub fn add_to(&self, dense: &mut [f64], scale: f64) {
        self.cells().for_each(|(column, value)| dense[column] += scale * value);
    }

    pub fn to_dense(&self, width: usize) -> Vec<f64> {
        let mut dense = vec![0.0; width];
        self.add_to(&mut dense, 1.0);
        dense
    }

    pub fn moments(&self, other: &Self, width: usize) -> Moments {
        let [(xx, x), (yy, y)] = [self, other]
            .map(|side| side.values.iter().fold((0.0, 0.0), |(squares, sum), v| (squares + v * v, sum + v)));
        Moments { xy: self.dot(&other.to_dense(width)), xx, yy, x, y, length: width as f64 }
    }

    /// The vector less its mean, if it has no zeros. A convolution of several words is so nearly constant that a
    /// correlation from its plain moments would be rounding noise.
    pub fn centred(&self, width: usize) -> Option<Self> {
        let mean = (self.values.len() == width).then(|| self.values.iter().sum::<f64>() / width as f64)?;
        let centred: Self = (0..).zip(self.values.iter().map(|value| value - mean)).collect();
        let squares = |vector: &Self| vector.values.iter().map(|value| value * value).sum::<f64>();
        Some(if squares(&centred) > CONSTANT_CELLS * squares(self) { centred } else { Self::default() })
    }
}

/// The vectors of the words that a dataset needs. All other rows are empty.
pub(super) struct Space {
    pub width: usize,
    rows: Vec<Sparse>,
}

impl Space {
    /// `needed` is in rising order.
    pub fn weigh(cells: &Cells, space: &CountSpace, needed: &[u32], stop: &Stop) -> Result<Self> {
        let contexts = cells.context_probabilities(space);
        let weigh = |row: u32| {
            stop.check()?;
            if needed.binary_search(&row).is_err() {
                return Ok(Sparse::default());
            }
            let slots = cells.slots(row);
            let cell = |(column, n): (u32, u64)| {
                (column, space.weighting.cell(n as f64, n as f64 / (slots * contexts[column as usize])))
            };
            Ok(cells.row(row, contexts.len())?.into_iter().map(cell).collect())
        };
        let rows = (0..cells.axes.row_count() as u32).into_par_iter().map(weigh).collect::<Result<_>>()?;
        Ok(Self { width: contexts.len(), rows })
    }

    pub fn vector(&self, row: Row) -> &Sparse {
        static ZERO: Sparse = Sparse { columns: Vec::new(), values: Vec::new() };
        row.and_then(|row| self.rows.get(row as usize)).unwrap_or(&ZERO)
    }
}
