//! A sweep's results, read into the form that `analysis` takes.

pub mod filter;
pub mod items;
mod naming;
pub mod picks;
pub mod rows;
pub mod stored;

use anyhow::{Result, bail};
use itertools::Itertools;
use rows::Rows;
use semsweep_analysis::{Key, Model, Ranking, RowId, Scores, Target};
use semsweep_grid::key::{model_id, model_id_part};
use semsweep_grid::parameter::{Fallback, PARAMETERS};
use semsweep_proto::{Client, ResultsPage, Revision};

use crate::output::{Cell, Format};

/// The arguments of every command that reads results.
#[derive(clap::Args)]
pub struct Reading {
    /// [OWNER/]NAME[@REVISION]
    pub sweep: String,
    /// Use only the scores with one of these values. Give it again for another key
    #[arg(long = "where", value_name = "KEY=VALUE[,VALUE…]")]
    pub conditions: Vec<String>,
}

pub struct Study {
    pub revision: Revision,
    pub header: ResultsPage,
    pub scores: Scores,
    space_keys: Vec<String>,
    /// For each of the scores.
    facts: Vec<Facts>,
}

#[derive(Clone, Copy)]
pub struct Facts {
    space: usize,
    measure: usize,
    pub items: Option<u32>,
    pub covered: Option<u32>,
}

impl Study {
    pub async fn load(client: &Client, reading: &Reading) -> Result<Self> {
        let mut rows = Rows::open(client, &reading.sweep).await?;
        let conditions = filter::conditions(&reading.conditions, &rows.header)?;
        let (about_parameters, about_rows): (Vec<_>, Vec<_>) =
            conditions.into_iter().partition(filter::Condition::is_about_a_parameter);
        let (mut scores, mut space_keys, mut facts) =
            (Scores::new(&rows.header.parameters), Vec::<String>::new(), Vec::new());
        for parameter in PARAMETERS.iter().filter(|parameter| matches!(parameter.default, Fallback::Off)) {
            scores.key(parameter.name).into_iter().for_each(|key| scores.treat_empty_as_off(key));
        }
        for dataset in rows.datasets().filter(|name| {
            about_rows.iter().all(|condition| condition.key != filter::DATASET || condition.admits(name))
        }) {
            scores.add_dataset(dataset);
        }
        let take = |row: rows::Row| {
            if about_rows.iter().all(|condition| row.meets(condition)) {
                if space_keys.last() != Some(&row.space.key) {
                    space_keys.push(row.space.key.clone());
                }
                scores.push(&row.measure.dataset, row.values(), row.score.score);
                let (space, measure) = (space_keys.len() - 1, row.score.measure as usize);
                facts.push(Facts { space, measure, items: row.score.items, covered: row.score.covered });
            }
            Ok(())
        };
        rows.for_each(take).await?;
        if facts.is_empty() {
            bail!(
                "{} has no scores {}",
                rows.revision(),
                if about_rows.is_empty() { "yet; see `semsweep status`" } else { "that meet --where" }
            );
        }
        for condition in about_parameters {
            scores.retain(scores.key(&condition.key)?, &condition.values)?;
        }
        Ok(Self { revision: rows.revision(), header: rows.header, scores, space_keys, facts })
    }

    pub fn facts(&self, row: RowId) -> Facts {
        self.facts[row.0]
    }

    pub fn space_key(&self, row: RowId) -> &str {
        &self.space_keys[self.facts(row).space]
    }

    pub fn metric(&self, dataset: &str) -> &str {
        self.header.measures.iter().find(|measure| measure.dataset == dataset).map_or("", |measure| &measure.metric)
    }

    /// A dataset's bare name needs no quotes, whatever it holds.
    pub fn target(&self, text: &str) -> Result<Target> {
        Ok(Target::parse(text, &self.scores).or_else(|error| Target::dataset(text, &self.scores).map_err(|_| error))?)
    }

    pub fn ranking(&self, target: &str) -> Result<Ranking<'_>> {
        Ok(Ranking::new(&self.scores, &self.target(target)?)?)
    }

    pub fn keys(&self, names: &[String]) -> Result<Vec<Key>> {
        Ok(names
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
            .unique()
            .map(|name| self.scores.key(name))
            .try_collect()?)
    }

    pub fn id(&self, model: &Model) -> String {
        model_id(self.scores.keys().map(|key| model_id_part(self.scores.name(key), self.scores.value(model, key))))
    }

    /// The parameters that get a column in a table of this ranking's models.
    pub fn shown_keys(ranking: &Ranking, format: Format) -> Vec<Key> {
        if format.is_for_people() { ranking.varying_keys() } else { ranking.used_keys() }
    }

    pub fn names<'a>(&'a self, keys: &'a [Key]) -> impl Iterator<Item = &'a str> {
        keys.iter().map(|&key| self.scores.name(key))
    }

    pub fn cells<'a>(&'a self, model: &'a Model, keys: &'a [Key]) -> impl Iterator<Item = Cell<'a>> {
        keys.iter().map(|&key| Cell::parameter(self.scores.name(key), self.scores.value(model, key)))
    }
}
