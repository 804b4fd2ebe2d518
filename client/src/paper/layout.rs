//! The table in each style.

use std::io::{self, Write};

use itertools::Itertools;
use semsweep_analysis::significance::LEVEL;

use super::{PaperTable, Row, Score};
use crate::output::{Cell, Format, Table};

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Style {
    Table,
    Markdown,
    Latex,
    Csv,
    Json,
    Parquet,
}

impl Score {
    /// Whether it is not significantly worse than the best.
    pub(super) fn is_close(&self) -> bool {
        self.p.is_some_and(|p| p >= LEVEL)
    }
}

impl PaperTable<'_> {
    pub fn write(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        match style {
            Style::Table => self.write_aligned(out),
            Style::Markdown => self.write_markdown(out),
            Style::Latex => self.write_latex(out),
            Style::Csv => self.write_long(Format::Csv, out),
            Style::Json => self.write_long(Format::Json, out),
            Style::Parquet => self.write_long(Format::Parquet, out),
        }
    }

    /// A row for each pick and dataset.
    fn write_long(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let (study, scores) = (self.study, &self.study.scores);
        let is_used = |key: &_| self.entries().any(|entry| !scores.value(&entry.model, *key).is_empty());
        let keys = scores.keys().filter(|key| is_used(key) && !self.question.groups.keys.contains(key)).collect_vec();
        let measured = ["dataset", "score", "n", "sd", "best", "p", "id"];
        let mut table = Table::to(
            out,
            format,
            self.headings.iter().copied().chain(measured).chain(study.names(&keys)).chain(["tuned"]),
        )?;
        for ((place, row), column) in self.rows.iter().enumerate().cartesian_product(&self.columns) {
            let mut cells =
                self.headings.iter().zip(&row.names).map(|(name, value)| Cell::parameter(name, value)).collect_vec();
            let score = column.scores[place].as_ref();
            let model = score.map_or(&row.model, |score| &score.entry.model);
            cells.extend([
                column.name.as_str().into(),
                score.map(|score| score.spread.mean).into(),
                score.map_or(0, |score| score.spread.n as u64).into(),
                score.and_then(|score| score.spread.sd).into(),
                score.is_some_and(|score| score.is_best).into(),
                score.and_then(|score| score.p).map_or(Cell::Empty, Cell::Chance),
                study.id(model).into(),
            ]);
            cells.extend(study.cells(model, &keys).chain([column.is_tuned.into()]));
            table.row(&cells)?;
        }
        table.finish()
    }

    /// What stands at the start of a row. A table of one model has a column for that too.
    pub(super) fn row_heads(&self, row: Option<&Row>) -> Vec<String> {
        let shown = |name: &String| if name.is_empty() { "n/a".into() } else { name.clone() };
        match (row, self.headings.is_empty()) {
            (None, true) => vec!["model".into()],
            (None, false) => self.headings.iter().map(|&name| name.into()).collect(),
            (Some(_), true) => vec!["best".into()],
            (Some(row), false) => row.names.iter().map(shown).collect(),
        }
    }

    /// A row's values of the parameters that were varied, and of those that it takes on only some datasets.
    pub(super) fn settings(&self, place: usize) -> Vec<String> {
        let (scores, model) = (&self.study.scores, &self.rows[place].model);
        let own = self
            .telling
            .iter()
            .filter(|key| !self.question.groups.keys.contains(key))
            .map(|&key| (scores.name(key), scores.value(model, key)));
        let is_said =
            |name: &str, value: &str| name == "model" && self.rows[place].names.iter().any(|own| own == value);
        let mut settings = own
            .filter(|(name, value)| !value.is_empty() && !is_said(name, value))
            .map(|(name, value)| format!("{name} = {value}"))
            .collect_vec();
        for key in scores.keys().filter(|&key| scores.value(model, key).is_empty() && scores.domain(key).len() > 2) {
            let taken = self.columns.iter().filter_map(|column| {
                Some((&column.name, scores.value(&column.scores[place].as_ref()?.entry.model, key)))
            });
            let taken = taken.filter(|(_, value)| !value.is_empty());
            settings.extend(taken.map(|(dataset, value)| format!("{} = {value} on {dataset}", scores.name(key))));
        }
        settings
    }
}
