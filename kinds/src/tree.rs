//! Merging the outputs of many jobs, a few at a time.

use itertools::Itertools;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Job, JobKind};

pub(crate) const FAN_IN: usize = 16;
/// Each job before a shuffle stores a piece for each partition, and each piece is a row in the database.
const MOST_PARTITIONS: usize = 32;

/// How many jobs share the merging of so many parts, each taking some terms of all.
pub(crate) fn partitions(parts: usize) -> usize {
    parts.div_ceil(6).clamp(1, MOST_PARTITIONS)
}

/// Some jobs with the merges above them, and the keys of the level that is small enough for one last merge.
pub(crate) fn tree<Leaf: JobKind, Merge: JobKind>(
    leaves: impl Iterator<Item = Leaf>,
    merge: impl Fn(Vec<JobKey>) -> Merge,
    label: &str,
) -> (Vec<Job>, Vec<JobKey>) {
    let mut jobs = leaves.map(|leaf| Job::new(leaf, label)).collect_vec();
    let mut level = jobs.iter().map(|job| job.key).collect_vec();
    while level.len() > FAN_IN {
        let merges = level.chunks(FAN_IN).map(|parts| Job::new(merge(parts.to_vec()), label)).collect_vec();
        level = merges.iter().map(|job| job.key).collect();
        jobs.extend(merges);
    }
    (jobs, level)
}
