//! Which ready jobs a worker can run.

use itertools::Itertools;
use semsweep_proto::{ClaimRequest, WorkerInfo};

use crate::db::{Arg, RevisionId, args};

/// The start of a query with the [`arguments`]. It leaves the queue `$1` and the limit `$7` to its end.
pub(super) const FITTING: &str = "SELECT id, memory, losses, attempt, threads FROM jobs
    WHERE state = 'ready' AND stage || ' ' || version IN $2 AND memory <= $3 AND losses < $4
    AND ($5 IS NULL OR (SELECT 1 FROM revision_jobs WHERE revision_id = $5 AND job_id = jobs.id) IS NOT NULL)
    AND (needs IS NULL OR (SELECT 1 FROM {needs} WHERE value NOT IN $6 LIMIT 1) IS NULL)";

pub(super) fn arguments(
    request: &ClaimRequest,
    worker: &WorkerInfo,
    queue: RevisionId,
    memory: u64,
    fewer_losses_than: u32,
    limit: u32,
) -> [Arg; 7] {
    let stages = worker.stages.iter().map(|(stage, version)| format!("{stage} {version}")).collect_vec();
    args![queue, &stages[..], memory, fewer_losses_than, request.revision, &worker.features[..], limit]
}
