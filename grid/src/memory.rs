use crate::blob::Blob;
use crate::task::{Basis, Gathering};
use crate::work::{StoredChunk, StoredText, Work};

/// What any job takes: its threads, and the pieces that it is reading and sending.
pub const BASE: u64 = 48 << 20;

/// A generous guess at the bytes that a job needs, from the sizes of its inputs.
pub fn memory(work: &Work) -> u64 {
    let stored = |chunk: &StoredChunk| chunk.lexicon.size() + chunk.tokens.size();
    let own = match work {
        Work::Ingest(ingest) => (32 * u64::from(ingest.chunk_tokens)).min(400 * ingest.file.size()),
        Work::Vocabulary { parts, chunks, .. } | Work::Tally { parts, chunks, .. } => {
            (8.0 * merged(chunks.iter().map(|chunk| &chunk.lexicon)) + 8.0 * merged(parts.iter())) as u64
        }
        Work::Axes { vocabulary, .. } => 6 * vocabulary.size(),
        Work::Count { axes, chunks, .. } => {
            let (tokens, largest) = (
                chunks.iter().map(|(chunk, _)| chunk.length).sum::<u64>(),
                chunks.iter().map(|(chunk, _)| stored(chunk)).max(),
            );
            12 * axes.size() + 24 * tokens + 6 * largest.unwrap_or(0)
        }
        Work::Merge { parts } => {
            let sizes = parts.iter().map(Blob::size);
            3 * sizes.clone().max().unwrap_or(0) + 2 * sizes.sum::<u64>()
        }
        Work::Prepare { text, preparation, chunk_tokens } => {
            // Both the chunk that it writes and its table of pairs ask for more if they need it, one after the other.
            let pairs = if preparation.collocations.is_some() { (16 * text.vocabulary.tokens).min(1 << 27) } else { 0 };
            reading(text) + pairs.max(32 * text.vocabulary.tokens.min((*chunk_tokens).into()))
        }
        Work::Train { text, sgns } => {
            // The share of terms that occur n times or more falls a little more slowly than 1 / n (Zipf's law).
            let rows = text.vocabulary.terms as f64 / (sgns.min_count as f64).powf(0.7);
            // Two matrices, and their bytes while the state is saved.
            reading(text).saturating_add((rows * (20.0 * f64::from(sgns.dimensionality) + 300.0)) as u64)
        }
        Work::Reduce { vocabulary, stripes, svd, .. } => {
            let contexts = u64::from(svd.space.dimensionality).min(vocabulary.size() / 4);
            6 * vocabulary.size()
                + 8 * stripes.iter().map(Blob::size).sum::<u64>()
                + 64 * contexts * contexts.min(u64::from(svd.rank) + 16)
        }
        Work::Vectors(Gathering::File { file, datasets }) => {
            (2000 * datasets.iter().map(|needed| needed.dataset.size()).sum::<u64>()).min(8 * file.size())
        }
        Work::Vectors(Gathering::Trained { model, axes }) => 3 * model.size() + 4 * axes.size(),
        Work::Vectors(Gathering::Projected { factors, axes, counts }) => {
            2 * factors.size() + 4 * axes.size() + 6 * counts.size()
        }
        Work::Score { basis, scoring } => {
            let rows = match basis {
                Basis::Counts { axes, counts, .. } => 4 * axes.size() + 14 * counts.size(),
                Basis::Dense(vectors) => 10 * vectors.size(),
            };
            rows + scoring.dataset.size() * (16 + 2 * scoring.spaces.len() as u64)
        }
        #[cfg(feature = "drills")]
        Work::Drill(drill) => return drill.memory,
    };
    BASE.saturating_add(own)
}

/// Distinct terms grow more slowly than the text does (Heaps's law).
fn merged<'a>(lists: impl Iterator<Item = &'a Blob> + Clone) -> f64 {
    let sizes = lists.map(Blob::size);
    let (largest, all) = (sizes.clone().max().unwrap_or(0).max(1) as f64, sizes.sum::<u64>() as f64);
    largest * (all / largest).powf(0.7)
}

/// For a vocabulary with its index, and one chunk at a time.
pub fn reading(text: &StoredText) -> u64 {
    let longest = text.chunks.iter().map(|chunk| chunk.length).max().unwrap_or(0);
    6 * text.vocabulary.blob.size() + 64 * text.vocabulary.terms + 24 * longest
}
