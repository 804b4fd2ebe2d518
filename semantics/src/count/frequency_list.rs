use std::cmp::Reverse;

use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::term_list::{TermList, Triple};
use super::{Terms, Vocabulary};
use crate::artifact::mismatch;
use crate::{Artifact, Result};

/// The terms and triples of a part of a corpus. They are in alphabetical order, so parts add up in one pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrequencyList {
    terms: Terms,
    list: TermList,
    triples: Vec<Triple>,
}

const LEFT_OUT: u32 = u32::MAX;

/// Some of a list's terms in another order, with the triples that have only those terms, in rising order.
fn reordered(
    list: &TermList,
    triples: Vec<Triple>,
    order: impl Iterator<Item = u32> + Clone + Send,
) -> (TermList, Vec<Triple>) {
    let mut places = vec![LEFT_OUT; list.len()];
    for (old, new) in order.clone().zip(0..) {
        places[old as usize] = new;
    }
    let sorted_triples = || {
        let mut triples = triples;
        for (terms, _) in &mut triples {
            *terms = terms.map(|old| places[old as usize]);
        }
        triples.retain(|(terms, _)| !terms.contains(&LEFT_OUT));
        triples.par_sort_unstable_by_key(|&([verb, subject, object], _)| {
            u128::from(verb) << 64 | u128::from(subject) << 32 | u128::from(object)
        });
        triples
    };
    rayon::join(|| list.select(order.map(|old| old as usize)), sorted_triples)
}

impl FrequencyList {
    pub(super) fn new(terms: Terms, list: &TermList, triples: Vec<Triple>) -> Self {
        // A word's first eight bytes settle nearly every comparison without a look at the word itself.
        let prefix = |word: &str| word.bytes().chain([0; 8]).take(8).fold(0u64, |key, byte| key << 8 | u64::from(byte));
        let mut order = (0..list.len()).map(|place| (prefix(list.words.get(place)), place)).collect_vec();
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| list.term(a.1).cmp(&list.term(b.1))));
        let (list, triples) = reordered(list, triples, order.iter().map(|&(_, place)| place as u32));
        Self { terms, list, triples }
    }

    pub fn tokens(&self) -> u64 {
        self.list.frequencies.iter().sum()
    }

    /// The list of two parts of a corpus together.
    pub fn merge(&self, other: &Self) -> Result<Self> {
        if self.terms != other.terms || self.tokens().checked_add(other.tokens()).is_none() {
            return Err(mismatch("frequency lists"));
        }
        let (mut list, mut places) = (TermList::default(), [Vec::new(), Vec::new()]);
        for found in self.list.iter().merge_join_by(other.list.iter(), |a, b| a.0.cmp(&b.0)) {
            for (places, is_there) in places.iter_mut().zip([found.has_left(), found.has_right()]) {
                if is_there {
                    places.push(list.len() as u32);
                }
            }
            let (term, frequency) = added(found);
            list.push(term, frequency);
        }
        // The new places rise with the old ones, so the triples stay in order.
        let [left, right] = [(self, &places[0]), (other, &places[1])].map(|(part, places)| {
            part.triples.iter().map(move |&(terms, frequency)| (terms.map(|old| places[old as usize]), frequency))
        });
        let triples = left.merge_join_by(right, |a, b| a.0.cmp(&b.0)).map(added).collect();
        Ok(Self { terms: self.terms, list, triples })
    }

    /// Ranks the terms by their frequencies.
    pub fn into_vocabulary(self) -> Vocabulary {
        let present = self.list.frequencies.iter().zip(0..).filter(|(frequency, _)| **frequency > 0);
        let mut order = present.map(|(&frequency, place)| (Reverse(frequency), place)).collect_vec();
        order.sort_by_key(|&(frequency, _)| frequency);
        let (list, triples) = reordered(&self.list, self.triples, order.iter().map(|&(_, place)| place));
        Vocabulary { terms: self.terms, list, triples }
    }
}

fn added<T>(found: EitherOrBoth<(T, u64)>) -> (T, u64) {
    found.reduce(|(item, left), (_, right)| (item, left.saturating_add(right)))
}

impl Artifact for FrequencyList {
    const KIND: &str = "tally";

    fn is_consistent(&self) -> bool {
        self.list.is_consistent() && self.list.holds(&self.triples)
    }
}
