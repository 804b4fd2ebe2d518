//! Scores operators that are polynomials in their words' vectors, for many spaces at once, without building any.
//!
//! Each moment of two such phrases is a combination of column sums of products of words' weights. Which columns a
//! product's words share does not depend on the weighting, so they are found once for a whole [`Family`] of spaces.

mod expansion;
mod family;
mod kernel;
mod overlap;
mod sums;

use expansion::{Expansion, Products};
use family::Family;
use overlap::CountRow;
use rayon::prelude::*;

use super::moments::Moments;
use super::{Cells, Recipe, Report, Scorer, Similarity};
use crate::simd::LANES;
use crate::weighting::CountSpace;
use crate::{Result, Stop};

pub(super) fn score(
    scorer: &Scorer,
    cells: &Cells,
    spaces: &[CountSpace],
    recipes: &[Recipe],
    stop: &Stop,
    report: Report,
) -> Result<()> {
    let mut products = Products::default();
    let expansions: Vec<_> =
        recipes.iter().map(|recipe| Expansion::new(&recipe.formula, &scorer.trial, &mut products)).collect();
    let supports = products.by_support();
    let width = spaces.iter().map(|space| cells.width(space)).max().unwrap_or(0);
    let mut is_used = vec![false; cells.axes.row_count()];
    scorer.trial.rows().for_each(|row| is_used[row as usize] = true);
    let load = |(row, &is_used): (usize, &bool)| {
        if is_used { CountRow::new(cells, row as u32, width) } else { Ok(CountRow::default()) }
    };
    let rows: Vec<CountRow> = is_used.par_iter().enumerate().map(load).collect::<Result<_>>()?;

    for family in Family::split(cells, spaces) {
        let sums = sums::column_sums(scorer.simd, &family, &rows, &supports, products.len(), stop)?;
        family.members.par_chunks(LANES).enumerate().try_for_each_init(Vec::new, |similarities, (tile, members)| {
            stop.check()?;
            let lengths = std::array::from_fn(|lane| members.get(lane).map_or(1.0, |member| member.width as f64));
            let items = scorer.trial.len();
            for (recipe, expansion) in recipes.iter().zip(&expansions) {
                similarities.resize(recipe.measures.len() * LANES * items, 0.0);
                scorer.simd.run(
                    #[inline(always)]
                    || {
                        for item in 0..items {
                            let moments = expansion.moments(item, sums.tile(tile), lengths);
                            for (measure, &(_, similarity)) in recipe.measures.iter().enumerate() {
                                for (lane, value) in across_lanes(&moments, similarity).into_iter().enumerate() {
                                    similarities[(measure * LANES + lane) * items + item] = value;
                                }
                            }
                        }
                    },
                );
                for (measure, &(place, _)) in recipe.measures.iter().enumerate() {
                    for (lane, member) in members.iter().enumerate() {
                        let values = &similarities[(measure * LANES + lane) * items..][..items];
                        member.spaces.iter().for_each(|&space| report(space, place, values));
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The five moments in the order of [`Moments`], and the length, each for a tile of spaces.
type TileMoments = [[f64; LANES]; 6];

#[inline(always)]
fn across_lanes(moments: &TileMoments, similarity: Similarity) -> [f64; LANES] {
    // A loop for each similarity, as the compiler vectorises only one without a choice inside it.
    #[inline(always)]
    fn each([xy, xx, yy, x, y, length]: &TileMoments, similarity: Similarity) -> [f64; LANES] {
        let mut values = [0.0; LANES];
        for (i, value) in values.iter_mut().enumerate() {
            *value =
                Moments { xy: xy[i], xx: xx[i], yy: yy[i], x: x[i], y: y[i], length: length[i] }.similarity(similarity);
        }
        values
    }
    match similarity {
        Similarity::Cos => each(moments, Similarity::Cos),
        Similarity::Correlation => each(moments, Similarity::Correlation),
        Similarity::InnerProduct => each(moments, Similarity::InnerProduct),
    }
}
