//! Counts the co-occurrences in one shard, which is a few chunks of a corpus.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Reader, Resolution, Stage, Work};
use semsweep_semantics::context::Counting;
use semsweep_semantics::count::{Labels, Shard};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blob};
use crate::features::{MORE_MODELS, more_models_if};
use crate::memory;
use crate::shards::{ShardPlaces, StoredShard, stored_shard};

#[derive(Serialize, Deserialize)]
pub struct Count {
    #[serde(rename = "axes")]
    pub labels: JobKey,
    #[serde(rename = "window")]
    pub counting: Counting,
    pub chunks: ShardPlaces,
}

#[derive(Serialize, Deserialize)]
pub struct CountWork {
    #[serde(rename = "axes")]
    pub labels: Blob,
    #[serde(rename = "window")]
    pub counting: Counting,
    pub chunks: StoredShard,
}

impl JobKind for Count {
    const NAME: &str = "count";
    const STAGE: Stage = Stage::new("count", 1, Gives::Repeatable);
    type Work = CountWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.chunks.iter().map(|&(file, ..)| file).chain([self.labels]).collect()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<CountWork>> {
        let (labels, chunks) = (blob(outputs, &self.labels)?, stored_shard(&self.chunks, outputs)?);
        Some(Resolution::Ready(CountWork { labels, counting: self.counting, chunks }))
    }
}

impl Work for CountWork {
    const NAME: &str = "count";
    const FEATURES: &[&str] = &[MORE_MODELS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        needs(&self.labels, &self.chunks, self.counting.context.plain_window().is_some())
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let labels: Labels = host.input.read(&self.labels)?;
        let shard = read_shard(&labels, self.counting, &self.chunks, &host.input)?;
        Ok(Output::new("counts", &host.write(&shard.count(&host.stop())?)?))
    }
}

pub(crate) fn needs(labels: &Blob, shard: &StoredShard, is_plain_window: bool) -> Needs {
    let chunks = || shard.iter().map(|(chunk, _)| chunk);
    let tokens: u64 = chunks().map(|chunk| chunk.length).sum();
    let largest = chunks().map(|chunk| chunk.lexicon.size() + chunk.tokens.size()).max().unwrap_or(0);
    // An arc is an event for each of its ends, and weighted counts take more bytes than plain ones.
    let bytes_a_token = if is_plain_window { 24 } else { 40 };
    memory::any_threads(12 * labels.size() + bytes_a_token * tokens + 6 * largest)
        .near(chunks().next().map(|chunk| &chunk.tokens))
        .with_feature(more_models_if(!is_plain_window))
}

pub(crate) fn read_shard<'a>(
    labels: &'a Labels,
    counting: Counting,
    chunks: &StoredShard,
    input: &Reader,
) -> Result<Shard<'a>> {
    input.announce(chunks.iter().flat_map(|(chunk, _)| [&chunk.lexicon, &chunk.tokens]));
    let mut shard = Shard::in_context(labels, counting.context, counting.boundary)?;
    shard.reserve(&chunks.iter().map(|(chunk, _)| chunk.length).collect::<Vec<_>>());
    for (chunk, extent) in chunks {
        shard.add(&chunk.read(input)?, *extent)?;
    }
    Ok(shard)
}
