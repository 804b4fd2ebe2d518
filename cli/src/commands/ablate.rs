use anyhow::Result;
use semsweep_proto::Client;

use crate::printing;
use crate::reading::Reading;
use semsweep_client::output::{Cell, Format};

/// Show how much each parameter matters, or with --effects the mean score for each of its values
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep ablate thesis --on simlex
  semsweep ablate thesis --on simlex+men --effects dimensionality,freq --format csv")]
pub struct Ablate {
    #[command(flatten)]
    reading: Reading,
    /// A dataset, DATASET:OPERATOR, or a sum of those with brackets
    #[arg(long, value_name = "TARGET")]
    on: String,
    /// The mean score and its 95% interval for each value, or combination of values, of these keys
    #[arg(long, value_name = "KEY[,KEY]", value_delimiter = ',')]
    effects: Vec<String>,
    #[arg(long, default_value = "table", value_parser = printing::formats())]
    format: Format,
}

impl Ablate {
    pub async fn run(self, client: &Client) -> Result<()> {
        let study = self.reading.load(client).await?;
        let ranking = study.ranking(&self.on)?;
        study.bias().into_iter().for_each(crate::logging::warn);
        if self.effects.is_empty() {
            let ablation = ranking.ablate()?;
            let mut table = printing::table(self.format, ["parameter", "partial_r2", "full_r2"])?;
            for (key, partial) in ablation.partial_r2 {
                table.row(&[study.scores.name(key).into(), partial.into(), ablation.full_r2.into()])?;
            }
            return Ok(table.finish()?);
        }
        let keys = study.keys(&self.effects)?;
        let mut table = printing::table(self.format, study.names(&keys).chain(["models", "mean", "low", "high"]))?;
        for effect in ranking.effects(&keys) {
            let (low, high) = effect.interval.unzip();
            let summary: [Cell; 4] = [(effect.models as u64).into(), effect.mean.into(), low.into(), high.into()];
            table.row(&study.cells(&effect.example, &keys).chain(summary).collect::<Vec<_>>())?;
        }
        Ok(table.finish()?)
    }
}
