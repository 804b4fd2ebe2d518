//! Making a relevance dataset in PhraseRel's layout.

mod candidates;
mod classify;
mod destination;

use anyhow::Result;

use crate::session::Place;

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
    pub async fn run(self, place: &Place) -> Result<()> {
        match self {
            Self::Candidates(command) => command.run(place).await,
            Self::Classify(command) => command.run(),
        }
    }
}
