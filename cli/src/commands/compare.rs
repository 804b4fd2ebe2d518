use anyhow::{Context, Result, bail};
use itertools::Itertools;
use semsweep_analysis::significance::LEVEL;
use semsweep_analysis::{Entry, Ranking};
use semsweep_client::Study;
use semsweep_client::comparison::{UNTESTABLE, Verdict, contender, contrasts};
use semsweep_client::items::Items;
use semsweep_client::output::{Cell, Format, SPREAD, spread_cells};
use semsweep_client::paper::highest;
use semsweep_proto::Client;

use crate::reading::{Analysing, open_items, share_items};
use crate::{logging, printing};

/// Test whether two models differ on a dataset, or list those that are not significantly worse than the best
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep compare thesis --on ks14 m3k9x0a2c7 m3k9x0a2c7,operator=mult
  semsweep compare thesis --on simlex --where dimensionality=3000")]
pub struct Compare {
    #[command(flatten)]
    analysing: Analysing,
    /// An id from `results` or `select`, KEY=VALUE pairs with commas between, or an id and then pairs that change it
    #[arg(value_name = "MODEL", num_args = 0..=2)]
    models: Vec<String>,
    /// A dataset, or DATASET:OPERATOR. With --over, any target
    #[arg(long, value_name = "DATASET", alias = "dataset")]
    on: String,
    #[arg(long, default_value = "table", value_parser = printing::formats())]
    format: Format,
}

/// How models are tested, and how that is shown.
struct Tests<'a> {
    study: &'a Study,
    items: Option<Items<'a>>,
    columns: Vec<&'static str>,
}

impl Tests<'_> {
    fn has_replicates(&self) -> bool {
        !self.study.over.is_empty()
    }

    fn cells(&self, verdict: Verdict) -> Vec<Cell<'static>> {
        if self.has_replicates() { verdict.mixed_cells() } else { verdict.cells() }
    }

    fn untestable(&self) -> &'static str {
        if self.items.is_some() {
            UNTESTABLE
        } else {
            "neither model's replicates differ, and there are no items of one dataset to test on"
        }
    }
}

impl Compare {
    pub async fn run(self, client: &Client) -> Result<()> {
        let mut study = self.analysing.load(client).await?;
        let target = study.target(&self.on)?;
        let dataset = target.parts(&study.scores).next().map_or(String::new(), |(name, _)| name.into());
        if target.is_combined() && study.over.is_empty() {
            bail!(
                "compare tests on one dataset's items, so not on a sum. For a sum, `semsweep mrds` gives the least difference that counts"
            );
        }
        if self.analysing.shared_items {
            let ranking = study.ranking(&self.on)?;
            let rows = match self.named(&study, &dataset, &ranking)?[..] {
                [a, b] => [&a.rows[..], &b.rows].concat(),
                _ => ranking.rows(),
            };
            share_items(client, &mut study, &rows).await?;
        }
        let has_items = study.over.is_empty() || !(target.is_combined() || study.revision.imported);
        let items = if has_items { Some(open_items(client, &study, "compare").await?) } else { None };
        let ranking = self.analysing.rank(&study, &self.on)?;
        let columns = match &items {
            Some(items) if study.over.is_empty() => Verdict::columns(items.dataset(&dataset)?.metric()),
            _ => Verdict::MIXED_COLUMNS.into(),
        };
        let (tests, named) = (Tests { study: &study, items, columns }, self.named(&study, &dataset, &ranking)?);
        match named[..] {
            [a, b] => self.write_pair(&tests, if target.is_combined() { &self.on } else { &dataset }, [a, b]),
            _ => self.write_close(&tests, &ranking, &named),
        }
    }

    fn named<'r>(&self, study: &Study, dataset: &str, ranking: &'r Ranking) -> Result<Vec<&'r Entry>> {
        self.models.iter().map(|model| study.named_entry(model, dataset, ranking)).collect()
    }

    fn write_pair(&self, tests: &Tests, name: &str, [a, b]: [&Entry; 2]) -> Result<()> {
        let verdict = contrasts(tests.items.as_ref(), contender(a), &[contender(b)])?[0].context(tests.untestable())?;
        let mut columns = vec!["dataset", "id_a", "id_b", "score_a", "score_b"];
        let mut cells = vec![name.into(), tests.study.id(&a.model).into(), tests.study.id(&b.model).into()];
        cells.extend(verdict.scores.map(Cell::from));
        if tests.has_replicates() {
            columns.extend(["n_a", "n_b", "sd_a", "sd_b"]);
            cells.extend([a, b].map(|entry| (entry.spread().n as u64).into()));
            cells.extend([a, b].map(|entry| entry.spread().sd.into()));
        }
        let mut table = printing::table(self.format, [columns, tests.columns.clone()].concat())?;
        table.row(&[cells, tests.cells(verdict)].concat())?;
        table.finish()?;
        tests.study.low_coverage([a, b]).iter().for_each(|warning| logging::warn(warning));
        Ok(())
    }

    fn write_close(&self, tests: &Tests, ranking: &Ranking, named: &[&Entry]) -> Result<()> {
        let (study, entries) = (tests.study, ranking.entries().iter().collect_vec());
        let best = highest(&entries).context("no model has a score")?;
        let verdicts =
            contrasts(tests.items.as_ref(), contender(best), &entries.iter().copied().map(contender).collect_vec())?;
        let mut close =
            entries.iter().zip(verdicts).filter_map(|(&entry, verdict)| Some((entry, verdict?))).collect_vec();
        if close.is_empty() {
            bail!(tests.untestable());
        }
        let untested = entries.len() - close.len();
        close.retain(|(_, verdict)| !verdict.reference_is_better());
        // Of equal scores, the one that the others were tested against comes first.
        close.sort_by_key(|(entry, _)| (entry.rows != best.rows, entry.rows[0]));
        close.sort_by(|(a, _), (b, _)| b.score.total_cmp(&a.score));
        // With `missing = "skip"`, each pair is tested on the items that both have.
        let has_own_items = close.iter().any(|(_, verdict)| (verdict.scores[0] - best.score).abs() > 1e-12);
        let keys = Study::shown_keys(ranking, self.format);
        let columns =
            ["id"].into_iter().chain(study.names(&keys)).chain(["score"]).chain(has_own_items.then_some("best_score"));
        let spread = SPREAD.into_iter().filter(|_| tests.has_replicates());
        let mut table = printing::table(self.format, columns.chain(spread).chain(tests.columns.iter().copied()))?;
        for &(entry, verdict) in &close {
            let mut cells = vec![study.id(&entry.model).into()];
            cells.extend(study.cells(&entry.model, &keys).chain([verdict.scores[1].into()]));
            cells.extend(has_own_items.then(|| verdict.scores[0].into()));
            cells.extend(spread_cells(Some(entry.spread())).into_iter().filter(|_| tests.has_replicates()));
            table.row(&[cells, tests.cells(verdict)].concat())?;
        }
        table.finish()?;
        logging::note(&format!(
            "{} of {} models are not significantly worse than the best (one-sided p ≥ {LEVEL}). \
             The p values are not corrected for the selection of the best.",
            close.len(),
            entries.len()
        ));
        if untested > 0 {
            logging::warn(&format!("{untested} of the models could not be tested: {}", tests.untestable()));
        }
        for (name, own) in self.models.iter().zip(named) {
            let not = if close.iter().any(|(entry, _)| entry.rows == own.rows) { "" } else { "not " };
            logging::note(&format!("{name} is {not}among them."));
        }
        study.low_coverage([best]).iter().for_each(|warning| logging::warn(warning));
        Ok(())
    }
}
