mod sheet;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use semsweep_grid::file::{fingerprint, open_regular};
use semsweep_grid::manifest::{self, check_sweep_name};
use semsweep_proto::{Client, ImportRequest, Input, ResultsPage};
use semsweep_semantics::table::Table;

use super::with_session;
use crate::session::Place;
use semsweep_study::login_name;
use semsweep_study::output::printable;

const SPACES_A_MESSAGE: usize = 2_000;

/// Store scores from a CSV file as a sweep, for select, ablate and transfer
#[derive(clap::Args)]
#[command(
    after_help = "The file needs the columns dataset and score. id, metric, items and covered are not parameters.
Every other column is one, and an empty cell means that it does not apply.

Example:
  semsweep import scores.csv.gz --name baseline"
)]
pub struct Import {
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// The sweep's name. If it exists, this becomes its next revision
    #[arg(long, value_name = "SWEEP")]
    name: String,
}

impl Import {
    pub async fn run(self, place: &Place) -> Result<()> {
        check_sweep_name(&self.name)?;
        let within = |fault: &dyn std::fmt::Display| semsweep_grid::Error::within(self.file.display(), fault);
        let open = || open_regular(&self.file).map_err(|fault| within(&fault));
        Table::check_size(open()?).map_err(|fault| within(&fault))?;
        let whole = sheet::read(open()?).map_err(|fault| within(&fault))?;
        with_session!(place.open_or_create(), |session| self.send(&session.client, whole))
    }

    async fn send(&self, client: &Client, mut header: ResultsPage) -> Result<()> {
        let spaces = std::mem::take(&mut header.spaces);
        let pages = spaces
            .chunks(SPACES_A_MESSAGE)
            .map(|spaces| ResultsPage { spaces: spaces.to_vec(), ..ResultsPage::default() });
        let (_, manifest::Input { purpose, name, size, blake3 }) = fingerprint(&self.file, "scores")?;
        let file = Input { purpose, name, size, blake3 };
        let message = |page| ImportRequest {
            owner: login_name(),
            name: self.name.clone(),
            page: Some(page),
            file: Some(file.clone()),
        };
        let send = |link: semsweep_proto::Link| {
            let messages: Vec<_> = [header.clone()].into_iter().chain(pages.clone()).map(message).collect();
            async move { link.sweeps().import(futures::stream::iter(messages)).await }
        };
        let revision = client.call(send).await?.into_inner().revision.unwrap_or_default();
        let datasets: Vec<_> = header.measures.iter().map(|measure| measure.dataset.as_str()).collect();
        let line = format!(
            "Imported {revision}: {} scores on {}; parameters: {}",
            revision.scores,
            datasets.join(", "),
            header.parameters.join(", ")
        );
        Ok(writeln!(std::io::stdout(), "{}", printable(&line))?)
    }
}
