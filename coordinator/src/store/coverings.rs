//! Which of the store's jobs give scores of some spaces.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_grid::key::{JobKey, MeasureKey, SpaceKey};
use semsweep_grid::plan::{Covering, Unfinished};
use semsweep_grid::task::{Basis, Task};

use super::revision::{LIST_LENGTH, look_up};
use crate::Result;
use crate::db::{JobId, JobState, Json, SpaceId, Sql, args};

/// Score jobs' tasks are large, so few are held at once.
const TASKS_AT_ONCE: usize = 256;

/// The jobs that score any of these spaces. Those that are done come first, and then the narrowest.
pub(super) async fn of(sql: &mut Sql<'_>, keys: &[SpaceKey]) -> Result<Vec<(JobId, Covering)>> {
    let spaces: HashMap<SpaceId, SpaceKey> =
        look_up(sql, "spaces", keys).await?.into_iter().map(|(key, id)| (id, key)).collect();
    let mut coverings: BTreeMap<JobId, Covering> = BTreeMap::new();
    for ids in spaces.keys().copied().collect_vec().chunks(LIST_LENGTH) {
        let pairs = "SELECT job_id, space_id FROM job_spaces WHERE space_id IN $1";
        for (job, space) in sql.rows::<(JobId, SpaceId), _>(pairs, args![ids]).await? {
            coverings.entry(job).or_default().spaces.extend(spaces.get(&space));
        }
    }
    let jobs = coverings.keys().copied().collect_vec();
    for ids in jobs.chunks(LIST_LENGTH) {
        let measures = "SELECT job_id, key FROM job_measures JOIN measures ON id = measure_id WHERE job_id IN $1";
        for (job, key) in sql.rows::<(JobId, MeasureKey), _>(measures, args![ids]).await? {
            coverings.entry(job).or_default().measures.insert(key);
        }
    }
    for ids in jobs.chunks(TASKS_AT_ONCE) {
        for (job, unfinished) in unfinished(sql, ids).await? {
            coverings.entry(job).or_default().unfinished = Some(unfinished);
        }
    }
    let size = |covering: &Covering| covering.unfinished.as_ref().map(|job| job.spaces * covering.measures.len());
    Ok(coverings.into_iter().sorted_by_key(|(_, covering)| size(covering)).collect())
}

async fn unfinished(sql: &mut Sql<'_>, ids: &[JobId]) -> Result<Vec<(JobId, Unfinished)>> {
    let jobs = "SELECT id, state, task FROM jobs JOIN job_texts ON job_id = id WHERE id IN $1 AND state <> 'done'";
    let mut found = Vec::new();
    let mut axes_tasks: HashMap<JobKey, Option<Task>> = HashMap::default();
    for (id, state, Json(task)) in sql.rows::<(JobId, JobState, Json<Task>), _>(jobs, args![ids]).await? {
        let Task::Score { basis, scoring } = task else { continue };
        let has_inputs = state != JobState::Waiting;
        let axes = match basis {
            Basis::Counts { axes, .. } if !has_inputs => {
                if !axes_tasks.contains_key(&axes) {
                    let task = "SELECT task FROM jobs JOIN job_texts ON job_id = id WHERE key = $1";
                    axes_tasks.insert(axes, sql.row(task, args![axes]).await?.map(|Json(task)| task));
                }
                axes_tasks.get(&axes).cloned().flatten()
            }
            _ => None,
        };
        found.push((id, Unfinished { spaces: scoring.spaces.len(), basis, has_inputs, axes }));
    }
    Ok(found)
}
