//! `[search]`: trying some spaces of a grid that is too large to run.

mod dice;
mod proposing;
mod range;
mod region;
mod scales;
mod target;

use itertools::Itertools;
pub(crate) use proposing::propose;
pub use range::Range;
pub(crate) use range::Span;
pub use region::Region;
use semsweep_jobs::key::RevisionKey;
use serde::{Deserialize, Serialize};
pub(crate) use target::check_target;

use crate::manifest::{Block, Manifest};
use crate::{Error, Result};

const LARGEST_RANDOM_BUDGET: u64 = 1_000_000;
/// Each proposal reads all the scores so far.
const LARGEST_ADAPTIVE_BUDGET: u64 = 10_000;

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    Random,
    Adaptive,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub line: u64,
    pub method: Method,
    pub on: Option<String>,
    /// In spaces.
    pub budget: u64,
    pub seed: u64,
}

impl Search {
    pub fn is_adaptive(&self) -> bool {
        self.method == Method::Adaptive
    }

    pub(crate) fn check(&self) -> Result<()> {
        let largest = if self.is_adaptive() { LARGEST_ADAPTIVE_BUDGET } else { LARGEST_RANDOM_BUDGET };
        if !(1..=largest).contains(&self.budget) {
            return Err(Error::at(
                self.line,
                format!("with method = \"{}\", the budget is from 1 to {largest} spaces", self.method),
            ));
        }
        if self.is_adaptive() && self.on.is_none() {
            return Err(Error::at(self.line, "an adaptive search needs a target, as in on = \"simlex\""));
        }
        Ok(())
    }
}

/// Equal for two searches of the same region for the same target, whatever their budgets.
pub(crate) fn question(manifest: &Manifest) -> RevisionKey {
    let keys = |block: &Block| {
        block.keys.iter().map(|(name, key)| (name.clone(), key.values.clone(), key.range)).collect_vec()
    };
    let files = manifest
        .corpora
        .iter()
        .map(|corpus| (&corpus.name, corpus.files.iter().map(|file| (&file.blob, &file.reading)).collect_vec()));
    let programs = manifest.programs.iter().map(|(name, program)| (name, &program.code));
    let search = manifest.search.as_ref().map(|search| (search.method, &search.on, search.seed));
    let region = (manifest.blocks.iter().map(keys).collect_vec(), files.collect_vec(), programs.collect_vec());
    RevisionKey::of(&(search, region, &manifest.datasets, &manifest.stopwords, &manifest.vectors))
}
