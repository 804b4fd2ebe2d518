//! Reads a shard once, and counts it for several windows, directions and decays.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::context::{ContextSpec, Counting};
use semsweep_semantics::count::{Boundary, Labels};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blob};
use crate::count::{self, Count, read_shard};
use crate::features::MORE_MODELS;
use crate::shards::{ShardPlaces, StoredShard, stored_shard};

/// Its output has a table of counts for each window.
#[derive(Serialize, Deserialize)]
pub struct CountWindows<T = JobKey, Chunks = ShardPlaces> {
    pub labels: T,
    pub windows: Vec<ContextSpec>,
    pub boundary: Boundary,
    pub chunks: Chunks,
}

impl JobKind for CountWindows {
    const NAME: &str = "count windows";
    const STAGE: Stage = Count::STAGE;
    type Work = CountWindows<Blob, StoredShard>;

    fn inputs(&self) -> Vec<JobKey> {
        self.chunks.iter().map(|&(file, ..)| file).chain([self.labels]).collect()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<Self::Work>> {
        let (labels, chunks) = (blob(outputs, &self.labels)?, stored_shard(&self.chunks, outputs)?);
        Some(Resolution::Ready(CountWindows { labels, windows: self.windows.clone(), boundary: self.boundary, chunks }))
    }
}

impl Work for CountWindows<Blob, StoredShard> {
    const NAME: &str = "count windows";
    const FEATURES: &[&str] = &[MORE_MODELS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        count::needs(&self.labels, &self.chunks, false)
    }

    fn run(&self, host: &Host) -> Result<Output> {
        // Windows are ordered by their radius first.
        let widest = self.windows.iter().copied().max().unwrap_or(ContextSpec::window(0));
        let labels: Labels = host.input.read(&self.labels)?;
        let shard =
            read_shard(&labels, Counting { context: widest, boundary: self.boundary }, &self.chunks, &host.input)?;
        let (stop, mut tables) = (host.stop(), Vec::new());
        for &window in &self.windows {
            tables.push(host.write(&shard.count_in(window, &stop)?)?);
        }
        Ok(Output::new("counts", &tables))
    }
}
