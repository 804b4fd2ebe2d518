//! Matrices V ⊙ (s ⊗ o) = Aᵀ L B, where A is S diag(s) and B is O diag(o).

use itertools::Itertools;

use super::evaluate::Evaluator;
use super::panel::{Band, Rows};
use super::routes::inner_products;
use super::space::Sparse;
use super::verb::{OBJECTS, SUBJECTS};
use crate::Result;
use crate::operator::Formula;
use crate::score::trial::Row;

/// A and B over the columns where the gates are open, and L.
pub(super) struct Factors<'a> {
    pub sides: [Rows; 2],
    /// For each side, the space's columns that it has.
    columns: [Vec<u32>; 2],
    pub links: &'a [[u32; 2]],
}

/// Some rows over only the columns that have a scale, each multiplied by it.
fn gather<'r>(
    rows: impl Iterator<Item = (&'r [u32], &'r [f64])> + Clone,
    width: usize,
    scales: impl Iterator<Item = (usize, f64)>,
) -> Rows {
    let (mut is_open, mut places, mut factors) = (vec![false; width], vec![0; width], Vec::new());
    for (column, scale) in scales {
        (is_open[column], places[column]) = (true, factors.len() as u32);
        factors.push(scale);
    }
    let most = rows.clone().map(|(columns, _)| columns.len().min(factors.len())).sum();
    let mut kept = Rows {
        width: factors.len(),
        starts: vec![0],
        columns: Vec::with_capacity(most),
        values: Vec::with_capacity(most),
    };
    let mut open = [0u8; 256];
    for (columns, values) in rows {
        for (columns, values) in columns.chunks(255).zip(values.chunks(255)) {
            // Which cells are open is unpredictable, so every place is written and only the open ones advance.
            let mut count = 0u8;
            for (cell, &column) in (0..=u8::MAX).zip(columns) {
                open[usize::from(count)] = cell;
                count = count.wrapping_add(u8::from(is_open[column as usize]));
            }
            let (open, start) = (&open[..count.into()], kept.columns.len());
            kept.columns.extend(open.iter().map(|&cell| places[columns[usize::from(cell)] as usize]));
            kept.values.extend(
                open.iter()
                    .zip(&kept.columns[start..])
                    .map(|(&cell, &place)| values[usize::from(cell)] * factors[place as usize]),
            );
        }
        kept.starts.push(kept.columns.len());
    }
    kept
}

impl<'a> Factors<'a> {
    pub fn new(evaluator: &'a Evaluator, phrase: &[Row], verb: usize, gates: Option<&[Formula; 2]>) -> Result<Self> {
        let (space, verb) = (evaluator.space, evaluator.verbs.get(phrase[verb]));
        let gates: Vec<Sparse> = match gates {
            Some(formulas) => evaluator.vectors(formulas, phrase)?,
            None => vec![Sparse::from_dense(std::iter::repeat_n(1.0, space.width)); 2],
        };
        let side = |side: usize| {
            let vectors = verb.arguments[side].iter().map(|&row| space.vector(Some(row)));
            gather(vectors.map(|vector| (&vector.columns[..], &vector.values[..])), space.width, gates[side].cells())
        };
        Ok(Self {
            sides: [SUBJECTS, OBJECTS].map(side),
            columns: [SUBJECTS, OBJECTS].map(|side| gates[side].columns.clone()),
            links: &verb.links,
        })
    }

    /// Over only the columns that the other has too. `None` if that is all of them.
    fn within(&self, other: &Self) -> Option<Self> {
        let shared = [SUBJECTS, OBJECTS].map(|side| {
            self.columns[side]
                .iter()
                .positions(|column| other.columns[side].binary_search(column).is_ok())
                .collect_vec()
        });
        let side = |side: usize| {
            let rows = &self.sides[side];
            let cells =
                rows.starts.windows(2).map(|ends| (&rows.columns[ends[0]..ends[1]], &rows.values[ends[0]..ends[1]]));
            gather(cells, rows.width, shared[side].iter().map(|&place| (place, 1.0)))
        };
        let is_narrower = shared.iter().zip(&self.columns).any(|(shared, own)| shared.len() < own.len());
        let columns = |side: usize| shared[side].iter().map(|&place| self.columns[side][place]).collect();
        is_narrower.then(|| Self {
            sides: [SUBJECTS, OBJECTS].map(side),
            columns: [SUBJECTS, OBJECTS].map(columns),
            links: self.links,
        })
    }

    /// For each side, how many of its columns lie within each of some rising widths of the space.
    pub fn ends(&self, widths: &[usize]) -> [Vec<usize>; 2] {
        let within = |columns: &Vec<u32>| {
            widths.iter().map(|&width| columns.partition_point(|&column| (column as usize) < width)).collect()
        };
        self.columns.each_ref().map(within)
    }

    /// At each width.
    pub fn inner_products(&self, other: &Self, evaluator: &Evaluator, widths: &[usize]) -> Result<Vec<f64>> {
        inner_products(
            evaluator,
            self.within(other).as_ref().unwrap_or(self),
            other.within(self).as_ref().unwrap_or(other),
            widths,
        )
    }

    /// At each width, the sum of the squares of the matrix's cells and the sum of its cells.
    pub fn squares_and_sums(&self, evaluator: &Evaluator, widths: &[usize]) -> Result<Vec<(f64, f64)>> {
        let bands = self.bands(widths);
        let mut row_sums = self.sides.each_ref().map(|rows| vec![0.0; rows.len()]);
        let sum = |width: usize| {
            for ((sums, rows), bands) in row_sums.iter_mut().zip(&self.sides).zip(&bands) {
                for (sum, cells) in sums.iter_mut().zip(&bands[width]) {
                    *sum += rows.values[cells.clone()].iter().sum::<f64>();
                }
            }
            self.links
                .iter()
                .map(|&[subject, object]| row_sums[SUBJECTS][subject as usize] * row_sums[OBJECTS][object as usize])
                .sum()
        };
        Ok(inner_products(evaluator, self, self, widths)?.into_iter().zip((0..widths.len()).map(sum)).collect())
    }

    /// For each side and width, the cells of each row that this width adds to the one before.
    pub fn bands(&self, widths: &[usize]) -> [Vec<Band>; 2] {
        let ends = self.ends(widths);
        [SUBJECTS, OBJECTS].map(|side| self.sides[side].bands(&ends[side]))
    }
}
