//! Partial R² from least squares on factors with all their two-way interactions.
//!
//! The design is never built. Its Gram matrix is counted once, and each fit factorises a part of that.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt_pivoting::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Mat, Par};
use foldhash::HashMap;
use itertools::Itertools;

use crate::model::Level;
use crate::summary::mean_and_margin;
use crate::{Entry, Error, Key, Model, Ranking, Result, Spread};

const MOST_TERMS: usize = 5_000;
const MOST_FACTORS: usize = 40;
/// Stand for all the numbers of a numeric factor: one for having a number at all, and one for its size.
const ANY_NUMBER: Level = Level::MAX;
const SLOPE: Level = Level::MAX - 1;
/// No column has a value above one. A pivot this small, for each model, is what rounding left of zero.
const NEGLIGIBLE_PIVOT: f64 = 1e-11;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ablation {
    /// The adjusted R² with every parameter.
    pub full_r2: f64,
    /// What is lost without each parameter and its interactions, the largest first.
    pub partial_r2: Vec<(Key, f64)>,
    /// The parameters whose values follow from the others', so that the fit is the same without them.
    #[doc(hidden)]
    pub redundant: Vec<Key>,
    /// The independent terms of the full fit, and the scores that it was made on.
    #[doc(hidden)]
    pub size: [usize; 2],
}

/// The models that share some values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// One of them, to read those values from.
    pub example: Model,
    pub models: usize,
    pub mean: f64,
    /// The mean ± 1.96 · s / √n. One model gives none.
    pub interval: Option<(f64, f64)>,
}

impl Ranking<'_> {
    pub fn effects(&self, keys: &[Key]) -> Vec<Effect> {
        let effect = |group: Vec<&Entry>| {
            let (mean, margin) = mean_and_margin(group.iter().map(|entry| entry.score));
            let interval = (group.len() > 1).then_some((mean - margin, mean + margin));
            Effect { example: group[0].model.clone(), models: group.len(), mean, interval }
        };
        self.groups(keys).into_iter().map(effect).collect()
    }

    /// As [`effects`](Self::effects), over all the replicates' scores and with Student's t.
    #[doc(hidden)]
    pub fn effects_by_t(&self, keys: &[Key]) -> Vec<Effect> {
        let effect = |group: Vec<&Entry>| {
            let spread = Spread::of(&group.iter().flat_map(|entry| entry.scores()).copied().collect_vec());
            Effect { example: group[0].model.clone(), models: spread.n, mean: spread.mean, interval: spread.interval() }
        };
        self.groups(keys).into_iter().map(effect).collect()
    }

    /// The share of the scores' variance that lies between a parameter's values, η².
    #[doc(hidden)]
    pub fn share_between(&self, key: Key) -> f64 {
        let all = Spread::of(&self.observations().map(|(_, score)| score).collect_vec());
        let between: f64 = self
            .effects_by_t(&[key])
            .iter()
            .map(|effect| effect.models as f64 * (effect.mean - all.mean).powi(2))
            .sum();
        between / (all.sd.unwrap_or(0.0).powi(2) * (all.n as f64 - 1.0))
    }

    /// Each replicate of each model, with its score.
    fn observations(&self) -> impl Iterator<Item = (&Model, f64)> {
        self.entries.iter().flat_map(|entry| entry.scores().iter().map(|&score| (&entry.model, score)))
    }

    pub fn ablate(&self) -> Result<Ablation> {
        let factors = self.varying_keys().into_iter().sorted_by_key(|&key| self.scores.name(key)).collect_vec();
        if factors.is_empty() {
            return Err(Error(
                "there is one model, so no parameter varies; give some keys of the grid a list of values".into(),
            ));
        }
        if self.observations().map(|(_, score)| score).all_equal() {
            return Err(Error(
                "all models have the same score, so there is nothing to explain; vary a parameter that matters to it"
                    .into(),
            ));
        }
        let design = Design::new(self, &factors)?;
        let ((full_r2, full_rank), mut partial_r2, mut redundant) =
            (design.adjusted_r2(|_| true)?, Vec::new(), Vec::new());
        for (place, &key) in factors.iter().enumerate() {
            let (r2, rank) = design.adjusted_r2(|term| !term.contains(&place))?;
            partial_r2.push((key, full_r2 - r2));
            redundant.extend((rank == full_rank).then_some(key));
        }
        // Parameters that are equal on paper stay in alphabetical order.
        partial_r2.sort_by(|a, b| (b.1 * 1e10).round().total_cmp(&(a.1 * 1e10).round()));
        Ok(Ablation { full_r2, partial_r2, redundant, size: [full_rank, design.models] })
    }
}

/// The factors of a column: the same one twice for a main effect.
type Term = [usize; 2];

