//! Taking another store's jobs in. What this store has done stays as it is.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use semsweep_grid::key::{JobKey, MeasureKey, SpaceKey, to_json};
use semsweep_grid::task::{Job, Scoring, Stage, Task};
use semsweep_grid::work::{Output, Work};

use super::parts::{CopiedJob, Done, Value};
use crate::db::{JobId, JobState, Json, Sql, args};
use crate::store::revision::{Ids, ids_for, look_up};
use crate::store::{advance, coverings, graph};
use crate::{Error, Result};

type Cells = HashMap<(SpaceKey, MeasureKey), Value>;

pub(super) async fn restore(sql: &mut Sql<'_>, jobs: Vec<CopiedJob>) -> Result<()> {
    let mut unsettled = Vec::new();
    for CopiedJob { key, task, label, inputs, done } in jobs {
        let job = Job { key, task, label };
        if done.is_none() && Job::new(job.task.clone(), "").key != key {
            return Err(Error::Invalid(
                "the sweep has unfinished jobs of another release; finish it there first".into(),
            ));
        }
        let inputs = inputs.into_iter().chain(job.task.inputs()).unique().collect_vec();
        let input_ids: HashMap<JobKey, JobId> = look_up(sql, "jobs", &inputs).await?;
        if input_ids.len() < inputs.len() {
            return Err(Error::Invalid("gc has removed a part of this copy; copy again".into()));
        }
        if let Task::Score { scoring, .. } = &job.task {
            unsettled.extend(restore_scores(sql, &job, scoring, done.as_ref()).await?);
            continue;
        }
        for graph::Added { id, is_new, .. } in graph::add_jobs(sql, &[(&job, 0)], None, None).await? {
            if is_new {
                let edges = input_ids.values().map(|&input| args![id, input]).collect();
                sql.insert("job_inputs (job_id, input_id)", edges, "ON CONFLICT DO NOTHING").await?;
            }
            unsettled.push(id);
            if let Some(done) = &done {
                unsettled.extend(adopt_output(sql, id, &job, done).await?);
            }
        }
    }
    graph::settle(sql, unsettled).await
}

/// Gives the jobs that wait for it.
async fn adopt_output(sql: &mut Sql<'_>, id: JobId, job: &Job, done: &Done) -> Result<Vec<JobId>> {
    let own: Option<Json<Output>> =
        sql.row("SELECT output FROM jobs WHERE id = $1 AND output IS NOT NULL", args![id]).await?;
    if job.task.stage() == Stage::Train && own.is_some_and(|own| Some(&own.0) != done.output.as_ref()) {
        return Err(Error::Invalid(format!(
            "both stores have trained the same model on {}, each with its own vectors and scores. Copy this sweep to a \
             store of its own, such as a new SQLite file",
            job.label
        )));
    }
    if !mark_done(sql, id, done.work.as_ref(), done).await? {
        return Ok(Vec::new());
    }
    // Its last checkpoint's files are left to `gc`.
    advance::replace_checkpoint(sql, id, None).await?;
    graph::record_output(sql, id, done.output.as_ref().unwrap_or(&Output::Nothing)).await
}

/// False if it was done already.
async fn mark_done(sql: &mut Sql<'_>, id: JobId, work: Option<&Work>, done: &Done) -> Result<bool> {
    let mark = "UPDATE jobs SET state = $2, copied = 1, worker = NULL, worker_name = NULL, error = NULL, warnings = $3,
        milliseconds = $4, summary = $5 WHERE id = $1 AND state <> $2";
    if sql
        .execute(mark, args![id, JobState::Done, done.warnings.clone(), done.milliseconds, done.summary.clone()])
        .await?
        == 0
    {
        return Ok(false);
    }
    sql.execute("UPDATE job_texts SET work = COALESCE($2, work) WHERE job_id = $1", args![id, work.map(to_json)])
        .await?;
    Ok(true)
}

/// Finishes each job whose scores are all among this one's, and adds jobs for those of its scores that are left.
async fn restore_scores(sql: &mut Sql<'_>, job: &Job, scoring: &Scoring, done: Option<&Done>) -> Result<Vec<JobId>> {
    let Task::Score { basis, .. } = &job.task else { return Ok(Vec::new()) };
    let spaces = scoring.spaces.iter().map(|(key, _)| *key).collect_vec();
    let measures = scoring.measures.iter().map(|(key, _)| *key).collect_vec();
    let ids = Ids {
        spaces: ids_for(sql, "spaces", spaces.clone()).await?,
        measures: ids_for(sql, "measures", measures.clone()).await?,
    };
    let mut coverings = coverings::of(sql, &spaces).await?;
    // An unfinished job that also gives other scores would keep these waiting for work that they do not need.
    coverings.retain(|(_, covering)| match &covering.unfinished {
        None => measures.iter().any(|measure| covering.measures.contains(measure)),
        Some(job) => job.spaces == covering.spaces.len() && covering.measures.iter().all(|key| measures.contains(key)),
    });
    let covered: HashSet<_> = coverings
        .iter()
        .flat_map(|(_, covering)| covering.spaces.iter().cartesian_product(&covering.measures))
        .collect();
    let lacking =
        |space: &SpaceKey| measures.iter().positions(|measure| !covered.contains(&(space, measure))).collect_vec();

    let mut touched = coverings.iter().map(|(id, _)| *id).collect_vec();
    for (places, spaces) in scoring.spaces.iter().copied().into_group_map_by(|(space, _)| lacking(space)) {
        let rest = Scoring {
            dataset: scoring.dataset.clone(),
            spaces,
            measures: places.iter().map(|&place| scoring.measures[place]).collect(),
        };
        if !places.is_empty() {
            let part = if rest == *scoring {
                job.clone()
            } else {
                Job::new(Task::Score { basis: basis.clone(), scoring: rest }, &job.label)
            };
            touched.extend(graph::add_jobs(sql, &[(&part, 0)], None, Some(&ids)).await?.iter().map(|added| added.id));
        }
    }
    if let Some(done) = done {
        let cells: Cells = spaces.into_iter().cartesian_product(measures).zip(done.scores.iter().copied()).collect();
        for &id in &touched {
            fill(sql, id, &cells, &ids, done).await?;
        }
    }
    Ok(touched)
}

async fn fill(sql: &mut Sql<'_>, id: JobId, cells: &Cells, ids: &Ids, done: &Done) -> Result<()> {
    let task = sql.row("SELECT task FROM job_texts WHERE job_id = $1", args![id]).await?;
    let (Some(Json(Task::Score { scoring, .. })), Some(Work::Score { basis, .. })) = (task, &done.work) else {
        return Ok(());
    };
    let row = |((space, _), (measure, _)): (&(SpaceKey, _), &(MeasureKey, _))| {
        let &(score, items, covered) = cells.get(&(*space, *measure))?;
        Some(args![*ids.spaces.get(space)?, *ids.measures.get(measure)?, score, items, covered])
    };
    let Some(rows) = scoring.spaces.iter().cartesian_product(&scoring.measures).map(row).collect() else {
        return Ok(());
    };
    if mark_done(sql, id, Some(&Work::Score { basis: basis.clone(), scoring }), done).await? {
        sql.insert("scores (space_id, measure_id, score, items, covered)", rows, "ON CONFLICT DO NOTHING").await?;
    }
    Ok(())
}
