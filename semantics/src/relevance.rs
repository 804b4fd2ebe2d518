//! The steps by which a relevance dataset is made: candidates for each query, and classes from people's judgements.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use crate::count::Vocabulary;
use crate::dataset::Relevant;
use crate::{Tag, Word};

const FILLERS: usize = 10;
const TAGS: [Tag; 3] = [Tag::N, Tag::V, Tag::N];
/// The scale on which people judge a pair.
pub const JUDGEMENTS: std::ops::RangeInclusive<f64> = -3.0..=3.0;
/// A query is kept if at least this many of its documents are loosely relevant.
pub const RELEVANT_DOCUMENTS: usize = 4;

/// Subject, verb and object.
pub type Phrase = [Word; 3];

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    pub phrase: Phrase,
    /// How often the corpus has this triple.
    pub frequency: u64,
}

/// For each query, every combination of its slots' fillers but the query itself, the most frequent first.
///
/// A slot's ten fillers come from the most frequent triples that share the query's other two words, and then from those
/// that share one. Only nouns fill the outer slots, as a sweep looks a dataset's subjects and objects up as nouns.
pub fn candidates(vocabulary: &Vocabulary, queries: &[Phrase]) -> Vec<Vec<Candidate>> {
    let list = &vocabulary.list;
    let words = queries
        .iter()
        .flatten()
        .zip(TAGS.into_iter().cycle())
        .map(|(word, tag)| Word { text: word.text.clone(), tag: word.tag.or(Some(tag)) });
    let terms = list.find(&words.collect_vec());
    let frequency = |[subject, verb, object]: [u32; 3]| {
        let found = vocabulary.triples.binary_search_by_key(&[verb, subject, object], |(triple, _)| *triple);
        found.map_or(0, |place| vocabulary.triples[place].1)
    };
    let for_query = |query: &[Option<usize>]| {
        let shares = |triple: [u32; 3]| [0, 1, 2].map(|slot| query[slot] == Some(triple[slot] as usize));
        let triples =
            vocabulary.triples.iter().map(|&([verb, subject, object], frequency)| ([subject, verb, object], frequency));
        let related = triples.filter(|(triple, _)| shares(*triple).contains(&true)).collect_vec();
        let [subjects, verbs, objects] = [0, 1, 2].map(|slot| {
            let shared = |triple| {
                shares(triple).into_iter().enumerate().filter(|&(other, is_shared)| is_shared && other != slot).count()
            };
            let fits = |triple: &[u32; 3]| {
                shared(*triple) > 0 && list.tags[triple[slot] as usize].is_none_or(|tag| tag == TAGS[slot])
            };
            let ranked = related
                .iter()
                .filter(|(triple, _)| fits(triple))
                .sorted_by_key(|(triple, n)| (Reverse((shared(*triple), *n)), triple[slot]));
            ranked.map(|(triple, _)| triple[slot]).unique().take(FILLERS).collect_vec()
        });
        let combinations =
            iproduct!(subjects, verbs, objects).map(<[u32; 3]>::from).filter(|&triple| shares(triple) != [true; 3]);
        let word = |term: u32| Word { text: list.words.get(term as usize).into(), tag: list.tags[term as usize] };
        let candidate = |triple: [u32; 3]| Candidate { phrase: triple.map(word), frequency: frequency(triple) };
        combinations.map(candidate).sorted_by_key(|candidate| Reverse(candidate.frequency)).collect()
    };
    terms.chunks(3).map(for_query).collect()
}

/// Loosely relevant when no judgement is below 0, and strictly so when one of them is also 3.
pub fn classify(judgements: &[f64]) -> Option<Relevant> {
    let is_loose = !judgements.is_empty() && judgements.iter().all(|&judgement| judgement >= 0.0);
    is_loose.then(|| if judgements.contains(JUDGEMENTS.end()) { Relevant::Strict } else { Relevant::Loose })
}
