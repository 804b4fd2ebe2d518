//! How the graph grows: what becomes of a task once the jobs that it waited for are done.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_semantics::count::{Extent, Window};

use crate::blob::Blob;
use crate::key::JobKey;
use crate::task::{Job, Task};
use crate::work::{Output, StoredChunk, Work};

const MERGE_FAN_IN: usize = 16;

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
    let blob = |key: &JobKey| match outputs.get(key)? {
        Output::Vocabulary { blob, .. } | Output::Axes(blob) | Output::Counts(blob) => Some(blob.clone()),
        Output::Chunks(_) | Output::Nothing => None,
    };
    let chunks_of = |key: &JobKey| match outputs.get(key)? {
        Output::Chunks(chunks) => Some(chunks.as_slice()),
        _ => None,
    };
    Some(Resolution::Ready(match task {
        Task::Ingest(ingest) => Work::Ingest(ingest.clone()),
        Task::Vocabulary { files, terms, max_tokens } => {
            let chunks = files.iter().map(chunks_of).collect::<Option<Vec<_>>>()?.concat();
            Work::Vocabulary { chunks, terms: *terms, max_tokens: *max_tokens }
        }
        Task::Axes { vocabulary, dimensionality, datasets } => {
            Work::Axes { vocabulary: blob(vocabulary)?, dimensionality: *dimensionality, datasets: datasets.clone() }
        }
        Task::Count { axes, window, chunks } => {
            let chunks =
                chunks.iter().map(|(file, place, extent)| Some((chunks_of(file)?.get(*place)?.clone(), *extent)));
            Work::Count { axes: blob(axes)?, window: *window, chunks: chunks.collect::<Option<_>>()? }
        }
        Task::Merge { parts } => Work::Merge { parts: parts.iter().map(blob).collect::<Option<_>>()? },
        Task::Total { files, vocabulary, axes, window, shard_tokens } => {
            let Output::Vocabulary { extents, .. } = outputs.get(vocabulary)? else { return None };
            let mut chunks = Vec::new();
            for file in files {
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
        Task::Score { axes, counts, scoring } => {
            Work::Score { axes: blob(axes)?, counts: blob(counts)?, scoring: scoring.clone() }
        }
        #[cfg(feature = "drills")]
        Task::Drill(drill) => Work::Drill(drill.clone()),
    }))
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

/// A generous guess at the bytes that a job needs, from the sizes of its inputs.
pub fn memory(work: &Work) -> u64 {
    const BASE: u64 = 48 << 20;
    let stored = |chunk: &StoredChunk| chunk.lexicon.size() + chunk.tokens.size();
    BASE + match work {
        Work::Ingest(ingest) => (32 * u64::from(ingest.chunk_tokens)).min(400 * ingest.file.size()),
        Work::Vocabulary { chunks, .. } => {
            // Distinct terms grow more slowly than the text does (Heaps's law).
            let sizes = chunks.iter().map(|chunk| chunk.lexicon.size());
            let (largest, all) = (sizes.clone().max().unwrap_or(0).max(1) as f64, sizes.sum::<u64>() as f64);
            (8.0 * largest * (all / largest).powf(0.7)) as u64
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
        Work::Score { axes, counts, scoring } => {
            4 * axes.size() + 14 * counts.size() + scoring.dataset.size() * (16 + 2 * scoring.spaces.len() as u64)
        }
        #[cfg(feature = "drills")]
        Work::Drill(drill) => return drill.memory,
    }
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
