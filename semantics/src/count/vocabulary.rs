use serde::{Deserialize, Serialize};

use super::Terms;
use super::term_list::{TermList, Triple};
use crate::Artifact;

/// A corpus's terms in the order of contexts, and its subject-verb-object triples.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    pub(crate) terms: Terms,
    pub(crate) list: TermList,
    /// In rising order.
    pub(crate) triples: Vec<Triple>,
}

impl Vocabulary {
    pub fn size(&self) -> usize {
        self.list.len()
    }

    /// How many terms occur at least so often. They are its first.
    pub(crate) fn terms_reaching(&self, min_count: u64) -> usize {
        self.list.frequencies.partition_point(|&frequency| frequency >= min_count)
    }

    pub fn tokens(&self) -> u64 {
        self.list.frequencies.iter().sum()
    }
}

impl Artifact for Vocabulary {
    const KIND: &str = "vocabulary";

    fn is_consistent(&self) -> bool {
        self.list.is_consistent() && self.list.holds(&self.triples)
    }
}
