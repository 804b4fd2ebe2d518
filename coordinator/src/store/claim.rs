//! Handing jobs to workers.

use semsweep_jobs::{Catalogue, Stage};
use semsweep_proto::{Assignment, Attempt, ClaimReply, ClaimRequest, Holding, WorkerInfo};

use super::fitting::{self, FITTING};
use super::reservation::{self, Reservation};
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
    /// Each thread has room for a job. An idle worker takes a job that wants more than it has.
    fn take(&mut self, memory: u64, threads: u32, alone: bool) -> bool {
        let fits = self.jobs > 0 && memory <= self.memory && (self.is_idle || !alone && threads <= self.jobs);
        if fits {
            let jobs = if alone { 0 } else { self.jobs.saturating_sub(threads.max(1)) };
            *self = Self { jobs, memory: self.memory - memory, is_idle: false };
        }
        fits
    }
}

/// One claim, as it is filled.
struct Claim<'a, 'db> {
    sql: Sql<'db>,
    request: &'a ClaimRequest,
    worker: &'a WorkerInfo,
    holding: &'a Holding,
    room: Room,
    /// From this many losses on, a job runs alone.
    suspect: u32,
    jobs: Vec<Assignment>,
    reserved: Option<Reservation>,
}

impl Store {
    pub async fn claim(&self, request: &ClaimRequest) -> Result<ClaimReply> {
        // Read first: work that arrives during the claim then ends the worker's next wait at once.
        let epoch = self.db.work.now();
        let (worker, holding) = lease::required(request.worker.as_ref(), request.holding.as_ref())?;
        let mut sql = self.db.write(Lock::Rows).await?;
        let was_reserved = self.renew(&mut sql, worker, holding, None).await?.reserved_for;
        let suspect = SUSPECT_LOSSES.min(self.options.max_losses.saturating_sub(1)).max(1);
        let room = Room {
            jobs: request.most_jobs.min(MOST_JOBS_A_CLAIM),
            memory: request.free_memory,
            is_idle: holding.attempts.is_empty(),
        };
        let mut claim = Claim { sql, request, worker, holding, room, suspect, jobs: Vec::new(), reserved: None };
        if let Some(job) = was_reserved
            && let Some(reservation) = reservation::look_up(&mut claim.sql, job).await?
        {
            claim.take_or_keep_room(reservation).await?;
        }
        self.deal(&mut claim).await?;
        let reserved = claim.reserved.map(|reservation| reservation.job);
        if reserved != was_reserved {
            reservation::record(&mut claim.sql, worker, reserved).await?;
        }
        claim.sql.commit().await?;
        self.metrics.claimed.inc_by(claim.jobs.len() as u64);
        Ok(ClaimReply {
            jobs: claim.jobs,
            epoch,
            lease_ms: self.lease_ms(),
            mismatches: mismatches(worker, self.catalogue()),
        })
    }

    /// Gives the worker's places to the queues, each in its turn.
    async fn deal(&self, claim: &mut Claim<'_, '_>) -> Result<()> {
        let mut queues = shares::queues(&mut claim.sql).await?;
        let has_rivals = queues.len() > 1;
        queues.retain(|queue| claim.reserved.as_ref().is_none_or(|reserved| reserved.queue != queue.id));
        while claim.room.jobs > 0 && !queues.is_empty() {
            let mut spent = Vec::new();
            for (index, places) in self.turns.deal(&queues, claim.room.jobs) {
                let queue = queues[index].id;
                let taken = claim.take(queue, places).await?;
                if taken > 0 {
                    self.turns.serve(&mut queues, index, taken.into());
                }
                if taken < places {
                    spent.push(queue);
                    // A sweep's own small jobs come to an end. Only those of others can keep a large one out for good.
                    if has_rivals
                        && !claim.request.only_short
                        && claim.reserved.is_none()
                        && !claim.room.is_idle
                        && claim.room.jobs > 0
                    {
                        claim.reserve_for(queue).await?;
                    }
                }
            }
            // The places that these could not fill are dealt out again among the others.
            queues.retain(|queue| !spent.contains(&queue.id));
        }
        Ok(())
    }
}

impl Claim<'_, '_> {
    /// After a failover that lost a claim, an attempt's number can come again. Its old report must not count for it.
    fn is_still_held(&self, job: JobId, last_attempt: u32) -> bool {
        self.holding.attempts.contains(&Attempt { job: job.0, number: last_attempt.saturating_add(1) })
    }

    /// Starts up to `places` of a queue's jobs, first those whose main input the worker has. Gives their number.
    async fn take(&mut self, queue: RevisionId, places: u32) -> Result<u32> {
        let mut count = 0;
        for near in [true, false] {
            let limit = self.room.jobs.min(places - count);
            if limit == 0 || (near && self.request.cached.is_empty()) {
                continue;
            }
            let mut taken = Vec::new();
            for (job, memory, losses, attempt, threads) in self.candidates(queue, limit, near).await? {
                if self.is_still_held(job, attempt) {
                    continue;
                }
                if self.room.take(memory, threads, losses >= self.suspect) {
                    taken.push(job);
                } else {
                    // Other claims skipped it while it was locked.
                    self.sql.add_work();
                }
            }
            self.start(&taken).await?;
            count += taken.len() as u32;
        }
        Ok(count)
    }

