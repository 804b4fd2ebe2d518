//! Testing models against one of them, on a dataset's items.

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_analysis::significance::{LEVEL, Test, sign_test, williams};
use semsweep_semantics::dataset::{Dataset, Metric};
use semsweep_semantics::score::{Judge, Trial};

use crate::items::Items;
use crate::output::Cell;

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
pub enum Verdict {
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
    pub fn columns(metric: Metric) -> Vec<&'static str> {
        [
            if metric == Metric::RelevantAt3 { &["wins", "losses"][..] } else { &["items", "agreement", "t"] },
            &["p", "p_one_sided"],
        ]
        .concat()
    }

    pub fn cells(self) -> Vec<Cell<'static>> {
        let (own, test) = match self {
            Self::Ranked { agreement, items, test } => (vec![items.into(), agreement.into(), test.t.into()], test),
            Self::Queries { wins, losses, test } => (vec![wins.into(), losses.into()], test),
        };
        [own, vec![Cell::Chance(test.p), Cell::Chance(test.p_one_sided)]].concat()
    }

    pub fn test(self) -> Test {
        let (Self::Ranked { test, .. } | Self::Queries { test, .. }) = self;
        test
    }

    pub fn reference_is_better(self) -> bool {
        match self {
            Self::Ranked { test, .. } => test.p_one_sided < LEVEL && test.t.is_none_or(|t| t > 0.0),
            Self::Queries { wins, losses, test } => test.p_one_sided < LEVEL && wins > losses,
        }
    }
}

pub fn verdicts(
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
