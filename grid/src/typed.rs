//! Settings as the types that `semantics` takes.

use semsweep_semantics::count::{Terms, Window};
use semsweep_semantics::operator::Composition;
use semsweep_semantics::score::Comparator;
use semsweep_semantics::weighting::{Cds, CountSpace, Weighting};

use crate::Result;
use crate::parameter::*;
use crate::settings::Settings;

impl Settings {
    pub fn terms(&self) -> Result<Terms> {
        Ok(Terms { unit: self.require(&UNIT)?, pos: self.require(&POS)? })
    }

    pub fn window(&self) -> Result<Window> {
        Ok(Window { radius: self.require(&WINDOW)?, boundary: self.require(&BOUNDARY)? })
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

    pub fn comparator(&self) -> Result<Comparator> {
        Ok(Comparator { composition: self.composition()?, similarity: self.require(&SIMILARITY)? })
    }
}
