use crate::Result;
use crate::count::{Axes, Counts};
use crate::weighting::CountSpace;

/// A count matrix with all that is needed to weigh it.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub axes: &'a Axes,
    pub counts: &'a Counts,
    pub radius: u32,
}

impl Cells<'_> {
    /// A corpus with fewer contexts than a space asks for gives all that it has.
    pub fn width(&self, space: &CountSpace) -> usize {
        self.axes.contexts.len().min(space.dimensionality as usize)
    }

    /// A row's cells in the first `width` columns.
    pub fn row(&self, row: u32, width: usize) -> Result<Vec<(u32, u64)>> {
        let mut cells = self.counts.row(row as usize)?;
        cells.truncate(cells.partition_point(|&(column, _)| (column as usize) < width));
        Ok(cells)
    }

    /// What a row's counts are divided by to give P(y | x).
    pub fn slots(&self, row: u32) -> f64 {
        2.0 * f64::from(self.radius) * self.axes.rows.frequencies[row as usize] as f64
    }

    pub fn context_probabilities(&self, space: &CountSpace) -> Vec<f64> {
        space.weighting.cds.probabilities(&self.axes.contexts.frequencies[..self.width(space)], self.axes.tokens)
    }
}
