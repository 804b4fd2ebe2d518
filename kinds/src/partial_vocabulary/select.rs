//! Adds up one partition of a corpus's terms, and keeps those that the labels may need.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Failure, Host, JobKind, Needs, Output, Outputs, Reader, Resolution, Stage, Work};
use semsweep_semantics::count::FrequencyList;
use serde::{Deserialize, Serialize};

use super::scatter::Scattered;
use crate::artifacts::{Compute, Fault, Result};
use crate::features::PARTITIONS;
use crate::frequencies::{self, Frequencies};
use crate::labels::DatasetWords;
use crate::memory;

/// More than a corpus's summary shows.
const TERMS_FOR_SUMMARY: usize = 100;

/// What the labels are chosen from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Wanted {
    pub contexts: u32,
    pub datasets: Vec<DatasetWords>,
}

impl Wanted {
    pub(super) fn uploads(&self) -> Vec<&Blob> {
        self.datasets.iter().map(|words| &words.dataset).collect()
    }

    pub(super) fn memory(&self) -> u64 {
        DatasetWords::memory(&self.datasets)
    }

    /// A term that is among the corpus's most frequent is among its partition's too, so none that is needed is lost.
    pub(super) fn select(&self, list: &FrequencyList, input: &Reader) -> Result<FrequencyList> {
        let [words, _] = DatasetWords::read_all(&self.datasets, input)?;
        let candidates = DatasetWords::most_candidates(&self.datasets) as usize;
        Ok(list.select(&words, candidates.max(TERMS_FOR_SUMMARY), self.contexts as usize))
    }
}

/// `T` is a job that scattered some chunks, or its list for this partition.
#[derive(Serialize, Deserialize)]
pub struct Select<T = JobKey> {
    pub(super) parts: Vec<T>,
    pub(super) partition: usize,
    pub(super) wanted: Wanted,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Selected {
    pub list: Blob,
    /// Of the whole partition.
    pub terms: u64,
    pub tokens: u64,
}

impl JobKind for Select {
    const NAME: &str = "select terms";
    const STAGE: Stage = Frequencies::STAGE;
    type Work = Select<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        self.parts.clone()
    }

    fn uploads(&self) -> Vec<&Blob> {
        self.wanted.uploads()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<Self::Work>> {
        let list = |part| outputs.get::<Scattered>(part)?.lists.get(self.partition).cloned();
        let parts = self.parts.iter().map(list).collect::<Option<_>>()?;
        Some(Resolution::Ready(Select { parts, partition: self.partition, wanted: self.wanted.clone() }))
    }
}

impl Work for Select<Blob> {
    const NAME: &str = "select terms";
    const FEATURES: &[&str] = &[PARTITIONS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        memory::any_threads(8 * memory::merged(self.parts.iter()) + self.wanted.memory()).with_feature(Some(PARTITIONS))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        host.input.announce(self.parts.iter().chain(self.wanted.uploads()));
        let all =
            frequencies::merge(&self.parts, &host.input)?.ok_or_else(|| Failure::Other("there is no part".into()))?;
        let list = host.write(&self.wanted.select(&all, &host.input)?)?;
        Ok(Output::new("selected", &Selected { list, terms: all.size() as u64, tokens: all.tokens() }))
    }
}
