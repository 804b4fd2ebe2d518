//! From counts to the cells of a space.

use serde::{Deserialize, Serialize};

use crate::choice;

choice! {
    /// How well a context tells words apart: a variant of pointwise mutual information.
    Discr { Pmi = "pmi", Cpmi = "cpmi", Spmi = "spmi", Scpmi = "scpmi", None = "none" }
}

choice! {
    /// The factor that a cell gets for its count.
    Freq { One = "1", N = "n", LogN = "logn" }
}

/// How a context's probability is found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cds {
    /// Its share of the corpus's tokens.
    Global,
    /// Its share of the space's contexts, with each frequency raised to this power.
    Smoothed(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weighting {
    pub discr: Discr,
    pub freq: Freq,
    /// Used only by spmi and scpmi.
    pub neg: f64,
    pub cds: Cds,
}

impl Default for Weighting {
    fn default() -> Self {
        Self { discr: Discr::Scpmi, freq: Freq::LogN, neg: 0.7, cds: Cds::Global }
    }
}

/// One space over some counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountSpace {
    pub dimensionality: u32,
    pub weighting: Weighting,
}

impl CountSpace {
    /// Whether its columns are the first of the other's, with the same cells. Smoothing makes cells depend on the width.
    pub(crate) fn is_start_of(&self, other: &Self) -> bool {
        self == other
            || self.weighting == other.weighting
                && self.weighting.cds == Cds::Global
                && self.dimensionality < other.dimensionality
    }
}

/// A `discr` value this close to zero is zero on paper. Left as rounding noise, it would give a vector a direction.
pub(crate) const NEGLIGIBLE: f64 = 1e-12;

impl Weighting {
    /// The cell for a count `n` above zero, where `ratio` is P(x, y) / (P(x) · P(y)).
    pub(crate) fn cell(&self, n: f64, ratio: f64) -> f64 {
        let discr = match self.discr {
            Discr::Pmi => ratio.ln(),
            Discr::Cpmi => ratio.ln_1p(),
            Discr::Spmi => (ratio.ln() - self.neg.ln()).max(0.0),
            Discr::Scpmi => (ratio.ln_1p() - (2.0 * self.neg).ln()).max(0.0),
            Discr::None => 1.0,
        };
        let freq = match self.freq {
            Freq::One => 1.0,
            Freq::N => n,
            Freq::LogN => n.ln_1p(),
        };
        if discr.abs() > NEGLIGIBLE { freq * discr } else { 0.0 }
    }
}

impl Cds {
    /// P(y) for each of a space's contexts, given their frequencies and the corpus's number of tokens.
    pub(crate) fn probabilities(self, frequencies: &[u64], tokens: u64) -> Vec<f64> {
        match self {
            Self::Global => frequencies.iter().map(|&n| n as f64 / tokens as f64).collect(),
            Self::Smoothed(power) => {
                let smoothed: Vec<f64> = frequencies.iter().map(|&n| (n as f64).powf(power)).collect();
                let total: f64 = smoothed.iter().sum();
                smoothed.into_iter().map(|n| n / total).collect()
            }
        }
    }
}
