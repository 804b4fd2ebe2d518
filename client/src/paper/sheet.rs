//! The table as plain data, for a page to lay out.

use semsweep_analysis::Spread;

use super::caption::Words;
use super::{PaperTable, Score};

const WORDS: Words =
    Words { escape: str::to_owned, best: "Bold", close: "†", tuned: "*", plus_minus: "±", at_least: "≥" };

pub struct Sheet {
    /// What the rows are grouped by.
    pub headings: Vec<String>,
    /// Each target, and whether the models were chosen on its scores.
    pub columns: Vec<(String, bool)>,
    pub rows: Vec<SheetRow>,
    pub caption: String,
}

pub struct SheetRow {
    pub heads: Vec<String>,
    pub model: String,
    pub settings: Vec<String>,
    pub cells: Vec<Option<SheetCell>>,
}

pub struct SheetCell {
    pub spread: Spread,
    pub is_best: bool,
    /// Whether it is not significantly worse than the best.
    pub is_close: bool,
}

impl PaperTable<'_> {
    pub fn sheet(&self) -> Sheet {
        let cell = |score: &Score| SheetCell {
            spread: score.spread,
            is_best: score.is_best && self.rows.len() > 1,
            is_close: score.is_close(),
        };
        let rows = self.rows.iter().enumerate().map(|(place, row)| SheetRow {
            heads: self.row_heads(Some(row)),
            model: self.study.id(&row.model),
            settings: self.settings(place),
            cells: self.columns.iter().map(|column| column.scores[place].as_ref().map(cell)).collect(),
        });
        Sheet {
            headings: self.row_heads(None),
            columns: self.columns.iter().map(|column| (column.name.clone(), column.is_tuned)).collect(),
            rows: rows.collect(),
            caption: self.caption(&WORDS),
        }
    }
}
