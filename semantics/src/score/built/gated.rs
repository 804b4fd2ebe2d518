//! Inner products of matrices V ⊙ (s ⊗ o) = Aᵀ L B, where A is S diag(s) and B is O diag(o).
//!
//! Both routes work on a panel of 32 columns at a time, so their memory is that of A and B.

use itertools::Itertools;

use super::evaluate::Evaluator;
use super::panel::{Panel, Rows, WIDTH, column_dots};
use super::space::Sparse;
use super::verb::{OBJECTS, SUBJECTS};
use crate::Result;
use crate::operator::Formula;
use crate::score::trial::Row;

/// A verb's matrix with its rows and columns scaled, as A and B over the columns where the gates are open, and L.
pub(super) struct Factors<'a> {
    sides: [Rows; 2],
    /// For each side, the space's columns that it has.
    columns: [Vec<u32>; 2],
    links: &'a [[u32; 2]],
}

/// How to take an inner product. Each route goes through one side, a panel at a time.
#[derive(Clone, Copy)]
enum Route {
    /// Builds both matrices' cells. Its time grows with the arguments' cells times the gate's.
    Cells { side: usize },
    /// Applies one matrix to the other's arguments. Its time grows with one's cells times the other's arguments.
    Arguments { side: usize, swapped: bool },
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
            None => vec![(0..space.width as u32).map(|column| (column, 1.0)).collect(); 2],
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

    pub fn inner_product(&self, other: &Self, evaluator: &Evaluator) -> Result<f64> {
        inner_product(
            evaluator,
            self.within(other).as_ref().unwrap_or(self),
            other.within(self).as_ref().unwrap_or(other),
        )
    }

    /// The sum of the squares of the matrix's cells, and the sum of its cells.
    pub fn square_and_sum(&self, evaluator: &Evaluator) -> Result<(f64, f64)> {
        let row_sums =
            |rows: &Rows| (0..rows.len()).map(|row| rows.row(row).map(|(_, value)| value).sum::<f64>()).collect_vec();
        let [subjects, objects] = self.sides.each_ref().map(row_sums);
        let sum =
            self.links.iter().map(|&[subject, object]| subjects[subject as usize] * objects[object as usize]).sum();
        Ok((inner_product(evaluator, self, self)?, sum))
    }
}

fn inner_product(evaluator: &Evaluator, x: &Factors, y: &Factors) -> Result<f64> {
    if [x, y].iter().flat_map(|factors| &factors.sides).any(|rows| rows.values.is_empty()) {
        return Ok(0.0);
    }
    let routes = [SUBJECTS, OBJECTS].into_iter().flat_map(|side| {
        [Route::Cells { side }, Route::Arguments { side, swapped: false }, Route::Arguments { side, swapped: true }]
    });
    match routes.min_by_key(|route| route.cost(x, y)) {
        Some(Route::Cells { side }) => through_cells(evaluator, x, y, side),
        Some(Route::Arguments { side, swapped: true }) => through_arguments(evaluator, y, x, side),
        Some(Route::Arguments { side, swapped: false }) => through_arguments(evaluator, x, y, side),
        None => Ok(0.0),
    }
}

impl Route {
    /// In lines of a panel that are read or written.
    fn cost(self, x: &Factors, y: &Factors) -> usize {
        let is_square = std::ptr::eq(x, y);
        match self {
            Self::Cells { side } => {
                let one = |f: &Factors| f.sides[1 - side].values.len() + 2 * f.links.len() + f.sides[1 - side].width;
                x.sides[side].width.div_ceil(WIDTH) * (one(x) + if is_square { 0 } else { one(y) })
            }
            Self::Arguments { side, swapped } => {
                let (x, y) = if swapped { (y, x) } else { (x, y) };
                let halved = x.sides[side].values.len() / if is_square { 3 } else { 1 };
                let panel =
                    halved + x.sides[1 - side].values.len() + x.links.len() + x.sides[0].width + x.sides[1].width;
                y.sides[side].len().div_ceil(WIDTH) * panel
            }
        }
    }
}

