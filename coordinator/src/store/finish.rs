//! A job's results and its end, in one transaction that checks the attempt number.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_grid::key::PieceHash;
use semsweep_grid::task::Stage;
use semsweep_grid::work::Output;
use semsweep_proto::report::Outcome;
use semsweep_proto::{Attempt, FinishReply, FinishRequest, Success};

use super::{Store, advance, graph, pieces};
use crate::db::{JobId, JobState, Lock, MeasureId, SpaceId, Sql, args};
use crate::{Error, Result};

enum Ending<'a> {
    Done(Output, &'a Success),
    Failed { message: String, permanent: bool },
    LostInput(PieceHash),
}

impl<'a> Ending<'a> {
    fn of(outcome: Option<&'a Outcome>) -> Self {
        let garbled = || Self::failed("the worker's report cannot be read");
        match outcome {
            Some(Outcome::Success(success)) => {
                serde_json::from_str(&success.output).map_or_else(|_| garbled(), |output| Self::Done(output, success))
            }
            Some(Outcome::Fault(fault)) => Self::Failed { message: fault.message.clone(), permanent: fault.permanent },
            Some(Outcome::LostInput(hash)) => hash.parse().map_or_else(|_| garbled(), Self::LostInput),
            None => garbled(),
        }
    }

    fn failed(message: &str) -> Self {
        Self::Failed { message: message.into(), permanent: false }
    }

    fn changes_graph(&self) -> bool {
        !matches!(self, Self::Done(Output::Nothing, _) | Self::Failed { .. })
    }
}

/// What one transaction has gathered to do at its end.
#[derive(Default)]
struct Batch {
    done: Vec<JobId>,
    unblocked: Vec<JobId>,
    outcomes: Vec<&'static str>,
    freed: Vec<(PieceHash, u64)>,
}

impl Store {
    pub async fn finish(&self, request: &FinishRequest) -> Result<FinishReply> {
        let endings = request.reports.iter().map(|report| Some((report.attempt?, Ending::of(report.outcome.as_ref()))));
        let endings: Vec<(Attempt, Ending)> =
            endings.collect::<Option<_>>().ok_or_else(|| Error::Invalid("a report names no job".into()))?;
        let lock =
            if endings.iter().any(|(_, ending)| ending.changes_graph()) { Lock::Exclusive } else { Lock::Shared };
        let mut sql = self.db.write(lock).await?;
        let ids = endings.iter().map(|(attempt, _)| attempt.job).collect_vec();
        let jobs = "SELECT id, attempt, state, stage, worker FROM jobs WHERE id IN $1 ORDER BY id {for update}";
        let jobs: Vec<(i64, u32, JobState, Stage, Option<String>)> = sql.rows(jobs, args![&ids[..]]).await?;
        let mut jobs: HashMap<_, _> = jobs
            .into_iter()
            .map(|(job, number, state, stage, worker)| (Attempt { job, number }, (state, stage, worker)))
            .collect();

        let (mut batch, mut refused) = (Batch::default(), Vec::new());
        for (attempt, ending) in endings {
            match jobs.remove(&attempt).filter(|(.., worker)| worker.as_ref() == Some(&request.worker)) {
                Some((JobState::Running, stage, _)) => self.end(&mut sql, attempt, stage, ending, &mut batch).await?,
                // The reply to an earlier report of this attempt was lost.
                Some(_) => {}
                None => refused.push(attempt),
            }
        }
        let done = "UPDATE jobs SET state = 'done', error = NULL,
            milliseconds = CASE WHEN {now} > started_at THEN {now} - started_at ELSE 0 END WHERE id IN $1";
        sql.execute(done, args![&batch.done[..]]).await?;
        graph::settle(&mut sql, batch.unblocked.into_iter().unique().collect()).await?;
        sql.commit().await?;
        #[cfg(feature = "drills")]
        if !batch.outcomes.is_empty() && std::env::var_os("SEMSWEEP_DRILL_DIE_BEFORE_REPLY").is_some() {
            std::process::exit(70);
        }
        batch
            .outcomes
            .into_iter()
            .chain(refused.iter().map(|_| "refused"))
            .for_each(|outcome| self.metrics.ended(outcome));
        self.progress.raise();
        self.delete_files(&batch.freed).await?;
        Ok(FinishReply { refused })
    }

