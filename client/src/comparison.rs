//! Testing models against one of them, on a dataset's items.

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_analysis::significance::{LEVEL, Test, sign_test, williams};
use semsweep_semantics::dataset::{Dataset, Metric};
use semsweep_semantics::score::{Judge, ScoredItems};
use semsweep_semantics::task;

use crate::items::Items;
use crate::output::Cell;

/// A lead on a query that is smaller than this is rounding noise.
const LEAST_LEAD: f64 = 1e-12;

/// The model that others are held against.
struct Reference {
    /// By the items' places in the dataset.
    similarities: HashMap<usize, f64>,
    by_query: HashMap<usize, f64>,
}

/// What is needed to compare the models that share their items with the reference.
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
    fn new(reference: &'a Reference, dataset: &Dataset, items: &ScoredItems) -> Self {
        match task::test(dataset.metric) {
            task::Test::Williams => Self::ranked(reference, dataset, items),
            task::Test::Sign => Self::Queries(items.judge(), &reference.by_query),
        }
    }

    fn ranked(reference: &Reference, dataset: &Dataset, items: &ScoredItems) -> Self {
        // With `missing = "skip"`, two models may have been scored on different items.
        let theirs = |place| reference.similarities.get(&place).copied();
        let ratings = items.judge_against(|place| theirs(place).map(|_| dataset.items[place].rating));
        let score = ratings.score(&items.places().map(|place| theirs(place).unwrap_or(0.0)).collect_vec());
        Self::Ranked {
            ratings,
            agreement: items.judge_against(theirs),
            score,
            items: items.places().filter_map(theirs).count() as u64,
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
                let (mut wins, mut losses) = (0, 0);
                for (query, own) in judge.by_query(similarities) {
                    let Some(theirs) = theirs.get(&query) else { continue };
                    wins += u64::from(theirs - own > LEAST_LEAD);
                    losses += u64::from(own - theirs > LEAST_LEAD);
                }
                Some(Verdict::Queries { wins, losses, test: sign_test(wins, losses) })
            }
        }
    }
}

impl Verdict {
    pub fn columns(metric: Metric) -> Vec<&'static str> {
        match task::test(metric) {
            task::Test::Williams => vec!["items", "agreement", "t", "p", "p_one_sided"],
            task::Test::Sign => vec!["wins", "losses", "p", "p_one_sided"],
        }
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
    items.outcomes(&[reference], &mut |_, _, items, similarities| {
        let by_query = items.judge().by_query(similarities).into_iter().collect();
        held = Some(Reference { similarities: items.places().zip(similarities.iter().copied()).collect(), by_query });
        Ok(())
    })?;
    let reference = held.context("the first model has no items")?;
    let found = items.summarise(others, |items| Referee::new(&reference, dataset, items), Referee::verdict)?;
    let verdicts: HashMap<_, _> = found.into_iter().filter_map(|(row, verdict)| Some((row, verdict?))).collect();
    if verdicts.is_empty() {
        bail!("the test needs at least 4 items that both models score, and not all alike");
    }
    Ok(verdicts)
}
