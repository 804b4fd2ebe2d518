use std::borrow::Cow;

use itertools::Itertools;

use crate::context::ContextSpec;
use crate::count::{Counts, Labels};
use crate::dataset::Dataset;
use crate::dense::Vectors;
use crate::score::{Comparator, Rows, Scorer, Space};
use crate::weighting::CountMatrix;
use crate::{Result, Stop, Word};

/// A score over a dataset that is covered less than this says more about the corpus than about the model.
const LOW_COVERAGE: f64 = 0.75;
const WORDS_NAMED: usize = 8;

/// The counts or dense vectors that some spaces share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum StoredRows {
    /// With the window with which they were counted.
    Counts(Box<Labels>, Counts, u32),
    Dense(Vectors),
    #[doc(hidden)]
    CountsInContext(Box<Labels>, Counts, ContextSpec),
}

/// What [`StoredRows::score`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct DatasetScores {
    /// For each space and comparator, the comparators varying fastest. An undefined score is `None`.
    pub scores: Vec<Option<f64>>,
    pub items: usize,
    /// How many of the items lack no term.
    pub covered: usize,
    pub warning: Option<String>,
}

impl StoredRows {
    #[doc(hidden)]
    pub fn in_context(labels: Labels, counts: Counts, context: ContextSpec) -> Self {
        Self::CountsInContext(labels.into(), counts, context)
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        let (labels, counts, context) = match self {
            Self::Dense(vectors) => return Rows::Dense(vectors),
            Self::Counts(labels, counts, window) => (labels, counts, ContextSpec::window(*window)),
            Self::CountsInContext(labels, counts, context) => (labels, counts, *context),
        };
        Rows::Counts(CountMatrix { labels, counts, context })
    }

    pub fn scorer(&self, dataset: &Dataset) -> Result<Scorer<'_>> {
        Scorer::over(dataset, self.rows())
    }

    /// The scorer that [`score`](Self::score) uses. The comparators are all phrase-token, or none is.
    #[doc(hidden)]
    pub fn scorer_for(&self, dataset: &Dataset, comparators: &[Comparator]) -> Result<Scorer<'_>> {
        self.scorer(&as_scored(dataset, comparators))
    }

    /// Scores a dataset of any task. The comparators are all phrase-token, or none is.
    #[doc(hidden)]
    pub fn score(
        &self,
        dataset: &Dataset,
        spaces: &[Space],
        comparators: &[Comparator],
        stop: &Stop,
    ) -> Result<DatasetScores> {
        let dataset = as_scored(dataset, comparators);
        let scorer = self.scorer(&dataset)?;
        let scores = scorer.scores(spaces, comparators, stop)?;
        let (items, covered) = (dataset.items.len(), scorer.items().covered());
        let mut warning = None;
        if (covered as f64) < LOW_COVERAGE * items as f64 {
            let lacking = dataset.words().zip(self.rows().find(dataset.words())).filter(|(_, row)| row.is_none());
            let named = lacking.map(|(word, _)| word).unique().take(WORDS_NAMED).join(", ");
            warning = Some(format!(
                "only {covered} of {items} items have all their words in the model; among those it lacks: {named}"
            ));
        }
        Ok(DatasetScores { scores, items, covered, warning })
    }

    /// Gives a row to each of these words that a model with subwords lacks. Other models stay as they are.
    #[doc(hidden)]
    pub fn add_unknown(&mut self, words: &[Word]) {
        if let Self::Dense(vectors) = self {
            vectors.add_unknown(words);
        }
    }

    /// The term that each word stands for, if there is one.
    pub fn terms<'a>(&self, words: impl IntoIterator<Item = &'a Word>) -> Vec<Option<Word>> {
        self.rows().find(words).into_iter().map(|row| Some(self.term(row?))).collect()
    }

    pub(super) fn term(&self, row: usize) -> Word {
        let (text, tag) = self.rows().term(row);
        Word { text: text.into(), tag }
    }
}

fn as_scored<'a>(dataset: &'a Dataset, comparators: &[Comparator]) -> Cow<'a, Dataset> {
    let joins = comparators.iter().any(|comparator| comparator.composition.joins(&dataset.roles));
    if joins { Cow::Owned(dataset.joined()) } else { Cow::Borrowed(dataset) }
}
