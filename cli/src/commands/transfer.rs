use std::io::{Write, stdout};

use anyhow::{Result, bail};
use itertools::Itertools;
use semsweep_proto::Client;

use crate::printing;
use crate::reading::{Analysing, Grouping, Method};
use semsweep_analysis::{Entry, Spread};
use semsweep_client::Study;
use semsweep_client::filter::FAMILY;
use semsweep_client::output::{Cell, Format, SPREAD, spread_cells};
use semsweep_client::paper::highest;

/// Choose models on one target, and show what they lose on another beside its own best
#[derive(clap::Args)]
#[command(after_help = "Example:\n  semsweep transfer thesis --from simlex --to men --method max,heuristics,cv")]
pub struct Transfer {
    #[command(flatten)]
    analysing: Analysing,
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
        let study = self.analysing.load_for(client, &[&self.from, &self.to]).await?;
        let (from, to) = (self.analysing.rank(&study, &self.from)?, self.analysing.rank(&study, &self.to)?);
        let groups = self.grouping.groups(&study, &[&from, &to])?;
        let mut transfers = Vec::new();
        for &method in &self.method {
            let picks = self.grouping.pick(client, &study, &from, &groups, method).await?.rows;
            let mut rows = Vec::new();
            for (family, members) in study.split(&to, groups.by_family) {
                let own = picks.iter().positions(|pick| pick.family.as_deref() == family).collect_vec();
                let transfer =
                    members.transfer(&own.iter().map(|&place| &picks[place].model).collect_vec(), &groups.keys)?;
                rows.extend(transfer.rows.into_iter().map(|row| (own[row.pick], row)));
            }
            let losses = rows.iter().filter_map(|(_, row)| row.loss).collect_vec();
            let mean_loss = (!losses.is_empty()).then(|| Spread::of(&losses).mean);
            if rows.iter().all(|(_, row)| row.score.is_none()) {
                bail!(
                    "none of the models chosen on {} has a score on {}; score the same models on both",
                    self.from,
                    self.to
                );
            }
            transfers.push((method, picks, rows, mean_loss));
        }

        let keys = [&from, &to]
            .into_iter()
            .flat_map(|ranking| Study::shown_keys(ranking, self.format))
            .sorted()
            .dedup()
            .collect_vec();
        let (has_folds, has_summary_column) = (self.method.contains(&Method::Cv), self.format != Format::Table);
        let columns = ["method"]
            .into_iter()
            .chain(has_folds.then_some("fold"))
            .chain(["id"])
            .chain(groups.by_family.then_some(FAMILY))
            .chain(study.names(&keys));
        let spread = SPREAD.into_iter().filter(|_| !study.over.is_empty());
        let mut table = printing::table(
            self.format,
            columns
                .chain(["from_score", "score"])
                .chain(spread)
                .chain(["best", "loss"])
                .chain(has_summary_column.then_some("mean_loss")),
        )?;
        for (method, picks, rows, mean_loss) in &transfers {
            for (place, row) in rows {
                let (pick, mut cells) = (&picks[*place], vec![Cell::from(method.to_string())]);
                if has_folds {
                    cells.push(pick.fold.map(|(fold, _)| fold as u64).into());
                }
                cells.push(study.id(&row.model).into());
                cells.extend(pick.family.as_deref().map(Cell::from));
                cells.extend(study.cells(&row.model, &keys).chain([pick.score, row.score].map(Cell::from)));
                if !study.over.is_empty() {
                    cells.extend(spread_cells(highest(&to.matches(&[&row.model])?.concat()).map(Entry::spread)));
                }
                cells.extend([Some(row.best), row.loss].map(Cell::from));
                if has_summary_column {
                    cells.push((*mean_loss).into());
                }
                table.row(&cells)?;
            }
        }
        table.finish()?;
        if !has_summary_column {
            let summary = |(method, _, _, mean_loss): &(Method, _, _, Option<f64>)| match mean_loss {
                Some(loss) => format!("{method} {:.1}%", 100.0 * loss),
                None => format!("{method} none, as no best score is above zero"),
            };
            writeln!(stdout(), "\nMean loss against each group's best: {}", transfers.iter().map(summary).join(", "))?;
        }
        Ok(())
    }
}
