//! A model with all its words, as `neighbours`, `similarity` and `export` need it.

use semsweep_semantics::dataset::Role;
use semsweep_semantics::score::Space;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::blob::Blob;
use crate::expand::GridSpace;
use crate::inputs::Inputs;
use crate::key::JobKey;
use crate::manifest::Manifest;
use crate::parameter::{DIMENSIONALITY, MODEL, ModelKind, SVD, VECTORS, WINDOW};
use crate::task::Job;
use crate::work::Output;

#[derive(Debug, Serialize, Deserialize)]
pub struct Whole {
    pub space: Space,
    pub dimensionality: u32,
    pub radius: u32,
    pub file: Option<Blob>,
    /// Without a file: the vocabulary, and then the trained vectors, or the stripes and any factors.
    pub parts: Vec<Output>,
    /// Those of each of the sweep's datasets.
    pub roles: Vec<Vec<Role>>,
}

impl Whole {
    /// Without its parts yet: the jobs that it takes, each after its inputs, and those among them that make the parts.
    pub fn plan(manifest: &Manifest, space: &GridSpace) -> Result<(Self, Vec<Job>, Vec<JobKey>)> {
        let (mut inputs, settings) = (Inputs::new(manifest), &space.settings);
        let mut parts = match settings.require(&MODEL)? {
            ModelKind::Vectors => Vec::new(),
            ModelKind::Sgns => vec![inputs.text(space)?.vocabulary, inputs.training(space)?],
            ModelKind::Count => vec![inputs.text(space)?.vocabulary, inputs.stripes(space, u64::MAX)?],
        };
        if settings.has(&SVD) {
            parts.push(inputs.factors(space)?);
        }
        let whole = Self {
            space: space.space,
            dimensionality: settings.get(&DIMENSIONALITY)?.unwrap_or(0),
            radius: settings.get(&WINDOW)?.unwrap_or(0),
            file: settings.0.get(VECTORS.name).and_then(|name| manifest.vectors.get(name)).cloned(),
            parts: Vec::new(),
            roles: manifest.datasets.iter().map(|dataset| dataset.roles.clone()).collect(),
        };
        Ok((whole, inputs.jobs.into_values().collect(), parts))
    }
}
