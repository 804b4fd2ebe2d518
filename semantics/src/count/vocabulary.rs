use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Terms;
use super::term_list::TermList;
use crate::artifact::mismatch;
use crate::corpus::{Lexicon, Tokens};
use crate::{Artifact, Result, Tag};

/// A corpus's terms in the order of contexts, and its subject-verb-object triples.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    pub(crate) terms: Terms,
    pub(crate) list: TermList,
    /// Verb, subject and object as places in `list`, in rising order, with the triple's frequency.
    pub(crate) triples: Vec<([u32; 3], u64)>,
}

impl Vocabulary {
    pub fn size(&self) -> usize {
        self.list.len()
    }

    pub fn tokens(&self) -> u64 {
        self.list.frequencies.iter().sum()
    }
}

impl Artifact for Vocabulary {
    const KIND: &str = "vocabulary";

    fn is_consistent(&self) -> bool {
        self.list.is_consistent()
            && self.triples.iter().flat_map(|(terms, _)| terms).all(|&t| (t as usize) < self.size())
    }
}

/// How much of a chunk lies within `max_tokens`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    Whole,
    /// This many of its tokens, and nothing of later chunks.
    First(u32),
}

/// Adds up the lexicons of a corpus's chunks, in their order.
pub struct VocabularyBuilder {
    terms: Terms,
    max_tokens: Option<u64>,
    tokens: u64,
    list: TermList,
    places: HashTable<u32>,
    hasher: RandomState,
    triples: HashMap<[u32; 3], u64>,
}

impl VocabularyBuilder {
    pub fn new(terms: Terms, max_tokens: Option<u64>) -> Self {
        let (list, places, hasher, triples) = Default::default();
        Self { terms, max_tokens, tokens: 0, list, places, hasher, triples }
    }

    /// `tokens` is called only for a chunk that is cut. After such a chunk, add no more.
    pub fn add(&mut self, lexicon: &Lexicon, tokens: impl FnOnce() -> Result<Tokens>) -> Result<Extent> {
        let past_limit = |start: &u32| self.max_tokens.is_some_and(|most| self.tokens + u64::from(*start) >= most);
        let cut = lexicon.document_starts.iter().copied().find(past_limit);
        let mut frequencies = lexicon.frequencies.clone();
        if let Some(cut) = cut {
            let tokens = tokens()?;
            frequencies.fill(0);
            for entry in tokens.entries().skip(tokens.lead_in as usize).take(cut as usize) {
                *frequencies.get_mut(entry).ok_or_else(|| mismatch("chunk"))? += 1;
            }
        }
        // Looking is most of the work, and needs no order.
        let known: Vec<Option<u32>> =
            (0..lexicon.entries()).into_par_iter().map(|entry| self.find(lexicon.term(entry, self.terms))).collect();
        let count = |(entry, (&frequency, known)): (usize, (&u32, Option<u32>))| {
            let place = (frequency > 0).then(|| known.unwrap_or_else(|| self.place(lexicon, entry)))?;
            self.list.frequencies[place as usize] += u64::from(frequency);
            self.tokens += u64::from(frequency);
            Some(place)
        };
        let places: Vec<Option<u32>> = frequencies.iter().zip(known).enumerate().map(count).collect();
        for triple in lexicon.triples.iter().filter(|triple| cut.is_none_or(|cut| triple.position < cut)) {
            // A word that is joined into a collocation here may stand alone in another chunk.
            let place = |entry: u32| places[entry as usize].unwrap_or_else(|| self.place(lexicon, entry as usize));
            let terms = triple.verb_subject_object.map(place);
            *self.triples.entry(terms).or_default() += 1;
        }
        Ok(cut.map_or(Extent::Whole, Extent::First))
    }

    fn find(&self, term: (&str, Option<Tag>)) -> Option<u32> {
        self.places.find(self.hasher.hash_one(term), |&place| self.list.term(place as usize) == term).copied()
    }

    /// Adds the entry's term if it is new.
    fn place(&mut self, lexicon: &Lexicon, entry: usize) -> u32 {
        let term = lexicon.term(entry, self.terms);
        self.find(term).unwrap_or_else(|| {
            let (place, hash) = (self.list.len() as u32, self.hasher.hash_one(term));
            self.list.push(term, 0);
            self.places.insert_unique(hash, place, |&place| self.hasher.hash_one(self.list.term(place as usize)));
            place
        })
    }

    pub fn finish(self) -> Vocabulary {
        let list = &self.list;
        // A word's first eight bytes settle nearly every comparison without a look at the word itself.
        let prefix = |word: &str| word.bytes().chain([0; 8]).take(8).fold(0u64, |key, byte| key << 8 | u64::from(byte));
        let mut order: Vec<_> = (0..list.len())
            .filter(|&place| list.frequencies[place] > 0)
            .map(|place| ((Reverse(list.frequencies[place]), prefix(list.words.get(place))), place))
            .collect();
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| list.term(a.1).cmp(&list.term(b.1))));
        let mut ranks = vec![u32::MAX; list.len()];
        for (rank, &(_, place)) in order.iter().enumerate() {
            ranks[place] = rank as u32;
        }
        let sorted_triples = || {
            let ranked = |(places, &n): (&[u32; 3], &u64)| (places.map(|place| ranks[place as usize]), n);
            let mut triples: Vec<_> =
                self.triples.iter().map(ranked).filter(|(ranks, _)| !ranks.contains(&u32::MAX)).collect();
            triples.par_sort_unstable();
            triples
        };
        let (list, triples) = rayon::join(|| list.select(order.iter().map(|&(_, place)| place)), sorted_triples);
        Vocabulary { terms: self.terms, list, triples }
    }
}
