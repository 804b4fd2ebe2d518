use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::term_list::{TermList, Triple};
use super::{Terms, Vocabulary};
use crate::{Artifact, Tag, Word};

/// The rows and columns of a count matrix: the small part of a vocabulary that counting and scoring need.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    pub(crate) terms: Terms,
    pub(crate) tokens: u64,
    pub(crate) rows: TermList,
    pub(crate) contexts: TermList,
    pub(crate) arguments: Arguments,
}

/// For a verb's row: its subjects' and objects' rows, with each pair's frequency.
pub(crate) type Arguments = BTreeMap<u32, Vec<([u32; 2], u64)>>;

/// Every `of`th of the `rows` most frequent terms, from the one at `first`. Slices have about equally many cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowSlice {
    pub rows: u64,
    pub first: u32,
    pub of: u32,
}

impl Labels {
    /// Rows for `words` and for the arguments of `verbs`, against the most frequent contexts.
    pub fn new(vocabulary: &Vocabulary, dimensionality: u32, words: &[&Word], verbs: &[&Word]) -> Self {
        let list = &vocabulary.list;
        let found = list.find(verbs.iter().chain(words).copied());
        let verbs: BTreeSet<u32> = found[..verbs.len()].iter().flatten().map(|&term| term as u32).collect();
        let mut triples: Vec<&Triple> = Vec::new();
        for &verb in &verbs {
            let first = vocabulary.triples.partition_point(|([other, ..], _)| *other < verb);
            triples.extend(vocabulary.triples[first..].iter().take_while(|([other, ..], _)| *other == verb));
        }
        let mut rows: Vec<usize> = found.into_iter().flatten().collect();
        rows.extend(triples.iter().flat_map(|(terms, _)| terms.map(|term| term as usize)));
        rows.sort_unstable();
        rows.dedup();
        Self::over(vocabulary, dimensionality, rows, triples)
    }

    /// A row for each term, with every verb's arguments.
    pub fn whole(vocabulary: &Vocabulary, dimensionality: u32) -> Self {
        Self::over(vocabulary, dimensionality, (0..vocabulary.size()).collect(), &vocabulary.triples)
    }

    /// A row for each term of a slice, without any verb's arguments.
    pub fn slice(vocabulary: &Vocabulary, dimensionality: u32, RowSlice { rows, first, of }: RowSlice) -> Self {
        let rows = (first as usize..rows.min(vocabulary.size() as u64) as usize).step_by(of.max(1) as usize);
        Self::over(vocabulary, dimensionality, rows.collect(), [])
    }

    /// The same as [`slice`](Self::slice).
    pub fn stripe(vocabulary: &Vocabulary, dimensionality: u32, slice: RowSlice) -> Self {
        Self::slice(vocabulary, dimensionality, slice)
    }

    fn over<'a>(
        vocabulary: &Vocabulary,
        dimensionality: u32,
        rows: Vec<usize>,
        triples: impl IntoIterator<Item = &'a Triple>,
    ) -> Self {
        let (list, mut arguments) = (&vocabulary.list, Arguments::new());
        for (terms, frequency) in triples {
            let [verb, subject, object] = terms.map(|term| rows.partition_point(|&row| row < term as usize) as u32);
            arguments.entry(verb).or_default().push(([subject, object], *frequency));
        }
        let contexts = (0..list.len()).filter(|&term| list.tags[term] != Some(Tag::X)).take(dimensionality as usize);
        Self {
            terms: vocabulary.terms,
            tokens: vocabulary.tokens(),
            rows: list.select(rows),
            contexts: list.select(contexts),
            arguments,
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn context_count(&self) -> usize {
        self.contexts.len()
    }

    /// Each word's row, if the corpus has the word.
    pub fn find<'a>(&self, words: impl IntoIterator<Item = &'a Word>) -> Vec<Option<usize>> {
        self.rows.find(words)
    }

    /// Whether any of the verbs has a subject and an object.
    pub fn has_arguments(&self) -> bool {
        !self.arguments.is_empty()
    }
}

impl Artifact for Labels {
    const KIND: &str = "axes";

    fn is_consistent(&self) -> bool {
        let mut rows = self.arguments.values().flatten().flat_map(|(rows, _)| rows);
        self.rows.is_consistent() && self.contexts.is_consistent() && rows.all(|&row| (row as usize) < self.rows.len())
    }
}
