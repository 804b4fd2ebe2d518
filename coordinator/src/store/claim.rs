//! Handing jobs to workers.

use itertools::Itertools;
use semsweep_grid::task::Stage;
use semsweep_proto::{Assignment, Attempt, ClaimReply, ClaimRequest, WorkerInfo};
use strum::VariantArray;

use super::{Store, lease, shares};
use crate::db::{JobId, Lock, RevisionId, Sql, args};
use crate::{RELEASE, Result};

const MOST_JOBS_A_CLAIM: u32 = 1024;
/// After this many losses a job runs alone, so that if it is what kills workers, it takes no others down.
const SUSPECT_LOSSES: u32 = 2;

/// What a worker can still take.
#[derive(Debug, PartialEq)]
struct Room {
    jobs: u32,
    memory: u64,
    is_idle: bool,
}

impl Room {
    fn take(&mut self, memory: u64, alone: bool) -> bool {
        let fits = self.jobs > 0 && memory <= self.memory && (self.is_idle || !alone);
        if fits {
            *self = Self { jobs: if alone { 0 } else { self.jobs - 1 }, memory: self.memory - memory, is_idle: false };
        }
        fits
    }
}

const FITTING: &str = "SELECT id, memory, losses FROM jobs WHERE state = 'ready' AND stage || ' ' || version IN $2
    AND memory <= $3 AND losses < $4
    AND ($5 IS NULL OR (SELECT 1 FROM revision_jobs WHERE revision_id = $5 AND job_id = jobs.id) IS NOT NULL)";

impl Store {
    pub async fn claim(&self, request: &ClaimRequest) -> Result<ClaimReply> {
        // Read first: work that arrives during the claim then ends the worker's next wait at once.
        let epoch = self.db.work.now();
        let (worker, holding) = lease::required(request.worker.as_ref(), request.holding.as_ref())?;
        let mut sql = self.db.write(Lock::Rows).await?;
        self.renew(&mut sql, worker, holding, None).await?;
        let suspect = SUSPECT_LOSSES.min(self.options.max_losses.saturating_sub(1)).max(1);
        let mut room = Room {
            jobs: request.most_jobs.min(MOST_JOBS_A_CLAIM),
            memory: request.free_memory,
            is_idle: holding.attempts.is_empty(),
        };
        let (mut jobs, mut sponsors) = (Vec::new(), shares::sponsors(&mut sql).await?);
        while room.jobs > 0 && !sponsors.is_empty() {
            let mut spent = Vec::new();
            for (index, places) in self.turns.deal(&sponsors, room.jobs) {
                let taken = take(&mut sql, request, worker, sponsors[index].id, places, &mut room, suspect).await?;
                if taken.len() < places as usize {
                    spent.push(sponsors[index].id);
                }
                if !taken.is_empty() {
                    self.turns.serve(&mut sponsors, index, taken.len() as u64);
                    jobs.extend(taken);
                }
            }
            // The places that these could not fill are dealt out again among the others.
            sponsors.retain(|sponsor| !spent.contains(&sponsor.id));
        }
        sql.commit().await?;
        self.metrics.claimed.inc_by(jobs.len() as u64);
        Ok(ClaimReply { jobs, epoch, lease_ms: self.lease_ms(), mismatches: mismatches(worker) })
    }
}

/// Starts up to `places` of a sponsor's jobs, first those whose main input the worker has.
async fn take(
    sql: &mut Sql<'_>,
    request: &ClaimRequest,
    worker: &WorkerInfo,
    sponsor: RevisionId,
    places: u32,
    room: &mut Room,
    suspect: u32,
) -> Result<Vec<Assignment>> {
    let (mut jobs, round) = (Vec::new(), request.holding.as_ref().map_or(0, |holding| holding.round).saturating_add(1));
    for near in [true, false] {
        let share = Room { jobs: room.jobs.min(places - jobs.len() as u32), ..*room };
        if share.jobs == 0 || (near && request.cached.is_empty()) {
            continue;
        }
        let candidates = candidates(sql, request, worker, sponsor, &share, suspect, near).await?;
        let taken = candidates.iter().filter(|(_, memory, losses)| room.take(*memory, *losses >= suspect));
        let taken = taken.map(|(id, ..)| *id).collect_vec();
        if taken.len() < candidates.len() {
            // Other claims skipped these while they were locked.
            sql.add_work();
        }
        if !taken.is_empty() {
            jobs.extend(start(sql, &taken, worker, round, suspect).await?);
        }
    }
    Ok(jobs)
}

