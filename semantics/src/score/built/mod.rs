//! Scores the operators that need their words' vectors themselves: convolution and those with a verb matrix.

mod evaluate;
mod gated;
mod panel;
mod space;
mod verb;

use evaluate::Evaluator;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use space::{Space, Sparse};
use verb::Verbs;

use super::moments::Moments;
use super::trial::Row;
use super::{Recipe, Report, Scorer};
use crate::operator::{Formula, Shape};
use crate::weighting::CountSpace;
use crate::{Result, Stop};

/// Items are composed in batches whose vectors have at most this many cells, were they dense.
const BATCH_CELLS: usize = 1 << 24;

pub(super) fn score(
    scorer: &Scorer,
    spaces: &[CountSpace],
    recipes: &[Recipe],
    stop: &Stop,
    report: Report,
) -> Result<()> {
    let pairs: Vec<[&[Row]; 2]> = scorer.trial.pairs().collect();
    let mut groups = Vec::new();
    for (least, recipes) in recipes.iter().into_group_map_by(|recipe| recipe.verb_min_count) {
        let places = recipes.iter().filter_map(|recipe| recipe.formula.matrix_word()).unique().collect_vec();
        let verbs = pairs.iter().flatten().flat_map(|phrase| places.iter().filter_map(|&place| phrase[place]));
        groups.push((Verbs::new(&scorer.cells, verbs, least), recipes));
    }
    let rows = scorer
        .trial
        .rows()
        .chain(groups.iter().flat_map(|(verbs, _)| verbs.argument_rows()))
        .sorted()
        .dedup()
        .collect_vec();

    for (place, settings) in spaces.iter().enumerate() {
        let space = Space::weigh(&scorer.cells, settings, &rows, stop)?;
        for (verbs, recipes) in &groups {
            let evaluator = Evaluator::new(&space, verbs, scorer.simd, stop);
            let report = |recipe: &Recipe, moments: Vec<Moments>| {
                for &(measure, similarity) in &recipe.measures {
                    report(place, measure, &moments.iter().map(|moments| moments.similarity(similarity)).collect_vec());
                }
            };
            let mut factored = Vec::new();
            for &recipe in recipes {
                match recipe.formula.shape() {
                    Shape::Factors(factors) => factored.push((recipe, factors)),
                    Shape::Matrix { verb, gates } => {
                        report(recipe, matrix_moments(&evaluator, verb, gates.as_ref(), &pairs)?)
                    }
                }
            }
            let formulas = factored.iter().map(|(_, factors)| factors.as_slice()).collect_vec();
            for ((recipe, _), moments) in factored.iter().zip(factored_moments(&evaluator, &formulas, &pairs)?) {
                report(recipe, moments);
            }
        }
    }
    Ok(())
}

/// The distinct phrases of some pairs, and each pair as two places among them.
fn distinct_phrases<'a>(pairs: &[[&'a [Row]; 2]]) -> (Vec<&'a [Row]>, Vec<[usize; 2]>) {
    let mut phrases: IndexSet<_, RandomState> = IndexSet::default();
    let places = pairs.iter().map(|pair| pair.map(|phrase| phrases.insert_full(phrase).0)).collect();
    (phrases.into_iter().collect(), places)
}

/// For each formula, given as its factors, each pair's moments.
fn factored_moments(
    evaluator: &Evaluator,
    formulas: &[&[Formula]],
    pairs: &[[&[Row]; 2]],
) -> Result<Vec<Vec<Moments>>> {
    let (mut moments, factors, width) = (vec![Vec::new(); formulas.len()], formulas.concat(), evaluator.space.width);
    for batch in pairs.chunks((BATCH_CELLS / width.max(1)).max(1)) {
        let (phrases, places) = distinct_phrases(batch);
        let vectors: Vec<Vec<Sparse>> =
            phrases.par_iter().map(|phrase| evaluator.vectors(&factors, phrase)).collect::<Result<_>>()?;
        for [x, y] in places {
            let mut by_factor = vectors[x].iter().zip(&vectors[y]).map(|(x, y)| x.moments(y, width));
            for (formula, moments) in formulas.iter().zip(&mut moments) {
                moments.extend(by_factor.by_ref().take(formula.len()).reduce(Moments::outer));
            }
        }
    }
    Ok(moments)
}

fn matrix_moments(
    evaluator: &Evaluator,
    verb: usize,
    gates: Option<&[Formula; 2]>,
    pairs: &[[&[Row]; 2]],
) -> Result<Vec<Moments>> {
    let (phrases, places) = distinct_phrases(pairs);
    let matrix = |phrase: &[Row]| gated::Matrix::new(evaluator, phrase, verb, gates);
    let own: Vec<(f64, f64)> =
        phrases.par_iter().map(|phrase| matrix(phrase)?.square_and_sum()).collect::<Result<_>>()?;
    let moments = |&[left, right]: &[usize; 2]| {
        let ((xx, x), (yy, y)) = (own[left], own[right]);
        let xy = if left == right { xx } else { matrix(phrases[left])?.inner_product(&matrix(phrases[right])?)? };
        Ok(Moments { xy, xx, yy, x, y, length: (evaluator.space.width as f64).powi(2) })
    };
    places.par_iter().map(moments).collect()
}
