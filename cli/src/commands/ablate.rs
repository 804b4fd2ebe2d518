use anyhow::Result;
use semsweep_proto::Client;

use crate::reading::Analysing;
use crate::{logging, printing};
use semsweep_client::ablation::Findings;
use semsweep_client::filter::FAMILY;
use semsweep_client::output::{Cell, Format};

/// Show how much each parameter matters, or with --effects the mean score for each of its values
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep ablate thesis --on simlex
  semsweep ablate thesis --on simlex+men --effects dimensionality,freq --format csv")]
pub struct Ablate {
    #[command(flatten)]
    analysing: Analysing,
    /// A dataset, DATASET:OPERATOR, a sum of those with brackets, or mean(A, B)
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
        let study = self.analysing.load_for(client, &[&self.on]).await?;
        let ranking = self.analysing.rank(&study, &self.on)?;
        if self.effects.is_empty() {
            let findings = Findings::new(&study, &ranking)?;
            let columns =
                findings.is_mixed.then_some("model").into_iter().chain(["parameter", "partial_r2", "full_r2"]);
            let mut table = printing::table(self.format, columns)?;
            for row in findings.rows.iter().filter(|row| !(row.is_fixed && self.format.is_for_people())) {
                let cells =
                    [row.model.into(), study.scores.name(row.key).into(), row.partial_r2.into(), row.full_r2.into()];
                table.row(&cells[usize::from(!findings.is_mixed)..])?;
            }
            table.finish()?;
            findings.warnings.iter().for_each(|warning| logging::warn(warning));
            return Ok(());
        }
        study.bias().into_iter().for_each(logging::warn);
        let groups = study.groups(&self.effects)?;
        let columns = groups.by_family.then_some(FAMILY).into_iter().chain(study.names(&groups.keys));
        let mut table = printing::table(self.format, columns.chain(["models", "mean", "low", "high"]))?;
        for (family, part) in study.split(&ranking, groups.by_family) {
            for effect in
                if study.over.is_empty() { part.effects(&groups.keys) } else { part.effects_by_t(&groups.keys) }
            {
                let (low, high) = effect.interval.unzip();
                let summary: [Cell; 4] = [(effect.models as u64).into(), effect.mean.into(), low.into(), high.into()];
                let values = family.map(Cell::from).into_iter().chain(study.cells(&effect.example, &groups.keys));
                table.row(&values.chain(summary).collect::<Vec<_>>())?;
            }
        }
        Ok(table.finish()?)
    }
}
