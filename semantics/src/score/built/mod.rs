//! Scores the operators that need their words' vectors themselves: convolution and those with a verb matrix.

mod evaluate;
mod gated;
mod panel;
mod routes;
mod space;
mod verb;

use std::sync::OnceLock;

use evaluate::Evaluator;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use space::{Space, Sparse};
use verb::Verbs;

use super::moments::Moments;
use super::trial::Row;
use super::{Recipe, Report, Scorer, Similarity};
use crate::operator::{Formula, Shape};
use crate::weighting::CountSpace;
use crate::{Result, Stop};

/// Items are composed in batches whose vectors have at most this many cells, were they dense.
const BATCH_CELLS: usize = 1 << 24;

#[derive(Clone, Copy)]
struct Pair {
    moments: Moments,
    /// Those of the centred vectors, where that is more exact.
    centred: Option<Moments>,
}

impl Pair {
    fn similarity(&self, similarity: Similarity) -> f64 {
        self.centred.filter(|_| similarity == Similarity::Correlation).unwrap_or(self.moments).similarity(similarity)
    }
}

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

    let mut unseen = spaces.iter().enumerate().collect_vec();
    while let Some(&(_, widest)) = unseen.iter().max_by_key(|(_, space)| space.dimensionality) {
        let (ladder, others): (Vec<_>, _) = unseen.into_iter().partition(|(_, space)| space.is_start_of(widest));
        unseen = others;
        let widths = ladder.iter().map(|(_, space)| scorer.cells.width(space)).sorted().dedup().collect_vec();
        let report = |width: usize, recipe: &Recipe, pairs: &[Pair]| {
            for &(measure, similarity) in &recipe.measures {
                let similarities = pairs.iter().map(|pair| pair.similarity(similarity)).collect_vec();
                let places = ladder.iter().filter(|(_, space)| scorer.cells.width(space) == width);
                places.for_each(|&(place, _)| report(place, measure, &similarities));
            }
        };
        let mut space = Space::weigh(&scorer.cells, widest, &rows, scorer.simd, stop)?;
        for (verbs, recipe) in groups.iter().flat_map(|(verbs, recipes)| std::iter::repeat(verbs).zip(recipes)) {
            if let Shape::Matrix { verb, gates } = recipe.formula.shape() {
                let found = matrix_moments(
                    &Evaluator::new(&space, verbs, scorer.simd, stop),
                    verb,
                    gates.as_ref(),
                    &pairs,
                    &widths,
                )?;
                for (step, &width) in widths.iter().enumerate() {
                    report(width, recipe, &found.iter().map(|by_width| by_width[step]).collect_vec());
                }
            }
        }
        for &width in widths.iter().rev() {
            space.narrow(width);
            for (verbs, recipes) in &groups {
                let factors = |recipe: &&Recipe| {
                    if let Shape::Factors(factors) = recipe.formula.shape() { Some(factors) } else { None }
                };
                let (recipes, formulas): (Vec<&Recipe>, Vec<_>) =
                    recipes.iter().filter_map(|recipe| Some((*recipe, factors(recipe)?))).unzip();
                let found = factored_moments(&Evaluator::new(&space, verbs, scorer.simd, stop), &formulas, &pairs)?;
                recipes.into_iter().zip(found).for_each(|(recipe, pairs)| report(width, recipe, &pairs));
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
fn factored_moments(evaluator: &Evaluator, formulas: &[Vec<Formula>], pairs: &[[&[Row]; 2]]) -> Result<Vec<Vec<Pair>>> {
    let (mut moments, factors, width) = (vec![Vec::new(); formulas.len()], formulas.concat(), evaluator.space.width);
    for batch in pairs.chunks((BATCH_CELLS / width.max(1)).max(1)) {
        let (phrases, places) = distinct_phrases(batch);
        let vectors: Vec<Vec<Sparse>> =
            phrases.par_iter().map(|phrase| evaluator.vectors(&factors, phrase)).collect::<Result<_>>()?;
        let compare = |&[x, y]: &[usize; 2]| {
            let mut by_factor = vectors[x].iter().zip(&vectors[y]);
            let pair = |formula: &Vec<Formula>| {
                let factors = by_factor.by_ref().take(formula.len()).collect_vec();
                let centred = match factors[..] {
                    [(x, y)] => match (x.centred(width), y.centred(width)) {
                        (None, None) => None,
                        (a, b) => Some(a.as_ref().unwrap_or(x).moments(b.as_ref().unwrap_or(y), width)),
                    },
                    _ => None,
                };
                let moments = factors.iter().map(|(x, y)| x.moments(y, width)).reduce(Moments::outer);
                Pair { moments: moments.unwrap_or_default(), centred }
            };
            formulas.iter().map(pair).collect_vec()
        };
        for by_formula in places.par_iter().map(compare).collect::<Vec<_>>() {
            moments.iter_mut().zip(by_formula).for_each(|(moments, pair)| moments.push(pair));
        }
    }
    Ok(moments)
}

/// For each pair, its moments at each width.
fn matrix_moments(
    evaluator: &Evaluator,
    verb: usize,
    gates: Option<&[Formula; 2]>,
    pairs: &[[&[Row]; 2]],
    widths: &[usize],
) -> Result<Vec<Vec<Pair>>> {
    let (phrases, places) = distinct_phrases(pairs);
    let own: Vec<OnceLock<Vec<(f64, f64)>>> = phrases.iter().map(|_| OnceLock::new()).collect();
    let moments = |places: &[usize; 2]| {
        let [left, right] = places.map(|place| gated::Factors::new(evaluator, phrases[place], verb, gates));
        let (left, right) = (left?, right?);
        let squares_and_sums = |place: usize, factors: &gated::Factors| match own[place].get() {
            Some(known) => Ok(known),
            None => factors.squares_and_sums(evaluator, widths).map(|found| own[place].get_or_init(|| found)),
        };
        let (x, y) = (squares_and_sums(places[0], &left)?, squares_and_sums(places[1], &right)?);
        let xy = if places[0] == places[1] {
            x.iter().map(|&(xx, _)| xx).collect()
        } else {
            left.inner_products(&right, evaluator, widths)?
        };
        let pair = |(xy, &(xx, x), &(yy, y), &width): (_, &_, &_, &usize)| Pair {
            moments: Moments { xy, xx, yy, x, y, length: (width as f64).powi(2) },
            centred: None,
        };
        Ok(itertools::izip!(xy, x, y, widths).map(pair).collect())
    };
    places.par_iter().map(moments).collect()
}
