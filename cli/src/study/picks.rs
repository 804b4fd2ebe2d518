//! The three ways to choose a model, with their picks in one form.

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::{Fold, Key, Model, Pick, Ranking};
use semsweep_proto::Client;
use semsweep_semantics::score::{Judge, Trial};

use super::Study;
use super::items::Items;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// The highest score
    Max,
    /// Fix one parameter after another, the most influential first
    Heuristics,
    /// Choose on some items, and score on the others
    Cv,
}

#[derive(clap::Args)]
pub struct Grouping {
    /// Pick one model for each combination of these keys; '' picks one in all [default: dimensionality,operator]
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    by: Option<Vec<String>>,
    /// For cv
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
}

pub struct Picks {
    pub rows: Vec<Picked>,
    /// For heuristics: the parameters as they were fixed.
    pub order: Vec<Key>,
}

pub struct Picked {
    pub model: Model,
    /// For cv, on the held-out fold.
    pub score: Option<f64>,
    /// For max and heuristics: the group's highest score.
    pub best: Option<f64>,
    /// For cv: the fold, and the mean over the group's folds.
    pub fold: Option<(usize, Option<f64>)>,
}

impl Grouping {
    pub fn keys(&self, study: &Study, rankings: &[&Ranking]) -> Result<Vec<Key>> {
        match &self.by {
            Some(names) => study.keys(names),
            None => Ok(rankings.iter().flat_map(|ranking| ranking.default_groups()).unique().collect()),
        }
    }

    pub async fn pick(
        &self,
        client: &Client,
        study: &Study,
        ranking: &Ranking<'_>,
        groups: &[Key],
        method: Method,
    ) -> Result<Picks> {
        let plain =
            |pick: Pick| Picked { model: pick.model, score: Some(pick.score), best: Some(pick.best), fold: None };
        let (rows, order) = match method {
            Method::Max => (ranking.by_max(groups).into_iter().map(plain).collect(), Vec::new()),
            Method::Heuristics => {
                let ablation = ranking.ablate().context(
                    "heuristics take the order of the parameters from an ablation (--method max needs none)",
                )?;
                let order = ablation.partial_r2.into_iter().map(|(key, _)| key).collect_vec();
                (ranking.by_heuristics(groups, &order).into_iter().map(plain).collect(), order)
            }
            Method::Cv => (
                cross_validate(&Items::open(client, study, "cv").await?, ranking, groups, self.folds as usize)?,
                Vec::new(),
            ),
        };
        Ok(Picks { rows, order })
    }
}

fn cross_validate(items: &Items<'_>, ranking: &Ranking<'_>, groups: &[Key], folds: usize) -> Result<Vec<Picked>> {
    let judges = |trial: &Trial| -> Vec<[Judge; 2]> {
        (0..folds)
            .map(|fold| [false, true].map(|held_out| trial.judge_groups(|group| (group % folds == fold) == held_out)))
            .collect()
    };
    let split = |judges: &Vec<[Judge; 2]>, similarities: &[f64]| {
        judges
            .iter()
            .map(|[training, held_out]| Fold {
                training: training.score(similarities),
                held_out: held_out.score(similarities),
            })
            .collect_vec()
    };
    let mut splits = HashMap::default();
    let keep = |row, _: &_, _: &_, folds: &Vec<Fold>| {
        splits.insert(row, folds.clone());
        Ok(())
    };
    items.summarise(&ranking.rows(), judges, split, keep)?;

    let validated = ranking.by_cross_validation(groups, folds, |row, fold| {
        splits.get(&row).map_or_else(Fold::default, |folds| folds[fold])
    });
    if validated.iter().all(|group| group.mean.is_none()) {
        bail!("with {folds} folds, no fold has enough items for a score; use fewer --folds or a larger dataset");
    }
    let picks = validated.into_iter().flat_map(|group| {
        group.picks.into_iter().map(move |pick| Picked {
            model: pick.model,
            score: pick.held_out,
            best: None,
            fold: Some((pick.fold, group.mean)),
        })
    });
    Ok(picks.collect())
}