/// Locks the first jobs that would each fit. With `near`, only those whose main input the worker has.
async fn candidates(
    sql: &mut Sql<'_>,
    request: &ClaimRequest,
    worker: &WorkerInfo,
    sponsor: RevisionId,
    room: &Room,
    suspect: u32,
    near: bool,
) -> Result<Vec<(JobId, u64, u32)>> {
    let stages = worker.stages.iter().map(|(stage, version)| format!("{stage} {version}")).collect_vec();
    let most_losses = if room.is_idle { u32::MAX } else { suspect };
    let [sponsor, stages, memory, losses, revision, limit] =
        args![sponsor, &stages[..], room.memory, most_losses, request.revision, room.jobs];
    if near {
        let query = format!(
            "{FITTING} AND sponsor = $1 AND locality IS NOT NULL AND locality IN $7 ORDER BY id + 0 LIMIT $6 {{skip locked}}"
        );
        sql.rows(&query, [sponsor, stages, memory, losses, revision, limit, request.cached.as_slice().into()]).await
    } else {
        let query = format!("{FITTING} AND sponsor BETWEEN $1 AND $1 ORDER BY sponsor, id LIMIT $6 {{skip locked}}");
        sql.rows(&query, [sponsor, stages, memory, losses, revision, limit]).await
    }
}

async fn start(
    sql: &mut Sql<'_>,
    jobs: &[JobId],
    worker: &WorkerInfo,
    round: u64,
    suspect: u32,
) -> Result<Vec<Assignment>> {
    let start = "UPDATE jobs SET state = 'running', attempt = attempt + 1, worker = $2, worker_name = $4,
        round = $3, started_at = {now}
        WHERE id IN $1 RETURNING id, attempt, stage, label, (SELECT work FROM job_texts WHERE job_id = jobs.id), memory, losses,
        CASE WHEN progress IS NOT NULL THEN (SELECT checkpoint FROM job_texts WHERE job_id = jobs.id) END";
    let assignment =
        |(job, number, stage, label, work, memory, losses, checkpoint): (i64, _, _, _, _, _, u32, Option<String>)| {
            Assignment {
                attempt: Some(Attempt { job, number }),
                stage,
                label,
                work,
                memory,
                alone: losses >= suspect,
                checkpoint: checkpoint.unwrap_or_default(),
            }
        };
    let started = sql.rows(start, args![jobs, worker.id.as_str(), round, worker.name.as_str()]).await?;
    Ok(started.into_iter().map(assignment).sorted_by_key(|job| job.attempt.map(|attempt| attempt.job)).collect())
}

fn mismatches(worker: &WorkerInfo) -> Vec<String> {
    let mismatch = |stage: &Stage| {
        let (theirs, ours) = (*worker.stages.get(&stage.to_string())?, stage.version());
        (theirs != ours).then(|| {
            format!(
                "this worker (semsweep {}) has version {theirs} of the stage {stage}, and the coordinator (semsweep \
                 {RELEASE}) makes jobs of version {ours}, so it gets none of those",
                worker.release
            )
        })
    };
    Stage::VARIANTS.iter().filter_map(mismatch).collect()
}

#[cfg(test)]
mod tests {
    use super::Room;

    #[test]
    fn a_suspect_job_has_its_worker_to_itself() {
        let mut room = Room { jobs: 4, memory: 100, is_idle: true };
        assert!(room.take(10, true));
        assert!(!room.take(10, false));

        let mut room = Room { jobs: 4, memory: 100, is_idle: true };
        assert_eq!(
            [room.take(60, false), room.take(10, true), room.take(50, false), room.take(40, false)],
            [true, false, false, true]
        );
    }
}
