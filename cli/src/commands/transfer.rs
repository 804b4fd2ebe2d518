use std::io::{Write, stdout};

use anyhow::{Result, bail};
use itertools::Itertools;
use semsweep_proto::Client;

use crate::printing;
use crate::reading::{Grouping, Method, Reading};
use semsweep_client::Study;
use semsweep_client::output::{Cell, Format};

/// Choose models on one target, and show what they lose on another beside its own best
#[derive(clap::Args)]
#[command(after_help = "Example:\n  semsweep transfer thesis --from simlex --to men --method max,heuristics,cv")]
pub struct Transfer {
    #[command(flatten)]
    reading: Reading,
    #[arg(long, value_name = "TARGET")]
    from: String,
    #[arg(long, value_name = "TARGET")]
    to: String,
    #[arg(long, value_delimiter = ',', default_value = "max,heuristics")]
    method: Vec<Method>,
    #[command(flatten)]
    grouping: Grouping,
    #[arg(long, default_value = "table", value_parser = printing::formats())]
    format: Format,
}

impl Transfer {
    pub async fn run(self, client: &Client) -> Result<()> {
        let study = self.reading.load(client).await?;
        let (from, to) = (study.ranking(&self.from)?, study.ranking(&self.to)?);
        let groups = self.grouping.keys(&study, &[&from, &to])?;
        let mut transfers = Vec::new();
        for &method in &self.method {
            let picks = self.grouping.pick(client, &study, &from, &groups, method).await?.rows;
            let transfer = to.transfer(&picks.iter().map(|pick| &pick.model).collect_vec(), &groups)?;
            if transfer.rows.iter().all(|row| row.score.is_none()) {
                bail!(
                    "none of the models chosen on {} has a score on {}; score the same models on both",
                    self.from,
                    self.to
                );
            }
            transfers.push((method, picks, transfer));
        }

        let keys = [&from, &to]
            .into_iter()
            .flat_map(|ranking| Study::shown_keys(ranking, self.format))
            .sorted()
            .dedup()
            .collect_vec();
        let (has_folds, has_summary_column) = (self.method.contains(&Method::Cv), self.format != Format::Table);
        let columns = ["method"].into_iter().chain(has_folds.then_some("fold")).chain(["id"]).chain(study.names(&keys));
        let mut table = printing::table(
            self.format,
            columns.chain(["from_score", "score", "best", "loss"]).chain(has_summary_column.then_some("mean_loss")),
        )?;
        for (method, picks, transfer) in &transfers {
            for row in &transfer.rows {
                let (pick, mut cells) = (&picks[row.pick], vec![Cell::from(method.to_string())]);
                if has_folds {
                    cells.push(pick.fold.map(|(fold, _)| fold as u64).into());
                }
                cells.push(study.id(&row.model).into());
                cells.extend(study.cells(&row.model, &keys));
                cells.extend([pick.score, row.score, Some(row.best), row.loss].map(Cell::from));
                if has_summary_column {
                    cells.push(transfer.mean_loss.into());
                }
                table.row(&cells)?;
            }
        }
        table.finish()?;
        if !has_summary_column {
            let summary = |(method, _, transfer): &(Method, _, semsweep_analysis::Transfer)| match transfer.mean_loss {
                Some(loss) => format!("{method} {:.1}%", 100.0 * loss),
                None => format!("{method} none, as no best score is above zero"),
            };
            writeln!(stdout(), "\nMean loss against each group's best: {}", transfers.iter().map(summary).join(", "))?;
        }
        Ok(())
    }
}
