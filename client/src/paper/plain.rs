//! The table for a terminal, and in Markdown.

use std::io::{self, Write};

use itertools::Itertools;

use super::caption::Words;
use super::{PaperTable, Score};
use crate::output::{Cell, Format, Table, printable};

const TERMINAL: Words = Words {
    escape: |text| printable(text).into(),
    best: "**…**",
    close: "†",
    tuned: "*",
    plus_minus: "±",
    at_least: "≥",
};
const MARKDOWN: Words = Words { escape: escape_markdown, best: "Bold", tuned: "\\*", ..TERMINAL };

fn escape_markdown(text: &str) -> String {
    printable(text).chars().map(|c| if "\\`*_[]<>|&#~$!".contains(c) { format!("\\{c}") } else { c.into() }).collect()
}

impl PaperTable<'_> {
    /// The scores and the settings, each as rows under a header.
    fn grids(&self, words: &Words, decimals: usize) -> [Vec<Vec<String>>; 2] {
        let heads = |row| self.row_heads(row).iter().map(|head| (words.escape)(head)).collect_vec();
        let cell = |score: &Score| {
            let mean = format!("{:.decimals$}", score.spread.mean);
            let mean = if score.is_best && self.rows.len() > 1 { format!("**{mean}**") } else { mean };
            let sd = score.spread.sd.map(|sd| format!(" ± {sd:.decimals$}")).unwrap_or_default();
            format!("{mean}{sd}{}", if score.is_close() { words.close } else { "" })
        };
        let names = self
            .columns
            .iter()
            .map(|column| (words.escape)(&column.name) + if column.is_tuned { words.tuned } else { "" });
        let mut scores = vec![heads(None).into_iter().chain(names).collect_vec()];
        let mut settings = vec![[heads(None), vec!["id".into(), "parameters".into()]].concat()];
        for (place, row) in self.rows.iter().enumerate() {
            let cells = self.columns.iter().map(|column| column.scores[place].as_ref().map_or("–".into(), cell));
            scores.push(heads(Some(row)).into_iter().chain(cells).collect());
            settings.push(
                [heads(Some(row)), vec![self.study.id(&row.model), (words.escape)(&self.settings(place).join(", "))]]
                    .concat(),
            );
        }
        [scores, settings]
    }

    pub(super) fn write_aligned(&self, out: &mut dyn Write) -> io::Result<()> {
        for (grid, caption) in
            self.grids(&TERMINAL, 4).iter().zip([self.caption(&TERMINAL) + "\n", self.settings_caption().into()])
        {
            let mut table = Table::to(&mut *out, Format::Table, &grid[0])?;
            grid[1..]
                .iter()
                .try_for_each(|row| table.row(&row.iter().map(|text| Cell::from(text.as_str())).collect_vec()))?;
            table.finish()?;
            writeln!(out, "\n{caption}")?;
        }
        Ok(())
    }

    pub(super) fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        for (grid, caption) in
            self.grids(&MARKDOWN, 3).iter().zip([self.caption(&MARKDOWN) + "\n", self.settings_caption().into()])
        {
            writeln!(out, "| {} |\n|{}", grid[0].join(" | "), "---|".repeat(grid[0].len()))?;
            grid[1..].iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
            writeln!(out, "\n{caption}")?;
        }
        Ok(())
    }
}
