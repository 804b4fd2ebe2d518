//! Turning a sweep into a revision and jobs.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_grid::expand::Expansion;
use semsweep_grid::key::{JobKey, MeasureKey, RevisionKey, SpaceKey, to_json};
use semsweep_grid::manifest::Manifest;
use semsweep_grid::parameter::PARAMETERS;
use semsweep_grid::plan::{Covering, Plan};
use semsweep_grid::task::Job;
use semsweep_proto::{SubmitReply, SubmitRequest};

use super::graph::NEEDED;
use super::graph::{self, HELD};
use super::revision::{self, Draft, DraftMeasure, LIST_LENGTH, Stored, look_up};
use super::{Store, manage, pieces};
use crate::db::{JobId, JobState, Lock, RevisionId, RevisionState, SpaceId, Sql, args};
use crate::{Error, RELEASE, Result};

/// Past this many new rows, the database's idea of its tables' sizes is refreshed.
const MANY: usize = 5_000;

struct Sweep {
    manifest: Manifest,
    expansion: Expansion,
    key: RevisionKey,
}

impl Sweep {
    fn parse(json: &str) -> Result<Self> {
        let manifest: Manifest = serde_json::from_str(json).map_err(|error| {
            Error::Invalid(format!("the coordinator, which is semsweep {RELEASE}, cannot read this sweep: {error}"))
        })?;
        Self::of(Manifest { lost: Default::default(), ..manifest })
    }

    /// A lost model is trained again under another key, so its scores make a new revision and the old ones stay.
    async fn without_lost_trainings(mut self, sql: &mut Sql<'_>) -> Result<Self> {
        const LOST: &str = "SELECT DISTINCT key FROM jobs JOIN job_pieces p ON job_id = id
            WHERE key IN $1 AND made = 2 AND NOT EXISTS (SELECT 1 FROM pieces WHERE hash = p.hash)";
        loop {
            let trainings = self.expansion.spaces.iter().filter_map(|space| space.training).collect_vec();
            let lost: Vec<JobKey> = sql.rows(LOST, args![&trainings[..]]).await?;
            if lost.is_empty() {
                return Ok(self);
            }
            self.manifest.lost.extend(lost);
            self = Self::of(self.manifest)?;
        }
    }

    fn of(manifest: Manifest) -> Result<Self> {
        manifest.check()?;
        let expansion = Expansion::new(&manifest)?;
        let key = expansion.key(&manifest);
        #[cfg(feature = "drills")]
        let key = if manifest.drills.is_empty() { key } else { RevisionKey::of(&(key, &manifest.drills)) };
        Ok(Self { manifest, expansion, key })
    }

    fn draft<'a>(&'a self, request: &'a SubmitRequest) -> Draft<'a> {
        let Self { manifest, expansion, key } = self;
        let places = expansion
            .panels
            .iter()
            .enumerate()
            .flat_map(|(panel, places)| places.iter().map(move |&place| (panel, place)));
        let measure = |(panel, place): (usize, usize)| {
            let measure = &expansion.measures[place];
            let dataset = &manifest.datasets[measure.dataset];
            let (key, metric, parameters) = (measure.key, dataset.metric.to_string(), &measure.settings.0);
            DraftMeasure { panel, place, key, dataset: &dataset.name, metric, parameters }
        };
        Draft {
            owner: &request.owner,
            name: &manifest.name,
            key: *key,
            state: RevisionState::Active,
            scores: expansion.scores(),
            parameters: PARAMETERS.iter().map(|parameter| parameter.name).collect(),
            manifest: to_json(manifest),
            inputs: to_json(&manifest.inputs),
            number: None,
            spaces: expansion.spaces.iter().map(|space| (space.panel, space.key, &space.settings.0)).collect(),
            measures: places.map(measure).collect(),
        }
    }

