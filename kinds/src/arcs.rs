//! How often each dependency feature occurs in a corpus. A large corpus's splits into a tree of parts.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Failure, Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::count::ArcFrequencies;
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blobs};
use crate::features::MORE_MODELS;
use crate::frequencies::Frequencies;
use crate::memory;
use crate::shards::{ShardPlaces, StoredShard, shards_of, stored_shard};
use crate::text::{Text, vocabulary_of};
use crate::tree::tree;

#[derive(Serialize, Deserialize)]
pub struct Arcs {
    pub text: Text,
    pub shard_tokens: u64,
}

/// Those of a shard, or of some other parts together.
#[derive(Serialize, Deserialize)]
pub struct ArcsOfPart {
    vocabulary: JobKey,
    chunks: ShardPlaces,
    parts: Vec<JobKey>,
}

#[derive(Serialize, Deserialize)]
pub struct ArcsWork {
    vocabulary: Blob,
    chunks: StoredShard,
    parts: Vec<Blob>,
    is_whole_corpus: bool,
}

impl JobKind for Arcs {
    const NAME: &str = "arcs";
    const STAGE: Stage = Frequencies::STAGE;
    const SPLITS_INTO: &[Stage] = &[Frequencies::STAGE];
    type Work = ArcsWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.text.jobs()
    }

    fn resolve(&self, label: &str, outputs: &Outputs) -> Option<Resolution<ArcsWork>> {
        let (vocabulary, shards) = (self.text.vocabulary, shards_of(&self.text, self.shard_tokens, outputs)?);
        let leaf = |chunks| ArcsOfPart { vocabulary, chunks, parts: Vec::new() };
        let merge = |parts| ArcsOfPart { vocabulary, chunks: Vec::new(), parts };
        let whole = if let [only] = &shards[..] {
            leaf(only.clone())
        } else {
            let (jobs, last) = tree(shards.into_iter().map(leaf), merge, label);
            if !last.iter().all(|part| outputs.has(part)) {
                return Some(Resolution::Split(jobs));
            }
            merge(last)
        };
        Some(Resolution::Ready(ArcsWork { is_whole_corpus: true, ..whole.work(outputs)? }))
    }
}

impl ArcsOfPart {
    fn work(&self, outputs: &Outputs) -> Option<ArcsWork> {
        let vocabulary = vocabulary_of(outputs, &self.vocabulary)?.blob.clone();
        let (chunks, parts) = (stored_shard(&self.chunks, outputs)?, blobs(outputs, &self.parts)?);
        Some(ArcsWork { vocabulary, chunks, parts, is_whole_corpus: false })
    }
}

impl JobKind for ArcsOfPart {
    const NAME: &str = "arcs of a part";
    const STAGE: Stage = Frequencies::STAGE;
    type Work = ArcsWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.chunks.iter().map(|&(file, ..)| file).chain(self.parts.clone()).chain([self.vocabulary]).collect()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<ArcsWork>> {
        self.work(outputs).map(Resolution::Ready)
    }
}

impl Work for ArcsWork {
    const NAME: &str = "arcs";
    const FEATURES: &[&str] = &[MORE_MODELS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        let longest = self.chunks.iter().map(|(chunk, _)| chunk.length).max().unwrap_or(0);
        let of_chunks = if longest > 0 { 12 * self.vocabulary.size() + 48 * longest } else { 0 };
        memory::one_thread(of_chunks + 12 * memory::merged(self.parts.iter())).with_feature(Some(MORE_MODELS))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let (input, mut arcs) = (&host.input, ArcFrequencies::default());
        if !self.chunks.is_empty() {
            let mut chunks =
                self.chunks.iter().map(|(chunk, extent)| Ok((input.in_callback(chunk.read(input))?, *extent)));
            arcs = ArcFrequencies::count(&input.read(&self.vocabulary)?, &mut chunks, &host.stop())?;
        }
        for part in &self.parts {
            arcs = arcs.merge(&input.read(part)?);
        }
        if self.is_whole_corpus && arcs.pairs() == 0 {
            let why = "no token that is counted has a head in its sentence, so there are no dependency contexts";
            return Err(Failure::Input(why.into()).into());
        }
        Ok(Output::new("arcs", &host.write(&arcs)?))
    }
}
