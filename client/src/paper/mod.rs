//! A paper's table: one model for each family or group, with its score on each dataset.

mod caption;
mod latex;
mod layout;
mod plain;
mod sheet;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
pub use layout::Style;
use semsweep_analysis::significance::holm;
use semsweep_analysis::{Entry, Key, Model, Ranking, RowId, Spread};
pub use sheet::{Sheet, SheetCell, SheetRow};

use crate::comparison::contrasts;
use crate::families::Groups;
use crate::filter::FAMILY;
use crate::items::Items;
use crate::picks::{Method, Picked, Picks};
use crate::{Study, as_target};

pub struct Question<'a> {
    pub target: &'a str,
    /// The targets that get a column. Without any, each dataset does.
    pub datasets: &'a [String],
    pub groups: &'a Groups,
    pub method: Method<'a>,
    /// Without them, only models with replicates are tested.
    pub items: Option<&'a Items<'a>>,
}

pub struct PaperTable<'a> {
    study: &'a Study,
    question: &'a Question<'a>,
    /// The names of what its rows are grouped by.
    headings: Vec<&'a str>,
    rows: Vec<Row>,
    columns: Vec<Column>,
    /// The parameters that the sweep varies.
    telling: Vec<Key>,
}

struct Row {
    /// One for each heading.
    names: Vec<String>,
    /// With cv, the one that most folds chose.
    model: Model,
}

struct Column {
    name: String,
    /// Whether a model was chosen on the very scores that are shown.
    is_tuned: bool,
    /// One for each row, unless its model has no score here.
    scores: Vec<Option<Score>>,
}

struct Score {
    /// The row's model, with the values that it leaves open filled in.
    entry: Entry,
    spread: Spread,
    is_best: bool,
    /// Against the best, corrected.
    p: Option<f64>,
}

/// The first of those with the highest score.
pub fn highest<'e>(entries: &[&'e Entry]) -> Option<&'e Entry> {
    entries.iter().rev().copied().max_by(|a, b| a.score.total_cmp(&b.score))
}

impl<'a> PaperTable<'a> {
    pub fn new(study: &'a Study, ranking: &Ranking, question: &'a Question<'a>) -> Result<Self> {
        let Groups { by_family, keys } = question.groups;
        let picks = Picks::choose(study, ranking, question.groups, question.method)?.rows;
        let names = |pick: &Picked| {
            pick.family
                .iter()
                .cloned()
                .chain(keys.iter().map(|&key| study.scores.value(&pick.model, key).into()))
                .collect_vec()
        };
        // With cv, a group has a pick for each fold.
        let groups = picks.chunk_by(|a, b| names(a) == names(b)).collect_vec();
        let row = |folds: &&[Picked]| {
            let times = |pick: &&Picked| folds.iter().filter(|other| other.model == pick.model).count();
            let usual = folds.iter().rev().max_by_key(times).unwrap_or(&folds[0]);
            Row { names: names(usual), model: usual.model.clone() }
        };
        let headings = by_family.then_some(FAMILY).into_iter().chain(study.names(keys)).collect();
        let mut table = Self {
            study,
            question,
            headings,
            rows: groups.iter().map(row).collect(),
            columns: Vec::new(),
            telling: Study::telling_keys(ranking),
        };
        let all = study
            .scores
            .datasets()
            .filter(|name| study.dataset_ranking(name).is_ok())
            .map(|name| (name.to_owned(), as_target(name)));
        let given = question.datasets.iter().map(|name| (name.trim().to_owned(), name.trim().to_owned()));
        for (name, target) in if question.datasets.is_empty() { all.collect_vec() } else { given.collect() } {
            let column = table.column(name, &target, &groups)?;
            table.columns.push(column);
        }
        Ok(table)
    }

