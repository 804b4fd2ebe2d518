//! Adds up the counts of some shards.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Reader, Resolution, Stage, Work};
use semsweep_semantics::count::Counts;
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result};
use crate::memory;

/// `T` is the job that makes a part, or what it made.
#[derive(Serialize, Deserialize)]
pub struct Merge<T = JobKey> {
    pub parts: Vec<T>,
    /// Which table to take from a job that counted several windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<usize>,
}

/// What a count or a merge made.
#[derive(Deserialize)]
#[serde(untagged)]
enum Tables {
    One(Blob),
    Several(Vec<Blob>),
}

/// A table of counts from each of some jobs.
pub(crate) fn tables(outputs: &Outputs, jobs: &[JobKey], table: Option<usize>) -> Option<Vec<Blob>> {
    let of_job = |job| match outputs.get(job)? {
        Tables::One(only) => Some(only.clone()),
        Tables::Several(all) => all.get(table?).cloned(),
    };
    jobs.iter().map(of_job).collect()
}

impl JobKind for Merge {
    const NAME: &str = "merge";
    const STAGE: Stage = Stage::new("merge", 1, Gives::Repeatable);
    type Work = Merge<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        self.parts.clone()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<Merge<Blob>>> {
        Some(Resolution::Ready(Merge { parts: tables(outputs, &self.parts, self.table)?, table: None }))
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
        Ok(Output::new("counts", &host.write(&self.sum(&host.input)?)?))
    }
}

impl Merge<Blob> {
    pub(crate) fn sum(&self, input: &Reader) -> Result<Counts> {
        input.announce(&self.parts);
        let parts: Vec<Counts> = self.parts.iter().map(|part| input.read(part)).collect::<Result<_>>()?;
        Ok(Counts::sum(&parts)?)
    }
}
