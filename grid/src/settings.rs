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
        Some(Svd::new(self.count_space()?, self.get(&WINDOW)?, self.get(&SVD)?, self.get(&SEED)?))
    }

    pub fn sgns(&self) -> Option<Sgns> {
        let mut sgns = Sgns::new(self.get(&DIMENSIONALITY)?, self.counting()?.window);
        sgns.epochs = self.get(&EPOCHS)?;
        sgns.min_count = self.get(&MIN_COUNT)?;
        sgns.negative = self.get(&NEGATIVE)?;
        sgns.sample = self.get(&SAMPLE)?;
        sgns.seed = self.get(&SEED)?;
        Some(sgns)
    }

    pub fn count_space(&self) -> Option<CountSpace> {
        let mut weighting = Weighting::default();
        weighting.discr = self.get(&DISCR)?;
        weighting.freq = self.get(&FREQ)?;
        weighting.neg = self.get(&NEG).unwrap_or(1.0);
        weighting.cds = self.get(&CDS).map_or(Cds::Global, Cds::Smoothed);
        Some(CountSpace { dimensionality: self.get(&DIMENSIONALITY)?, weighting })
    }

    pub fn composition(&self) -> Composition {
        let mut composition = Composition::default();
        composition.operator = self.get(&OPERATOR).unwrap_or(composition.operator);
        composition.alpha = self.get(&ALPHA).unwrap_or(composition.alpha);
        composition.verb_as = self.get(&VERB_AS).unwrap_or(composition.verb_as);
        composition.verb_min_count = self.get(&VERB_MIN_COUNT).unwrap_or(composition.verb_min_count);
        composition
    }

    pub fn measure(&self) -> Option<Measure> {
        Some(Measure { composition: self.composition(), similarity: self.get(&SIMILARITY)? })
    }
}
