//! A sweep's results, read into the form that `analysis` takes.

use std::sync::Arc;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use semsweep_analysis::{Key, Model, Ranking, RowId, Scores, Target};
use semsweep_grid::key::{model_id, model_id_part};
use semsweep_grid::parameters;
use semsweep_proto::{Client, ResultsPage, Revision};
use semsweep_semantics::dataset::Metric;

use crate::filter::{self, Condition};
use crate::output::{Cell, Format};
use crate::rows::{self, Rows};

/// A dataset's name as a target has it.
pub fn as_target(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

#[derive(Clone)]
pub struct Study {
    pub revision: Revision,
    pub header: ResultsPage,
    pub scores: Scores,
    /// A warning, if it is.
    pub unfinished: Option<String>,
    /// What else the reader should be told.
    pub notes: Vec<String>,
    /// Models that differ only in these keys count as one.
    pub over: Vec<Key>,
    /// The places of the only items that count, for the datasets that have such.
    pub(crate) shared_items: HashMap<String, Vec<usize>>,
    pub(crate) space_keys: Arc<[String]>,
    pub(crate) default_families: Arc<[String]>,
    /// For each of the scores.
    pub(crate) facts: Arc<[Facts]>,
}

#[derive(Clone, Copy)]
pub struct Facts {
    /// Its space's place among the study's.
    pub(crate) space: usize,
    /// The place of its dataset and comparator among the header's.
    pub(crate) comparator: usize,
    pub(crate) id_part: u64,
    /// How many of the sweep's spaces come before its own.
    pub(crate) tried_before: u32,
    pub score: Option<f64>,
    pub items: Option<u32>,
    pub covered: Option<u32>,
}

impl Study {
    pub async fn load(client: &Client, sweep: &str, conditions: &[String]) -> Result<Self> {
        let mut rows = Rows::open(client, sweep).await?;
        let conditions = filter::conditions(conditions, &rows.header)?;
        let (about_parameters, about_rows): (Vec<_>, Vec<_>) = conditions
            .into_iter()
            .partition(|condition| rows.header.parameters.contains(&condition.key) && condition.is_about_a_parameter());
        let mut scores = Scores::new(&rows.header.parameters);
        for parameter in parameters().iter().filter(|parameter| parameter.may_be_off()) {
            if let Ok(key) = scores.key(parameter.name) {
                scores.treat_empty_as_off(key);
            }
        }
        for (name, &is_logarithmic) in rows.header.search.iter().flat_map(|search| &search.ranges) {
            scores.treat_as_range(scores.key(name)?, is_logarithmic);
        }
        for dataset in rows.datasets() {
            if about_rows.iter().all(|condition| condition.key != filter::DATASET || condition.admits(dataset)) {
                scores.add_dataset(dataset);
            }
        }
        let (mut space_keys, mut facts) = (Vec::new(), Vec::<Facts>::new());
        let (mut default_families, mut families) = (Vec::new(), Vec::<String>::new());
        let take = |row: rows::Row| {
            if facts.is_empty() {
                families.extend(
                    row.families()
                        .filter(|family| families.iter().all(|known| known != family))
                        .map(String::from)
                        .collect_vec(),
                );
            }
            if about_rows.iter().all(|condition| row.meets(condition)) {
                if facts.last().is_none_or(|last| last.tried_before != row.place) {
                    default_families.push(row.default_family.to_owned());
                    space_keys.push(row.space.key.clone());
                }
                scores.push(&row.evaluation.dataset, row.values(), row.score.score);
                facts.push(Facts {
                    space: space_keys.len() - 1,
                    comparator: row.score.measure as usize,
                    id_part: row.id_part(),
                    tried_before: row.place,
                    score: row.score.score,
                    items: row.score.items,
                    covered: row.score.covered,
                });
            }
            Ok(())
        };
        let unfinished = rows.for_each(take).await?;
        if facts.is_empty() {
            let wanted = about_rows
                .iter()
                .filter(|condition| condition.key == filter::FAMILY)
                .flat_map(|condition| &condition.values);
            if let Some(stranger) = wanted.into_iter().find(|wanted| !families.is_empty() && !families.contains(wanted))
            {
                bail!(semsweep_grid::unknown(filter::FAMILY, stranger, &families));
            }
            bail!(
                "{} has no scores {}",
                rows.revision(),
                if about_rows.is_empty() { "yet; see `semsweep status`" } else { "that meet --where" }
            );
        }
        let whole = Self {
            revision: rows.revision(),
            header: rows.header,
            scores,
            unfinished,
            notes: Vec::new(),
            over: Vec::new(),
            shared_items: HashMap::default(),
            space_keys: space_keys.into(),
            default_families: default_families.into(),
            facts: facts.into(),
        };
        if about_parameters.is_empty() {
            return Ok(whole);
        }
        let mut study = whole.clone().only(&about_parameters)?;
        study.notes.extend(whole.passed_over(&study, &about_parameters)?.note());
        Ok(study)
    }

    /// In rising order.
    pub fn rows(&self) -> Vec<RowId> {
        self.scores
            .datasets()
            .flat_map(|name| self.scores.rows(name).into_iter().flatten())
            .map(|(row, ..)| row)
            .sorted()
            .collect()
    }

    pub fn dataset_of(&self, row: RowId) -> &str {
        &self.header.measures[self.facts(row).comparator].dataset
    }

    /// As if the sweep had only the models that meet some conditions on parameters and families.
    pub fn only(mut self, conditions: &[Condition]) -> Result<Self> {
        for condition in conditions {
            if self.is_family(&condition.key) {
                let is_member = |row: &RowId| self.families(*row).any(|family| condition.admits(family));
                let members: HashSet<RowId> = self.rows().into_iter().filter(is_member).collect();
                self.scores.retain_rows(&|row| members.contains(&row));
            } else {
                self.scores.retain(self.scores.key(&condition.key)?, &condition.values)?;
            }
        }
        Ok(self)
    }

    /// Each number of spaces tried after which there was a score, with the best score until then.
    pub fn best_so_far(&self, ranking: &Ranking) -> Vec<(u32, f64)> {
        let scores = ranking.scores_by_row().map(|(row, score)| (self.facts(row).tried_before + 1, score));
        let mut steps = scores
            .into_grouping_map()
            .reduce(|a, _, b| a.max(b))
            .into_iter()
            .sorted_by_key(|step| step.0)
            .collect_vec();
        for place in 1..steps.len() {
            steps[place].1 = steps[place].1.max(steps[place - 1].1);
        }
        steps
    }

    pub fn score_count(&self) -> usize {
        self.facts.len()
    }

    /// The same as [`id`](Self::id) of the row's model.
    pub fn row_id(&self, row: RowId) -> String {
        model_id([self.facts(row).id_part])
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

    /// An imported sweep may have a metric that is none of semsweep's.
    pub fn known_metric(&self, dataset: &str) -> Option<Metric> {
        self.metric(dataset).parse().ok()
    }

    /// A dataset's bare name needs no quotes, whatever it holds.
    pub fn target(&self, text: &str) -> Result<Target> {
        Ok(Target::parse(text, &self.scores).or_else(|error| Target::dataset(text, &self.scores).map_err(|_| error))?)
    }

    pub fn ranking(&self, target: &str) -> Result<Ranking<'_>> {
        Ok(Ranking::new(&self.scores, &self.target(target)?)?.over(&self.over))
    }

    pub fn dataset_ranking(&self, name: &str) -> Result<Ranking<'_>> {
        Ok(Ranking::new(&self.scores, &Target::dataset(name, &self.scores)?)?.over(&self.over))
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
        if format.is_for_people() { Self::telling_keys(ranking) } else { ranking.used_keys() }
    }

    /// The parameters that have several values where they apply.
    pub fn telling_keys(ranking: &Ranking) -> Vec<Key> {
        ranking.varying_keys().into_iter().filter(|&key| !ranking.is_fixed(key)).collect()
    }

    pub fn names<'a>(&'a self, keys: &'a [Key]) -> impl Iterator<Item = &'a str> {
        keys.iter().map(|&key| self.scores.name(key))
    }

    pub fn cells<'a>(&'a self, model: &'a Model, keys: &'a [Key]) -> impl Iterator<Item = Cell<'a>> {
        keys.iter().map(|&key| Cell::parameter(self.scores.name(key), self.scores.value(model, key)))
    }
}
