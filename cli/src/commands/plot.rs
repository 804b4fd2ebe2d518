use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use semsweep_client::chart::{Chart, Question};
use semsweep_client::output::{Cell, Format, Table};
use semsweep_client::revisions::provenance;
use semsweep_grid::parameter::MAX_TOKENS;
use semsweep_proto::Client;
use semsweep_web::{Medium, picture};

use crate::files::write_file;
use crate::reading::Analysing;
use crate::{logging, printing};

/// Draw a figure for one column of a paper: the score against a key, with 95% intervals and the mean over seeds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep plot study --on men --x max_tokens --best -o curve.pdf
  semsweep plot thesis --on ks14 --x dimensionality --colour freq --facet operator -o freq.png")]
pub struct Plot {
    #[command(flatten)]
    analysing: Analysing,
    /// A dataset, DATASET:OPERATOR, a sum of those with brackets, or mean(A, B)
    #[arg(long, value_name = "TARGET")]
    on: String,
    /// A model that it does not apply to is a level line. max_tokens gives the tokens that were really read
    #[arg(long, value_name = "KEY")]
    x: String,
    /// A line for each value; '' for one line [default: family, if there are several]
    #[arg(long, value_name = "KEY", alias = "color")]
    colour: Option<String>,
    /// A panel for each value
    #[arg(long, value_name = "KEY")]
    facet: Option<String>,
    /// A point is the best of its models, and not their mean
    #[arg(long)]
    best: bool,
    /// FILE.pdf, FILE.svg or FILE.png; FILE.csv gets the figure's numbers
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Plot {
    pub async fn run(self, client: &Client) -> Result<()> {
        let medium = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pdf") => Some(Medium::Pdf),
            Some("svg") => Some(Medium::Svg),
            Some("png") => Some(Medium::Png),
            Some("csv") => None,
            _ => bail!("the name of the file gives its format, so it must end in .pdf, .svg, .png or .csv"),
        };
        let mut study = self.analysing.load_for(client, &[&self.on]).await?;
        let question = Question {
            target: &self.on,
            x: &self.x,
            colour: self.colour.as_deref(),
            facet: self.facet.as_deref(),
            shows_best: self.best,
        };
        let shown = [Some(question.x), question.colour, question.facet];
        self.analysing.default_to_seed(&mut study);
        study.over.retain(|&key| !shown.contains(&Some(study.scores.name(key))));
        let sizes =
            provenance(client, &study.revision.to_string(), shown.contains(&Some(MAX_TOKENS.name))).await?.sizes;
        let chart = Chart::new(&study, &self.analysing.rank(&study, &self.on)?, &question, &sizes)?;
        match medium.map(|medium| picture(&chart, medium)).transpose()? {
            Some(bytes) => write_file(&self.output, |out| out.write_all(&bytes))?,
            None => write_file(&self.output, |out| write_numbers(&chart, out))?,
        }
        if chart.most_models > 1 {
            let (what, bars) = if self.best { ("best", "over its replicates") } else { ("mean", "of that mean") };
            logging::note(&format!(
                "A point is the {what} of up to {} models, and its bar the 95% interval {bars}.",
                chart.most_models
            ));
        }
        Ok(())
    }
}

fn write_numbers(chart: &Chart, out: &mut dyn Write) -> std::io::Result<()> {
    let sides = || (0..3).filter(|&side| !chart.titles[side].is_empty());
    let mut table = Table::to(
        out,
        Format::Csv,
        sides().map(|side| chart.titles[side].as_str()).chain(["score"]).chain(printing::SPREAD),
    )?;
    for point in &chart.points {
        let values = sides().map(|side| Cell::parameter(&chart.titles[side], &point.values[side]));
        table.row(
            &values
                .chain([point.spread.mean.into()])
                .chain(printing::spread_cells(Some(point.spread)))
                .collect::<Vec<_>>(),
        )?;
    }
    table.finish()
}
