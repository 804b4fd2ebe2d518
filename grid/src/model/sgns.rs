//! Skip-gram with negative sampling, trained on the sweep's corpus.

use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Job, Reader};
use semsweep_kinds::artifacts::{Fault, ReadArtifacts};
use semsweep_kinds::score::RowSource;
use semsweep_kinds::train::Train;
use semsweep_kinds::vectors::Gather;
use semsweep_semantics::dense::{Sgns, Vectors};
use semsweep_semantics::model::StoredRows;

use super::Model;
use crate::Result;
use crate::full_model::FullModel;
use crate::inputs::Inputs;
use crate::parameter::*;
use crate::settings::{Fallback, Parameter, Settings};
use crate::space::GridSpace;

pub(super) struct SkipGram;

impl Model for SkipGram {
    fn name(&self) -> &'static str {
        "sgns"
    }

    fn parameters(&self) -> Vec<Parameter> {
        let dimensionality = Parameter { default: Fallback::Value("300"), ..DIMENSIONALITY };
        [&OF_TEXT[..], &[WINDOW, BOUNDARY, dimensionality, MIN_COUNT, NEGATIVE, EPOCHS, SAMPLE, SEED]].concat()
    }

    fn add_training(&self, inputs: &mut Inputs, space: &GridSpace) -> Result<Option<JobKey>> {
        add_training(inputs, space).map(Some)
    }

    fn add_rows(&self, inputs: &mut Inputs, space: &GridSpace) -> Result<RowSource<JobKey>> {
        let (model, labels) = (add_training(inputs, space)?, inputs.labels(space, 0)?);
        Ok(RowSource::Dense(inputs.add(Gather::Trained { model, labels }, space.source())))
    }

    fn add_parts(&self, inputs: &mut Inputs, space: &GridSpace) -> Result<Vec<JobKey>> {
        Ok(vec![inputs.text(space)?.vocabulary, add_training(inputs, space)?])
    }

    fn assemble(&self, model: &FullModel, input: &Reader) -> Result<Option<StoredRows>, Fault> {
        let Some(trained) = model.part("trained") else { return Ok(None) };
        Ok(Some(StoredRows::Dense(input.read::<Vectors>(&trained)?.within(&model.labels(input)?))))
    }
}

fn sgns(settings: &Settings) -> Result<Sgns> {
    let mut sgns = Sgns::new(settings.require(&DIMENSIONALITY)?, settings.window()?);
    sgns.epochs = settings.require(&EPOCHS)?;
    sgns.min_count = settings.require(&MIN_COUNT)?;
    sgns.negative = settings.require(&NEGATIVE)?;
    sgns.sample = settings.require(&SAMPLE)?;
    sgns.seed = settings.require(&SEED)?;
    Ok(sgns)
}

/// The first generation whose vectors the store has not lost.
fn add_training(inputs: &mut Inputs, space: &GridSpace) -> Result<JobKey> {
    let (text, sgns) = (inputs.text(space)?, sgns(&space.settings)?);
    let training = |generation| Train { text: text.clone(), sgns, generation };
    let mut generation = 0;
    while inputs.manifest.lost.contains(&Job::new(training(generation), "").key) {
        generation += 1;
    }
    Ok(inputs.add(training(generation), space.source()))
}
