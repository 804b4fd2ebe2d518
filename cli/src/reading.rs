//! The arguments that the commands which read results share.

use anyhow::Result;
use itertools::Itertools;
use semsweep_analysis::{Ranking, RowId};
use semsweep_client::families::Groups;
use semsweep_client::items::Items;
use semsweep_client::picks::{self, FOLDS};
use semsweep_client::{Meter, Study, warnings};
use semsweep_grid::parameter::SEED;
use semsweep_proto::Client;

use crate::logging;

#[derive(clap::Args)]
pub struct Reading {
    /// [OWNER/]NAME[@REVISION]
    pub sweep: String,
    /// Use only the scores with one of these values. Give it again for another key
    #[arg(long = "where", value_name = "KEY=VALUE[,VALUE…]")]
    pub conditions: Vec<String>,
}

impl Reading {
    pub async fn load(&self, client: &Client) -> Result<Study> {
        let study = Study::load(client, &self.sweep, &self.conditions).await?;
        study.unfinished.iter().chain(&study.notes).for_each(|warning| logging::warn(warning));
        Ok(study)
    }
}

/// For the commands that compare models.
#[derive(clap::Args)]
pub struct Analysing {
    #[command(flatten)]
    pub reading: Reading,
    /// Models that differ only in these keys, usually seed, count as one, with their mean score. '' is none
    #[arg(long, value_name = "KEY[,KEY]", value_delimiter = ',')]
    over: Option<Vec<String>>,
    /// Score each model on the items that all the models cover
    #[arg(long)]
    pub shared_items: bool,
}

impl Analysing {
    /// With the items not shared yet.
    pub async fn load(&self, client: &Client) -> Result<Study> {
        let mut study = self.reading.load(client).await?;
        study.over = study.keys(self.over.as_deref().unwrap_or_default())?;
        Ok(study)
    }

    /// Ready for some targets, or without any for all the datasets.
    pub async fn load_for(&self, client: &Client, targets: &[&str]) -> Result<Study> {
        let mut study = self.load(client).await?;
        if self.shared_items {
            let rankings: Vec<_> = targets.iter().map(|target| study.ranking(target)).try_collect()?;
            let rows = if targets.is_empty() {
                study.rows()
            } else {
                rankings.iter().flat_map(Ranking::rows).unique().collect()
            };
            share_items(client, &mut study, &rows).await?;
        }
        Ok(study)
    }

    /// For the commands that take the mean over seeds unless they are told otherwise.
    pub fn default_to_seed(&self, study: &mut Study) {
        if self.over.is_none() {
            study.over.extend(study.scores.key(SEED.name).ok());
        }
    }

    /// Also says what the ranking leaves out, and if it takes seeds for models.
    pub fn rank<'s>(&self, study: &'s Study, target: &str) -> Result<Ranking<'s>> {
        let ranking = study.ranking(target)?;
        warnings::left_out(&ranking).iter().for_each(|warning| logging::warn_once(warning));
        study.seed_note(&ranking).filter(|_| self.over.is_none()).into_iter().for_each(logging::warn_once);
        Ok(ranking)
    }
}

fn meter() -> Meter {
    logging::meter("working out the items again", "{percent}%, {eta} left")
}

pub async fn share_items(client: &Client, study: &mut Study, rows: &[RowId]) -> Result<()> {
    study.share_items(client, rows, meter).await?.iter().for_each(|note| logging::note(note));
    Ok(())
}

/// `purpose` names what needs the items, for a message.
pub async fn open_items<'a>(client: &Client, study: &'a Study, purpose: &str) -> Result<Items<'a>> {
    Items::open(client, study, purpose, meter()).await
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// The highest score
    Max,
    /// Fix one parameter after another, the most influential first
    Heuristics,
    /// Choose on some items, and score on the others
    Cv,
}

#[derive(clap::Args)]
pub struct Grouping {
    /// Pick one model for each combination of these keys; '' picks one in all [default: dimensionality,operator; for table, family]
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    by: Option<Vec<String>>,
    /// For cv
    #[arg(long, default_value_t = FOLDS, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
}

impl Grouping {
    pub fn groups(&self, study: &Study, rankings: &[&Ranking]) -> Result<Groups> {
        let keys = rankings.iter().flat_map(|ranking| ranking.default_groups()).unique().collect();
        self.by.as_ref().map_or(Ok(Groups { by_family: false, keys }), |names| study.groups(names))
    }

    pub fn groups_or_families(&self, study: &Study) -> Result<Groups> {
        self.by.as_ref().map_or_else(|| study.family_groups(), |names| study.groups(names))
    }

    /// cv needs the `items`.
    pub fn method<'a>(&self, method: Method, items: Option<&'a Items<'a>>) -> picks::Method<'a> {
        match (method, items) {
            (Method::Cv, Some(items)) => picks::Method::Cv(items, self.folds),
            (Method::Heuristics, _) => picks::Method::Heuristics,
            _ => picks::Method::Max,
        }
    }

    pub async fn pick(
        &self,
        client: &Client,
        study: &Study,
        ranking: &Ranking<'_>,
        groups: &Groups,
        method: Method,
    ) -> Result<picks::Picks> {
        let items = if method == Method::Cv { Some(open_items(client, study, "cv").await?) } else { None };
        picks::Picks::choose(study, ranking, groups, self.method(method, items.as_ref()))
    }
}