    fn column(&self, name: String, text: &str, groups: &[&[Picked]]) -> Result<Column> {
        let (study, ranking) = (self.study, self.study.ranking(text)?);
        let (own, chosen_on) = (study.target(text)?, study.target(self.question.target)?);
        let is_shared =
            own.parts(&study.scores).any(|(name, _)| chosen_on.parts(&study.scores).any(|(other, _)| other == name));
        let mut column =
            Column { name, is_tuned: is_shared && !matches!(self.question.method, Method::Cv(..)), scores: Vec::new() };
        let parts = study.split(&ranking, self.question.groups.by_family);
        for (row, folds) in self.rows.iter().zip(groups) {
            let members =
                parts.iter().find(|(family, _)| *family == folds[0].family.as_deref()).map(|(_, members)| members);
            let models = [&row.model].into_iter().chain(folds.iter().map(|pick| &pick.model)).collect_vec();
            let matches = members.map(|members| members.matches(&models)).transpose()?.unwrap_or_default();
            // Taking the best operator for a model that was chosen on words is tuning too.
            column.is_tuned |= matches.iter().any(|found| found.len() > 1);
            let entries: Option<Vec<&Entry>> = matches.iter().map(|found| highest(found)).collect();
            column.scores.push(entries.as_deref().and_then(<[_]>::split_first).and_then(|(entry, of_folds)| {
                let spread = self.mean_of_folds(&ranking, folds, of_folds)?;
                Some(Score { entry: (*entry).clone(), spread, is_best: false, p: None })
            }));
        }
        test(
            &mut column.scores.iter_mut().flatten().collect_vec(),
            self.question.items.filter(|_| !own.is_combined()),
        )?;
        Ok(column)
    }

    /// For each replicate, the mean over the folds of their picks' scores, on the held-out items where there are such.
    fn mean_of_folds(&self, ranking: &Ranking, folds: &[Picked], entries: &[&Entry]) -> Option<Spread> {
        let replicates = |(pick, entry): (&Picked, &&Entry)| {
            let held_out: HashMap<RowId, Option<f64>> = pick.held_out.iter().copied().collect();
            let score =
                |row: &RowId| held_out.get(row).copied().unwrap_or(self.study.facts(*row).score).unwrap_or(f64::NAN);
            let of_parts = entry.rows.chunks(entry.rows.len() / entry.scores().len());
            of_parts.map(|rows| ranking.combine(rows.iter().map(score))).collect_vec()
        };
        let folds = folds
            .iter()
            .zip(entries)
            .map(replicates)
            .filter(|scores| scores.iter().all(|score| score.is_finite()))
            .collect_vec();
        let mean = |replicate: usize| {
            folds.iter().map(|scores| scores[replicate % scores.len()]).sum::<f64>() / folds.len() as f64
        };
        Some(Spread::of(&(0..folds.iter().map(Vec::len).max()?).map(mean).collect_vec()))
    }

    /// The models behind its scores.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.scores().map(|score| &score.entry)
    }

    fn scores(&self) -> impl Iterator<Item = &Score> {
        self.columns.iter().flat_map(|column| column.scores.iter().flatten())
    }
}

/// Finds the best of a column, and tests the others against it.
fn test(scores: &mut [&mut Score], items: Option<&Items>) -> Result<()> {
    let Some(best) = (0..scores.len()).rev().max_by(|&a, &b| scores[a].spread.mean.total_cmp(&scores[b].spread.mean))
    else {
        return Ok(());
    };
    let reference = (scores[best].entry.rows[0], scores[best].spread);
    let mut others = Vec::new();
    for (place, score) in scores.iter_mut().enumerate() {
        // One model may be the pick of two families.
        score.is_best = place == best || score.entry.rows[0] == reference.0 && score.spread.mean == reference.1.mean;
        others.extend((!score.is_best).then_some(score));
    }
    let verdicts =
        contrasts(items, reference, &others.iter().map(|score| (score.entry.rows[0], score.spread)).collect_vec())?;
    let (tested, chances): (Vec<_>, Vec<_>) =
        others.into_iter().zip(verdicts).filter_map(|(score, verdict)| Some((score, verdict?.test.p))).unzip();
    tested.into_iter().zip(holm(&chances)).for_each(|(score, p)| score.p = Some(p));
    Ok(())
}
