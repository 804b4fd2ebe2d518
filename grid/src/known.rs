//! All the grid keys that this release knows.

use std::sync::LazyLock;

use itertools::Itertools;
use semsweep_semantics::weighting::Discr;
use strum::VariantNames;

use crate::model::MODELS;
use crate::parameter::{DECLARED, DISCR, MODEL, PPMI};
use crate::settings::{Kind, Parameter};

/// In the order of the SQL view's columns: the common ones, and then those that a model declares for itself.
pub fn parameters() -> &'static [Parameter] {
    static MODEL_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| MODELS.iter().map(|model| model.name()).collect());
    static DISCR_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| [Discr::VARIANTS, &[PPMI]].concat());
    static ALL: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
        let of_models = MODELS.iter().flat_map(|model| model.parameters());
        let mut all = DECLARED.iter().copied().chain(of_models).unique_by(|parameter| parameter.name).collect_vec();
        for parameter in &mut all {
            if parameter.name == MODEL.name {
                parameter.kind = Kind::Choice(&MODEL_NAMES);
            } else if parameter.name == DISCR.name {
                parameter.kind = Kind::Choice(&DISCR_NAMES);
            }
        }
        all
    });
    &ALL
}

pub fn parameter_named(name: &str) -> Option<&'static Parameter> {
    parameters().iter().find(|parameter| parameter.name == name)
}
