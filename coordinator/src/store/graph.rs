//! Adding jobs, and making them ready when their inputs are done. The caller holds the exclusive lock.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_grid::key::{JobKey, PieceHash, to_json};
use semsweep_grid::memory::memory;
use semsweep_grid::resolve::{Resolution, resolve};
use semsweep_grid::task::{Job, Task};
use semsweep_grid::work::{Output, Work};

use super::revision::{Ids, LIST_LENGTH, look_up};
use crate::Result;
use crate::db::{Arg, JobId, JobState, Json, RevisionId, Sql, args};

/// Score jobs' tasks are large, so few are held at once.
const SETTLED_AT_ONCE: usize = 256;

pub(super) fn locality(work: &Work) -> Option<PieceHash> {
    work.main_input()?.0.first().map(|piece| piece.hash)
}

/// Adds those of the jobs that the store lacks, and gives every job's id. Only score jobs need `ids`.
pub(super) async fn add_jobs(
    sql: &mut Sql<'_>,
    jobs: &[&Job],
    sponsor: Option<RevisionId>,
    ids: Option<&Ids>,
) -> Result<Vec<JobId>> {
    let keys = jobs.iter().flat_map(|job| job.task.inputs().into_iter().chain([job.key])).unique().collect_vec();
    let mut known: HashMap<JobKey, JobId> = look_up(sql, "jobs", &keys).await?;
    let new = jobs.iter().copied().filter(|job| !known.contains_key(&job.key)).unique_by(|job| job.key).collect_vec();
    for new in new.chunks(LIST_LENGTH) {
        let work = |job: &&Job| match resolve(&job.task, &job.label, &HashMap::default()) {
            Some(Resolution::Ready(work)) => Some(work),
            _ => None,
        };
        let works = new.iter().map(work).collect_vec();
        let rows = new.iter().zip(&works).map(|(job, work)| {
            let (stage, state) = (job.task.stage(), if work.is_some() { JobState::Ready } else { JobState::Waiting });
            args![job.key, stage, stage.version(), state, sponsor, work.as_ref().map_or(0, memory), job.label.as_str()]
        });
        let into = "jobs (key, stage, version, state, sponsor, memory, label)";
        known.extend(sql.insert_returning::<(JobKey, JobId), _>(into, rows.collect(), "RETURNING key, id").await?);

        let (mut texts, mut inputs, mut uploads, mut spaces, mut measures) = (vec![], vec![], vec![], vec![], vec![]);
        for (job, work) in new.iter().zip(&works) {
            let id = known.get(&job.key).copied();
            texts.push(args![id, Json(&job.task), work.as_ref().map(to_json)]);
            inputs.extend(job.task.inputs().iter().unique().map(|input| args![id, known.get(input).copied()]));
            let pieces = job.task.uploads().into_iter().flat_map(|blob| &blob.0).unique();
            uploads.extend(pieces.map(|piece| args![id, piece.hash, false]));
            if let (Task::Score { scoring, .. }, Some(ids)) = (&job.task, ids) {
                let space_ids = scoring.spaces.iter().map(|(key, _)| ids.spaces.get(key).copied());
                spaces.extend(space_ids.enumerate().map(|(place, space)| args![id, place, space]));
                let measure_ids = scoring.measures.iter().map(|(key, _)| ids.measures.get(key).copied());
                measures.extend(measure_ids.enumerate().map(|(place, measure)| args![id, place, measure]));
            }
        }
        sql.insert("job_texts (job_id, task, work)", texts, "").await?;
        sql.insert("job_inputs (job_id, input_id)", inputs, "").await?;
        sql.insert("job_pieces (job_id, hash, made)", uploads, "").await?;
        sql.insert("job_spaces (job_id, place, space_id)", spaces, "").await?;
        sql.insert("job_measures (job_id, place, measure_id)", measures, "").await?;
        sql.add_work();
    }
    // `gc` keeps a trained model without its inputs.
    let trainings = jobs.iter().filter(|job| matches!(job.task, Task::Train { .. }));
    let inputs = trainings.flat_map(|job| job.task.inputs().into_iter().unique().map(|input| (job.key, input)));
    let inputs = inputs.map(|(job, input)| args![known.get(&job).copied(), known.get(&input).copied()]).collect();
    sql.insert("job_inputs (job_id, input_id)", inputs, "ON CONFLICT DO NOTHING").await?;
    Ok(jobs.iter().filter_map(|job| known.get(&job.key).copied()).collect())
}

/// Gives each unfinished job that meets a condition to the smallest active revision that holds it, and that none of
/// its owner's holders outranks.
pub(super) async fn choose_sponsors(sql: &mut Sql<'_>, condition: &str, arg: Arg) -> Result<()> {
    const SPONSOR: &str = "(SELECT r.id FROM revision_jobs held JOIN revisions r ON r.id = held.revision_id
        WHERE held.job_id = jobs.id AND r.state = 'active' AND NOT EXISTS (
            SELECT 1 FROM revision_jobs too JOIN revisions o ON o.id = too.revision_id
            WHERE too.job_id = jobs.id AND o.state = 'active' AND o.priority > r.priority
            AND (SELECT owner FROM sweeps WHERE id = o.sweep_id) = (SELECT owner FROM sweeps WHERE id = r.sweep_id))
        ORDER BY r.scores, r.id LIMIT 1)";
    let update = format!(
        "UPDATE jobs SET sponsor = {SPONSOR} WHERE {condition} AND state <> 'done' AND sponsor IS DISTINCT FROM {SPONSOR}"
    );
    if sql.execute(&update, [arg]).await? > 0 {
        sql.add_work();
    }
    Ok(())
}

