use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::significance::LEVEL;
use semsweep_analysis::{Model, Ranking, RowId};
use semsweep_client::comparison::{Verdict, verdicts};
use semsweep_proto::Client;

use crate::logging;
use crate::printing;
use crate::reading::{Reading, open_items};
use semsweep_client::Study;
use semsweep_client::output::Format;

/// Test whether two models differ on a dataset, or list those that are not significantly worse than the best
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep compare thesis --on ks14 m3k9x0a2c7 m3k9x0a2c7,operator=mult
  semsweep compare thesis --on simlex --where dimensionality=3000")]
pub struct Compare {
    #[command(flatten)]
    reading: Reading,
    /// An id from `results` or `select`, KEY=VALUE pairs with commas between, or an id and then pairs that change it
    #[arg(value_name = "MODEL", num_args = 0..=2)]
    models: Vec<String>,
    /// A dataset, or DATASET:OPERATOR
    #[arg(long, value_name = "DATASET", alias = "dataset")]
    on: String,
    #[arg(long, default_value = "table", value_parser = printing::formats())]
    format: Format,
}

impl Compare {
    pub async fn run(self, client: &Client) -> Result<()> {
        let study = self.reading.load(client).await?;
        let target = study.target(&self.on)?;
        let Some((name, _)) = target.parts(&study.scores).next().filter(|_| !target.is_combined()) else {
            bail!(
                "compare tests on one dataset's items, so not on a sum. For a sum, `semsweep mrds` gives the least difference that counts"
            );
        };
        let (items, ranking) = (open_items(client, &study, "compare").await?, Ranking::new(&study.scores, &target)?);
        let (metric, ranked) = (items.dataset(name)?.metric(), ranking.rows());
        let rows = study.scores.rows(name)?.filter(|(row, ..)| ranked.binary_search(row).is_ok());
        let models: HashMap<RowId, (&Model, f64)> =
            rows.filter_map(|(row, model, score)| Some((row, (model, score?)))).collect();
        let named: Vec<RowId> =
            self.models.iter().map(|model| study.named_row(model, name, &ranking).map(|(row, _)| row)).try_collect()?;

        if let [a, b] = named[..] {
            let verdict = verdicts(&items, metric, a, &[b])?[&b];
            let columns = ["dataset", "id_a", "id_b", "score_a", "score_b"].into_iter().chain(Verdict::columns(metric));
            let mut table = printing::table(self.format, columns)?;
            let about = [
                name.into(),
                study.id(models[&a].0).into(),
                study.id(models[&b].0).into(),
                verdict.scores[0].into(),
                verdict.scores[1].into(),
            ];
            table.row(&[&about[..], &verdict.cells()].concat())?;
            return Ok(table.finish()?);
        }

        let best = best_row(&study, &ranking, name).context("no model has a score")?;
        let verdicts = verdicts(&items, metric, best, &ranked)?;
        let mut close = verdicts.into_iter().filter(|(_, verdict)| !verdict.reference_is_better()).collect_vec();
        // Of equal scores, the one that the others were tested against comes first.
        close.sort_by_key(|&(row, _)| (row != best, row));
        close.sort_by(|(a, _), (b, _)| models[b].1.total_cmp(&models[a].1));
        let keys = Study::shown_keys(&ranking, self.format);
        let mut table = printing::table(
            self.format,
            ["id"].into_iter().chain(study.names(&keys)).chain(["score"]).chain(Verdict::columns(metric)),
        )?;
        for (row, verdict) in &close {
            let (model, score) = models[row];
            let mut cells = vec![study.id(model).into()];
            cells.extend(study.cells(model, &keys));
            cells.push(score.into());
            cells.extend(verdict.cells());
            table.row(&cells)?;
        }
        table.finish()?;
        logging::note(&format!(
            "{} of {} models are not significantly worse than the best (one-sided p ≥ {LEVEL}). \
             The p values are not corrected for the selection of the best.",
            close.len(),
            ranked.len()
        ));
        for (name, row) in self.models.iter().zip(&named) {
            let not = if close.iter().any(|(close, _)| close == row) { "" } else { "not " };
            logging::note(&format!("{name} is {not}among them."));
        }
        Ok(())
    }
}

fn best_row(study: &Study, ranking: &Ranking, dataset: &str) -> Option<RowId> {
    let pick = ranking.by_max(&[]).pop()?;
    let mut matches = study.scores.matches(dataset, &[&pick.model]).ok()?.pop()?;
    matches.pop().map(|(row, _)| row)
}
