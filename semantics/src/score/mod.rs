//! Similarities of a dataset's items under many models, and their agreement with people's.

mod built;
mod cells;
mod judge;
mod moments;
pub mod plain;
mod products;
mod simd;
mod trial;

use std::sync::OnceLock;

use itertools::Itertools;
pub use judge::{Judge, ranks};
use serde::{Deserialize, Serialize};
pub use simd::SimdLevel;
pub use trial::Trial;

use crate::count::{Axes, Counts};
use crate::dataset::Dataset;
use crate::operator::{Composition, Formula};
use crate::weighting::CountSpace;
use crate::{Error, Result, Stop, choice};

choice! {
    /// How alike two vectors are.
    Similarity { Cos = "cos", Correlation = "correlation", InnerProduct = "inner_product" }
}

/// How a space gives an item's similarity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub composition: Composition,
    pub similarity: Similarity,
}

/// Scores one dataset in the spaces over one count matrix.
pub struct Scorer<'a> {
    trial: Trial,
    cells: cells::Cells<'a>,
    simd: SimdLevel,
}

/// A composition, with the places of the measures that use it.
struct Recipe {
    formula: Formula,
    verb_min_count: u64,
    measures: Vec<(usize, Similarity)>,
}

/// Takes the places of a space and a measure, and the items' similarities under them.
type Report<'a> = &'a (dyn Fn(usize, usize, &[f64]) + Sync);

impl<'a> Scorer<'a> {
    /// `radius` is the window with which `counts` were made.
    pub fn new(dataset: &Dataset, axes: &'a Axes, counts: &'a Counts, radius: u32) -> Result<Self> {
        let trial = Trial::new(dataset, &axes.find(dataset.words()))?;
        Ok(Self { trial, cells: cells::Cells { axes, counts, radius }, simd: SimdLevel::default() })
    }

    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// A score for each space and measure, the measures varying fastest. An undefined score is `None`.
    pub fn scores(&self, spaces: &[CountSpace], measures: &[Measure], stop: &Stop) -> Result<Vec<Option<f64>>> {
        let judge = self.trial.judge();
        self.map_similarities(spaces, measures, stop, |similarities| judge.score(similarities))
    }

    /// Like [`scores`](Self::scores), with any summary of the similarities of the [`Trial`]'s items.
    pub fn map_similarities<T: Send + Sync>(
        &self,
        spaces: &[CountSpace],
        measures: &[Measure],
        stop: &Stop,
        summarise: impl Fn(&[f64]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let summaries: Vec<OnceLock<T>> = (0..spaces.len() * measures.len()).map(|_| OnceLock::new()).collect();
        let report = |space: usize, measure: usize, similarities: &[f64]| {
            summaries[space * measures.len() + measure].get_or_init(|| summarise(similarities));
        };
        let (shared, built): (Vec<_>, Vec<_>) =
            self.recipes(measures)?.into_iter().partition(|recipe| recipe.formula.polynomials().is_some());
        if !shared.is_empty() {
            products::score(self, spaces, &shared, stop, &report)?;
        }
        if !built.is_empty() {
            built::score(self, spaces, &built, stop, &report)?;
        }
        summaries.into_iter().map(|summary| summary.into_inner().ok_or(Error::Stopped)).collect()
    }

    fn recipes(&self, measures: &[Measure]) -> Result<Vec<Recipe>> {
        let mut recipes: Vec<Recipe> = Vec::new();
        for (place, Measure { composition, similarity }) in measures.iter().enumerate() {
            let (formula, verb_min_count) = (self.formula(composition)?, composition.verb_min_count);
            match recipes.iter_mut().find(|other| (&other.formula, other.verb_min_count) == (&formula, verb_min_count))
            {
                Some(recipe) => recipe.measures.push((place, *similarity)),
                None => recipes.push(Recipe { formula, verb_min_count, measures: vec![(place, *similarity)] }),
            }
        }
        Ok(recipes)
    }

    fn formula(&self, composition: &Composition) -> Result<Formula> {
        composition.formula(&self.trial.roles).ok_or_else(|| {
            let roles = self.trial.roles.iter().join(", ");
            Error::input(format!("{} does not fit phrases of {roles}", composition.operator))
        })
    }
}
