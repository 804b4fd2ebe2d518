//! A worker has one lease, on all its jobs. It is timed by the database's clock alone.

use foldhash::HashSet;
use itertools::Itertools;
use semsweep_proto::{Attempt, HeartbeatReply, HeartbeatRequest, Holding, WorkerInfo};

use super::Store;
use crate::access::{REVOKED, token_of_worker};
use crate::db::{JobId, Json, Lock, Sql, TokenId, args};
use crate::{Error, Result};

pub(super) fn required<'a>(
    worker: Option<&'a WorkerInfo>,
    holding: Option<&'a Holding>,
) -> Result<(&'a WorkerInfo, &'a Holding)> {
    let worker = worker.filter(|worker| !worker.id.is_empty());
    worker.zip(holding).ok_or_else(|| Error::Invalid("a worker must say who it is and what it holds".into()))
}

pub(super) struct Renewed {
    /// The attempts that the worker wrongly thinks it has.
    revoked: Vec<Attempt>,
    pub reserved_for: Option<JobId>,
}

/// A coordinator learns of a revocation a moment late, and must not hand the worker back the jobs that it took away.
/// The worker's row is locked by now, so a revocation that is not seen here takes its jobs after this transaction.
async fn refuse_if_revoked(sql: &mut Sql<'_>, worker: &str) -> Result<()> {
    let Some(token) = token_of_worker(worker) else { return Ok(()) };
    let revoked = "SELECT id FROM tokens WHERE id = $1 AND revoked_at IS NOT NULL";
    match sql.row::<TokenId, _>(revoked, args![token]).await? {
        Some(_) => Err(Error::Unauthenticated(REVOKED.into())),
        None => Ok(()),
    }
}

impl Store {
    pub(super) fn lease_ms(&self) -> u64 {
        self.options.lease.as_millis() as u64
    }

    /// Extends the lease and takes back jobs that never reached the worker.
    pub(super) async fn renew(
        &self,
        sql: &mut Sql<'_>,
        worker: &WorkerInfo,
        holding: &Holding,
        trouble: Option<&str>,
    ) -> Result<Renewed> {
        let renew =
            "INSERT INTO workers (id, name, release, threads, memory, stages, features, lease_until, threads_in_use)
            VALUES ($1, $2, $3, $4, $5, $6, $7, {now} + $8, $9)
            ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until, threads_in_use = $9,
                trouble = COALESCE($10, workers.trouble)
            RETURNING reserved_for";
        let WorkerInfo { id, name, release, threads, memory, stages, features } = worker;
        let (id, name, release, trouble) = (id.as_str(), name.as_str(), release.as_str(), trouble.map(String::from));
        let (lease, in_use) = (self.lease_ms(), holding.threads_in_use);
        let values = args![id, name, release, *threads, *memory, Json(stages), Json(features), lease, in_use, trouble];
        let reserved_for = sql.row(renew, values).await?.flatten();
        refuse_if_revoked(sql, id).await?;

        let running = "SELECT id, attempt, round FROM jobs WHERE state = 'running' AND worker = $1";
        let running: Vec<(i64, u32, u64)> = sql.rows(running, args![id]).await?;
        let mut unconfirmed: HashSet<Attempt> = holding.attempts.iter().copied().collect();
        let is_astray = |&(job, number, round): &(i64, u32, u64)| {
            !unconfirmed.remove(&Attempt { job, number }) && round <= holding.round
        };
        let astray = running.into_iter().filter(is_astray).map(|(job, ..)| JobId(job)).collect_vec();
        if !astray.is_empty() {
            let release =
                "UPDATE jobs SET state = 'ready', worker = NULL WHERE id IN $1 AND state = 'running' AND worker = $2";
            sql.execute(release, args![&astray[..], id]).await?;
            sql.add_work();
        }
        Ok(Renewed { revoked: unconfirmed.into_iter().collect(), reserved_for })
    }

    pub async fn heartbeat(&self, request: &HeartbeatRequest) -> Result<HeartbeatReply> {
        let (worker, holding) = required(request.worker.as_ref(), request.holding.as_ref())?;
        let mut sql = self.db.write(Lock::Rows).await?;
        let revoked = self.renew(&mut sql, worker, holding, Some(&request.trouble)).await?.revoked;
        sql.commit().await?;
        Ok(HeartbeatReply { revoked, lease_ms: self.lease_ms() })
    }

    /// Hands back the jobs of a worker that has stopped, or is known to have died. That counts against no limit.
    pub async fn leave(&self, worker: &str) -> Result<()> {
        let mut sql = self.db.write(Lock::Rows).await?;
        sql.execute("DELETE FROM workers WHERE id = $1", args![worker]).await?;
        let release = "UPDATE jobs SET state = 'ready', worker = NULL WHERE state = 'running' AND worker = $1";
        if sql.execute(release, args![worker]).await? > 0 {
            sql.add_work();
        }
        sql.commit().await
    }

    /// Takes back the jobs of workers whose leases have ended, if `is_fair` agrees at the last moment.
    pub async fn expire(&self, is_fair: impl FnOnce() -> bool) -> Result<()> {
        let mut sql = self.db.write(Lock::Rows).await?;
        let vanished: Vec<(String, String)> =
            sql.rows("DELETE FROM workers WHERE lease_until < {now} RETURNING id, name", []).await?;
        let take_back = "UPDATE jobs SET state = CASE WHEN losses + 1 < $2 THEN 'ready' ELSE 'failed' END,
            losses = losses + 1, worker = NULL, error = 'its worker vanished ' || (losses + 1) || ' times, last ' || $3 ||
                '. The job may need more memory than the machine has, or crash the process'
            WHERE state = 'running' AND worker = $1 RETURNING id, attempt";
        let mut lost = Vec::new();
        for (id, name) in &vanished {
            let jobs: Vec<(i64, u32)> =
                sql.rows(take_back, args![id.as_str(), self.options.max_losses, name.as_str()]).await?;
            lost.extend(jobs.into_iter().map(|(job, attempt)| (job, attempt, name)));
        }
        if !is_fair() {
            return Ok(());
        }
        if !lost.is_empty() {
            sql.add_work();
        }
        sql.commit().await?;
        for (job, attempt, worker) in lost {
            tracing::warn!(job, attempt, worker, "the worker's lease ended, and its job was taken back");
            self.metrics.ended("lost");
            self.progress.raise();
        }
        Ok(())
    }
}
