use anyhow::Result;
use semsweep_proto::Client;

use crate::logging;
use crate::reading::Reading;
use semsweep_study::filter;
use semsweep_study::output::{Cell, Format, Table};
use semsweep_study::rows::{MEASURED, Row, Rows};

/// Write a sweep's scores, a row each, or with --items the similarity of each item
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep results thesis --where dataset=simlex --where dimensionality=1000,3000 --format csv
  semsweep results thesis --items --where dataset=simlex --model m3k9x0a2c7")]
pub struct Results {
    #[command(flatten)]
    reading: Reading,
    #[arg(long, default_value = "table")]
    format: Format,
    /// A row for each item under each model. A table has the largest disagreements first
    #[arg(long)]
    items: bool,
    /// With --items, only this model: an id, or KEY=VALUE,…
    #[arg(long, requires = "items")]
    model: Option<String>,
}

impl Results {
    pub async fn run(self, client: &Client) -> Result<()> {
        if self.items {
            return super::items::write(client, &self.reading, self.model.as_deref(), self.format).await;
        }
        let mut rows = Rows::open(client, &self.reading.sweep).await?;
        let (conditions, names) =
            (filter::conditions(&self.reading.conditions, &rows.header)?, rows.header.parameters.clone());
        let mut table = Table::new(self.format, MEASURED.into_iter().chain(names.iter().map(String::as_str)))?;
        let mut is_empty = true;
        let write = |row: Row| {
            if !conditions.iter().all(|condition| row.meets(condition)) {
                return Ok(());
            }
            let [items, covered] = [row.score.items, row.score.covered].map(|count| count.map(u64::from).into());
            let (dataset, metric) = (row.measure.dataset.as_str().into(), row.measure.metric.as_str().into());
            let measured = [row.id().into(), dataset, metric, row.score.score.into(), items, covered];
            let parameters = names.iter().zip(row.values()).map(|(name, value)| Cell::parameter(name, value));
            is_empty = false;
            Ok(table.row(&measured.into_iter().chain(parameters).collect::<Vec<_>>())?)
        };
        if let Some(warning) = rows.for_each(write).await? {
            logging::warn(&warning);
        }
        if is_empty && !conditions.is_empty() {
            logging::warn("no score meets --where");
        }
        Ok(table.finish()?)
    }
}
