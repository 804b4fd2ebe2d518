//! The similarities of single items. They are not stored, so they are worked out again from the stored rows.

use anyhow::{Context, Result, anyhow, bail};
use foldhash::HashMap;
use futures::TryStreamExt;
use indicatif::ProgressBar;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_grid::blob::Blob;
use semsweep_grid::key::{MeasureKey, SpaceKey};
use semsweep_grid::task::{self, Scoring};
use semsweep_grid::work::Work;
use semsweep_proto::{Client, Recipe, RecipesRequest};
use semsweep_semantics::Stop;
use semsweep_semantics::dataset::Dataset;
use semsweep_semantics::model::Basis;
use semsweep_semantics::score::Trial;
use semsweep_worker::as_scored;

use crate::Study;
use crate::stored::Stored;
use crate::sweep_name;

pub struct Items<'a> {
    study: &'a Study,
    stored: Stored,
    progress: ProgressBar,
    /// Each score job's rows and models.
    recipes: Vec<(task::Basis<Blob>, Scoring)>,
}

impl<'a> Items<'a> {
    /// `purpose` names what needs the items, for a message.
    pub async fn open(client: &Client, study: &'a Study, purpose: &str, progress: ProgressBar) -> Result<Self> {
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
        let recipe = |recipe: Recipe| match serde_json::from_str(&recipe.work) {
            Ok(Work::Score { basis, scoring }) => Ok((basis, scoring)),
            _ => Err(anyhow!("these scores were computed by a later release of semsweep; upgrade this one")),
        };
        let recipes = recipes.into_iter().map(recipe).try_collect()?;
        Ok(Self { study, stored: Stored::new(client), progress, recipes })
    }

    pub fn dataset(&self, name: &str) -> Result<Dataset> {
        let keys = self.study.header.measures.iter().filter(|measure| measure.dataset == name);
        let keys: Vec<MeasureKey> = keys.map(|measure| measure.key.parse()).try_collect()?;
        let found =
            self.recipes.iter().find(|(.., scoring)| scoring.measures.iter().any(|(key, _)| keys.contains(key)));
        let (_, scoring) = found.with_context(|| format!("{name} has no scores yet"))?;
        self.stored.load(|reader| reader.read(&scoring.dataset))
    }

    /// Summarises the similarities behind some scores. `prepare` runs once for the models that share their items.
    pub fn summarise<P: Sync, T: Send + Sync>(
        &self,
        rows: &[RowId],
        prepare: impl Fn(&Trial) -> P,
        summarise: impl Fn(&P, &[f64]) -> T + Sync,
        mut take: impl FnMut(RowId, &Dataset, &Trial, &T) -> Result<()>,
    ) -> Result<()> {
        let mut wanted = self.by_key(rows)?;
        let bar = &self.progress;
        bar.reset();
        bar.set_length(rows.len() as u64);
        let mut held: Option<(&task::Basis<Blob>, Basis)> = None;
        for (basis, scoring) in self.recipes.iter().sorted_by_key(|(basis, _)| basis) {
            let cells = scoring.spaces.iter().enumerate().cartesian_product(scoring.measures.iter().enumerate());
            let cells = cells.filter_map(|((space, (space_key, _)), (measure, (measure_key, _)))| {
                Some((space, measure, wanted.remove(&(*space_key, *measure_key))?))
            });
            let cells = cells.collect_vec();
            if cells.is_empty() {
                continue;
            }
            let (_, basis) = match held.take().filter(|held| held.0 == basis) {
                Some(same) => held.insert(same),
                None => held.insert((basis, self.stored.load(|reader| reader.basis(basis))?)),
            };
            let dataset: Dataset = self.stored.load(|reader| reader.read(&scoring.dataset))?;
            let scorer = basis.scorer(&as_scored(&dataset, scoring))?;
            let spaces = cells.iter().map(|cell| cell.0).dedup().collect_vec();
            let measures = cells.iter().map(|cell| cell.1).sorted().dedup().collect_vec();
            let prepared = prepare(scorer.trial());
            let summaries = scorer.map_similarities(
                &spaces.iter().map(|&place| scoring.spaces[place].1).collect_vec(),
                &measures.iter().map(|&place| scoring.measures[place].1).collect_vec(),
                &Stop::default(),
                |similarities| summarise(&prepared, similarities),
            )?;
            for (space, measure, rows) in cells {
                let place = spaces.partition_point(|&other| other < space) * measures.len()
                    + measures.partition_point(|&other| other < measure);
                bar.inc(rows.len() as u64);
                rows.into_iter().try_for_each(|row| take(row, &dataset, scorer.trial(), &summaries[place]))?;
            }
        }
        bar.finish_and_clear();
        if !wanted.is_empty() {
            bail!("{} changed while it was being read; try again", self.study.revision);
        }
        Ok(())
    }

    fn by_key(&self, rows: &[RowId]) -> Result<HashMap<(SpaceKey, MeasureKey), Vec<RowId>>> {
        let spaces: Vec<SpaceKey> = self.study.space_keys.iter().map(|key| key.parse()).try_collect()?;
        let measures: Vec<MeasureKey> =
            self.study.header.measures.iter().map(|measure| measure.key.parse()).try_collect()?;
        let mut wanted: HashMap<_, Vec<_>> = HashMap::default();
        for &row in rows {
            let facts = self.study.facts(row);
            wanted.entry((spaces[facts.space], measures[facts.measure])).or_default().push(row);
        }
        Ok(wanted)
    }
}