    /// The plan, with the jobs that the store has for some of the scores and how many each gives.
    async fn plan(&self, sql: &mut Sql<'_>) -> Result<(Plan, Vec<(JobId, u64)>)> {
        let keys = self.expansion.spaces.iter().map(|space| space.key).collect_vec();
        let coverings = coverings(sql, &keys).await?;
        let jobs = coverings.keys().copied().collect_vec();
        let plan = Plan::new(&self.manifest, &self.expansion, &coverings.into_values().collect_vec());
        let shared = jobs.into_iter().zip(plan.shares.iter().copied()).filter(|&(_, scores)| scores > 0).collect();
        Ok((plan, shared))
    }
}

/// The jobs that score any of these spaces, each with those among them and all its measures.
pub(super) async fn coverings(sql: &mut Sql<'_>, keys: &[SpaceKey]) -> Result<BTreeMap<JobId, Covering>> {
    let spaces: HashMap<SpaceId, SpaceKey> =
        look_up(sql, "spaces", keys).await?.into_iter().map(|(key, id)| (id, key)).collect();
    let mut coverings: BTreeMap<JobId, Covering> = BTreeMap::new();
    for ids in spaces.keys().copied().collect_vec().chunks(LIST_LENGTH) {
        for (job, space) in sql.rows("SELECT job_id, space_id FROM job_spaces WHERE space_id IN $1", args![ids]).await?
        {
            coverings.entry(job).or_default().spaces.extend(spaces.get::<SpaceId>(&space));
        }
    }
    let measures = "SELECT job_id, key FROM job_measures JOIN measures ON id = measure_id WHERE job_id IN $1";
    for ids in coverings.keys().copied().collect_vec().chunks(LIST_LENGTH) {
        for (job, key) in sql.rows::<(JobId, MeasureKey), _>(measures, args![ids]).await? {
            coverings.entry(job).or_default().measures.insert(key);
        }
    }
    Ok(coverings)
}

impl Store {
    pub async fn submit(&self, request: SubmitRequest) -> Result<SubmitReply> {
        let (sweep, request) = tokio::task::spawn_blocking(|| (Sweep::parse(&request.manifest), request)).await?;
        let sweep = sweep?.without_lost_trainings(&mut self.db.read().await?).await?;
        if request.dry_run {
            return self.estimate(&sweep, &request).await;
        }
        let mut sql = self.db.write(Lock::Exclusive).await?;
        let newest = revision::newest(&mut sql, &request.owner, &sweep.manifest.name).await?;
        let files = sweep.manifest.corpus_files();
        let corpora = files.clone().filter(|_| !request.lends_corpora).map(|file| &file.blob);
        let uploads = corpora.chain(sweep.manifest.attachments()).collect_vec();
        uploads.iter().try_for_each(|file| self.check_upload(file.size()))?;
        let lacking = pieces::lacking(&mut sql, uploads).await?;
        if !lacking.is_empty() {
            return Ok(SubmitReply {
                lacking: lacking.iter().map(ToString::to_string).collect(),
                ..SubmitReply::default()
            });
        }

        let same = newest.filter(|newest| newest.key == sweep.key);
        let is_new = same.is_none();
        let (mut stored, added) = match same {
            Some(stored) => (stored, 0),
            None => add_revision(&mut sql, &sweep, &request).await?,
        };
        let ids: &[RevisionId] = &[stored.id];
        if let Some(priority) = request.priority {
            sql.execute("UPDATE revisions SET priority = $2 WHERE id = $1", args![stored.id, priority]).await?;
            stored.public.priority = priority;
        }
        // A file that was renamed should be reported under the name that it has now.
        for job in files.map(|file| Job::ingest(file, sweep.manifest.chunk_tokens)).collect_vec() {
            sql.execute("UPDATE jobs SET label = $2 WHERE key = $1 AND label <> $2", args![job.key, job.label]).await?;
        }
        manage::set_state(&mut sql, ids, RevisionState::Active).await?;
        manage::retry(&mut sql, ids, false).await?;
        let counts = "SELECT COUNT(*), COUNT(CASE WHEN state = 'done' THEN 1 END),
            CAST(COALESCE(SUM(CASE WHEN state = 'done' THEN scores END), 0) AS BIGINT)
            FROM revision_jobs JOIN jobs ON id = job_id WHERE revision_id = $1";
        let (jobs, jobs_done, scores_done) = sql.row(counts, args![stored.id]).await?.unwrap_or_default();
        sql.commit().await?;
        if added > MANY {
            self.db.refresh_statistics().await?;
        }
        Ok(SubmitReply { revision: Some(stored.public), lacking: Vec::new(), is_new, scores_done, jobs, jobs_done })
    }

