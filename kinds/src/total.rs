//! A whole corpus's counts. Once the chunks are known, it splits into a count for each shard and the jobs that add
//! those up.

use itertools::Itertools;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Job, JobKind, Output, Outputs, Resolution, Stage};
use semsweep_semantics::context::{ContextSpec, Counting};
use serde::{Deserialize, Serialize};

use crate::artifacts::blobs;
use crate::count::Count;
use crate::count_partitions::{ScatterCounts, SumPartition};
use crate::count_windows::CountWindows;
use crate::merge::{Merge, tables};
use crate::shards::shards_of;
use crate::text::Text;
use crate::tree::{FAN_IN, partitions, tree};

/// Each partition's job holds its part of every shard. Past this, a tree's jobs take less memory.
const MOST_SHUFFLED_SHARDS: usize = 2048;

#[derive(Serialize, Deserialize)]
pub struct Total {
    pub text: Text,
    #[serde(rename = "axes")]
    pub labels: JobKey,
    #[serde(rename = "window")]
    pub counting: Counting,
    pub shard_tokens: u64,
    /// The windows that are counted in one pass, its own among them. Their totals share each shard's job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pass: Vec<ContextSpec>,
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
        let Self { labels, counting, ref pass, .. } = *self;
        let shards = shards_of(&self.text, self.shard_tokens, outputs)?.into_iter();
        let table = pass.iter().position(|&context| context == counting.context);
        if table.is_none() && (FAN_IN + 1..=MOST_SHUFFLED_SHARDS).contains(&shards.len()) {
            return Some(shuffle(shards.map(|chunks| Count { labels, counting, chunks }).collect(), label, outputs));
        }
        let merge = |parts| Merge { parts, table };
        let (jobs, last) = if table.is_some() {
            let count = |chunks| CountWindows { labels, windows: pass.clone(), boundary: counting.boundary, chunks };
            tree(shards.map(count), merge, label)
        } else {
            tree(shards.map(|chunks| Count { labels, counting, chunks }), merge, label)
        };
        Some(match tables(outputs, &last, table) {
            None => Resolution::Split(jobs),
            Some(parts) if parts.len() == 1 => Resolution::Done(Output::new("counts", &parts[0])),
            Some(parts) => Resolution::Ready(Merge { parts, table: None }),
        })
    }
}

fn shuffle(shards: Vec<Count>, label: &str, outputs: &Outputs) -> Resolution<Merge<Blob>> {
    let partitions = partitions(shards.len());
    let scatters = shards.into_iter().map(|count| Job::new(ScatterCounts { count, partitions }, label)).collect_vec();
    let shards = scatters.iter().map(|job| job.key).collect_vec();
    let sums = (0..partitions)
        .map(|partition| Job::new(SumPartition { shards: shards.clone(), partition }, label))
        .collect_vec();
    match blobs(outputs, &sums.iter().map(|job| job.key).collect_vec()) {
        Some(parts) => {
            Resolution::Done(Output::new("counts", &Blob(parts.into_iter().flat_map(|part| part.0).collect())))
        }
        None => Resolution::Split([scatters, sums].concat()),
    }
}
