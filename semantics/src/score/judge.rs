//! Spearman's rho and relevant@3.

use itertools::Itertools;

use super::moments::DROPPED_BITS;
use super::trial::TrialItem;
use crate::dataset::Metric;

/// Holds similarities against the judgements of some of a [`Trial`](super::Trial)'s items.
pub struct Judge(Judgements);

enum Judgements {
    /// The items' places among the similarities, and their ratings' ranks less the mean rank.
    Ranked { places: Vec<u32>, centred: Vec<f64>, spread: f64 },
    /// For each query, its number, its documents' places and whether each is relevant.
    Queries(Vec<(usize, Vec<(usize, bool)>)>),
}

/// Ranks from 1, with ties given their average.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let order: Vec<usize> = (0..values.len()).sorted_by(|&a, &b| values[a].total_cmp(&values[b])).collect();
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        for &place in tied {
            ranks[place] = below as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        below += tied.len();
    }
    ranks
}

impl Judge {
    pub(super) fn new(metric: Metric, mut items: Vec<(usize, TrialItem)>) -> Self {
        Self(match metric {
            Metric::Spearman => {
                let mean = (items.len() + 1) as f64 / 2.0;
                let ratings = items.iter().map(|(_, item)| item.rating).collect_vec();
                let centred = ranks(&ratings).into_iter().map(|rank| rank - mean).collect_vec();
                let (places, spread) =
                    (items.iter().map(|&(place, _)| place as u32).collect(), centred.iter().map(|c| c * c).sum());
                Judgements::Ranked { places, centred, spread }
            }
            Metric::RelevantAt3 => {
                items.sort_by_key(|(_, item)| item.group);
                let queries = items.chunk_by(|a, b| a.1.group == b.1.group);
                let documents =
                    |query: &[(usize, TrialItem)]| query.iter().map(|&(place, item)| (place, item.relevant)).collect();
                Judgements::Queries(queries.map(|query| (query[0].1.group, documents(query))).collect())
            }
        })
    }

    /// `similarities` are a [`Scorer`](super::Scorer)'s, so rounded to 24 bits, and one for each of the trial's items.
    pub fn score(&self, similarities: &[f64]) -> Option<f64> {
        if !similarities.iter().fold(true, |all, similarity| all & similarity.is_finite()) {
            return None;
        }
        match &self.0 {
            Judgements::Ranked { places, centred, spread } => spearman(similarities, places, centred, *spread),
            Judgements::Queries(queries) if queries.is_empty() => None,
            Judgements::Queries(queries) => queries
                .iter()
                .map(|(_, documents)| hit(similarities, documents))
                .sum::<Option<f64>>()
                .map(|hits| hits / queries.len() as f64),
        }
    }

    /// Each query's number and its own relevant@3. A rated dataset has no queries.
    pub fn by_query(&self, similarities: &[f64]) -> Vec<(usize, f64)> {
        match &self.0 {
            Judgements::Ranked { .. } => Vec::new(),
            Judgements::Queries(queries) => {
                queries.iter().filter_map(|(query, documents)| Some((*query, hit(similarities, documents)?))).collect()
            }
        }
    }
}

fn spearman(similarities: &[f64], places: &[u32], centred: &[f64], spread: f64) -> Option<f64> {
    if places.last().is_some_and(|&last| last as usize >= similarities.len()) {
        return None;
    }
    // Rounding leaves a similarity's low bits free for its item, so that plain integers are sorted.
    const ITEM: u64 = (1 << DROPPED_BITS) - 1;
    let key = |(item, &place): (usize, &u32)| {
        let bits = (similarities[place as usize] + 0.0).to_bits();
        let ordered = bits ^ ((bits as i64 >> 63) as u64 | 1 << 63);
        ordered & !ITEM | item as u64
    };
    let mut keys: Vec<u64> = places.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    let (mut agreement, mut own_spread, mut below) = (0.0, 0.0, keys.len() as f64 / -2.0);
    for tied in keys.chunk_by(|a, b| a ^ b <= ITEM) {
        let size = tied.len() as u32 as f64;
        let rank = below + size / 2.0;
        agreement += rank * tied.iter().map(|key| centred[(key & ITEM) as usize]).sum::<f64>();
        own_spread += size * rank * rank;
        below += size;
    }
    (own_spread > 0.0 && spread > 0.0).then(|| agreement / (own_spread * spread).sqrt())
}

/// The chance that a relevant document is among the top three, when ties fall in random order.
fn hit(similarities: &[f64], documents: &[(usize, bool)]) -> Option<f64> {
    let mut top = [f64::NEG_INFINITY; 3];
    for &(place, _) in documents {
        let mut similarity = *similarities.get(place)?;
        for kept in &mut top {
            (*kept, similarity) = if similarity > *kept { (similarity, *kept) } else { (*kept, similarity) };
        }
    }
    let places = documents.len().min(3);
    let (mut above, mut tied, mut tied_irrelevant, mut found) = (0, 0, 0, false);
    for &(place, relevant) in documents {
        let (is_above, is_tied) = (similarities[place] > top[places - 1], similarities[place] == top[places - 1]);
        found |= is_above & relevant;
        above += usize::from(is_above);
        tied += usize::from(is_tied);
        tied_irrelevant += usize::from(is_tied & !relevant);
    }
    let miss = (0..places - above).map(|taken| tied_irrelevant.saturating_sub(taken) as f64 / (tied - taken) as f64);
    Some(if found { 1.0 } else { 1.0 - miss.product::<f64>() })
}
