use itertools::Itertools;

use crate::context::ContextSpec;
use crate::count::{Counts, Labels};
use crate::dataset::Dataset;
use crate::dense::Vectors;
use crate::score::{Comparator, Rows, Scorer, Space};
use crate::task::{AnyDataset, Needs, TaskScorer};
use crate::weighting::CountMatrix;
use crate::{Error, Result, Stop, Word};

/// A score over a dataset that is covered less than this says more about the corpus than about the model.
const LOW_COVERAGE: f64 = 0.75;
const WORDS_NAMED: usize = 8;

/// The counts or dense vectors that some spaces share.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "its variants are public, and a job has only one")]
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

    /// For a dataset of any task. It serves the comparators that cover the same items as this one.
    #[doc(hidden)]
    pub fn task_scorer<'a>(&'a self, dataset: &'a AnyDataset, comparator: &Comparator) -> TaskScorer<'a> {
        TaskScorer::new(dataset, self.rows(), comparator)
    }

    /// The comparators all cover the same items.
    #[doc(hidden)]
    pub fn score(
        &self,
        dataset: &AnyDataset,
        spaces: &[Space],
        comparators: &[Comparator],
        stop: &Stop,
    ) -> Result<DatasetScores> {
        let first = comparators.first().ok_or(Error::Stopped)?;
        let scorer = self.task_scorer(dataset, first);
        let judge = scorer.items().judge();
        let scores = scorer.summarise(spaces, comparators, stop, |outcomes| judge.score(outcomes.values))?;
        let (items, covered) = (dataset.item_count(), scorer.items().covered());
        Ok(DatasetScores { scores, items, covered, warning: self.coverage_warning(dataset, first, covered) })
    }

    #[doc(hidden)]
    pub fn coverage_warning(&self, dataset: &AnyDataset, comparator: &Comparator, covered: usize) -> Option<String> {
        let items = dataset.item_count();
        if covered as f64 >= LOW_COVERAGE * items as f64 {
            return None;
        }
        let words: Vec<_> = match dataset.as_pairs() {
            Some(pairs) => pairs.as_looked_up(&comparator.composition).words().unique().cloned().collect(),
            // An entry of several words need not be known as a whole.
            None => dataset
                .needed_words(Needs::default())
                .words
                .into_iter()
                .filter(|word| !word.text.contains([' ', '_']))
                .collect(),
        };
        let lacking = words.iter().zip(self.rows().find(&words)).filter(|(_, row)| row.is_none());
        let named = lacking.map(|(word, _)| word).take(WORDS_NAMED).join(", ");
        let why = if named.is_empty() {
            "the others' answers are not among the candidates".into()
        } else {
            format!("among those it lacks: {named}")
        };
        Some(format!("only {covered} of {items} items have all their words in the model; {why}"))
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
