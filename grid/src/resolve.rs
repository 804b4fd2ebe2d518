//! How the graph grows: what becomes of a task once the jobs that it waited for are done.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_semantics::count::{Extent, Stripe, Window};

use crate::key::JobKey;
use crate::task::{Basis, Gathering, Job, Rows, Task, Text};
use crate::work::{Output, StoredText, StoredVocabulary, Work};

const MERGE_FAN_IN: usize = 16;
const CELLS_A_STRIPE: f64 = 128e6;
const MOST_STRIPES: u64 = 1024;

#[derive(Debug)]
pub enum Resolution {
    Ready(Work),
    /// It waits for these too. Each comes after its own inputs.
    Needs(Vec<Job>),
    /// There is nothing to compute.
    Done(Output),
}

/// `None` if an input's output is absent or of the wrong kind.
pub fn resolve(task: &Task, label: &str, outputs: &HashMap<JobKey, Output>) -> Option<Resolution> {
    let blob = |key: &JobKey| outputs.get(key)?.blobs().into_iter().exactly_one().ok().cloned();
    let chunks_of = |key: &JobKey| match outputs.get(key)? {
        Output::Chunks(chunks) => Some(chunks.as_slice()),
        _ => None,
    };
    let vocabulary_of = |text: &Text| match outputs.get(&text.vocabulary)? {
        Output::Vocabulary(vocabulary) => Some(vocabulary),
        _ => None,
    };
    let stored = |text: &Text| {
        let (mut chunks, vocabulary) =
            (text.files.iter().map(chunks_of).collect::<Option<Vec<_>>>()?.concat(), vocabulary_of(text)?);
        chunks.truncate(vocabulary.extents.len());
        Some(StoredText { chunks, vocabulary: vocabulary.clone() })
    };
    Some(Resolution::Ready(match task {
        Task::Ingest(ingest) => Work::Ingest(ingest.clone()),
        Task::Vocabulary { files, terms, max_tokens } => {
            let chunks = files.iter().map(chunks_of).collect::<Option<Vec<_>>>()?.concat();
            Work::Vocabulary { chunks, terms: *terms, max_tokens: *max_tokens }
        }
        Task::Axes { vocabulary, dimensionality, rows } => {
            Work::Axes { vocabulary: blob(vocabulary)?, dimensionality: *dimensionality, rows: rows.clone() }
        }
        Task::Prepare { text, preparation, chunk_tokens } => {
            Work::Prepare { text: stored(text)?, preparation: preparation.clone(), chunk_tokens: *chunk_tokens }
        }
        Task::Count { axes, window, chunks } => {
            let chunks =
                chunks.iter().map(|(file, place, extent)| Some((chunks_of(file)?.get(*place)?.clone(), *extent)));
            Work::Count { axes: blob(axes)?, window: *window, chunks: chunks.collect::<Option<_>>()? }
        }
        Task::Merge { parts } => Work::Merge { parts: parts.iter().map(blob).collect::<Option<_>>()? },
        Task::Total { text, axes, window, shard_tokens } => {
            let (extents, mut chunks) = (&vocabulary_of(text)?.extents, Vec::new());
            for file in &text.files {
                chunks.extend(chunks_of(file)?.iter().enumerate().map(|(place, chunk)| (*file, place, chunk)));
            }
            chunks.truncate(extents.len());
            let shard =
                |range: std::ops::Range<usize>| range.map(|at| (chunks[at].0, chunks[at].1, extents[at])).collect();
            let lengths = chunks.iter().map(|(.., chunk)| chunk.length).collect_vec();
            let (jobs, last) = tree(shards(&lengths, *shard_tokens).into_iter().map(shard), *axes, *window, label);
            match last.iter().map(blob).collect::<Option<Vec<_>>>() {
                None => return Some(Resolution::Needs(jobs)),
                Some(parts) if parts.len() == 1 => {
                    return Some(Resolution::Done(Output::Counts(parts.into_iter().next()?)));
                }
                Some(parts) => Work::Merge { parts },
            }
        }
        &Task::Stripes { ref text, rows, dimensionality, window, shard_tokens } => {
            let (mut jobs, mut totals) = (Vec::new(), Vec::new());
            for stripe in stripes(vocabulary_of(text)?, rows, dimensionality, window) {
                let axes = Job::new(
                    Task::Axes { vocabulary: text.vocabulary, dimensionality, rows: Rows::Stripe(stripe) },
                    label,
                );
                let total = Job::new(Task::Total { text: text.clone(), axes: axes.key, window, shard_tokens }, label);
                totals.push(blob(&total.key));
                jobs.extend([axes, total]);
            }
            let totals: Option<_> = totals.into_iter().collect();
            return Some(totals.map_or(Resolution::Needs(jobs), |totals| Resolution::Done(Output::Stripes(totals))));
        }
        Task::Train { text, sgns, .. } => Work::Train { text: stored(text)?, sgns: *sgns },
        Task::Reduce { vocabulary, stripes, rows, svd } => {
            let Output::Stripes(stripes) = outputs.get(stripes)? else { return None };
            Work::Reduce { vocabulary: blob(vocabulary)?, stripes: stripes.clone(), rows: *rows, svd: *svd }
        }
        Task::Vectors(gathering) => Work::Vectors(match gathering {
            Gathering::File { file, datasets } => Gathering::File { file: file.clone(), datasets: datasets.clone() },
            Gathering::Trained { model, axes } => Gathering::Trained { model: blob(model)?, axes: blob(axes)? },
            Gathering::Projected { factors, axes, counts } => {
                Gathering::Projected { factors: blob(factors)?, axes: blob(axes)?, counts: blob(counts)? }
            }
        }),
        Task::Score { basis, scoring } => {
            let basis = match basis {
                Basis::Counts { axes, counts, radius } => {
                    Basis::Counts { axes: blob(axes)?, counts: blob(counts)?, radius: *radius }
                }
                Basis::Dense(vectors) => Basis::Dense(blob(vectors)?),
            };
            Work::Score { basis, scoring: scoring.clone() }
        }
        #[cfg(feature = "drills")]
        Task::Drill(drill) => Work::Drill(drill.clone()),
    }))
}