fn through_cells(evaluator: &Evaluator, x: &Factors, y: &Factors, side: usize) -> Result<f64> {
    let both = if std::ptr::eq(x, y) { vec![x] } else { vec![x, y] };
    let transposed = both.iter().map(|factors| factors.sides.each_ref().map(Rows::transposed)).collect_vec();
    let (mut slice, mut linked) = (Panel::default(), Panel::default());
    let (mut cells, mut sum) = (both.iter().map(|_| Panel::default()).collect_vec(), 0.0);
    for first in (0..x.sides[side].width).step_by(WIDTH) {
        evaluator.stop.check()?;
        for ((factors, by_column), cells) in both.iter().zip(&transposed).zip(&mut cells) {
            let slice = slice.zeroed(factors.sides[side].len());
            for (lane, column) in (first..by_column[side].len()).take(WIDTH).enumerate() {
                by_column[side].row(column).for_each(|(argument, value)| slice[argument][lane] = value);
            }
            let lines = linked.zeroed(factors.sides[1 - side].len());
            for link in factors.links {
                let (line, added) = (&mut lines[link[1 - side] as usize], &slice[link[side] as usize]);
                line.iter_mut().zip(added).for_each(|(cell, added)| *cell += added);
            }
            by_column[1 - side].times(evaluator.simd, &linked, |_| true, cells);
        }
        sum += column_dots(evaluator.simd, cells[0].lines().iter().zip(cells[cells.len() - 1].lines()))
            .iter()
            .sum::<f64>();
    }
    Ok(sum)
}

/// y is a sum of outer products, one for each of its arguments on `side`, and x is applied to the factors of each.
fn through_arguments(evaluator: &Evaluator, x: &Factors, y: &Factors, side: usize) -> Result<f64> {
    let (is_square, other) = (std::ptr::eq(x, y), 1 - side);
    let [x_links, y_links] = [x, y].map(|factors| factors.links.iter().sorted_by_key(|link| link[side]).collect_vec());
    let before = |links: &[&[u32; 2]], argument: usize| links.partition_point(|link| (link[side] as usize) < argument);
    let mut last_partner = vec![0; x.sides[other].len()];
    x_links.iter().for_each(|link| last_partner[link[other] as usize] = link[side] as usize);
    let [mut probes, mut partners, mut near, mut far]: [Panel; 4] = Default::default();
    let mut sum = 0.0;
    for first in (0..y.sides[side].len()).step_by(WIDTH) {
        evaluator.stop.check()?;
        let lines = probes.zeroed(y.sides[side].width);
        for (lane, argument) in (first..y.sides[side].len()).take(WIDTH).enumerate() {
            y.sides[side].row(argument).for_each(|(column, value)| lines[column][lane] = value);
        }
        let lines = partners.zeroed(y.sides[other].width);
        for link in &y_links[before(&y_links, first)..before(&y_links, first + WIDTH)] {
            let lane = link[side] as usize - first;
            y.sides[other].row(link[other] as usize).for_each(|(column, value)| lines[column][lane] += value);
        }
        // A square is symmetric in the arguments: later ones count twice, and earlier ones, which are denser, not at all.
        let (from, doubled) = if is_square { (first, before(&x_links, first + WIDTH)) } else { (0, x_links.len()) };
        x.sides[side].times(evaluator.simd, &probes, |argument| argument >= from, &mut near);
        x.sides[other].times(evaluator.simd, &partners, |argument| last_partner[argument] >= from, &mut far);
        for (links, weight) in [(&x_links[before(&x_links, from)..doubled], 1.0), (&x_links[doubled..], 2.0)] {
            let lines =
                links.iter().map(|link| (&near.lines()[link[side] as usize], &far.lines()[link[other] as usize]));
            sum += weight * column_dots(evaluator.simd, lines).iter().sum::<f64>();
        }
    }
    Ok(sum)
}
