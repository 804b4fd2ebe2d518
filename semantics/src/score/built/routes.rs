//! The two routes to the inner product of two verb matrices.
//!
//! Both work on a panel of 32 columns at a time, so their memory is that of the factors. Both give the product at
//! several widths of the space for the price of the widest.

use itertools::Itertools;

use super::evaluate::Evaluator;
use super::gated::Factors;
use super::panel::{Panel, Rows, WIDTH, column_dots};
use super::verb::{OBJECTS, SUBJECTS};
use crate::Result;

/// How to take an inner product. Each route goes through one side, a panel at a time.
#[derive(Clone, Copy)]
enum Route {
    /// Builds both matrices' cells. Its time grows with the arguments' cells times the gate's.
    Cells { side: usize },
    /// Applies one matrix to the other's arguments. Its time grows with one's cells times the other's arguments.
    Arguments { side: usize, swapped: bool },
}

/// `x` and `y` have the same columns.
pub(super) fn inner_products(evaluator: &Evaluator, x: &Factors, y: &Factors, widths: &[usize]) -> Result<Vec<f64>> {
    let routes = [SUBJECTS, OBJECTS].into_iter().flat_map(|side| {
        [Route::Cells { side }, Route::Arguments { side, swapped: false }, Route::Arguments { side, swapped: true }]
    });
    let is_zero = [x, y].iter().flat_map(|factors| &factors.sides).any(|rows| rows.values.is_empty());
    match routes.min_by_key(|route| route.cost(x, y)).filter(|_| !is_zero) {
        Some(Route::Cells { side }) => through_cells(evaluator, x, y, side, widths),
        Some(Route::Arguments { side, swapped: true }) => through_arguments(evaluator, y, x, side, widths),
        Some(Route::Arguments { side, swapped: false }) => through_arguments(evaluator, x, y, side, widths),
        None => Ok(vec![0.0; widths.len()]),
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

fn through_cells(evaluator: &Evaluator, x: &Factors, y: &Factors, side: usize, widths: &[usize]) -> Result<Vec<f64>> {
    let both = if std::ptr::eq(x, y) { vec![x] } else { vec![x, y] };
    let transposed = both.iter().map(|factors| factors.sides.each_ref().map(Rows::transposed)).collect_vec();
    let whole_rows = transposed.iter().map(|by_column| by_column[1 - side].bands(&[usize::MAX]).concat()).collect_vec();
    let (mut slice, mut linked, ends) = (Panel::default(), Panel::default(), x.ends(widths));
    let (mut cells, mut sums) = (both.iter().map(|_| Panel::default()).collect_vec(), vec![0.0; widths.len()]);
    for first in (0..x.sides[side].width).step_by(WIDTH) {
        evaluator.stop.check()?;
        for (factors, by_column, whole_rows, cells) in itertools::izip!(&both, &transposed, &whole_rows, &mut cells) {
            let slice = slice.zeroed(factors.sides[side].len());
            for (lane, column) in (first..by_column[side].len()).take(WIDTH).enumerate() {
                by_column[side].row(column).for_each(|(argument, value)| slice[argument][lane] = value);
            }
            let lines = linked.zeroed(factors.sides[1 - side].len());
            evaluator.simd.0.dispatch(
                #[inline(always)]
                || {
                    for link in factors.links {
                        let (line, added) = (&mut lines[link[1 - side] as usize], &slice[link[side] as usize]);
                        *line = std::array::from_fn(|lane| line[lane] + added[lane]);
                    }
                },
            );
            by_column[1 - side].multiply(evaluator.simd, whole_rows, &linked, |_| true, cells, false);
        }
        let (mut dots, mut start) = ([0.0; WIDTH], 0);
        for (sum, &lanes, &end) in itertools::izip!(&mut sums, &ends[side], &ends[1 - side]) {
            let [x, y] = [0, cells.len() - 1].map(|matrix| &cells[matrix].lines()[start..end]);
            dots.iter_mut().zip(column_dots(evaluator.simd, x.iter().zip(y))).for_each(|(dot, more)| *dot += more);
            *sum += dots.iter().take(lanes.saturating_sub(first)).sum::<f64>();
            start = end;
        }
    }
    Ok(sums)
}

/// y is a sum of outer products, one for each of its arguments on `side`, and x is applied to the factors of each.
fn through_arguments(
    evaluator: &Evaluator,
    x: &Factors,
    y: &Factors,
    side: usize,
    widths: &[usize],
) -> Result<Vec<f64>> {
    let (is_square, other) = (std::ptr::eq(x, y), 1 - side);
    let [x_links, y_links] =
        [x, y].map(|factors| factors.links.iter().copied().sorted_by_key(|link| link[side]).collect_vec());
    let before = |links: &[[u32; 2]], argument: usize| links.partition_point(|link| (link[side] as usize) < argument);
    let mut last_partner = vec![0; x.sides[other].len()];
    x_links.iter().for_each(|link| last_partner[link[other] as usize] = link[side] as usize);
    let [mut probes, mut partners, mut near, mut far]: [Panel; 4] = Default::default();
    let (bands, mut sums) = (x.bands(widths), vec![0.0; widths.len()]);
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
        for (width, sum) in sums.iter_mut().enumerate() {
            let (is_near, is_far) = (|argument| argument >= from, |argument: usize| last_partner[argument] >= from);
            x.sides[side].multiply(evaluator.simd, &bands[side][width], &probes, is_near, &mut near, width > 0);
            x.sides[other].multiply(evaluator.simd, &bands[other][width], &partners, is_far, &mut far, width > 0);
            for (links, weight) in [(&x_links[before(&x_links, from)..doubled], 1.0), (&x_links[doubled..], 2.0)] {
                let lines =
                    links.iter().map(|link| (&near.lines()[link[side] as usize], &far.lines()[link[other] as usize]));
                *sum += weight * column_dots(evaluator.simd, lines).iter().sum::<f64>();
            }
        }
    }
    Ok(sums)
}