    async fn estimate(&self, sweep: &Sweep, request: &SubmitRequest) -> Result<SubmitReply> {
        let mut sql = self.db.snapshot().await?;
        let newest = revision::newest(&mut sql, &request.owner, &sweep.manifest.name).await?;
        let (plan, shared) = sweep.plan(&mut sql).await?;
        let known: HashMap<JobKey, JobId> =
            look_up(&mut sql, "jobs", &plan.jobs.iter().map(|(job, _)| job.key).collect_vec()).await?;
        let roots = shared.iter().map(|(id, _)| id).chain(known.values()).copied().collect_vec();
        let states = format!("{NEEDED} SELECT id, state FROM jobs WHERE id IN (SELECT id FROM needed)");
        let states: HashMap<JobId, JobState> = sql.rows(&states, args![&roots[..]]).await?.into_iter().collect();
        let is_done = |id: &JobId| states.get(id) == Some(&JobState::Done);
        Ok(SubmitReply {
            is_new: newest.is_none_or(|newest| newest.key != sweep.key),
            scores_done: shared.iter().filter(|(id, _)| is_done(id)).map(|(_, scores)| scores).sum(),
            jobs: states.len() as u64 + plan.estimate_jobs(|job| !known.contains_key(&job.key)),
            jobs_done: states.keys().filter(|id| is_done(id)).count() as u64,
            ..SubmitReply::default()
        })
    }
}

/// Also gives about how many rows were added to the largest table.
async fn add_revision(sql: &mut Sql<'_>, sweep: &Sweep, request: &SubmitRequest) -> Result<(Stored, usize)> {
    let (plan, shared) = sweep.plan(sql).await?;
    let (stored, ids) = revision::add(sql, &sweep.draft(request)).await?;
    let jobs = plan.jobs.iter().map(|(job, _)| job).collect_vec();
    let last_job = "SELECT COALESCE(MAX(id), 0) FROM jobs";
    let before: Option<JobId> = sql.row(last_job, []).await?;
    let jobs = graph::add_jobs(sql, &jobs, Some(stored.id), Some(&ids)).await?;
    let held = jobs.into_iter().zip(plan.jobs.iter().map(|(_, scores)| *scores)).chain(shared).collect_vec();
    let rows = held.iter().map(|&(job, scores)| args![stored.id, job, scores]).collect();
    sql.insert("revision_jobs (revision_id, job_id, scores)", rows, "").await?;
    let roots = held.iter().filter(|(_, scores)| *scores > 0).map(|(job, _)| *job).collect_vec();
    let own = format!("UPDATE revisions SET first_job = $2 + 1, last_job = ({last_job}) WHERE id = $1");
    sql.execute(&own, args![stored.id, before]).await?;
    let own_scores =
        "UPDATE jobs SET own_scores = (SELECT scores FROM revision_jobs WHERE revision_id = $2 AND job_id = id)
        WHERE id IN $1 AND id > $3";
    sql.execute(own_scores, args![&roots[..], stored.id, before]).await?;
    hold(sql, stored.id, &roots).await?;
    Ok((stored, held.len().max(ids.spaces.len())))
}

/// Makes a revision hold some jobs with all that they depend on, and moves on those that need wait no longer.
pub(super) async fn hold(sql: &mut Sql<'_>, revision: RevisionId, roots: &[JobId]) -> Result<()> {
    let hold_inputs = format!(
        "{NEEDED} INSERT INTO revision_jobs (revision_id, job_id, scores) SELECT $2, id, 0 FROM needed WHERE true ON CONFLICT DO NOTHING"
    );
    sql.execute(&hold_inputs, args![roots, revision]).await?;
    let waiting =
        sql.rows(&format!("SELECT id FROM jobs WHERE {HELD} AND state = 'waiting'"), args![&[revision][..]]).await?;
    graph::settle(sql, waiting).await
}
