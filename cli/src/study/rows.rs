//! A sweep's scores as flat rows, in the order in which they arrive.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use semsweep_grid::key::{model_id, model_id_part};
use semsweep_proto::{Client, Measure, ResultsPage, ResultsRequest, Revision, Score, Space};
use tonic::Streaming;

use super::filter::{Condition, DATASET, ID, METRIC};
use crate::logging;
use crate::session::sweep_name;

pub struct Rows {
    /// The first page.
    pub header: ResultsPage,
    pages: Streaming<ResultsPage>,
}

pub struct Row<'a> {
    pub space: &'a Space,
    pub measure: &'a Measure,
    pub score: &'a Score,
    names: &'a [String],
    sides: [&'a Side<'a>; 2],
}

/// A space's or a measure's value for each parameter, and its part in the ids of its models.
struct Side<'a> {
    values: Vec<&'a str>,
    id_part: u64,
}

impl<'a> Side<'a> {
    fn new(names: &[String], parameters: &'a BTreeMap<String, String>) -> Self {
        let values = names.iter().map(|name| parameters.get(name).map_or("", String::as_str)).collect();
        Self {
            values,
            id_part: parameters.iter().map(|(name, value)| model_id_part(name, value)).fold(0, u64::wrapping_add),
        }
    }
}

impl<'a> Row<'a> {
    pub fn id(&self) -> String {
        model_id(self.sides.map(|side| side.id_part))
    }

    /// One for each of the sweep's parameters.
    pub fn values(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let [space, measure] = self.sides;
        space
            .values
            .iter()
            .zip(&measure.values)
            .map(|(&space, &measure)| if space.is_empty() { measure } else { space })
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        match condition.key.as_str() {
            ID => condition.admits(&self.id()),
            DATASET => condition.admits(&self.measure.dataset),
            METRIC => condition.admits(&self.measure.metric),
            key => self.names.iter().zip(self.values()).any(|(name, value)| name == key && condition.admits(value)),
        }
    }
}

impl Rows {
    pub async fn open(client: &Client, sweep: &str) -> Result<Self> {
        let open = |link: semsweep_proto::Link| async move {
            let mut pages =
                link.sweeps().results(ResultsRequest { sweep: Some(sweep_name(sweep)) }).await?.into_inner();
            Ok(Self { header: pages.message().await?.unwrap_or_default(), pages })
        };
        Ok(client.call(open).await?)
    }

    pub fn revision(&self) -> Revision {
        self.header.revision.clone().unwrap_or_default()
    }

    pub fn datasets(&self) -> impl Iterator<Item = &str> {
        self.header.measures.iter().map(|measure| measure.dataset.as_str()).unique()
    }

    /// Holds one page at a time. Says so if the sweep is unfinished.
    pub async fn for_each(&mut self, mut take: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let (revision, names, mut seen) = (self.revision(), &self.header.parameters, 0);
        let measures =
            self.header.measures.iter().map(|measure| (measure, Side::new(names, &measure.parameters))).collect_vec();
        while let Some(page) = self.pages.message().await? {
            for space in &page.spaces {
                let space_side = Side::new(names, &space.parameters);
                for (score, (measure, side)) in
                    space.scores.iter().filter_map(|score| Some((score, measures.get(score.measure as usize)?)))
                {
                    take(Row { space, measure, score, names, sides: [&space_side, side] })?;
                    seen += 1;
                }
            }
        }
        if seen < revision.scores {
            let percent = 100 * seen / revision.scores;
            logging::warn(&format!(
                "{revision} is unfinished: this is from {seen} of its {} scores ({percent}%)",
                revision.scores
            ));
        }
        Ok(())
    }
}
