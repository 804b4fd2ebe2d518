use std::borrow::Cow;

use itertools::Itertools;
use semsweep_grid::task::Scoring;
use semsweep_grid::work::Output;
use semsweep_semantics::dataset::Dataset;
use semsweep_semantics::model::Basis;

use super::Context;
use crate::failure::Result;

/// A score over a dataset that is covered less than this says more about the corpus than about the model.
const LOW_COVERAGE: f64 = 0.75;
const WORDS_NAMED: usize = 8;

/// A job's measures are all phrase-token, or none is.
pub fn as_scored<'a>(dataset: &'a Dataset, scoring: &Scoring) -> Cow<'a, Dataset> {
    let joins = scoring.measures.iter().any(|(_, measure)| measure.composition.joins(&dataset.roles));
    if joins { Cow::Owned(dataset.joined()) } else { Cow::Borrowed(dataset) }
}

impl Context {
    pub(super) fn score(&mut self, basis: &Basis, scoring: &Scoring) -> Result<Output> {
        let dataset = self.input.read(&scoring.dataset)?;
        let dataset = as_scored(&dataset, scoring);
        let scorer = basis.scorer(&dataset)?;
        let spaces = scoring.spaces.iter().map(|(_, space)| *space).collect_vec();
        let measures = scoring.measures.iter().map(|(_, measure)| *measure).collect_vec();
        let scores = scorer.scores(&spaces, &measures, &self.stop)?;
        let (items, covered) = (dataset.items.len() as u32, scorer.trial().covered() as u32);
        self.success.scores = scores.into_iter().map(|score| score.unwrap_or(f64::NAN)).collect();
        (self.success.items, self.success.covered) = (items, covered);
        if f64::from(covered) < LOW_COVERAGE * f64::from(items) {
            let lacking = dataset.words().zip(basis.terms(dataset.words())).filter(|(_, term)| term.is_none());
            let named = lacking.map(|(word, _)| word).unique().take(WORDS_NAMED).join(", ");
            self.warn(format!(
                "only {covered} of {items} items have all their words in the model; among those it lacks: {named}"
            ));
        }
        Ok(Output::Nothing)
    }
}
