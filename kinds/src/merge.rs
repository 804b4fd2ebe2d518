//! Adds up the counts of some shards.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::count::Counts;
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blobs};
use crate::memory;

/// `T` is the job that makes a part, or what it made.
#[derive(Serialize, Deserialize)]
pub struct Merge<T = JobKey> {
    pub parts: Vec<T>,
}

impl JobKind for Merge {
    const NAME: &str = "merge";
    const STAGE: Stage = Stage::new("merge", 1, Gives::Repeatable);
    type Work = Merge<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        self.parts.clone()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<Merge<Blob>>> {
        Some(Resolution::Ready(Merge { parts: blobs(outputs, &self.parts)? }))
    }
}

impl Work for Merge<Blob> {
    const NAME: &str = "merge";
    type Error = Fault;

    fn needs(&self) -> Needs {
        let sizes = self.parts.iter().map(Blob::size);
        memory::any_threads(3 * sizes.clone().max().unwrap_or(0) + 2 * sizes.sum::<u64>()).near(self.parts.first())
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let parts: Vec<Counts> = self.parts.iter().map(|part| host.input.read(part)).collect::<Result<_>>()?;
        Ok(Output::new("counts", &host.write(&Counts::sum(&parts)?)?))
    }
}
