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
use crate::{Error, Result};

/// The canonical values of the parameters that apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Settings(pub BTreeMap<String, String>);

impl Settings {
    /// `None` if the parameter does not apply. A value that cannot be read is an error, and never taken for absent.
    pub fn get<T: FromStr>(&self, parameter: &Parameter) -> Result<Option<T>> {
        let read = |text: &String| text.parse().map_err(|_| Error(format!("{} cannot be {text:?}", parameter.name)));
        self.0.get(parameter.name).map(read).transpose()
    }

    pub fn require<T: FromStr>(&self, parameter: &Parameter) -> Result<T> {
        self.get(parameter)?.ok_or_else(|| Error(format!("a model lacks the parameter {}", parameter.name)))
    }

    pub fn has(&self, parameter: &Parameter) -> bool {
        self.0.contains_key(parameter.name)
    }

    pub fn says(&self, parameter: &Parameter, value: impl ToString) -> bool {
        self.0.get(parameter.name).is_some_and(|text| *text == value.to_string())
    }

    pub fn is(&self, model: ModelKind) -> bool {
        self.says(&MODEL, model)
    }

    pub fn terms(&self) -> Result<Terms> {
        Ok(Terms { unit: self.require(&UNIT)?, pos: self.require(&POS)? })
    }

    pub fn window(&self) -> Result<Window> {
        Ok(Window { radius: self.require(&WINDOW)?, boundary: self.require(&BOUNDARY)? })
    }

    pub fn space(&self) -> Result<Space> {
        Ok(match self.get(&SVD_POWER)? {
            Some(power) => Space::Reduced(power),
            None if self.is(ModelKind::Count) => self.count_space()?.into(),
            None => Space::Dense,
        })
    }

    pub fn svd(&self) -> Result<Svd> {
        Ok(Svd::new(self.count_space()?, self.require(&WINDOW)?, self.require(&SVD)?, self.require(&SEED)?))
    }

    pub fn sgns(&self) -> Result<Sgns> {
        let mut sgns = Sgns::new(self.require(&DIMENSIONALITY)?, self.window()?);
        sgns.epochs = self.require(&EPOCHS)?;
        sgns.min_count = self.require(&MIN_COUNT)?;
        sgns.negative = self.require(&NEGATIVE)?;
        sgns.sample = self.require(&SAMPLE)?;
        sgns.seed = self.require(&SEED)?;
        Ok(sgns)
    }

    pub fn count_space(&self) -> Result<CountSpace> {
        let mut weighting = Weighting::default();
        weighting.discr = self.require(&DISCR)?;
        weighting.freq = self.require(&FREQ)?;
        weighting.neg = self.get(&NEG)?.unwrap_or(1.0);
        weighting.cds =
            if self.says(&CDS, GLOBAL) { Cds::Global } else { self.get(&CDS)?.map_or(Cds::Global, Cds::Smoothed) };
        Ok(CountSpace { dimensionality: self.require(&DIMENSIONALITY)?, weighting })
    }

    pub fn composition(&self) -> Result<Composition> {
        let mut composition = Composition::default();
        composition.operator = self.get(&OPERATOR)?.unwrap_or(composition.operator);
        composition.alpha = self.get(&ALPHA)?.unwrap_or(composition.alpha);
        composition.verb_as = self.get(&VERB_AS)?.unwrap_or(composition.verb_as);
        composition.verb_min_count = self.get(&VERB_MIN_COUNT)?.unwrap_or(composition.verb_min_count);
        Ok(composition)
    }

    pub fn measure(&self) -> Result<Measure> {
        Ok(Measure { composition: self.composition()?, similarity: self.require(&SIMILARITY)? })
    }
}
