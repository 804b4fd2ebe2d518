//! Similarities of a dataset's items under many models, and their agreement with people's.

mod built;
mod cells;
mod judge;
mod moments;
#[doc(hidden)]
pub mod plain;
mod products;
mod rows;
mod sparse;
mod trial;
mod weigher;

use std::sync::OnceLock;

pub(crate) use cells::Cells;
use itertools::Itertools;
pub use judge::{Judge, ranks};
pub(crate) use moments::Moments;
pub(crate) use rows::Rows;
pub use rows::Space;
use serde::{Deserialize, Serialize};
pub(crate) use sparse::Sparse;
pub use trial::Trial;
pub(crate) use weigher::Weigher;

use crate::count::{Axes, Counts};
use crate::dataset::Dataset;
use crate::dense::Vectors;
use crate::operator::{Composition, Formula, Operator};
#[doc(hidden)]
pub use crate::simd::SimdLevel;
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

/// Scores one dataset in the spaces over one count matrix, or over one set of dense vectors.
pub struct Scorer<'a> {
    trial: Trial,
    rows: Rows<'a>,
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
        Self::over(dataset, Rows::Counts(Cells { axes, counts, radius }))
    }

    pub fn dense(dataset: &Dataset, vectors: &'a Vectors) -> Result<Self> {
        Self::over(dataset, Rows::Dense(vectors))
    }

    pub(crate) fn over(dataset: &Dataset, rows: Rows<'a>) -> Result<Self> {
        Ok(Self { trial: Trial::new(dataset, &rows.find(dataset.words()))?, rows, simd: SimdLevel::default() })
    }

    #[doc(hidden)]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// A score for each space and measure, the measures varying fastest. An undefined score is `None`.
    pub fn scores(
        &self,
        spaces: &[impl Into<Space> + Copy],
        measures: &[Measure],
        stop: &Stop,
    ) -> Result<Vec<Option<f64>>> {
        let judge = self.trial.judge();
        self.map_similarities(spaces, measures, stop, |similarities| judge.score(similarities))
    }

    /// Like [`scores`](Self::scores), with any summary of the similarities of the [`Trial`]'s items.
    pub fn map_similarities<T: Send + Sync>(
        &self,
        spaces: &[impl Into<Space> + Copy],
        measures: &[Measure],
        stop: &Stop,
        summarise: impl Fn(&[f64]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let summaries: Vec<OnceLock<T>> = (0..spaces.len() * measures.len()).map(|_| OnceLock::new()).collect();
        let report = |space: usize, measure: usize, similarities: &[f64]| {
            summaries[space * measures.len() + measure].get_or_init(|| summarise(similarities));
        };
        let (spaces, mut built): (Vec<Space>, _) =
            (spaces.iter().map(|&space| space.into()).collect(), self.recipes(measures)?);
        if let (Rows::Counts(cells), Some(spaces)) =
            (self.rows, spaces.iter().map(Space::as_count).collect::<Option<Vec<_>>>())
        {
            let shared = built.extract_if(.., |recipe| recipe.formula.polynomials().is_some()).collect_vec();
            if !shared.is_empty() {
                products::score(self, &cells, &spaces, &shared, stop, &report)?;
            }
        }
        if !built.is_empty() {
            built::score(self, &spaces, &built, stop, &report)?;
        }
        summaries.into_iter().map(|summary| summary.into_inner().ok_or(Error::Stopped)).collect()
    }

    /// The vector of the first item's left phrase.
    pub(crate) fn compose(&self, space: &Space, composition: &Composition) -> Result<Vec<f64>> {
        built::compose(self, space, &self.formula(composition)?, composition.verb_min_count)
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
        if composition.operator == Operator::PhraseToken && self.trial.roles.len() == 2 {
            return Err(Error::input("phrase-token scores the dataset that `Dataset::joined` gives"));
        }
        composition.formula(&self.trial.roles).ok_or_else(|| {
            let roles = self.trial.roles.iter().join(", ");
            Error::input(format!("{} does not fit phrases of {roles}", composition.operator))
        })
    }
}
