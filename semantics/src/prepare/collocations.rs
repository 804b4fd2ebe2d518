use foldhash::{HashMap, HashSet};

use super::{Collocations, Event, Filtered};
use crate::{Result, normalise};

/// Taken off a pair's frequency, so that no rare pair is joined.
const DISCOUNT: u64 = 5;
/// Bounds the memory of the table of pairs. A larger corpus is read several times, each for some first words.
const PAIRS_A_PASS: f64 = 24e6;

/// Says which pairs of terms are joined.
#[derive(Default)]
pub(super) struct Joiner {
    pairs: HashSet<[u32; 2]>,
    /// Spares most tokens the look into `pairs`.
    can_start: Vec<bool>,
}

impl Joiner {
    pub fn new(collocations: Option<&Collocations>, corpus: &Filtered) -> Result<Self> {
        let pairs = match collocations {
            None => HashSet::default(),
            Some(Collocations::Phrases(phrases)) => spelt_as(phrases, corpus),
            Some(&Collocations::Above(threshold)) => {
                // Distinct pairs grow more slowly than the text does (Heaps's law).
                let expected = 3.2 * (corpus.source.vocabulary.tokens() as f64).powf(0.85);
                scored_above(threshold, corpus, (expected / PAIRS_A_PASS) as u32 + 1)?
            }
        };
        let mut can_start = vec![false; corpus.is_kept.len()];
        pairs.iter().for_each(|&[first, _]| can_start[first as usize] = true);
        Ok(Self { pairs, can_start })
    }

    pub fn joins(&self, first: u32, second: u32) -> bool {
        self.can_start[first as usize] && self.pairs.contains(&[first, second])
    }
}

fn spelt_as(phrases: &[[String; 2]], corpus: &Filtered) -> HashSet<[u32; 2]> {
    let (list, phrases) = (&corpus.source.vocabulary.list, phrases.iter());
    let phrases: Vec<[String; 2]> = phrases.map(|words| words.each_ref().map(|word| normalise(word))).collect();
    let mut terms: HashMap<&str, Vec<u32>> = phrases.iter().flatten().map(|word| (word.as_str(), Vec::new())).collect();
    for term in 0..list.len() {
        terms.get_mut(list.words.get(term)).into_iter().for_each(|spelt_so| spelt_so.push(term as u32));
    }
    let pairs = phrases.iter().flat_map(|[a, b]| itertools::iproduct!(&terms[a.as_str()], &terms[b.as_str()]));
    pairs.map(|(&first, &second)| [first, second]).collect()
}

fn scored_above(threshold: f64, corpus: &Filtered, passes: u32) -> Result<HashSet<[u32; 2]>> {
    let (mut distinct, mut frequent) = (corpus.is_kept.iter().filter(|&&is_kept| is_kept).count(), Vec::new());
    for pass in 0..passes {
        let (mut counts, mut before) = (HashMap::<[u32; 2], u64>::default(), None);
        corpus.walk(|event| {
            match event {
                Event::Term(term) => {
                    if let Some(first) = before.replace(term).filter(|first| first % passes == pass) {
                        *counts.entry([first, term]).or_default() += 1;
                    }
                }
                Event::Start(_) => before = None,
                Event::Triple(_) => {}
            }
            Ok(())
        })?;
        distinct += counts.len();
        frequent.extend(counts.into_iter().filter(|&(_, count)| count > DISCOUNT));
    }
    let frequency = |term: u32| corpus.source.vocabulary.list.frequencies[term as usize] as f64;
    let score = |[a, b]: [u32; 2], count| (count - DISCOUNT) as f64 * distinct as f64 / (frequency(a) * frequency(b));
    Ok(frequent.into_iter().filter(|&(pair, count)| score(pair, count) > threshold).map(|(pair, _)| pair).collect())
}
