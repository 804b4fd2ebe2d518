//! What a task has to state, and what it is told.

use super::{ItemLine, ItemView, Judge};
use crate::dataset::{Dataset, Metric, Settings, Understood};
use crate::score::Request;
use crate::{Result, Word};

/// A kind of question that a dataset asks of a model. The model gives each item a number, its outcome, and a metric
/// turns the outcomes into a score.
pub(crate) trait Task {
    /// Fails on a file that is in none of the layouts that it reads.
    fn read(&self, file: &[u8], settings: &Settings) -> Result<(Dataset, Understood)>;

    /// The words whose rows it needs.
    fn needed_words(&self, dataset: &Dataset, needs: Needs) -> NeededWords;

    /// Reports the items' outcomes under each space and comparator.
    fn outcomes(&self, request: &Request) -> Result<()>;

    /// Each item's group, counted from 0 in order of first appearance. Folds and tests never split a group.
    fn groups(&self, dataset: &Dataset) -> Vec<usize>;

    /// Gets one of its metrics ready for some items: all of them, or a fold's.
    fn judge(&self, metric: Metric, items: Vec<ScoredItem>) -> Judge;

    fn test(&self) -> Test;

    fn view(&self) -> &'static ItemView;

    /// A line for each item, with a value for each of its view's columns.
    fn lines(&self, dataset: &Dataset, items: &[ScoredItem], outcomes: &[f64]) -> Vec<ItemLine>;
}

/// How the difference between two models is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// Of two correlations with the same ratings.
    Williams,
    /// Over the groups in which one model scores higher than the other.
    Sign,
}

/// What a sweep's operators need of a dataset, besides its words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// The place in each phrase of a verb whose arguments are needed too.
    pub matrix_word: Option<usize>,
    /// Whether each phrase is needed as one token too.
    pub joined: bool,
}

/// Each word once, in order of first appearance.
#[derive(Clone, Debug, PartialEq)]
pub struct NeededWords {
    pub words: Vec<Word>,
    /// Those whose subjects and objects need rows too.
    pub verbs: Vec<Word>,
}

/// One of the items that a model is scored on.
#[derive(Clone, Copy)]
pub(crate) struct ScoredItem {
    /// In the dataset.
    pub place: usize,
    /// Its place among the outcomes, which leave out skipped items.
    pub outcome: usize,
    pub group: usize,
    pub rating: f64,
    pub relevant: bool,
    pub is_covered: bool,
}
