//! Which parameters matter, in a sweep that may have several kinds of model.
//!
//! Each kind has keys of its own, which in one fit would stand in for `model` and leave it nothing. So `model` gets the
//! share of the variance that lies between its values, and each value's models get a fit of their own.

use anyhow::Result;
use itertools::Itertools;
use semsweep_analysis::{Ablation, Entry, Key, Ranking};
use semsweep_grid::parameter::MODEL;

use crate::Study;

pub struct Finding<'a> {
    /// In a mixed sweep, the kind of model that was fitted.
    pub model: Option<&'a str>,
    pub key: Key,
    pub partial_r2: Option<f64>,
    pub full_r2: Option<f64>,
    /// Whether the key has one value wherever it applies, so that nothing is known of what it does.
    pub is_fixed: bool,
}

#[derive(Default)]
pub struct Findings<'a> {
    pub rows: Vec<Finding<'a>>,
    pub is_mixed: bool,
    pub warnings: Vec<String>,
}

impl<'a> Findings<'a> {
    pub fn new(study: &'a Study, ranking: &Ranking) -> Result<Self> {
        let mut findings = Self { warnings: study.bias().into_iter().map(String::from).collect(), ..Self::default() };
        let varying = ranking.varying_keys();
        let Some(kind) = study.scores.key(MODEL.name).ok().filter(|key| varying.contains(key)) else {
            findings.add(study, ranking, None, &ranking.ablate()?);
            return Ok(findings);
        };
        findings.is_mixed = true;
        findings.rows.push(Finding {
            model: None,
            key: kind,
            partial_r2: Some(ranking.share_between(kind)),
            full_r2: None,
            is_fixed: false,
        });
        for model in study.scores.domain(kind) {
            let Some(own) = ranking.only(&|entry: &Entry| study.scores.value(&entry.model, kind) == model) else {
                continue;
            };
            let (ablation, own_varying) = (own.ablate(), own.varying_keys());
            match &ablation {
                Ok(ablation) => findings.add(study, &own, Some(model), ablation),
                Err(_) if Study::telling_keys(&own).is_empty() => {}
                Err(why) => findings.warnings.push(format!("{model} gets no fit of its own: {why}")),
            }
            // Programs that read a row for each key keep theirs.
            let full_r2 = ablation.as_ref().ok().map(|ablation| ablation.full_r2);
            for key in own.used_keys().into_iter().filter(|key| *key != kind && varying.contains(key)) {
                let is_fixed = own.is_fixed(key);
                if ablation.is_err() || !own_varying.contains(&key) {
                    findings.rows.push(Finding {
                        model: Some(model),
                        key,
                        partial_r2: is_fixed.then_some(0.0),
                        full_r2,
                        is_fixed,
                    });
                }
            }
        }
        Ok(findings)
    }

    fn add(&mut self, study: &Study, ranking: &Ranking, model: Option<&'a str>, ablation: &Ablation) {
        let row = |&(key, partial): &(Key, f64)| Finding {
            model,
            key,
            partial_r2: Some(partial),
            full_r2: Some(ablation.full_r2),
            is_fixed: ranking.is_fixed(key),
        };
        self.rows.extend(ablation.partial_r2.iter().map(row));
        let among = model.map(|model| format!("among the {model} models, ")).unwrap_or_default();
        let telling = Study::telling_keys(ranking);
        for &key in ablation.redundant.iter().filter(|key| telling.contains(key)) {
            let decides = |other: &&Key| {
                **other != key && ranking.effects(&[**other, key]).len() == ranking.effects(&[**other]).len()
            };
            let deciders = Some(telling.iter().filter(decides).map(|&other| study.scores.name(other)).join(" or "))
                .filter(|names| !names.is_empty());
            let deciders = deciders.unwrap_or_else(|| {
                telling.iter().filter(|other| **other != key).map(|&other| study.scores.name(other)).join(", ")
            });
            self.warnings.push(format!(
                "{among}the values of {} follow from those of {deciders}, so its partial_r2 of 0 says nothing about it",
                study.scores.name(key)
            ));
        }
        let overdrawn = ablation
            .partial_r2
            .iter()
            .filter(|(_, partial)| *partial > 1.0)
            .map(|&(key, _)| study.scores.name(key))
            .join(", ");
        if !overdrawn.is_empty() {
            let [terms, scores] = ablation.size;
            self.warnings.push(format!(
                "{among}partial_r2 is above 1 for {overdrawn}, so it is no share of the variance. The adjusted R² of the fit without it is \
                 below zero, as {scores} scores are few for {terms} terms. Read only the order"
            ));
        }
    }
}