    /// Locks the first jobs that would each fit. With `near`, only those whose main input the worker has.
    async fn candidates(
        &mut self,
        queue: RevisionId,
        limit: u32,
        near: bool,
    ) -> Result<Vec<(JobId, u64, u32, u32, u32)>> {
        let losses = if self.room.is_idle { u32::MAX } else { self.suspect };
        let threads = if self.room.is_idle { u32::MAX } else { self.room.jobs };
        let [queue, stages, memory, losses, revision, features, limit] =
            fitting::arguments(self.request, self.worker, queue, self.room.memory, losses, limit);
        if !near {
            let short = if self.request.only_short { "AND is_long = 0" } else { "" };
            let query = format!(
                "{FITTING} {short} AND threads <= $8 AND sponsor BETWEEN $1 AND $1 ORDER BY sponsor, is_long, id LIMIT $7 {{skip locked}}"
            );
            return self
                .sql
                .rows(&query, [queue, stages, memory, losses, revision, features, limit, threads.into()])
                .await;
        }
        let query = format!(
            "{FITTING} AND threads <= $8 AND is_long = 0 AND sponsor = $1 AND locality IS NOT NULL AND locality IN $9
            ORDER BY id + 0 LIMIT $7 {{skip locked}}"
        );
        let cached = self.request.cached.as_slice().into();
        self.sql.rows(&query, [queue, stages, memory, losses, revision, features, limit, threads.into(), cached]).await
    }

    async fn reserve_for(&mut self, queue: RevisionId) -> Result<()> {
        match reservation::first_too_large(&mut self.sql, self.request, self.worker, queue).await? {
            Some(reservation) => self.take_or_keep_room(reservation).await,
            None => Ok(()),
        }
    }

    async fn take_or_keep_room(&mut self, reservation: Reservation) -> Result<()> {
        let alone = reservation.losses >= self.suspect;
        if reservation.memory > self.worker.memory || self.is_still_held(reservation.job, reservation.attempt) {
            return Ok(());
        }
        if self.room.take(reservation.memory, reservation.threads, alone) {
            return self.start(&[reservation.job]).await;
        }
        if alone || reservation.threads > self.room.jobs {
            self.room.jobs = 0;
        }
        self.room.memory = self.room.memory.min(reservation.spare_memory(&mut self.sql, self.worker).await?);
        self.reserved = Some(reservation);
        Ok(())
    }

    async fn start(&mut self, jobs: &[JobId]) -> Result<()> {
        const START: &str = "UPDATE jobs SET state = 'running', attempt = attempt + 1, worker = $2, worker_name = $4,
            stopped_on = NULL, round = $3, started_at = {now}
            WHERE id IN $1 RETURNING id, attempt, stage, label, (SELECT work FROM job_texts WHERE job_id = jobs.id),
            memory, losses, CASE WHEN progress IS NOT NULL THEN (SELECT checkpoint FROM job_texts WHERE job_id = jobs.id) END";
        type Started = (i64, u32, String, String, String, u64, u32, Option<String>);
        if jobs.is_empty() {
            return Ok(());
        }
        let (worker, round) = (self.worker, self.holding.round.saturating_add(1));
        let mut started: Vec<Started> =
            self.sql.rows(START, args![jobs, worker.id.as_str(), round, worker.name.as_str()]).await?;
        started.sort_by_key(|job| job.0);
        for (job, number, stage, label, work, memory, losses, checkpoint) in started {
            let (attempt, alone) = (Some(Attempt { job, number }), losses >= self.suspect);
            let checkpoint = checkpoint.unwrap_or_default();
            self.jobs.push(Assignment { attempt, stage, label, work, memory, alone, checkpoint });
        }
        Ok(())
    }
}

fn mismatches(worker: &WorkerInfo, catalogue: &Catalogue) -> Vec<String> {
    let mismatch = |stage: &Stage| {
        let (stage, ours) = (stage.name, stage.version());
        let theirs = *worker.stages.get(stage)?;
        (theirs != ours).then(|| {
            format!(
                "this worker (semsweep {}) has version {theirs} of the stage {stage}, and the coordinator (semsweep \
                 {RELEASE}) makes jobs of version {ours}, so it gets none of those",
                worker.release
            )
        })
    };
    catalogue.stages().iter().filter_map(mismatch).collect()
}

#[cfg(test)]
mod tests {
    use super::Room;

    #[test]
    fn a_suspect_job_has_its_worker_to_itself() {
        let mut room = Room { jobs: 4, memory: 100, is_idle: true };
        assert!(room.take(10, 0, true));
        assert!(!room.take(10, 0, false));

        let mut room = Room { jobs: 4, memory: 100, is_idle: true };
        assert_eq!(
            [room.take(60, 0, false), room.take(10, 0, true), room.take(50, 0, false), room.take(40, 0, false)],
            [true, false, false, true]
        );
    }

    #[test]
    fn a_job_with_a_fixed_number_of_threads_takes_as_many_places() {
        let mut room = Room { jobs: 4, memory: 100, is_idle: true };
        assert_eq!([3, 2, 1, 0].map(|threads| room.take(1, threads, false)), [true, false, true, false]);
        assert!(Room { jobs: 1, memory: 100, is_idle: true }.take(1, 8, false));
    }
}
