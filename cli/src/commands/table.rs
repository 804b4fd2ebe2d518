use anyhow::Result;
use semsweep_client::paper::{PaperTable, Question, Style};
use semsweep_proto::Client;
use strum::VariantNames;

use crate::reading::{Analysing, Grouping, Method, open_items};
use crate::{logging, printing};

/// Write a paper's table: a model for each family, with its mean over seeds on each dataset, and tests against the best
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep table study --on men --format latex > table.tex
  semsweep table study --on 'mean(simlex, men)' --by family,window --datasets simlex,men,ks14:add --method cv")]
pub struct Table {
    #[command(flatten)]
    analysing: Analysing,
    /// What the models are chosen on: a dataset, DATASET:OPERATOR, a sum of those with brackets, or mean(A, B)
    #[arg(long, value_name = "TARGET")]
    on: String,
    /// The columns [default: all]
    #[arg(long, value_name = "DATASET,…", value_delimiter = ',')]
    datasets: Vec<String>,
    #[arg(long, default_value = "max")]
    method: Method,
    #[command(flatten)]
    grouping: Grouping,
    /// LaTeX needs the packages booktabs and graphicx
    #[arg(long, default_value = "table", value_parser = printing::formats_of::<Style>(Style::VARIANTS))]
    format: Style,
}

impl Table {
    pub async fn run(self, client: &Client) -> Result<()> {
        let shown =
            self.datasets.iter().chain([&self.on]).map(|name| name.trim()).filter(|_| !self.datasets.is_empty());
        let mut study = self.analysing.load_for(client, &shown.collect::<Vec<_>>()).await?;
        self.analysing.default_to_seed(&mut study);
        let (ranking, groups) = (self.analysing.rank(&study, &self.on)?, self.grouping.groups_or_families(&study)?);
        let has_items = !study.revision.imported || self.method == Method::Cv;
        let items = if has_items { Some(open_items(client, &study, "cv").await?) } else { None };
        let method = self.grouping.method(self.method, items.as_ref());
        let question =
            Question { target: &self.on, datasets: &self.datasets, groups: &groups, method, items: items.as_ref() };
        let table = PaperTable::new(&study, &ranking, &question)?;
        table.write(self.format, &mut printing::out())?;
        study.low_coverage(table.entries()).iter().for_each(|warning| logging::warn(warning));
        Ok(())
    }
}
