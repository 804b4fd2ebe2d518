//! A whole corpus's counts. Once the chunks are known, it splits into a count for each shard and a tree of merges.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{JobKind, Output, Outputs, Resolution, Stage};
use semsweep_semantics::context::{ContextSpec, Counting};
use serde::{Deserialize, Serialize};

use crate::count::Count;
use crate::count_windows::CountWindows;
use crate::merge::{Merge, tables};
use crate::shards::shards_of;
use crate::text::Text;
use crate::tree::tree;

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
