//! The three ways to choose a model, with their picks in one form.

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use semsweep_analysis::{Ablation, Fold, Key, Model, Pick, Ranking, RowId, Spread};
use semsweep_semantics::dataset::Metric;
use semsweep_semantics::metric::Resampled;
use semsweep_semantics::score::{Judge, ScoredItems};

use crate::Study;
use crate::families::Groups;
use crate::items::Items;

pub const FOLDS: u32 = 5;

#[derive(Clone, Copy)]
pub enum Method<'a> {
    Max,
    Heuristics,
    /// With so many folds.
    Cv(&'a Items<'a>, u32),
}

#[derive(Default)]
pub struct Picks {
    pub rows: Vec<Picked>,
    /// For heuristics: the parameters as they were fixed.
    pub order: Vec<Key>,
}

pub struct Picked {
    pub model: Model,
    /// If the picks are by family.
    pub family: Option<String>,
    /// For cv, on the held-out fold.
    pub score: Option<f64>,
    /// For max and heuristics: the group's highest score.
    pub best: Option<f64>,
    /// For cv: the fold, and the mean over the group's folds.
    pub fold: Option<(usize, Option<f64>)>,
    /// For cv: each score that the model's is made of, on the held-out fold.
    pub(crate) held_out: Vec<(RowId, Option<f64>)>,
}

impl Picked {
    /// Of its replicates' scores, which for cv are on the held-out fold.
    pub fn spread(&self, ranking: &Ranking) -> Option<Spread> {
        let entry = ranking.entry(&self.model)?;
        if self.held_out.is_empty() {
            return Some(entry.spread());
        }
        let replicates = self.held_out.chunks(entry.rows.len() / entry.scores().len());
        let scores = replicates
            .map(|parts| ranking.combine(parts.iter().map(|(_, score)| score.unwrap_or(f64::NAN))))
            .collect_vec();
        Some(Spread::of(&scores)).filter(|spread| spread.mean.is_finite())
    }
}

impl From<Pick> for Picked {
    fn from(pick: Pick) -> Self {
        Self {
            model: pick.model,
            score: Some(pick.score),
            best: Some(pick.best),
            fold: None,
            family: None,
            held_out: Vec::new(),
        }
    }
}

impl Picks {
    /// The order in words, without the parameters that have one value wherever they apply.
    pub fn order_in_words(&self, study: &Study, ranking: &Ranking) -> String {
        self.order.iter().filter(|&&key| !ranking.is_fixed(key)).map(|&key| study.scores.name(key)).join(", ")
    }

    pub fn choose(study: &Study, ranking: &Ranking, groups: &Groups, method: Method) -> Result<Self> {
        let why = "heuristics take the order of the parameters from an ablation (--method max needs none)";
        let ablation = matches!(method, Method::Heuristics).then(|| ranking.ablate().context(why)).transpose()?;
        let mut all = Self::default();
        for (family, ranking) in study.split(ranking, groups.by_family) {
            let picks = match (method, &ablation) {
                (Method::Cv(items, folds), _) => Self::by_cv(items, &ranking, &groups.keys, folds)?,
                (_, Some(ablation)) => Self::by_heuristics(&ranking, &groups.keys, ablation),
                (_, None) => Self::by_max(&ranking, &groups.keys),
            };
            all.rows.extend(picks.rows.into_iter().map(|pick| Picked { family: family.map(String::from), ..pick }));
            all.order = picks.order;
        }
        Ok(all)
    }

    pub fn by_max(ranking: &Ranking, groups: &[Key]) -> Self {
        Self { rows: ranking.by_max(groups).into_iter().map(Picked::from).collect(), order: Vec::new() }
    }

    pub fn by_heuristics(ranking: &Ranking, groups: &[Key], ablation: &Ablation) -> Self {
        let order = ablation.partial_r2.iter().map(|(key, _)| *key).collect_vec();
        Self { rows: ranking.by_heuristics(groups, &order).into_iter().map(Picked::from).collect(), order }
    }

    pub fn by_cv(items: &Items<'_>, ranking: &Ranking<'_>, groups: &[Key], folds: u32) -> Result<Self> {
        Ok(Self { rows: cross_validate(items, ranking, groups, folds as usize)?, order: Vec::new() })
    }
}

/// The 95% bootstrap interval of each model's score on a target. The parts of a sum are resampled each on its own.
pub fn intervals(items: &Items<'_>, ranking: &Ranking<'_>, models: &[&Model]) -> Result<Vec<Option<[f64; 2]>>> {
    let parts = models.iter().map(|model| ranking.rows_of(model).unwrap_or_default()).collect_vec();
    let resampled = items.summarise(
        &parts.concat().into_iter().unique().collect_vec(),
        ScoredItems::clone,
        ScoredItems::resample,
    )?;
    let interval = |rows: &[RowId]| {
        let resamples = 0..resampled[rows.first()?].0.len();
        Resampled(resamples.map(|place| ranking.combine(rows.iter().map(|row| resampled[row].0[place]))).collect())
            .interval()
    };
    Ok(parts.into_iter().map(interval).collect())
}

/// The judges of the items outside a fold, and of those in it.
struct FoldJudges {
    training: Judge,
    held_out: Judge,
}

impl FoldJudges {
    /// The dataset's task says which items form a group.
    fn new(items: &ScoredItems, fold: usize, folds: usize) -> Self {
        Self {
            training: items.judge_groups(|group| group % folds != fold),
            held_out: items.judge_groups(|group| group % folds == fold),
        }
    }

    fn score(&self, outcomes: &[f64]) -> Fold {
        Fold { training: self.training.score(outcomes), held_out: self.held_out.score(outcomes) }
    }
}

fn cross_validate(items: &Items<'_>, ranking: &Ranking<'_>, groups: &[Key], folds: usize) -> Result<Vec<Picked>> {
    if ranking.rows().into_iter().any(|row| items.metric(row) == Some(Metric::Purity)) {
        bail!(
            "purity has no cv, as each word's cluster depends on all the other words; use --method max or heuristics"
        );
    }
    let splits = items.summarise(
        &ranking.rows(),
        |items| (0..folds).map(|fold| FoldJudges::new(items, fold, folds)).collect_vec(),
        |judges, outcomes| judges.iter().map(|judges| judges.score(outcomes)).collect_vec(),
    )?;
    let validated = ranking.by_cross_validation(groups, folds, |row, fold| {
        splits.get(&row).map_or_else(Fold::default, |folds| folds[fold])
    });
    if validated.iter().all(|group| group.mean.is_none()) {
        bail!("with {folds} folds, no fold has enough items for a score; use fewer --folds or a larger dataset");
    }
    let mut picks = Vec::new();
    for group in validated {
        for pick in group.picks {
            let fold = Some((pick.fold, group.mean));
            let rows = ranking.rows_of(&pick.model).unwrap_or_default().iter();
            let held_out =
                rows.map(|&row| (row, splits.get(&row).and_then(|folds| folds[pick.fold].held_out))).collect();
            picks.push(Picked { model: pick.model, family: None, score: pick.held_out, best: None, fold, held_out });
        }
    }
    Ok(picks)
}
