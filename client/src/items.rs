//! The outcomes of single items, such as their similarities. They are not stored, so they are worked out again from the stored rows.

use anyhow::{Context, Result, anyhow, bail};
use foldhash::HashMap;
use futures::TryStreamExt;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_jobs::AnyWork;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::{EvaluationKey, SpaceKey};
use semsweep_jobs::planner::NAMED_METRICS;
use semsweep_kinds::artifacts::ReadArtifacts;
use semsweep_kinds::record::Metrics;
use semsweep_kinds::score::{RowSource, Score, Scoring};
use semsweep_proto::{Client, Recipe, RecipesRequest};
use semsweep_semantics::Stop;
use semsweep_semantics::dataset::Metric;
use semsweep_semantics::model::StoredRows;
use semsweep_semantics::score::{Comparator, ScoredItems, Space};
use semsweep_semantics::task::{AnyDataset, ItemLine, Outcomes, TaskScorer};

use crate::caller::sweep_name;
use crate::meter::Meter;
use crate::stored::Stored;
use crate::study::Study;

pub struct Items<'a> {
    study: &'a Study,
    stored: Stored,
    progress: Meter,
    /// Each score job's rows and models.
    recipes: Vec<(RowSource<Blob>, Scoring)>,
}

/// The part of one score job that is wanted again.
struct Wanted {
    spaces: Vec<Space>,
    comparators: Vec<Comparator>,
    /// Each score, with its place among the combinations of those two.
    rows: Vec<(RowId, usize)>,
}

type RowsByKey = HashMap<(SpaceKey, EvaluationKey), Vec<RowId>>;

impl Wanted {
    /// Takes the job's scores out of `missing`.
    fn take(scoring: &Scoring, missing: &mut RowsByKey) -> Self {
        let mut found = Vec::new();
        for (space, (space_key, _)) in scoring.spaces.iter().enumerate() {
            for (comparator, (comparator_key, _)) in scoring.evaluations.iter().enumerate() {
                let rows = missing.remove(&(*space_key, *comparator_key)).unwrap_or_default();
                found.extend(rows.into_iter().map(|row| (row, space, comparator)));
            }
        }
        let spaces = found.iter().map(|&(_, space, _)| space).dedup().collect_vec();
        let comparators = found.iter().map(|&(.., comparator)| comparator).sorted().dedup().collect_vec();
        let place = |among: &[usize], own: usize| among.partition_point(|&other| other < own);
        let combination =
            |space, comparator| place(&spaces, space) * comparators.len() + place(&comparators, comparator);
        Self {
            spaces: spaces.iter().map(|&place| scoring.spaces[place].1).collect(),
            comparators: comparators.iter().map(|&place| scoring.evaluations[place].1).collect(),
            rows: found.into_iter().map(|(row, space, comparator)| (row, combination(space, comparator))).collect(),
        }
    }
}

type TakeLines<'a> = &'a mut dyn FnMut(RowId, &AnyDataset, Vec<ItemLine>) -> Result<()>;
type TakeJob<'a> = &'a mut dyn FnMut(&AnyDataset, &TaskScorer, &Wanted) -> Result<()>;

impl<'a> Items<'a> {
    /// `purpose` names what needs the items, for a message.
    pub async fn open(client: &Client, study: &'a Study, purpose: &str, progress: Meter) -> Result<Self> {
        if study.revision.imported {
            bail!(
                "{purpose} needs each item's similarity, and {} was imported: it has only scores. Run its models with semsweep",
                study.revision
            );
        }
        let request = &RecipesRequest { sweep: Some(sweep_name(&study.revision.to_string())) };
        let recipes: Vec<Recipe> = client
            .call(|link| async move { link.sweeps().recipes(request.clone()).await?.into_inner().try_collect().await })
            .await?;
        let recipe = |recipe: Recipe| match AnyWork::parse_as::<Score<Blob>>(&recipe.work) {
            Some(Score { rows, scoring, .. }) => Ok((rows, scoring)),
            _ => Err(anyhow!("these scores were computed by a later release of semsweep; upgrade this one")),
        };
        let has_items = |recipe: &Recipe| AnyWork::parse_as::<Metrics>(&recipe.work).is_none();
        let recipes = recipes.into_iter().filter(has_items).map(recipe).try_collect()?;
        Ok(Self { study, stored: Stored::new(client), progress, recipes })
    }

    pub(crate) fn metric(&self, row: RowId) -> Option<Metric> {
        self.study.header.measures.get(self.study.facts(row).comparator)?.metric.parse().ok()
    }

    fn require_items(&self, dataset: &str) -> Result<()> {
        if self.study.metric(dataset) == NAMED_METRICS {
            bail!("{dataset} is a program's metric, which has no items. Intervals, cv and tests need a dataset's");
        }
        Ok(())
    }

