//! Scores the operators that need their words' vectors themselves: convolution, those with a verb matrix, and
//! all of them on dense vectors.

mod by_cells;
mod by_stars;
mod dense;
mod evaluate;
mod gated;
mod held;
mod panel;
mod runs;
mod side;
mod verb;

use std::sync::OnceLock;

use dense::Pair;
use evaluate::{Evaluator, Phrase};
use foldhash::HashMap;
use gated::Gated;
use held::Held;
use itertools::Itertools;
use rayon::prelude::*;
use verb::{SUBJECTS, Verbs};

use super::moments::Moments;
use super::trial::Row;
use super::{Recipe, Report, Scorer, Space};
use crate::operator::{Formula, Shape};
use crate::{Error, Result, Stop};

pub(super) fn score(scorer: &Scorer, spaces: &[Space], recipes: &[Recipe], stop: &Stop, report: Report) -> Result<()> {
    let pairs: Vec<[&[Row]; 2]> = scorer.trial.pairs().collect();
    let mut groups = Vec::new();
    for (least, recipes) in recipes.iter().into_group_map_by(|recipe| recipe.verb_min_count) {
        let places = recipes.iter().filter_map(|recipe| recipe.formula.matrix_word()).unique().collect_vec();
        let verbs = pairs.iter().flatten().flat_map(|phrase| places.iter().filter_map(|&place| phrase[place]));
        groups.push((Verbs::new(scorer.rows, verbs, least), recipes));
    }
    let rows = scorer
        .trial
        .rows()
        .chain(groups.iter().flat_map(|(verbs, _)| verbs.argument_rows()))
        .sorted()
        .dedup()
        .collect_vec();

    let mut unseen = spaces.iter().enumerate().collect_vec();
    while let Some(&(_, widest)) =
        unseen.iter().max_by_key(|(_, space)| space.as_count().map(|space| space.dimensionality))
    {
        let (ladder, others): (Vec<_>, _) =
            unseen.into_iter().partition(|(_, space)| std::ptr::eq(*space, widest) || space.is_start_of(widest));
        unseen = others;
        let widths = ladder.iter().map(|(_, space)| scorer.rows.width(space)).sorted().dedup().collect_vec();
        let space = Held::new(&scorer.rows.weigher(widest, scorer.simd)?, &rows, stop)?;
        for (verbs, recipes) in &groups {
            let shapes = recipes.iter().map(|recipe| recipe.formula.shape()).collect_vec();
            let found = compare(&Evaluator::new(&space, verbs, &widths, scorer.simd, stop), &shapes, &pairs)?;
            for ((shape, recipe), &(place, settings)) in recipes.iter().enumerate().cartesian_product(&ladder) {
                let step = widths.partition_point(|&width| width < scorer.rows.width(settings));
                for &(measure, similarity) in &recipe.measures {
                    report(
                        place,
                        measure,
                        &found.iter().map(|pair| pair[shape][step].similarity(similarity)).collect_vec(),
                    );
                }
            }
        }
    }
    Ok(())
}

/// The vector of the first item's left phrase.
pub(super) fn compose(scorer: &Scorer, space: &Space, formula: &Formula, verb_min_count: u64) -> Result<Vec<f64>> {
    if !matches!(formula.shape(), Shape::Factors(factors) if factors.len() == 1) {
        return Err(Error::input("this operator makes a matrix of a phrase, which no word's vector can be near to"));
    }
    let ([words, _], stop) = (scorer.trial.pairs().next().ok_or(Error::Stopped)?, Stop::default());
    let verbs =
        Verbs::new(scorer.rows, formula.matrix_word().and_then(|place| words[place]).into_iter(), verb_min_count);
    let rows = scorer.trial.rows().chain(verbs.argument_rows()).sorted().dedup().collect_vec();
    let held = Held::new(&scorer.rows.weigher(space, scorer.simd)?, &rows, &stop)?;
    Phrase::new(&Evaluator::new(&held, &verbs, &[held.width], scorer.simd, &stop), words).vector(formula, 0)
}

/// For each pair, each shape and each width.
fn compare<'a>(evaluator: &'a Evaluator, shapes: &'a [Shape], pairs: &[[&'a [Row]; 2]]) -> Result<Vec<Vec<Vec<Pair>>>> {
    let widths = evaluator.widths;
    // A matrix's norm is most of the work, and a phrase is often in several pairs.
    let squares: HashMap<&[Row], Vec<OnceLock<Vec<f64>>>> =
        pairs.iter().flatten().map(|&words| (words, vec![OnceLock::new(); shapes.len()])).collect();
    let compare_pair = |left: &mut Phrase<'a>, right: &mut Phrase<'a>| -> Result<Vec<Vec<Pair>>> {
        let (words, mut by_shape) = ([left.words, right.words], Vec::new());
        for (place, shape) in shapes.iter().enumerate() {
            by_shape.push(match shape {
                Shape::Factors(factors) => {
                    let at_step = |step| {
                        let pairs = factors.iter().map(|factor| {
                            Ok(Pair::of(evaluator.simd, &left.vector(factor, step)?, &right.vector(factor, step)?))
                        });
                        pairs.process_results(|pairs| pairs.reduce(Pair::outer).unwrap_or_default())
                    };
                    (0..widths.len()).map(at_step).collect::<Result<_>>()?
                }
                Shape::Matrix { verb, gates } => {
                    let gating = (*verb, gates.as_ref().map(|gates| gates.each_ref()));
                    let (x, y) = (left.matrix(gating)?, right.matrix(gating)?);
                    let square = |words: &[Row], matrix: &Gated| match squares[words][place].get() {
                        Some(known) => Ok(known),
                        None => matrix
                            .inner_products(matrix, evaluator)
                            .map(|found| squares[words][place].get_or_init(|| found)),
                    };
                    let (xx, yy) = (square(words[0], &x)?, square(words[1], &y)?);
                    let xy = if words[0] == words[1] { xx.clone() } else { x.inner_products(&y, evaluator)? };
                    let at_step = |step: usize| {
                        let [x, y] = [&x, &y].map(|matrix| dense::sum(&matrix.margin(step, SUBJECTS).values));
                        Moments {
                            xy: xy[step],
                            xx: xx[step],
                            yy: yy[step],
                            x,
                            y,
                            length: (widths[step] as f64).powi(2),
                        }
                        .into()
                    };
                    (0..widths.len()).map(at_step).collect()
                }
            });
        }
        Ok(by_shape)
    };
    let compare_run = |run: Vec<usize>| {
        let mut built: Vec<Phrase> = Vec::new();
        let compare_next = |pair: usize| {
            let reused = pairs[pair].map(|words| {
                let place = built.iter().position(|phrase| phrase.words == words);
                place.map_or_else(|| Phrase::new(evaluator, words), |place| built.swap_remove(place))
            });
            built.clear();
            let [mut left, mut right] = reused;
            let found = compare_pair(&mut left, &mut right)?;
            built.extend([left, right]);
            Ok((pair, found))
        };
        run.into_iter().map(compare_next).collect::<Result<Vec<_>>>()
    };
    let found = runs::runs(pairs).into_par_iter().map(compare_run).collect::<Result<Vec<_>>>()?;
    Ok(found.into_iter().flatten().sorted_by_key(|(pair, _)| *pair).map(|(_, found)| found).collect())
}
