//! How the graph grows: what becomes of a task once the jobs that it waited for are done.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_semantics::count::{Stripe, Window};

use crate::key::JobKey;
use crate::task::{Basis, Gathering, Job, Rows, Task, Text};
use crate::work::{Output, StoredText, StoredVocabulary, Work};

const MERGE_FAN_IN: usize = 16;
const CHUNKS_A_TALLY: usize = 8;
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
    let resolution = resolve_unchecked(task, label, outputs)?;
    // A job of any other stage could change the task's output and leave its key as it is.
    let is_in_key = |job: &Job| {
        let stages = job.task.added_stages().iter().copied().chain([job.task.stage()]);
        stages.into_iter().all(|stage| task.added_stages().contains(&stage))
    };
    match &resolution {
        Resolution::Needs(jobs) if !jobs.iter().all(is_in_key) => None,
        _ => Some(resolution),
    }
}

fn resolve_unchecked(task: &Task, label: &str, outputs: &HashMap<JobKey, Output>) -> Option<Resolution> {
    let blob = |key: &JobKey| outputs.get(key)?.blobs().into_iter().exactly_one().ok().cloned();
    let chunks_of = |key: &JobKey| match outputs.get(key)? {
        Output::Chunks(chunks) => Some(chunks.as_slice()),
        _ => None,
    };
    let blobs = |keys: &[JobKey]| keys.iter().map(blob).collect::<Option<Vec<_>>>();
    let placed = |files: &[JobKey]| {
        let mut chunks = Vec::new();
        for file in files {
            chunks.extend(chunks_of(file)?.iter().enumerate().map(|(place, chunk)| (*file, place, chunk)));
        }
        Some(chunks)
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
        &Task::Vocabulary { ref files, terms, max_tokens } => {
            let chunks = placed(files)?;
            let tallied = to_tally(chunks.iter().map(|(.., chunk)| chunk.length), max_tokens);
            let leaves = chunks[..tallied].chunks(CHUNKS_A_TALLY).map(|chunks| Task::Tally {
                terms,
                chunks: chunks.iter().map(|&(file, place, _)| (file, place)).collect(),
                parts: Vec::new(),
            });
            let (jobs, last) = tree(leaves, |parts| Task::Tally { terms, chunks: Vec::new(), parts }, label);
            let Some(parts) = blobs(&last) else { return Some(Resolution::Needs(jobs)) };
            let tallied_segments = chunks[..tallied].iter().map(|(.., chunk)| chunk.segments).sum();
            let chunks = chunks[tallied..].iter().map(|&(.., chunk)| chunk.clone()).collect();
            Work::Vocabulary { terms, max_tokens, parts, tallied, tallied_segments, chunks }
        }
        Task::Tally { terms, chunks, parts } => {
            let chunks = chunks.iter().map(|(file, place)| chunks_of(file)?.get(*place).cloned());
            Work::Tally { terms: *terms, parts: blobs(parts)?, chunks: chunks.collect::<Option<_>>()? }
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
        Task::Merge { parts } => Work::Merge { parts: blobs(parts)? },
        Task::Total { text, axes, window, shard_tokens } => {
            let (extents, mut chunks) = (&vocabulary_of(text)?.extents, placed(&text.files)?);
            chunks.truncate(extents.len());
            let count = |shard: Range<usize>| {
                let chunks = shard.map(|at| (chunks[at].0, chunks[at].1, extents[at])).collect();
                Task::Count { axes: *axes, window: *window, chunks }
            };
            let lengths = chunks.iter().map(|(.., chunk)| chunk.length).collect_vec();
            let leaves = shards(&lengths, *shard_tokens).into_iter().map(count);
            let (jobs, last) = tree(leaves, |parts| Task::Merge { parts }, label);
            match blobs(&last) {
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
fn shards(lengths: &[u64], most: u64) -> Vec<Range<usize>> {
    let total: u64 = lengths.iter().sum();
    let even = total.div_ceil(total.div_ceil(most.max(1)).max(1)).max(1);
    let (mut shards, mut before, mut last_shard) = (Vec::<Range<usize>>::new(), 0, None);
    for (place, length) in lengths.iter().enumerate() {
        // A chunk goes to the shard in which its middle lies.
        let shard = Some((before + length / 2) / even);
        match shards.last_mut() {
            Some(last) if shard == last_shard => last.end = place + 1,
            _ => shards.push(place..place + 1),
        }
        (before, last_shard) = (before + length, shard);
    }
    shards
}

/// How many of a corpus's first chunks get jobs of their own. Few are quicker in the vocabulary's job.
fn to_tally(lengths: impl Iterator<Item = u64>, max_tokens: Option<u64>) -> usize {
    let ends = lengths.scan(0u64, |end, length| {
        *end = end.saturating_add(length);
        Some(*end)
    });
    let whole = ends.take_while(|&end| max_tokens.is_none_or(|most| end <= most)).count();
    if whole > 2 * CHUNKS_A_TALLY { whole } else { 0 }
}

/// Some jobs with the merges above them, and the keys of the level that is small enough for one last merge.
fn tree(
    leaves: impl Iterator<Item = Task>,
    merge: impl Fn(Vec<JobKey>) -> Task,
    label: &str,
) -> (Vec<Job>, Vec<JobKey>) {
    let mut jobs = leaves.map(|task| Job::new(task, label)).collect_vec();
    let mut level = jobs.iter().map(|job| job.key).collect_vec();
    while level.len() > MERGE_FAN_IN {
        let merges = level.chunks(MERGE_FAN_IN).map(|parts| Job::new(merge(parts.to_vec()), label)).collect_vec();
        level = merges.iter().map(|job| job.key).collect();
        jobs.extend(merges);
    }
    (jobs, level)
}

#[cfg(test)]
mod tests {
    use super::{shards, to_tally};

    #[test]
    fn only_many_chunks_that_max_tokens_cannot_cut_are_tallied() {
        let tallied = |chunks, max_tokens| to_tally(std::iter::repeat_n(10, chunks), max_tokens);
        assert_eq!([tallied(16, None), tallied(17, None), tallied(99, Some(160))], [0, 17, 0]);
        assert_eq!([tallied(99, Some(199)), tallied(99, Some(200)), tallied(20, Some(999))], [19, 20, 20]);
    }

    #[test]
    fn shards_are_even_and_hold_every_chunk_once() {
        assert_eq!(shards(&[2; 10], 16), [0..5, 5..10]);
        assert_eq!(shards(&[4, 4, 4, 4, 1, 1, 1, 1], 8), [0..2, 2..3, 3..8]);
        assert_eq!(shards(&[1, 1], 100).len(), 1);
    }
}
