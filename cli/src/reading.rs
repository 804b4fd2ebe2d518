//! The arguments that the commands which read results share.

use anyhow::{Context, Result};
use itertools::Itertools;
use semsweep_analysis::{Key, Ranking};
use semsweep_client::Study;
use semsweep_client::items::Items;
use semsweep_client::picks::{FOLDS, Picks};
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
        if let Some(warning) = &study.unfinished {
            logging::warn(warning);
        }
        Ok(study)
    }
}

/// `purpose` names what needs the items, for a message.
pub async fn open_items<'a>(client: &Client, study: &'a Study, purpose: &str) -> Result<Items<'a>> {
    Items::open(client, study, purpose, logging::meter("working out the items again {wide_bar} {percent}%, {eta} left"))
        .await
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
    /// Pick one model for each combination of these keys; '' picks one in all [default: dimensionality,operator]
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    by: Option<Vec<String>>,
    /// For cv
    #[arg(long, default_value_t = FOLDS, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
}

impl Grouping {
    pub fn keys(&self, study: &Study, rankings: &[&Ranking]) -> Result<Vec<Key>> {
        match &self.by {
            Some(names) => study.keys(names),
            None => Ok(rankings.iter().flat_map(|ranking| ranking.default_groups()).unique().collect()),
        }
    }

    pub async fn pick(
        &self,
        client: &Client,
        study: &Study,
        ranking: &Ranking<'_>,
        groups: &[Key],
        method: Method,
    ) -> Result<Picks> {
        let why = "heuristics take the order of the parameters from an ablation (--method max needs none)";
        match method {
            Method::Max => Ok(Picks::by_max(ranking, groups)),
            Method::Heuristics => Ok(Picks::by_heuristics(ranking, groups, &ranking.ablate().context(why)?)),
            Method::Cv => Picks::by_cv(&open_items(client, study, "cv").await?, ranking, groups, self.folds),
        }
    }
}
