//! The table as two floats that fit one column of a paper. They need the booktabs package.

use std::io::{self, Write};

use itertools::Itertools;

use super::caption::Words;
use super::{Column, PaperTable, Score};
use crate::output::escape_latex as escape;

const WORDS: Words =
    Words { escape, best: "Bold", close: r"$\dagger$", tuned: "$*$", plus_minus: r"$\pm$", at_least: r"$\geq$" };
/// About how many characters a column of a paper holds. Datasets that do not fit go on below the others.
const LINE_CHARACTERS: usize = 50;
const GAP_CHARACTERS: usize = 2;

/// What is still too wide is scaled down, if the paper has the graphicx package.
const BEGIN: &str = r"\begin{table}[t]
\centering\small\setlength{\tabcolsep}{4pt}\providecommand{\resizebox}[3]{#3}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%";

fn cell(score: &Score, has_rivals: bool) -> String {
    let mean = format!("{:.3}", score.spread.mean).replace('-', "$-$");
    let mean = if score.is_best && has_rivals { format!(r"\textbf{{{mean}}}") } else { mean };
    let sd = score.spread.sd.map(|sd| format!(r"{{\scriptsize\,$\pm${sd:.3}}}")).unwrap_or_default();
    format!("{mean}{sd}{}", if score.is_close() { r"$^\dagger$" } else { "" })
}

fn characters(column: &Column) -> usize {
    let has_sd = column.scores.iter().flatten().any(|score| score.spread.sd.is_some());
    GAP_CHARACTERS + (column.name.chars().count() + 1).max(if has_sd { 12 } else { 6 })
}

impl PaperTable<'_> {
    /// In blocks of even size.
    fn blocks(&self) -> impl Iterator<Item = &[Column]> {
        let heads = self
            .rows
            .iter()
            .map(Some)
            .chain([None])
            .map(|row| self.row_heads(row).join("  ").chars().count())
            .max()
            .unwrap_or(0);
        let fits = |size: &usize| {
            self.columns
                .chunks(*size)
                .all(|block| heads + block.iter().map(characters).sum::<usize>() <= LINE_CHARACTERS)
        };
        let (count, most) = (self.columns.len().max(1), (1..=self.columns.len()).rev().find(fits).unwrap_or(1));
        self.columns.chunks(count.div_ceil(count.div_ceil(most)))
    }

    pub(super) fn write_latex(&self, out: &mut dyn Write) -> io::Result<()> {
        let heads = |row| self.row_heads(row).iter().map(|head| escape(head)).collect_vec();
        let label = self.study.revision.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let width = heads(None).len() + self.blocks().map(<[_]>::len).max().unwrap_or(0);
        writeln!(out, "{BEGIN}\n\\begin{{tabular}}{{@{{}}{}@{{}}}}", "l".repeat(width))?;
        for (number, block) in self.blocks().enumerate() {
            let names = block.iter().map(|column| escape(&column.name) + if column.is_tuned { "$^*$" } else { "" });
            let rule = if number == 0 { r"\toprule" } else { r"\midrule" };
            writeln!(out, "{rule}\n{} \\\\\n\\midrule", heads(None).into_iter().chain(names).join(" & "))?;
            for (place, row) in self.rows.iter().enumerate() {
                let cells = block.iter().map(|column| {
                    column.scores[place].as_ref().map_or("--".into(), |score| cell(score, self.rows.len() > 1))
                });
                writeln!(out, r"{} \\", heads(Some(row)).into_iter().chain(cells).join(" & "))?;
            }
        }
        writeln!(
            out,
            "\\bottomrule\n\\end{{tabular}}}}\n\\caption{{{}}}\n\\label{{tab:{label}}}\n\\end{{table}}\n",
            self.caption(&WORDS)
        )?;

        let layout = r"@{}p{0.22\linewidth}@{\hspace{0.03\linewidth}}p{0.74\linewidth}@{}";
        writeln!(out, "\\begin{{table}}[t]\n\\centering\\small\n\\begin{{tabular}}{{{layout}}}\n\\toprule")?;
        writeln!(out, "\\raggedright {} & parameters \\\\\n\\midrule", heads(None).join(", "))?;
        for (place, row) in self.rows.iter().enumerate() {
            let settings = self.settings(place).iter().map(|setting| escape(setting).replace(" = ", "~=~")).join(", ");
            if place > 0 {
                writeln!(out, r"\addlinespace[2pt]")?;
            }
            writeln!(out, r"\raggedright {} & \raggedright {settings} \tabularnewline", heads(Some(row)).join(", "))?;
        }
        writeln!(
            out,
            "\\bottomrule\n\\end{{tabular}}\n\\caption{{{}}}\n\\label{{tab:{label}-parameters}}\n\\end{{table}}",
            self.settings_caption()
        )
    }
}
