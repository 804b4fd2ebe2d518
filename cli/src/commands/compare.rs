use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::significance::{LEVEL, Test, sign_test, williams};
use semsweep_analysis::{Model, Ranking, RowId};
use semsweep_proto::Client;
use semsweep_semantics::dataset::{Dataset, Metric};
use semsweep_semantics::score::{Judge, Trial};

use crate::logging;
use crate::output::{Cell, Format, Table};
use crate::study::items::Items;
use crate::study::{Reading, Study};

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
    #[arg(long, default_value = "table")]
    format: Format,
}

/// The model that others are held against.
struct Reference {
    /// By the items' places in the dataset.
    similarities: HashMap<usize, f64>,
    by_query: HashMap<usize, f64>,
}

/// What is needed to compare the models that share a trial's items with the reference.
enum Referee<'a> {
    /// The judges of the shared items' ratings and of the reference's similarities, and the reference's score there.
    Ranked {
        ratings: Judge,
        agreement: Judge,
        score: Option<f64>,
        items: u64,
    },
    Queries(Judge, &'a HashMap<usize, f64>),
}

#[derive(Clone, Copy)]
enum Verdict {
    Ranked { agreement: f64, items: u64, test: Test },
    Queries { wins: u64, losses: u64, test: Test },
}

impl<'a> Referee<'a> {
    fn new(reference: &'a Reference, dataset: &Dataset, trial: &Trial) -> Self {
        if dataset.metric == Metric::RelevantAt3 {
            return Self::Queries(trial.judge(), &reference.by_query);
        }
        // With `missing = "skip"`, two models may have been scored on different items.
        let theirs = |place| reference.similarities.get(&place).copied();
        let ratings = trial.judge_against(|place| theirs(place).map(|_| dataset.items[place].rating));
        let score = ratings.score(&trial.places().map(|place| theirs(place).unwrap_or(0.0)).collect_vec());
        Self::Ranked {
            ratings,
            agreement: trial.judge_against(theirs),
            score,
            items: trial.places().filter_map(theirs).count() as u64,
        }
    }

    fn verdict(&self, similarities: &[f64]) -> Option<Verdict> {
        match self {
            Self::Ranked { ratings, agreement, score, items } => {
                let agreement = agreement.score(similarities)?;
                let test = williams((*score)?, ratings.score(similarities)?, agreement, *items).ok()?;
                Some(Verdict::Ranked { agreement, items: *items, test })
            }
            Self::Queries(judge, theirs) => {
                let leads = judge
                    .by_query(similarities)
                    .into_iter()
                    .filter_map(|(query, own)| Some(theirs.get(&query)? - own))
                    .collect_vec();
                let [wins, losses] =
                    [1.0, -1.0].map(|sign| leads.iter().filter(|&&lead| sign * lead > 1e-12).count() as u64);
                Some(Verdict::Queries { wins, losses, test: sign_test(wins, losses) })
            }
        }
    }
}

impl Verdict {
    fn columns(metric: Metric) -> Vec<&'static str> {
        [
            if metric == Metric::RelevantAt3 { &["wins", "losses"][..] } else { &["items", "agreement", "t"] },
            &["p", "p_one_sided"],
        ]
        .concat()
    }

    fn cells(self) -> Vec<Cell<'static>> {
        let (own, test) = match self {
            Self::Ranked { agreement, items, test } => (vec![items.into(), agreement.into(), test.t.into()], test),
            Self::Queries { wins, losses, test } => (vec![wins.into(), losses.into()], test),
        };
        [own, vec![Cell::Chance(test.p), Cell::Chance(test.p_one_sided)]].concat()
    }

    fn reference_is_better(self) -> bool {
        match self {
            Self::Ranked { test, .. } => test.p_one_sided < LEVEL && test.t.is_none_or(|t| t > 0.0),
            Self::Queries { wins, losses, test } => test.p_one_sided < LEVEL && wins > losses,
        }
    }
}

