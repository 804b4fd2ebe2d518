//! Making a relevance dataset in PhraseRel's layout.

mod candidates;
mod classify;
mod spool;

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use semsweep_semantics::table;

use semsweep_study::output::{Format, Table};

const PAIR_COLUMNS: [&str; 6] =
    ["query_subject", "query_verb", "query_object", "document_subject", "document_verb", "document_object"];

/// Make a relevance dataset for your own corpus or language
#[derive(clap::Subcommand)]
#[command(after_help = "Example:
  semsweep relevance candidates --corpus corpus/*.conllu --queries queries.txt -o sheet.csv
  semsweep relevance classify sheet-anna.csv sheet-ben.csv -o relevance.csv")]
pub enum Relevance {
    Candidates(candidates::Candidates),
    Classify(classify::Classify),
}

impl Relevance {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Candidates(command) => command.run(),
            Self::Classify(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
struct Destination {
    /// The CSV file to write. An existing one is left alone [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    fn table(&self, more_columns: [&str; 2]) -> Result<Table<'static>> {
        let columns = PAIR_COLUMNS.into_iter().chain(more_columns);
        let Some(path) = &self.output else { return Ok(Table::new(Format::Csv, columns)?) };
        // It may hold judgements that took people hours.
        let file = std::fs::File::create_new(path).with_context(|| format!("{} was not written", path.display()))?;
        Ok(Table::to(BufWriter::new(file), Format::Csv, columns)?)
    }
}

/// Reads a table and what it holds, naming the file in any fault.
fn read_table<T>(path: &Path, read: impl FnOnce(table::Table) -> semsweep_semantics::Result<T>) -> Result<T> {
    let file = std::fs::File::open(path).with_context(|| path.display().to_string())?;
    Ok(table::Table::read(file, 3)
        .and_then(read)
        .map_err(|fault| semsweep_grid::Error::within(path.display(), fault))?)
}
