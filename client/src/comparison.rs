//! Testing models against one of them, on a dataset's items or on their replicates.

use anyhow::{Context, Result};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::significance::{LEVEL, Test, paired_bootstrap, sign_test, welch, williams};
use semsweep_analysis::{Entry, RowId, Spread};
use semsweep_semantics::dataset::Metric;
use semsweep_semantics::metric::{self, Resampled};
use semsweep_semantics::score::{Judge, ScoredItems};

use crate::items::Items;
use crate::output::Cell;

/// A lead on a query that is smaller than this is rounding noise.
const LEAST_LEAD: f64 = 1e-12;

/// The model that others are held against.
struct Reference {
    items: ScoredItems,
    outcomes: Vec<f64>,
    /// By the items' places in the dataset.
    by_place: HashMap<usize, f64>,
}

/// Compares the reference with the models that are scored on the same items as each other.
///
/// With `missing = "skip"` those may be other items than the reference's, and the test is over the ones in common.
struct Referee<'a> {
    reference: &'a Reference,
    shared: ScoredItems,
    judge: Judge,
    reference_score: Option<f64>,
    preparation: Preparation,
}

enum Preparation {
    /// The judge of the reference's similarities.
    Williams(Judge),
    /// The reference's score on each query.
    Sign(HashMap<usize, f64>),
    McNemar,
    Bootstrap(Resampled),
}

#[derive(Clone, Copy)]
pub struct Verdict {
    /// The reference's and the other model's, on the items that were tested.
    pub scores: [f64; 2],
    pub test: Test,
    evidence: Evidence,
}

#[derive(Clone, Copy)]
enum Evidence {
    Agreement {
        items: u64,
        agreement: f64,
    },
    /// The reference's.
    Wins {
        wins: u64,
        losses: u64,
    },
    Resamples {
        items: u64,
    },
    Replicates {
        freedom: f64,
    },
}

impl<'a> Referee<'a> {
    fn new(reference: &'a Reference, metric: Metric, items: &ScoredItems) -> Self {
        let shared = items.only(&|place| reference.by_place.contains_key(&place));
        let places = shared.places().collect_vec();
        let theirs = reference.items.only(&|place| places.binary_search(&place).is_ok());
        let preparation = match metric.test() {
            metric::Test::Williams => {
                Preparation::Williams(shared.judge_against(|place| reference.by_place.get(&place).copied()))
            }
            metric::Test::Sign => Preparation::Sign(theirs.judge().by_query(&reference.outcomes).into_iter().collect()),
            metric::Test::McNemar => Preparation::McNemar,
            metric::Test::Bootstrap => Preparation::Bootstrap(theirs.resample(&reference.outcomes)),
        };
        Self {
            reference,
            judge: shared.judge(),
            shared,
            reference_score: theirs.judge().score(&reference.outcomes),
            preparation,
        }
    }

    fn verdict(&self, outcomes: &[f64]) -> Option<Verdict> {
        let (scores, items) = ([self.reference_score?, self.judge.score(outcomes)?], self.shared.places().len() as u64);
        let (test, evidence) = match &self.preparation {
            Preparation::Williams(judge) => {
                let agreement = judge.score(outcomes)?;
                (williams(scores[0], scores[1], agreement, items).ok()?, Evidence::Agreement { items, agreement })
            }
            Preparation::Sign(theirs) => count_wins(
                self.judge.by_query(outcomes).into_iter().filter_map(|(query, own)| Some(theirs.get(&query)? - own)),
            ),
            Preparation::McNemar => {
                let right = |outcome: f64| f64::from(outcome > 0.5);
                count_wins(
                    self.shared
                        .with_outcomes(outcomes)
                        .map(|(place, own)| right(self.reference.by_place[&place]) - right(own)),
                )
            }
            Preparation::Bootstrap(Resampled(theirs)) => {
                let leads = theirs.iter().zip(self.shared.resample(outcomes).0).map(|(theirs, own)| theirs - own);
                (paired_bootstrap(scores[0] - scores[1], &leads.collect_vec()), Evidence::Resamples { items })
            }
        };
        Some(Verdict { scores, test, evidence })
    }
}

/// From the reference's lead on each item or query.
fn count_wins(leads: impl Iterator<Item = f64>) -> (Test, Evidence) {
    let (mut wins, mut losses) = (0, 0);
    for lead in leads {
        wins += u64::from(lead > LEAST_LEAD);
        losses += u64::from(-lead > LEAST_LEAD);
    }
    (sign_test(wins, losses), Evidence::Wins { wins, losses })
}