fn verdicts(
    items: &Items<'_>,
    dataset: &Dataset,
    reference: RowId,
    others: &[RowId],
) -> Result<HashMap<RowId, Verdict>> {
    let mut held = None;
    let hold = |_, _: &_, trial: &Trial, similarities: &Vec<f64>| {
        let by_query = trial.judge().by_query(similarities).into_iter().collect();
        held = Some(Reference { similarities: trial.places().zip(similarities.iter().copied()).collect(), by_query });
        Ok(())
    };
    items.summarise(&[reference], |_| (), |(), similarities| similarities.to_vec(), hold)?;
    let (reference, mut verdicts) = (held.context("the first model has no items")?, HashMap::default());
    let keep = |row, _: &_, _: &_, verdict: &Option<Verdict>| {
        verdicts.extend(verdict.map(|verdict| (row, verdict)));
        Ok(())
    };
    items.summarise(others, |trial| Referee::new(&reference, dataset, trial), Referee::verdict, keep)?;
    if verdicts.is_empty() {
        bail!("the test needs at least 4 items that both models score, and not all alike");
    }
    Ok(verdicts)
}

impl Compare {
    pub async fn run(self, client: &Client) -> Result<()> {
        let study = Study::load(client, &self.reading).await?;
        let target = study.target(&self.on)?;
        let Some((name, _)) = target.parts(&study.scores).next().filter(|_| !target.is_combined()) else {
            bail!(
                "compare tests on one dataset's items, so not on a sum. For a sum, `semsweep mrds` gives the least difference that counts"
            );
        };
        let (items, ranking) = (Items::open(client, &study, "compare").await?, Ranking::new(&study.scores, &target)?);
        let (dataset, ranked) = (items.dataset(name)?, ranking.rows());
        let rows = study.scores.rows(name)?.filter(|(row, ..)| ranked.binary_search(row).is_ok());
        let models: HashMap<RowId, (&Model, f64)> =
            rows.filter_map(|(row, model, score)| Some((row, (model, score?)))).collect();
        let named: Vec<RowId> =
            self.models.iter().map(|model| study.named_row(model, name, &ranking).map(|(row, _)| row)).try_collect()?;

        if let [a, b] = named[..] {
            let verdict = verdicts(&items, &dataset, a, &[b])?[&b];
            let columns =
                ["dataset", "id_a", "id_b", "score_a", "score_b"].into_iter().chain(Verdict::columns(dataset.metric));
            let mut table = Table::new(self.format, columns)?;
            let about = [
                name.into(),
                study.id(models[&a].0).into(),
                study.id(models[&b].0).into(),
                models[&a].1.into(),
                models[&b].1.into(),
            ];
            table.row(&[&about[..], &verdict.cells()].concat())?;
            return Ok(table.finish()?);
        }

        let best =
            ranking.by_max(&[]).pop().and_then(|pick| study.scores.matches(name, &[&pick.model]).ok()?.pop()?.pop());
        let (best, _) = best.context("no model has a score")?;
        let verdicts = verdicts(&items, &dataset, best, &ranked)?;
        let close = verdicts.iter().filter(|(_, verdict)| !verdict.reference_is_better());
        let close = close
            .sorted_by(|a, b| {
                models[b.0].1.total_cmp(&models[a.0].1).then((*a.0 != best, a.0).cmp(&(*b.0 != best, b.0)))
            })
            .collect_vec();
        let keys = Study::shown_keys(&ranking, self.format);
        let mut table = Table::new(
            self.format,
            ["id"].into_iter().chain(study.names(&keys)).chain(["score"]).chain(Verdict::columns(dataset.metric)),
        )?;
        for (row, verdict) in &close {
            let (model, score) = models[*row];
            table.row(
                &[study.id(model).into()]
                    .into_iter()
                    .chain(study.cells(model, &keys))
                    .chain([score.into()])
                    .chain(verdict.cells())
                    .collect_vec(),
            )?;
        }
        table.finish()?;
        logging::note(&format!(
            "{} of {} models are not significantly worse than the best (one-sided p ≥ {LEVEL}). \
             The p values are not corrected for the selection of the best.",
            close.len(),
            ranked.len()
        ));
        for (name, row) in self.models.iter().zip(&named) {
            logging::note(&format!(
                "{name} is {}among them.",
                if close.iter().any(|(close, _)| *close == row) { "" } else { "not " }
            ));
        }
        Ok(())
    }
}