/// A table `needed` of the jobs `$1` with all that they depend on.
pub(super) const NEEDED: &str = "WITH RECURSIVE needed (id) AS (
    SELECT id FROM jobs WHERE id IN $1 UNION SELECT input_id FROM needed JOIN job_inputs ON job_id = needed.id)";

/// A condition on `jobs`: held by one of the revisions `$1`.
pub(super) const HELD: &str = "id IN (SELECT job_id FROM revision_jobs WHERE revision_id IN $1)";

/// Records what a job made. Gives the jobs that wait for it.
pub(super) async fn record_output(sql: &mut Sql<'_>, job: JobId, output: &Output) -> Result<Vec<JobId>> {
    sql.execute("UPDATE jobs SET state = 'done', output = $2 WHERE id = $1", args![job, Json(output)]).await?;
    sql.execute("DELETE FROM job_pieces WHERE job_id = $1 AND made = 1", args![job]).await?;
    let pieces = output.blobs().into_iter().flat_map(|blob| &blob.0).map(|piece| piece.hash).unique();
    let made: u32 = if matches!(output, Output::Trained(_)) { 2 } else { 1 };
    sql.insert("job_pieces (job_id, hash, made)", pieces.map(|hash| args![job, hash, made]).collect(), "").await?;
    sql.rows("SELECT job_id FROM job_inputs WHERE input_id = $1", args![job]).await
}

/// Moves on those of the jobs that are waiting although all their inputs are done.
pub(super) async fn settle(sql: &mut Sql<'_>, mut candidates: Vec<JobId>) -> Result<()> {
    // Inputs end in about the order of their ids, so a look from the last is short even where they are thousands.
    const UNBLOCKED: &str = "SELECT j.id, j.label, t.task FROM jobs j JOIN job_texts t ON t.job_id = j.id
        WHERE j.id IN $1 AND j.state = 'waiting' AND (
            SELECT 1 FROM job_inputs i WHERE i.job_id = j.id AND (SELECT state FROM jobs WHERE id = i.input_id) <> 'done'
            ORDER BY i.input_id DESC LIMIT 1) IS NULL";
    const OUTPUTS: &str =
        "SELECT key, output FROM jobs WHERE id IN (SELECT input_id FROM job_inputs WHERE job_id IN $1)";
    while !candidates.is_empty() {
        let batch = candidates.split_off(candidates.len().saturating_sub(SETTLED_AT_ONCE));
        let unblocked: Vec<(JobId, String, Json<Task>)> = sql.rows(UNBLOCKED, args![&batch[..]]).await?;
        if unblocked.is_empty() {
            continue;
        }
        let ids = unblocked.iter().map(|(id, ..)| *id).collect_vec();
        let outputs: Vec<(JobKey, Json<Output>)> = sql.rows(OUTPUTS, args![&ids[..]]).await?;
        let outputs = outputs.into_iter().map(|(key, output)| (key, output.0)).collect();
        for (id, label, Json(task)) in unblocked {
            match resolve(&task, &label, &outputs) {
                Some(Resolution::Ready(work)) => {
                    let ready = "UPDATE jobs SET state = 'ready', memory = $2, locality = $3 WHERE id = $1";
                    sql.execute(ready, args![id, memory(&work), locality(&work)]).await?;
                    sql.execute("UPDATE job_texts SET work = $2 WHERE job_id = $1", args![id, Json(&work)]).await?;
                    sql.add_work();
                }
                Some(Resolution::Done(output)) => candidates.extend(record_output(sql, id, &output).await?),
                Some(Resolution::Needs(jobs)) if jobs.iter().any(|job| !outputs.contains_key(&job.key)) => {
                    candidates.push(id);
                    candidates.extend(grow(sql, id, &jobs).await?);
                }
                _ => {
                    let fail =
                        "UPDATE jobs SET state = 'failed', error = 'its inputs are not what it expects' WHERE id = $1";
                    sql.execute(fail, args![id]).await?;
                }
            }
        }
    }
    Ok(())
}

/// Makes a job wait for more jobs, which then belong to all the revisions that it does.
async fn grow(sql: &mut Sql<'_>, parent: JobId, jobs: &[Job]) -> Result<Vec<JobId>> {
    let ids = add_jobs(sql, &jobs.iter().collect_vec(), None, None).await?;
    let inputs = ids.iter().map(|&id| args![parent, id]).collect();
    sql.insert("job_inputs (job_id, input_id)", inputs, "ON CONFLICT DO NOTHING").await?;
    // One of them may have been here before, and have grown itself.
    let needed: Vec<JobId> = sql.rows(&format!("{NEEDED} SELECT id FROM needed"), args![&ids[..]]).await?;
    let hold = "INSERT INTO revision_jobs (revision_id, job_id, scores)
        SELECT held.revision_id, j.id, 0 FROM revision_jobs held CROSS JOIN jobs j
        WHERE held.job_id = $1 AND j.id IN $2 ON CONFLICT DO NOTHING";
    sql.execute(hold, args![parent, &needed[..]]).await?;
    choose_sponsors(sql, "id IN $1", needed.as_slice().into()).await?;
    Ok(ids)
}
