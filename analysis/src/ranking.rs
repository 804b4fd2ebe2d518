use foldhash::HashMap;
use itertools::Itertools;

use crate::model::{EMPTY, Level, OPEN, matching_pairs};
use crate::scores::OPERATOR;
use crate::target::Part;
use crate::{Error, Key, Model, Result, RowId, Scores, Target};

const DEFAULT_GROUPS: [&str; 2] = ["dimensionality", OPERATOR];

/// Every model that has a score on a target.
pub struct Ranking<'a> {
    pub(crate) scores: &'a Scores,
    /// In the order that breaks ties.
    pub(crate) entries: Vec<Entry>,
    /// What each part's score is multiplied by.
    factors: Vec<f64>,
}

pub(crate) struct Entry {
    pub model: Model,
    pub score: f64,
    /// Its score in each part.
    pub rows: Vec<RowId>,
}

impl<'a> Ranking<'a> {
    pub fn new(scores: &'a Scores, target: &Target) -> Result<Self> {
        let (mut entries, mut factors) = (None::<Vec<Entry>>, Vec::new());
        for part in &target.parts {
            let mut own = entries_of(scores, part)?;
            let best = own.iter().map(|entry| entry.score).fold(f64::NEG_INFINITY, f64::max);
            let divisor = if target.is_combined { best } else { 1.0 };
            if divisor <= 0.0 {
                return Err(Error(format!(
                    "{} cannot be normalised: its best score, {best:.4}, is not above zero. Leave it out of the target",
                    part.text
                )));
            }
            for entry in &mut own {
                entry.score = entry.score / divisor * part.weight;
            }
            factors.push(part.weight / divisor);
            entries = Some(match entries {
                None => own,
                Some(earlier) => join(&earlier, &own)?,
            });
        }
        let mut entries = entries.unwrap_or_default();
        entries.retain(|entry| entry.score.is_finite());
        if entries.is_empty() {
            return Err(Error(
                "no model has a score in every part of the target; score the same models on each dataset".into(),
            ));
        }
        // A target with one operator throughout is about models with that operator.
        let operator = target.parts.iter().filter_map(|part| part.operator).all_equal_value();
        if let (Ok(operator), Ok(key)) = (operator, scores.key(OPERATOR)) {
            for entry in entries.iter_mut().filter(|entry| entry.model.0[key.0] == OPEN) {
                entry.model.0[key.0] = operator;
            }
        }
        let order = scores.text_order();
        entries.sort_unstable_by(|a, b| order(&a.model, &b.model));
        Ok(Self { scores, entries, factors })
    }

    /// Each model with its score.
    pub fn models(&self) -> impl ExactSizeIterator<Item = (&Model, f64)> {
        self.entries.iter().map(|entry| (&entry.model, entry.score))
    }

    /// The scores that the target is made of, each once.
    pub fn rows(&self) -> Vec<RowId> {
        self.entries.iter().flat_map(|entry| entry.rows.iter().copied()).sorted_unstable().dedup().collect()
    }

    /// Each model's score, with one of the scores that it is made of.
    #[doc(hidden)]
    pub fn scores_by_row(&self) -> impl Iterator<Item = (RowId, f64)> {
        self.entries.iter().filter_map(|entry| Some((*entry.rows.first()?, entry.score)))
    }

    /// A model's score in each part of the target.
    pub fn rows_of(&self, model: &Model) -> Option<&[RowId]> {
        self.entries.iter().find(|entry| entry.model == *model).map(|entry| &entry.rows[..])
    }

    /// The target's formula applied to a value for each part.
    pub fn combine(&self, values: impl IntoIterator<Item = f64>) -> f64 {
        values.into_iter().zip(&self.factors).map(|(value, factor)| value * factor).sum()
    }

    /// The parameters that some model has.
    pub fn used_keys(&self) -> Vec<Key> {
        self.scores.keys().filter(|&key| self.entries.iter().any(|entry| entry.model.level(key) != EMPTY)).collect()
    }

    /// The parameters in which the models differ.
    pub fn varying_keys(&self) -> Vec<Key> {
        self.scores.keys().filter(|&key| !self.entries.iter().map(|entry| entry.model.level(key)).all_equal()).collect()
    }

    /// The dimensionality and the operator, where the models have them.
    pub fn default_groups(&self) -> Vec<Key> {
        let used = self.used_keys();
        DEFAULT_GROUPS.iter().filter_map(|name| self.scores.key(name).ok()).filter(|key| used.contains(key)).collect()
    }

    /// In reading order.
    pub(crate) fn groups(&self, by: &[Key]) -> Vec<Vec<&Entry>> {
        let mut groups: HashMap<Vec<Level>, Vec<&Entry>> = HashMap::default();
        let mut levels = Vec::new();
        for entry in &self.entries {
            levels.clear();
            levels.extend(by.iter().map(|&key| entry.model.level(key)));
            match groups.get_mut(&levels) {
                Some(group) => group.push(entry),
                None => {
                    groups.insert(levels.clone(), vec![entry]);
                }
            }
        }
        groups.into_iter().sorted_by(|a, b| self.scores.reading_order(by, &a.0, &b.0)).map(|(_, group)| group).collect()
    }
}

fn entries_of(scores: &Scores, part: &Part) -> Result<Vec<Entry>> {
    let fixed = part.operator.zip(scores.key(OPERATOR).ok());
    let rows = scores.rows.get(part.dataset).into_iter().flatten();
    let rows = rows.filter(|row| fixed.is_none_or(|(level, key)| row.model.level(key) == level)).collect_vec();
    let entry = |(mut model, row): (Model, &&crate::scores::Row)| {
        if let Some((_, key)) = fixed {
            model.0[key.0] = OPEN;
        }
        Some(Entry { model, score: row.score?, rows: vec![row.id] })
    };
    let entries = scores.opened(&rows).into_iter().zip(&rows).filter_map(entry).collect_vec();
    match (entries.len(), rows.len()) {
        (0, 0) => Err(Error(format!("{} has no scores among those chosen, or none yet", part.text))),
        (0, _) => {
            Err(Error(format!("every score on {} is undefined; see whether the corpus covers its words", part.text)))
        }
        _ => Ok(entries),
    }
}

fn join(left: &[Entry], right: &[Entry]) -> Result<Vec<Entry>> {
    let [left_models, right_models] =
        [left, right].map(|entries| entries.iter().map(|entry| &entry.model).collect_vec());
    let joined = |(a, b): (usize, usize)| {
        let (a, b) = (&left[a], &right[b]);
        Entry { model: a.model.filled_from(&b.model), score: a.score + b.score, rows: [&a.rows[..], &b.rows].concat() }
    };
    Ok(matching_pairs(&left_models, &right_models)?.into_iter().map(joined).collect())
}