struct Design {
    models: usize,
    terms: Vec<Term>,
    /// The lower triangle of XᵀX, and Xᵀy, with y centred.
    gram: Mat<f64>,
    sums: Vec<f64>,
    squares: f64,
}

impl Design {
    fn new(ranking: &Ranking, factors: &[Key]) -> Result<Self> {
        let too_many = || {
            Error(format!(
                "the regression would have over {MOST_TERMS} terms or {MOST_FACTORS} parameters. Fix those with many values \
                 with --where, or drop columns that are not parameters before importing"
            ))
        };
        if factors.len() > MOST_FACTORS {
            return Err(too_many());
        }
        // The first model's values are the baseline, which needs no columns.
        let (entries, positions) = (
            ranking.observations().collect_vec(),
            factors.iter().map(|&key| ranking.scores.positions(key)).collect_vec(),
        );
        let value = |model: &Model, place: usize| {
            let level = model.level(factors[place]);
            let position = positions[place].get(level as usize).copied().flatten();
            (if position.is_some() { ANY_NUMBER } else { level }, position)
        };
        let base = (0..factors.len()).map(|place| value(entries[0].0, place).0).collect_vec();
        let mean = entries.iter().map(|(_, score)| score).sum::<f64>() / entries.len() as f64;
        let mut columns: HashMap<[(usize, Level); 2], usize> = HashMap::default();
        let (mut terms, mut counts, mut sums) = (vec![[usize::MAX; 2]], vec![vec![0.0]], vec![0.0]);
        // A model's values that are not the baseline's, and its value in each column where that is not zero.
        let (mut own, mut active) = (Vec::new(), Vec::new());
        for &(model, score) in &entries {
            own.clear();
            for (place, &base) in base.iter().enumerate() {
                let (level, position) = value(model, place);
                own.extend((level != base).then_some(((place, level), 1.0)));
                own.extend(position.map(|position| ((place, SLOPE), position)));
            }
            active.clear();
            active.push((0, 1.0));
            for (place, &(first, x)) in own.iter().enumerate() {
                for &(second, y) in own[place..].iter().filter(|(second, _)| *second == first || second.0 != first.0) {
                    let column = *columns.entry([first, second]).or_insert(terms.len());
                    if column == terms.len() {
                        terms.push([first.0, second.0]);
                        counts.push(vec![0.0; terms.len()]);
                        sums.push(0.0);
                    }
                    active.push((column, if first == second { x } else { x * y }));
                }
            }
            if terms.len() > MOST_TERMS {
                return Err(too_many());
            }
            active.sort_unstable_by_key(|&(column, _)| column);
            for (place, &(row, x)) in active.iter().enumerate() {
                sums[row] += x * (score - mean);
                for &(column, y) in &active[..=place] {
                    counts[row][column] += x * y;
                }
            }
        }
        let gram =
            Mat::from_fn(terms.len(), terms.len(), |row, column| counts[row].get(column).copied().unwrap_or(0.0));
        Ok(Self {
            models: entries.len(),
            terms,
            gram,
            sums,
            squares: entries.iter().map(|(_, score)| (score - mean).powi(2)).sum(),
        })
    }

    /// With the rank of the terms that are kept.
    fn adjusted_r2(&self, keep: impl Fn(&Term) -> bool) -> Result<(f64, usize)> {
        let kept = self.terms.iter().positions(keep).collect_vec();
        let (size, models) = (kept.len(), self.models);
        let mut factor = Mat::from_fn(size, size, |row, column| self.gram[(kept[row], kept[column])]);
        let (mut order, mut inverse) = (vec![0usize; size], vec![0usize; size]);
        let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<usize, f64>(size, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        let (info, _) =
            cholesky_in_place(factor.as_mut(), &mut order, &mut inverse, Par::Seq, stack, Default::default())
                .map_err(|error| Error(format!("the regression cannot be solved: {error}")))?;
        let rank = (0..info.rank)
            .take_while(|&k| factor[(k, k)].powi(2) > NEGLIGIBLE_PIVOT * (models + size * size) as f64)
            .count();
        if rank >= models {
            return Err(Error(format!(
                "{models} models are too few for the {size} terms of the regression, which would fit any scores exactly. \
                 Vary at least three parameters against each other"
            )));
        }
        let mut projected = Mat::from_fn(rank, 1, |row, _| self.sums[kept[order[row]]]);
        solve_lower_triangular_in_place(factor.submatrix(0, 0, rank, rank), projected.as_mut(), Par::Seq);
        let unexplained = (1.0 - projected.squared_norm_l2() / self.squares).max(0.0);
        let r2 = 1.0 - unexplained * (models - 1) as f64 / (models - rank) as f64;
        if !self.squares.is_normal() {
            return Err(Error("the scores are too large or too small to square; rescale them".into()));
        }
        Ok((r2, rank))
    }
}