/// As few as keep to about [`CELLS_A_STRIPE`] each, as every stripe is a pass over the corpus.
fn stripes(
    vocabulary: &StoredVocabulary,
    rows: u64,
    dimensionality: u32,
    window: Window,
) -> impl Iterator<Item = Stripe> {
    let (rows, contexts) = (rows.min(vocabulary.terms), vocabulary.terms.min(dimensionality.into()));
    // Distinct pairs grow more slowly than the text does (Heaps's law).
    let pairs = 2.5 * (2.0 * f64::from(window.radius) * vocabulary.tokens as f64).powf(0.86);
    let of = ((pairs.min(rows as f64 * contexts as f64) / CELLS_A_STRIPE) as u64 + 1).min(rows.clamp(1, MOST_STRIPES))
        as u32;
    (0..of).map(move |first| Stripe { rows, first, of })
}

/// Runs of chunks of about equal length, as few as keep to about `most` tokens each.
fn shards(lengths: &[u64], most: u64) -> Vec<std::ops::Range<usize>> {
    let total: u64 = lengths.iter().sum();
    let even = total.div_ceil(total.div_ceil(most.max(1)).max(1)).max(1);
    let middles =
        lengths.iter().scan(0, |before, length| Some(std::mem::replace(before, *before + length) + length / 2));
    let sizes = middles.map(|middle| middle / even).dedup_with_count().map(|(size, _)| size);
    sizes.scan(0, |start, size| Some(std::mem::replace(start, *start + size)..*start)).collect()
}

/// The count jobs with the merges above them, and the keys of the level that is small enough for one last merge.
fn tree(
    shards: impl Iterator<Item = Vec<(JobKey, usize, Extent)>>,
    axes: JobKey,
    window: Window,
    label: &str,
) -> (Vec<Job>, Vec<JobKey>) {
    let mut jobs = shards.map(|chunks| Job::new(Task::Count { axes, window, chunks }, label)).collect_vec();
    let mut level = jobs.iter().map(|job| job.key).collect_vec();
    while level.len() > MERGE_FAN_IN {
        let merges = level
            .chunks(MERGE_FAN_IN)
            .map(|parts| Job::new(Task::Merge { parts: parts.to_vec() }, label))
            .collect_vec();
        level = merges.iter().map(|job| job.key).collect();
        jobs.extend(merges);
    }
    (jobs, level)
}

#[cfg(test)]
mod tests {
    use super::shards;

    #[test]
    fn shards_are_even_and_hold_every_chunk_once() {
        assert_eq!(shards(&[2; 10], 16), [0..5, 5..10]);
        assert_eq!(shards(&[4, 4, 4, 4, 1, 1, 1, 1], 8), [0..2, 2..3, 3..8]);
        assert_eq!(shards(&[1, 1], 100).len(), 1);
    }
}
