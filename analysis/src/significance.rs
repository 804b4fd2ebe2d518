//! Whether a difference between two models is more than noise.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use crate::{Error, Result, Spread};

/// The level at which a difference counts as significant.
pub const LEVEL: f64 = 0.05;
/// How two models are taken to correlate with each other, for the minimum required difference.
const ASSUMED_AGREEMENT: f64 = 0.9;
const MOST_ITEMS: u64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// Williams's t. The sign test has none, and neither have models that leave no variance to test against.
    pub t: Option<f64>,
    pub p: f64,
    /// For the hypothesis that the model that is ahead is the better.
    pub p_one_sided: f64,
}

impl Test {
    fn new(t: Option<f64>, p_one_sided: f64) -> Self {
        Self { t, p: (2.0 * p_one_sided).min(1.0), p_one_sided }
    }
}

/// Williams's test of two correlations with the ratings, `a` and `b`, of models that correlate `c` with each other.
pub fn williams(a: f64, b: f64, c: f64, items: u64) -> Result<Test> {
    let n = items as f64;
    let distribution =
        StudentsT::new(0.0, 1.0, n - 3.0).ok().filter(|_| [a, b, c].iter().all(|r| r.abs() <= 1.0 + 1e-9));
    let distribution = distribution
        .ok_or_else(|| Error(format!("Williams's test needs three correlations over at least 4 items, not {items}")))?;
    let d = (1.0 - a * a - b * b - c * c + 2.0 * a * b * c).max(0.0);
    let variance = 2.0 * d * (n - 1.0) / (n - 3.0) + ((a + b) / 2.0).powi(2) * (1.0 - c).max(0.0).powi(3);
    let t = if (a - b).abs() < 1e-12 { 0.0 } else { (a - b) * ((n - 1.0) * (1.0 + c).max(0.0) / variance).sqrt() };
    Ok(if t.is_finite() { Test::new(Some(t), distribution.sf(t.abs())) } else { Test::new(None, 0.0) })
}

/// Welch's test of two models' replicates, with its degrees of freedom. Where one has no spread, it is the one-sample
/// t-test, and where neither has, there is none.
#[doc(hidden)]
pub fn welch(a: Spread, b: Spread) -> Option<(Test, f64)> {
    let variance = a.squared_error() + b.squared_error();
    let part = |side: Spread| (side.squared_error() / variance).powi(2) / (side.n as f64 - 1.0).max(1.0);
    let (t, freedom) = ((a.mean - b.mean) / variance.sqrt(), (part(a) + part(b)).recip());
    let distribution = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| t.is_finite())?;
    Some((Test::new(Some(t), distribution.sf(t.abs())), freedom))
}

/// Holm's correction of the p values of several tests.
#[doc(hidden)]
pub fn holm(chances: &[f64]) -> Vec<f64> {
    let (mut order, mut corrected, mut highest) = (Vec::from_iter(0..chances.len()), chances.to_vec(), 0f64);
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    for (smaller, place) in order.into_iter().enumerate() {
        highest = highest.max(chances[place] * (chances.len() - smaller) as f64);
        corrected[place] = highest.min(1.0);
    }
    corrected
}

/// The sign test, over the queries on which one model did better or worse than the other. Over the items that only one of
/// them has right, it is McNemar's exact test.
pub fn sign_test(wins: u64, losses: u64) -> Test {
    let tail = Binomial::new(0.5, wins.saturating_add(losses)).map_or(1.0, |binomial| binomial.cdf(wins.min(losses)));
    Test::new(None, tail)
}

/// The paired bootstrap, from one model's lead over another on all the items and in each resample of them.
pub fn paired_bootstrap(lead: f64, resampled_leads: &[f64]) -> Test {
    let defined = resampled_leads.iter().filter(|other| other.is_finite());
    let against = defined.clone().filter(|&&other| other * lead <= 0.0).count();
    Test::new(None, (against + 1) as f64 / (defined.count() + 1) as f64)
}

/// The least difference in correlation that is significant over so many items, wherever the two correlations lie.
pub fn minimum_difference(items: u64) -> Result<f64> {
    const STEPS: u32 = 400;
    check_size(items)?;
    let always_significant = |gap: f64| -> Result<bool> {
        for a in (0..=STEPS).map(|step| (1.0 - gap) * f64::from(step) / f64::from(STEPS)) {
            if williams(a, a + gap, ASSUMED_AGREEMENT, items)?.p_one_sided >= LEVEL {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let (mut too_small, mut enough) = (0.0, 1.0);
    while enough - too_small > 1e-9 {
        let gap = (too_small + enough) / 2.0;
        if always_significant(gap)? {
            enough = gap;
        } else {
            too_small = gap;
        }
    }
    Ok(enough)
}

/// The least lead, as a share of the queries, that the sign test finds significant however the other queries fall.
pub fn minimum_difference_by_sign(queries: u64) -> Result<f64> {
    check_size(queries)?;
    // A lead is least convincing among the most queries that differ at all.
    let suffices = |&lead: &u64| sign_test(lead + (queries - lead) / 2, (queries - lead) / 2).p_one_sided < LEVEL;
    let lead = (queries.isqrt().max(1)..=queries).find(suffices);
    lead.map(|lead| lead as f64 / queries as f64)
        .ok_or_else(|| Error(format!("no difference over {queries} queries is significant; it takes at least 5")))
}

fn check_size(items: u64) -> Result<()> {
    if items > MOST_ITEMS { Err(Error(format!("the limit is {MOST_ITEMS} items"))) } else { Ok(()) }
}