    pub fn dataset(&self, name: &str) -> Result<AnyDataset> {
        self.require_items(name)?;
        let keys = self.study.header.measures.iter().filter(|evaluation| evaluation.dataset == name);
        let keys: Vec<EvaluationKey> = keys.map(|evaluation| evaluation.key.parse()).try_collect()?;
        let found =
            self.recipes.iter().find(|(.., scoring)| scoring.evaluations.iter().any(|(key, _)| keys.contains(key)));
        let (_, scoring) = found.with_context(|| format!("{name} has no scores yet"))?;
        self.stored.load(|reader| reader.read_dataset(&scoring.dataset))
    }

    /// Gives the items behind each of some scores, beside their outcomes.
    pub fn lines(&self, rows: &[RowId], take: TakeLines) -> Result<()> {
        self.for_each_job(rows, &mut |dataset, scorer, wanted| {
            let outcomes =
                scorer.summarise(&wanted.spaces, &wanted.comparators, &Stop::default(), |outcomes| outcomes.keep())?;
            for &(row, place) in &wanted.rows {
                take(row, dataset, scorer.lines(outcomes[place].get()))?;
            }
            Ok(())
        })
    }

    /// Gives the places of the items that each of some scores covers, in rising order. Models that share their items
    /// are given once.
    pub(crate) fn coverage(&self, rows: &[RowId], take: &mut dyn FnMut(RowId, &[usize])) -> Result<()> {
        self.for_each_job(rows, &mut |_, scorer, wanted| {
            let items = scorer.items().places().zip(scorer.items().is_covered());
            let covered = items.filter(|(_, is_covered)| *is_covered).map(|(place, _)| place).collect_vec();
            for &(row, _) in wanted.rows.iter().unique_by(|(row, _)| self.study.dataset_of(*row)) {
                take(row, &covered);
            }
            Ok(())
        })
    }

    /// The 95% bootstrap interval of each of some scores.
    pub fn intervals(&self, rows: &[RowId]) -> Result<HashMap<RowId, Option<[f64; 2]>>> {
        self.summarise(rows, ScoredItems::clone, |items, outcomes| items.resample(outcomes).interval())
    }

    /// Summarises the outcomes behind each of some scores. `prepare` runs once for the models that share their items.
    pub(crate) fn summarise<P: Sync, T: Clone + Send + Sync>(
        &self,
        rows: &[RowId],
        prepare: impl Fn(&ScoredItems) -> P,
        summarise: impl Fn(&P, &[f64]) -> T + Sync,
    ) -> Result<HashMap<RowId, T>> {
        let mut by_row = HashMap::default();
        self.for_each_job(rows, &mut |_, scorer, wanted| {
            let shared = self.study.shared_items.get(self.study.dataset_of(wanted.rows[0].0));
            let shared = shared.map(|places| scorer.items().only(&|place| places.binary_search(&place).is_ok()));
            let prepared = prepare(shared.as_ref().unwrap_or(scorer.items()));
            let summarise = |outcomes: Outcomes| summarise(&prepared, outcomes.values);
            let summaries = scorer.summarise(&wanted.spaces, &wanted.comparators, &Stop::default(), summarise)?;
            by_row.extend(wanted.rows.iter().map(|&(row, place)| (row, summaries[place].clone())));
            Ok(())
        })?;
        Ok(by_row)
    }

    /// Goes through the score jobs that gave some scores, so that stored rows are loaded once.
    fn for_each_job(&self, rows: &[RowId], take: TakeJob) -> Result<()> {
        let mut missing = self.by_key(rows)?;
        let (mut done, total) = (0, rows.len() as u64);
        self.progress.show(done, total);
        let mut held: Option<(&RowSource<Blob>, StoredRows)> = None;
        for (source, scoring) in self.recipes.iter().sorted_by_key(|(source, _)| source) {
            let wanted = Wanted::take(scoring, &mut missing);
            if wanted.rows.is_empty() {
                continue;
            }
            // Other rows are dropped before these are loaded.
            let same = held.take().filter(|(held_source, _)| *held_source == source);
            let (_, stored_rows) = match same {
                Some(same) => held.insert(same),
                None => held.insert((source, self.stored.load(|reader| source.read(reader))?)),
            };
            let dataset = self.stored.load(|reader| reader.read_dataset(&scoring.dataset))?;
            take(&dataset, &stored_rows.task_scorer(&dataset, &wanted.comparators[0]), &wanted)?;
            done += wanted.rows.len() as u64;
            self.progress.show(done, total);
        }
        if !missing.is_empty() {
            bail!("{} changed while it was being read; try again", self.study.revision);
        }
        Ok(())
    }

    fn by_key(&self, rows: &[RowId]) -> Result<RowsByKey> {
        let spaces: Vec<SpaceKey> = self.study.space_keys.iter().map(|key| key.parse()).try_collect()?;
        let comparators: Vec<EvaluationKey> =
            self.study.header.measures.iter().map(|evaluation| evaluation.key.parse()).try_collect()?;
        let mut by_key = RowsByKey::default();
        for &row in rows {
            let facts = self.study.facts(row);
            let evaluation = &self.study.header.measures[facts.comparator];
            if evaluation.metric == NAMED_METRICS {
                self.require_items(&evaluation.dataset)?;
            }
            by_key.entry((spaces[facts.space], comparators[facts.comparator])).or_default().push(row);
        }
        Ok(by_key)
    }
}
