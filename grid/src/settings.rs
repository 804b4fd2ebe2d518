//! A model's parameters as text, and as the types that `semantics` takes.

use std::collections::BTreeMap;
use std::str::FromStr;

use semsweep_semantics::count::{Terms, Window};
use semsweep_semantics::dense::{Sgns, Svd};
use semsweep_semantics::operator::Composition;
use semsweep_semantics::score::{Measure, Space};
use semsweep_semantics::weighting::{Cds, CountSpace, Weighting};
use serde::{Deserialize, Serialize};

use crate::parameter::*;

/// The canonical values of the parameters that apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Settings(pub BTreeMap<String, String>);

/// How a corpus is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counting {
    pub terms: Terms,
    pub max_tokens: Option<u64>,
    pub window: Window,
}

impl Settings {
    pub fn get<T: FromStr>(&self, parameter: &Parameter) -> Option<T> {
        self.0.get(parameter.name)?.parse().ok()
    }

    pub fn has(&self, parameter: &Parameter) -> bool {
        self.0.contains_key(parameter.name)
    }

    pub fn is(&self, model: ModelKind) -> bool {
        self.get(&MODEL) == Some(model)
    }

    pub fn counting(&self) -> Option<Counting> {
        Some(Counting {
            terms: Terms { unit: self.get(&UNIT)?, pos: self.get(&POS)? },
            max_tokens: self.get(&MAX_TOKENS),
            window: Window { radius: self.get(&WINDOW)?, boundary: self.get(&BOUNDARY)? },
        })
    }

    pub fn space(&self) -> Option<Space> {
        Some(match self.get(&SVD_POWER) {
            Some(power) => Space::Reduced(power),
            None if self.is(ModelKind::Count) => self.count_space()?.into(),
            None => Space::Dense,
        })
    }

    pub fn svd(&self) -> Option<Svd> {
        Some(Svd {
            rank: self.get(&SVD)?,
            space: self.count_space()?,
            radius: self.get(&WINDOW)?,
            seed: self.get(&SEED)?,
        })
    }

    pub fn sgns(&self) -> Option<Sgns> {
        Some(Sgns {
            epochs: self.get(&EPOCHS)?,
            dimensionality: self.get(&DIMENSIONALITY)?,
            window: self.counting()?.window,
            min_count: self.get(&MIN_COUNT)?,
            negative: self.get(&NEGATIVE)?,
            sample: self.get(&SAMPLE)?,
            seed: self.get(&SEED)?,
        })
    }

    pub fn count_space(&self) -> Option<CountSpace> {
        let weighting = Weighting {
            discr: self.get(&DISCR)?,
            freq: self.get(&FREQ)?,
            neg: self.get(&NEG).unwrap_or(1.0),
            cds: self.get(&CDS).map_or(Cds::Global, Cds::Smoothed),
        };
        Some(CountSpace { dimensionality: self.get(&DIMENSIONALITY)?, weighting })
    }

    pub fn composition(&self) -> Composition {
        let unused = Composition::default();
        Composition {
            operator: self.get(&OPERATOR).unwrap_or(unused.operator),
            alpha: self.get(&ALPHA).unwrap_or(unused.alpha),
            verb_as: self.get(&VERB_AS).unwrap_or(unused.verb_as),
            verb_min_count: self.get(&VERB_MIN_COUNT).unwrap_or(unused.verb_min_count),
        }
    }

    pub fn measure(&self) -> Option<Measure> {
        Some(Measure { composition: self.composition(), similarity: self.get(&SIMILARITY)? })
    }
}
