//! A whole corpus's counts. Once the chunks are known, it splits into a count for each shard and a tree of merges.

use std::ops::Range;

use itertools::Itertools;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{JobKind, Output, Outputs, Resolution, Stage};
use semsweep_semantics::count::Window;
use serde::{Deserialize, Serialize};

use crate::artifacts::blobs;
use crate::count::Count;
use crate::merge::Merge;
use crate::text::{Text, chunks_of, vocabulary_of};
use crate::tree::tree;

#[derive(Serialize, Deserialize)]
pub struct Total {
    pub text: Text,
    #[serde(rename = "axes")]
    pub labels: JobKey,
    pub window: Window,
    pub shard_tokens: u64,
}

impl JobKind for Total {
    const NAME: &str = "total";
    const STAGE: Stage = <Merge>::STAGE;
    const SPLITS_INTO: &[Stage] = &[Count::STAGE, <Merge>::STAGE];
    type Work = Merge<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        [self.text.jobs(), vec![self.labels]].concat()
    }

    fn resolve(&self, label: &str, outputs: &Outputs) -> Option<Resolution<Merge<Blob>>> {
        let extents = &vocabulary_of(outputs, &self.text.vocabulary)?.extents;
        let mut chunks = chunks_of(outputs, &self.text.files)?;
        chunks.truncate(extents.len());
        let count = |shard: Range<usize>| {
            let chunks = shard.map(|at| (chunks[at].file, chunks[at].place, extents[at])).collect();
            Count { labels: self.labels, window: self.window, chunks }
        };
        let lengths = chunks.iter().map(|placed| placed.chunk.length).collect_vec();
        let (jobs, last) =
            tree(shards(&lengths, self.shard_tokens).into_iter().map(count), |parts| Merge { parts }, label);
        Some(match blobs(outputs, &last) {
            None => Resolution::Split(jobs),
            Some(parts) if parts.len() == 1 => Resolution::Done(Output::new("counts", &parts[0])),
            Some(parts) => Resolution::Ready(Merge { parts }),
        })
    }
}

/// Runs of chunks of about equal length, as few as keep to about `most` tokens each.
fn shards(lengths: &[u64], most: u64) -> Vec<Range<usize>> {
    let total: u64 = lengths.iter().sum();
    let shard_count = total.div_ceil(most.max(1)).max(1);
    let tokens_a_shard = total.div_ceil(shard_count).max(1);
    let mut shards: Vec<Range<usize>> = Vec::new();
    let (mut tokens_before, mut current) = (0, 0);
    for (place, length) in lengths.iter().enumerate() {
        // A chunk goes to the shard in which its middle lies.
        let shard = (tokens_before + length / 2) / tokens_a_shard;
        match shards.last_mut() {
            Some(last) if shard == current => last.end = place + 1,
            _ => shards.push(place..place + 1),
        }
        tokens_before += length;
        current = shard;
    }
    shards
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