    async fn end(
        &self,
        sql: &mut Sql<'_>,
        attempt: Attempt,
        stage: Stage,
        ending: Ending<'_>,
        batch: &mut Batch,
    ) -> Result<()> {
        let job = JobId(attempt.job);
        let ending = match ending {
            Ending::Done(output, success) => succeed(sql, job, stage, &output, success, batch).await?,
            Ending::LostInput(hash) if !pieces::can_be_had(sql, hash).await? => Some(Ending::failed(
                "the store lacks a file or a trained model that this job reads, or its copy is damaged. Submit or run the \
                 sweep file again",
            )),
            Ending::LostInput(hash) => {
                pieces::make_again(sql, hash).await?;
                start_over(sql, job, batch).await?
            }
            failed => Some(failed),
        };
        if let Some(Ending::Failed { message, permanent }) = ending {
            let fail = "UPDATE jobs SET state = CASE WHEN $3 = 0 AND failures + 1 < $4 THEN 'ready' ELSE 'failed' END,
                failures = failures + 1, error = $2, permanent = $3 WHERE id = $1";
            sql.execute(fail, args![job, message.as_str(), permanent, self.options.max_failures]).await?;
            tracing::debug!(job = attempt.job, attempt = attempt.number, "failed: {message}");
            batch.outcomes.push("failed");
            sql.add_work();
        }
        Ok(())
    }
}

/// The job is not at fault, so this counts against no limit.
async fn start_over(sql: &mut Sql<'_>, job: JobId, batch: &mut Batch) -> Result<Option<Ending<'static>>> {
    sql.execute("UPDATE jobs SET state = 'waiting' WHERE id = $1", args![job]).await?;
    batch.unblocked.push(job);
    batch.outcomes.push("repeated");
    Ok(None)
}

/// Gives a failure if the report does not fit the job.
async fn succeed(
    sql: &mut Sql<'_>,
    job: JobId,
    stage: Stage,
    output: &Output,
    success: &Success,
    batch: &mut Batch,
) -> Result<Option<Ending<'static>>> {
    if stage.feeds_others() == (*output == Output::Nothing)
        || stage == Stage::Score && !add_scores(sql, job, success).await?
    {
        return Ok(Some(Ending::failed("the worker's results do not fit the job")));
    }
    if stage.feeds_others() {
        if !pieces::lacking(sql, output.blobs()).await?.is_empty() {
            return start_over(sql, job, batch).await;
        }
        batch.unblocked.extend(graph::record_output(sql, job, output).await?);
    }
    if stage == Stage::Train {
        batch.freed.extend(advance::replace_checkpoint(sql, job, None).await?);
    }
    if !success.warnings.is_empty() {
        sql.execute("UPDATE jobs SET warnings = $2 WHERE id = $1", args![job, crate::db::Json(&success.warnings)])
            .await?;
    }
    batch.done.push(job);
    batch.outcomes.push("done");
    Ok(None)
}

async fn add_scores(sql: &mut Sql<'_>, job: JobId, success: &Success) -> Result<bool> {
    let spaces: Vec<SpaceId> =
        sql.rows("SELECT space_id FROM job_spaces WHERE job_id = $1 ORDER BY place", args![job]).await?;
    let measures: Vec<MeasureId> =
        sql.rows("SELECT measure_id FROM job_measures WHERE job_id = $1 ORDER BY place", args![job]).await?;
    if success.scores.len() != spaces.len() * measures.len() {
        return Ok(false);
    }
    let cells = spaces.into_iter().cartesian_product(measures).zip(&success.scores);
    let rows =
        cells.map(|((space, measure), &score)| args![space, measure, Some(score), success.items, success.covered]);
    sql.insert("scores (space_id, measure_id, score, items, covered)", rows.collect(), "").await?;
    Ok(true)
}