impl Verdict {
    pub fn columns(metric: Metric) -> Vec<&'static str> {
        match metric.test() {
            metric::Test::Williams => vec!["items", "agreement", "t", "p", "p_one_sided"],
            metric::Test::Sign | metric::Test::McNemar => vec!["wins", "losses", "p", "p_one_sided"],
            metric::Test::Bootstrap => vec!["items", "p", "p_one_sided"],
        }
    }

    pub fn cells(self) -> Vec<Cell<'static>> {
        let own = match self.evidence {
            Evidence::Agreement { items, agreement } => vec![items.into(), agreement.into(), self.test.t.into()],
            Evidence::Wins { wins, losses } => vec![wins.into(), losses.into()],
            Evidence::Resamples { items } => vec![items.into()],
            Evidence::Replicates { freedom } => vec![self.test.t.into(), freedom.into()],
        };
        [own, vec![Cell::Chance(self.test.p), Cell::Chance(self.test.p_one_sided)]].concat()
    }

    /// For models with replicates, whose tests may differ from row to row.
    pub const MIXED_COLUMNS: [&str; 5] = ["test", "t", "df", "p", "p_one_sided"];

    pub fn mixed_cells(self) -> Vec<Cell<'static>> {
        let (name, freedom) = match self.evidence {
            Evidence::Agreement { items, .. } => ("williams", Some(items as f64 - 3.0)),
            Evidence::Wins { .. } => ("sign", None),
            Evidence::Resamples { .. } => ("bootstrap", None),
            Evidence::Replicates { freedom } => ("welch", Some(freedom)),
        };
        vec![
            name.into(),
            self.test.t.into(),
            freedom.into(),
            Cell::Chance(self.test.p),
            Cell::Chance(self.test.p_one_sided),
        ]
    }

    /// By what the test looks at, which for a sign test is not the score.
    pub fn reference_is_ahead(self) -> bool {
        match self.evidence {
            Evidence::Wins { wins, losses } => wins > losses,
            _ => self.scores[0] > self.scores[1],
        }
    }

    pub fn reference_is_better(self) -> bool {
        self.reference_is_ahead() && self.test.p_one_sided < LEVEL
    }
}

pub const UNTESTABLE: &str = "the test needs at least 4 items that both models score, and not all alike";

pub fn verdicts(
    items: &Items<'_>,
    metric: Metric,
    reference: RowId,
    others: &[RowId],
) -> Result<HashMap<RowId, Verdict>> {
    Some(possible_verdicts(items, metric, reference, others)?).filter(|found| !found.is_empty()).context(UNTESTABLE)
}

fn possible_verdicts(
    items: &Items<'_>,
    metric: Metric,
    reference: RowId,
    others: &[RowId],
) -> Result<HashMap<RowId, Verdict>> {
    let found =
        items.summarise(&[reference], ScoredItems::clone, |items, outcomes| (items.clone(), outcomes.to_vec()))?;
    let (own, outcomes) = found.into_values().next().context("the first model has no items")?;
    let reference = Reference { by_place: own.with_outcomes(&outcomes).collect(), items: own, outcomes };
    let found = items.summarise(others, |items| Referee::new(&reference, metric, items), Referee::verdict)?;
    Ok(found.into_iter().filter_map(|(row, verdict)| Some((row, verdict?))).collect())
}

/// A model, by the first of its scores, with its replicates.
pub type Contender = (RowId, Spread);

pub fn contender(entry: &Entry) -> Contender {
    (entry.rows[0], entry.spread())
}

/// Tests each of some models against one: on their replicates if either has a spread, and else on any `items`.
pub fn contrasts(
    items: Option<&Items<'_>>,
    (reference, own): Contender,
    others: &[Contender],
) -> Result<Vec<Option<Verdict>>> {
    let on_replicates = |&(_, theirs): &Contender| {
        let (test, freedom) = welch(own, theirs)?;
        Some(Verdict { scores: [own.mean, theirs.mean], test, evidence: Evidence::Replicates { freedom } })
    };
    let rest = others.iter().filter(|other| on_replicates(other).is_none()).map(|&(row, _)| row).unique().collect_vec();
    let on_items = match items.and_then(|items| Some((items, items.metric(reference)?))) {
        Some((items, metric)) if !rest.is_empty() => possible_verdicts(items, metric, reference, &rest)?,
        _ => HashMap::default(),
    };
    Ok(others.iter().map(|other| on_replicates(other).or_else(|| on_items.get(&other.0).copied())).collect())
}
