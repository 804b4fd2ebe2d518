//! Matrices V ⊙ (s ⊗ o) = Aᵀ L B, where A is S diag(s) and B is O diag(o).

use itertools::{EitherOrBoth, Itertools};

use super::dense::sum;
use super::evaluate::Evaluator;
use super::held::Held;
use super::panel::{Band, Rows};
use super::verb::{OBJECTS, SUBJECTS, Verb};
use super::{by_cells, by_stars};
use crate::Result;
use crate::score::Sparse;
use crate::simd::prefetch;

/// A and B over the columns where the gates are open, and L.
pub(super) struct Factors<'a> {
    pub sides: [Rows; 2],
    /// For each side, the space's columns that it has.
    columns: [Vec<u32>; 2],
    pub verb: &'a Verb,
}

/// A bit for each of up to 64 cells. Which are open is unpredictable, so it must not be a branch.
#[inline(never)]
fn open_cells(columns: &[u32], is_open: &[bool]) -> u64 {
    let bits =
        |columns: &[u32]| columns.iter().rfold(0, |open, &column| 2 * open + u64::from(is_open[column as usize]));
    let (eights, rest) = columns.as_chunks::<8>();
    eights.iter().rfold(bits(rest), |open, eight| open << 8 | bits(eight))
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        place
    })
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
    let mut ahead = rows.clone().flat_map(|(columns, values)| columns.chunks(64).zip(values.chunks(64))).skip(4);
    for (columns, values) in rows {
        for (columns, values) in columns.chunks(64).zip(values.chunks(64)) {
            if let Some((columns, values)) = ahead.next() {
                prefetch(columns.as_ptr().addr(), size_of_val(columns));
                prefetch(values.as_ptr().addr(), size_of_val(values));
            }
            let open = open_cells(columns, &is_open);
            let start = kept.columns.len();
            kept.columns.extend(set_bits(open).map(|cell| places[columns[cell] as usize]));
            let cells = set_bits(open).zip(&kept.columns[start..]);
            kept.values.extend(cells.map(|(cell, &place)| values[cell] * factors[place as usize]));
        }
        kept.starts.push(kept.columns.len());
    }
    kept
}

impl<'a> Factors<'a> {
    pub fn new(space: &Held, verb: &'a Verb, gates: &[Sparse; 2]) -> Self {
        let side = |side: usize| {
            let vectors = verb.arguments[side].iter().map(|&row| space.vector(Some(row)));
            gather(vectors.map(|vector| (&vector.columns[..], &vector.values[..])), space.width, gates[side].cells())
        };
        Self { sides: [SUBJECTS, OBJECTS].map(side), columns: gates.each_ref().map(|gate| gate.columns.clone()), verb }
    }

    /// Over only the columns that the other has too. `None` if that is all of them.
    fn within(&self, other: &Self) -> Option<Self> {
        let shared = [SUBJECTS, OBJECTS].map(|side| {
            let merged = self.columns[side].iter().merge_join_by(&other.columns[side], Ord::cmp);
            merged.filter(EitherOrBoth::has_left).positions(|column| column.is_both()).collect_vec()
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
            verb: self.verb,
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
        if std::ptr::eq(self, other) {
            return inner_products(evaluator, self, self, widths);
        }
        inner_products(
            evaluator,
            self.within(other).as_ref().unwrap_or(self),
            other.within(self).as_ref().unwrap_or(other),
            widths,
        )
    }

    /// At each width, the sums of the matrix's rows, s ⊙ (V o), and those of its columns, o ⊙ (Vᵀ s).
    pub fn margins(&self, widths: &[usize]) -> Vec<[Sparse; 2]> {
        let (bands, ends) = (self.bands(widths), self.ends(widths));
        let mut totals = self.sides.each_ref().map(|rows| vec![0.0; rows.len()]);
        let margins = |width: usize| {
            for (totals, rows, bands) in itertools::izip!(&mut totals, &self.sides, &bands) {
                totals
                    .iter_mut()
                    .zip(&bands[width])
                    .for_each(|(total, cells)| *total += sum(&rows.values[cells.clone()]));
            }
            [SUBJECTS, OBJECTS].map(|side| {
                let (rows, mut weights) = (&self.sides[side], vec![0.0; self.sides[side].len()]);
                self.verb
                    .links
                    .iter()
                    .for_each(|link| weights[link[side] as usize] += totals[1 - side][link[1 - side] as usize]);
                let mut values = vec![0.0; ends[side][width]];
                for (weight, &start, band) in itertools::izip!(weights, &rows.starts, &bands[side][width]) {
                    for (&column, value) in rows.columns[start..band.end].iter().zip(&rows.values[start..band.end]) {
                        values[column as usize] += weight * value;
                    }
                }
                Sparse { columns: self.columns[side][..values.len()].to_vec(), values }
            })
        };
        (0..widths.len()).map(margins).collect()
    }

    /// For each side and width, the cells of each row that this width adds to the one before.
    pub fn bands(&self, widths: &[usize]) -> [Vec<Band>; 2] {
        let ends = self.ends(widths);
        [SUBJECTS, OBJECTS].map(|side| self.sides[side].bands(&ends[side]))
    }
}

/// By the cheapest route, for two matrices with the same columns. Each route works on a panel at a time, so its memory
/// is that of the factors, and gives the product at several widths for the price of the widest.
fn inner_products(evaluator: &Evaluator, x: &Factors, y: &Factors, widths: &[usize]) -> Result<Vec<f64>> {
    if [x, y].iter().flat_map(|factors| &factors.sides).any(|rows| rows.values.is_empty()) {
        return Ok(vec![0.0; widths.len()]);
    }
    let [subjects, objects] = [SUBJECTS, OBJECTS].map(|side| (by_cells::cost(x, y, side), side));
    match subjects.min(objects) {
        (cost, side) if cost < by_stars::cost(x, y) => by_cells::inner_products(evaluator, x, y, side, widths),
        _ => by_stars::inner_products(evaluator, x, y, widths),
    }
}
