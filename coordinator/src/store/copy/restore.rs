//! Writing a dump into a store. The revision appears in the last transaction, so a broken copy shows nothing of itself.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_grid::key::JobKey;
use semsweep_proto::{DumpPart, RestoreReply};

use super::{CopiedRevision, CopiedSpace, Part, jobs};
use crate::db::{JobId, Lock, RevisionId, RevisionState, Sql, args};
use crate::store::revision::{self, Draft, DraftMeasure, Ids, LIST_LENGTH, Stored, look_up};
use crate::store::{Store, manage, submit};
use crate::{Error, RELEASE, Result};

impl Store {
    pub(crate) async fn restore(&self, parts: Vec<DumpPart>) -> Result<RestoreReply> {
        let (mut spaces, mut reply) = (Vec::new(), RestoreReply::default());
        for part in parts {
            let unreadable = |error| Error::Invalid(format!("semsweep {RELEASE} cannot read this copy: {error}"));
            match serde_json::from_str(&part.content).map_err(unreadable)? {
                Part::Spaces(more) => spaces.extend(more),
                Part::Jobs(jobs) => {
                    let mut sql = self.db.write(Lock::Exclusive).await?;
                    jobs::restore(&mut sql, jobs).await?;
                    sql.commit().await?;
                }
                Part::Revision(copied) => {
                    let mut sql = self.db.write(Lock::Exclusive).await?;
                    reply = restore(&mut sql, &copied, &spaces).await?;
                    sql.commit().await?;
                    self.db.refresh_statistics().await?;
                }
            }
        }
        self.progress.raise();
        Ok(reply)
    }
}

async fn restore(sql: &mut Sql<'_>, copied: &CopiedRevision, spaces: &[CopiedSpace]) -> Result<RestoreReply> {
    if spaces.len() != copied.spaces {
        return Err(Error::Invalid("the copy was broken off; copy again".into()));
    }
    revision::newest(sql, &copied.owner, &copied.name).await?;
    let mut siblings =
        revision::select(sql, "w.name = $1 AND w.owner = $2", args![copied.name.as_str(), copied.owner.as_str()])
            .await?;
    let is_taken = siblings.iter().any(|stored| stored.public.number == copied.number);
    siblings.retain(|stored| {
        stored.key == copied.key
            && (stored.public.number == copied.number || stored.public.submitted_at == copied.submitted_at)
    });
    let (stored, is_new) = match siblings.pop() {
        Some(same) => (same, false),
        None => (add(sql, copied, spaces, (!is_taken).then_some(copied.number)).await?, true),
    };
    let unfinished =
        "SELECT 1 FROM revision_jobs JOIN jobs ON id = job_id WHERE revision_id = $1 AND state <> 'done' LIMIT 1";
    let is_finished = sql.row::<i64, _>(unfinished, args![stored.id]).await?.is_none();
    // A copy starts no work by itself.
    let state = match copied.state {
        RevisionState::Active if is_new && !is_finished => RevisionState::Paused,
        state if is_new || is_finished && stored.state == RevisionState::Paused => state,
        _ => stored.state,
    };
    manage::set_state(sql, &[stored.id], state).await?;
    let revision = revision::select(sql, "r.id = $1", args![stored.id]).await?.pop().map(|stored| stored.public);
    Ok(RestoreReply { revision, is_new })
}

async fn add(
    sql: &mut Sql<'_>,
    copied: &CopiedRevision,
    spaces: &[CopiedSpace],
    number: Option<u32>,
) -> Result<Stored> {
    let measures = copied.measures.iter().map(|(panel, place, key, dataset, metric, parameters)| DraftMeasure {
        panel: *panel,
        place: *place,
        key: *key,
        dataset,
        metric: metric.clone(),
        parameters,
    });
    let draft = Draft {
        owner: &copied.owner,
        name: &copied.name,
        key: copied.key,
        state: copied.state,
        scores: copied.scores,
        parameters: copied.parameters.iter().map(String::as_str).collect(),
        manifest: copied.manifest.clone(),
        inputs: copied.inputs.clone(),
        number,
        spaces: spaces.iter().map(|space| (space.panel, space.key, &space.parameters)).collect(),
        measures: measures.collect(),
    };
    let (stored, ids) = revision::add(sql, &draft).await?;
    let origin = "UPDATE revisions SET release = $2, submitted_at = $3, priority = $4 WHERE id = $1";
    sql.execute(origin, args![stored.id, copied.release.as_str(), copied.submitted_at, copied.priority]).await?;
    match copied.state {
        RevisionState::Imported => add_imported(sql, spaces, &ids).await?,
        _ => hold_jobs(sql, stored.id, copied, spaces).await?,
    }
    Ok(stored)
}

async fn add_imported(sql: &mut Sql<'_>, spaces: &[CopiedSpace], ids: &Ids) -> Result<()> {
    for spaces in spaces.chunks(LIST_LENGTH) {
        let rows = spaces.iter().flat_map(|space| {
            space.imported.iter().map(|&(measure, (score, items, covered))| {
                args![ids.spaces.get(&space.key).copied(), ids.measures.get(&measure).copied(), score, items, covered]
            })
        });
        sql.insert("scores (space_id, measure_id, score, items, covered)", rows.collect(), "ON CONFLICT DO NOTHING")
            .await?;
    }
    Ok(())
}

async fn hold_jobs(
    sql: &mut Sql<'_>,
    revision: RevisionId,
    copied: &CopiedRevision,
    spaces: &[CopiedSpace],
) -> Result<()> {
    let panels = spaces.iter().map(|space| (space.key, space.panel)).into_group_map();
    let measures = copied.measures.iter().map(|measure| (measure.0, measure.2)).into_group_map();
    let mut held = Vec::new();
    for (job, covering) in submit::coverings(sql, &panels.keys().copied().collect_vec()).await? {
        let in_panel =
            |panel| measures.get(panel).into_iter().flatten().filter(|key| covering.measures.contains(key)).count();
        let uses = covering.spaces.iter().filter_map(|space| panels.get(space)).flatten().counts();
        let share = uses.into_iter().map(|(panel, spaces)| spaces * in_panel(panel)).sum::<usize>() as u64;
        held.extend((share > 0).then_some((job, share)));
    }
    if held.iter().map(|(_, share)| share).sum::<u64>() != copied.scores {
        return Err(Error::Invalid("gc has removed a part of this copy; copy again".into()));
    }
    let rows = held.iter().map(|&(job, share)| args![revision, job, share]).collect();
    sql.insert("revision_jobs (revision_id, job_id, scores)", rows, "").await?;
    let others: HashMap<JobKey, JobId> = look_up(sql, "jobs", &copied.jobs).await?;
    submit::hold(sql, revision, &held.into_iter().map(|(job, _)| job).chain(others.into_values()).collect_vec()).await
}
