//! Counts the co-occurrences in one shard, which is a few chunks of a corpus.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::count::{Extent, Labels, Shard, Window};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blob};
use crate::memory;
use crate::text::{StoredChunk, chunk_at};

#[derive(Serialize, Deserialize)]
pub struct Count {
    #[serde(rename = "axes")]
    pub labels: JobKey,
    pub window: Window,
    /// Each is a file's job, a place among its chunks, and how much of that chunk counts.
    pub chunks: Vec<(JobKey, usize, Extent)>,
}

#[derive(Serialize, Deserialize)]
pub struct CountWork {
    #[serde(rename = "axes")]
    pub labels: Blob,
    pub window: Window,
    pub chunks: Vec<(StoredChunk, Extent)>,
}

impl JobKind for Count {
    const NAME: &str = "count";
    const STAGE: Stage = Stage::new("count", 1, Gives::Repeatable);
    type Work = CountWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.chunks.iter().map(|&(file, ..)| file).chain([self.labels]).collect()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<CountWork>> {
        let mut chunks = Vec::new();
        for (file, place, extent) in &self.chunks {
            chunks.push((chunk_at(outputs, file, *place)?, *extent));
        }
        Some(Resolution::Ready(CountWork { labels: blob(outputs, &self.labels)?, window: self.window, chunks }))
    }
}

impl Work for CountWork {
    const NAME: &str = "count";
    type Error = Fault;

    fn needs(&self) -> Needs {
        let chunks = || self.chunks.iter().map(|(chunk, _)| chunk);
        let tokens: u64 = chunks().map(|chunk| chunk.length).sum();
        let largest = chunks().map(|chunk| chunk.lexicon.size() + chunk.tokens.size()).max().unwrap_or(0);
        let first = chunks().next().map(|chunk| &chunk.tokens);
        memory::any_threads(12 * self.labels.size() + 24 * tokens + 6 * largest).near(first)
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let labels: Labels = host.input.read(&self.labels)?;
        let mut shard = Shard::new(&labels, self.window)?;
        shard.reserve(&self.chunks.iter().map(|(chunk, _)| chunk.length).collect::<Vec<_>>());
        for (chunk, extent) in &self.chunks {
            shard.add(&chunk.read(&host.input)?, *extent)?;
        }
        Ok(Output::new("counts", &host.write(&shard.count(&host.stop())?)?))
    }
}
