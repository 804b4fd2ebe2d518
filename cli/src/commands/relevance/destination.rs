use std::path::PathBuf;

use anyhow::{Context, Result};
use semsweep_client::output::{Format, Table};
use semsweep_client::relevance::PAIR_COLUMNS;

use crate::printing;

#[derive(clap::Args)]
pub struct Destination {
    /// The CSV file to write. An existing one is left alone [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    pub fn table(&self, more_columns: [&str; 2]) -> Result<Table<'static>> {
        let columns = PAIR_COLUMNS.into_iter().chain(more_columns);
        let Some(path) = &self.output else { return Ok(printing::table(Format::Csv, columns)?) };
        // It may hold judgements that took people hours.
        let file = std::fs::File::create_new(path).with_context(|| format!("{} was not written", path.display()))?;
        Ok(Table::to(file, Format::Csv, columns)?)
    }
}
