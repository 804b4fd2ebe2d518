//! A large corpus's counts as a shuffle: each shard's rows are dealt out to partitions, and a job adds up each of those.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::count::{Counts, Labels};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result};
use crate::count::{Count, CountWork, read_shard};
use crate::features::PARTITIONS;
use crate::merge::Merge;

/// `T` is the job that would count the shard in one piece, or that one's work.
#[derive(Serialize, Deserialize)]
pub struct ScatterCounts<T = Count> {
    pub count: T,
    pub partitions: usize,
}

#[derive(Serialize, Deserialize)]
struct Scattered {
    partitions: Vec<Blob>,
    /// Of all of them together.
    rows: usize,
}

impl JobKind for ScatterCounts {
    const NAME: &str = "scatter counts";
    const STAGE: Stage = Count::STAGE;
    type Work = ScatterCounts<CountWork>;

    fn inputs(&self) -> Vec<JobKey> {
        self.count.inputs()
    }

    fn resolve(&self, label: &str, outputs: &Outputs) -> Option<Resolution<Self::Work>> {
        let Resolution::Ready(count) = self.count.resolve(label, outputs)? else { return None };
        Some(Resolution::Ready(ScatterCounts { count, partitions: self.partitions }))
    }
}

impl Work for ScatterCounts<CountWork> {
    const NAME: &str = "scatter counts";
    const FEATURES: &[&str] = &[PARTITIONS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        self.count.needs().with_feature(Some(PARTITIONS))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let labels: Labels = host.input.read(&self.count.labels)?;
        let counts = read_shard(&labels, self.count.counting, &self.count.chunks, &host.input)?.count(&host.stop())?;
        let (rows, partitions) = (counts.row_count(), counts.partition(&labels, self.partitions));
        let partitions = partitions.iter().map(|partition| host.write(partition)).collect::<Result<_>>()?;
        Ok(Output::new("partitions", &Scattered { partitions, rows }))
    }
}

/// Its output is no artifact by itself. Those of all partitions, end to end, are the counts.
#[derive(Serialize, Deserialize)]
pub struct SumPartition {
    pub shards: Vec<JobKey>,
    pub partition: usize,
}

#[derive(Serialize, Deserialize)]
pub struct SumPartitionWork {
    merge: Merge<Blob>,
    /// For the first partition.
    rows_of_whole: Option<usize>,
}

impl JobKind for SumPartition {
    const NAME: &str = "sum partition";
    const STAGE: Stage = <Merge>::STAGE;
    type Work = SumPartitionWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.shards.clone()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<SumPartitionWork>> {
        let shards: Vec<&Scattered> = self.shards.iter().map(|shard| outputs.get(shard)).collect::<Option<_>>()?;
        let parts = shards.iter().map(|shard| shard.partitions.get(self.partition).cloned()).collect::<Option<_>>()?;
        let rows_of_whole = (self.partition == 0).then_some(shards.first()?.rows);
        Some(Resolution::Ready(SumPartitionWork { merge: Merge { parts, table: None }, rows_of_whole }))
    }
}

impl Work for SumPartitionWork {
    const NAME: &str = "sum partition";
    const FEATURES: &[&str] = &[PARTITIONS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        self.merge.needs().with_feature(Some(PARTITIONS))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let sum: Counts = self.merge.sum(&host.input)?;
        Ok(Output::new("partition", &host.worker.write(sum.to_partition_bytes(self.rows_of_whole)?)?))
    }
}
