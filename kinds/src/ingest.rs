//! Parses one file of a corpus into chunks.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::corpus::{self, Reading};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, Result};
use crate::features::{MORE_CORPUS_FORMATS, MORE_MODELS, more_models_if};
use crate::memory;
use crate::text::store_chunks;

/// It reads no other job, so it is its own work.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ingest {
    pub file: Blob,
    pub reading: Reading,
    pub chunk_tokens: u32,
}

impl JobKind for Ingest {
    const NAME: &str = "ingest";
    const STAGE: Stage = Stage::new("ingest", 1, Gives::Repeatable).borrowing_files();
    type Work = Self;

    fn inputs(&self) -> Vec<JobKey> {
        Vec::new()
    }

    fn uploads(&self) -> Vec<&Blob> {
        vec![&self.file]
    }

    fn resolve(&self, _: &str, _: &Outputs) -> Option<Resolution<Self>> {
        Some(Resolution::Ready(self.clone()))
    }
}

impl Work for Ingest {
    const NAME: &str = "ingest";
    const FEATURES: &[&str] = &[MORE_CORPUS_FORMATS, MORE_MODELS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        let bytes_a_token = if self.reading.arcs { 48 } else { 32 };
        let bytes = (bytes_a_token * u64::from(self.chunk_tokens)).min(400 * self.file.size());
        memory::one_thread(bytes)
            .with_feature((!self.reading.is_from_first_release()).then_some(MORE_CORPUS_FORMATS))
            .with_feature(more_models_if(self.reading.arcs))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let (mut source, chunk_tokens) = (host.input.stream(&self.file), self.chunk_tokens as usize);
        store_chunks(host, |emit| corpus::ingest_within(&mut source, &self.reading, chunk_tokens, host.room(), emit))
    }
}
