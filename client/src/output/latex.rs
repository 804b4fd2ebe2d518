use std::io::{self, Write};

use itertools::Itertools;

use super::cell::Cell;
use super::renderer::Renderer;
use super::terminal::printable;

/// A `tabular` with the rules of the booktabs package.
pub(super) struct Latex<W> {
    out: W,
    /// Written with the first row, which tells the columns' alignment.
    header: Option<Vec<String>>,
}

impl<W: Write> Latex<W> {
    pub fn new(out: W, columns: Vec<String>) -> Self {
        Self { out, header: Some(columns) }
    }

    fn begin(&mut self, first: &[Cell]) -> io::Result<()> {
        let Some(header) = self.header.take() else { return Ok(()) };
        let alignment: String = (0..header.len())
            .map(|place| if first.get(place).is_some_and(Cell::is_numeric) { 'r' } else { 'l' })
            .collect();
        let names = header.iter().map(|name| escape(name)).join(" & ");
        writeln!(self.out, "\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{names} \\\\\n\\midrule")
    }
}

pub(crate) fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // At the start of a row, the line break before would take these for its own arguments.
        '[' | '*' => format!("{{{c}}}"),
        _ => c.into(),
    };
    printable(text).chars().map(escape).collect()
}

impl<W: Write> Renderer for Latex<W> {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.begin(cells)?;
        let text = |cell: &Cell| match cell.rounded() {
            text if cell.is_numeric() => {
                text.strip_prefix('-').map_or_else(|| text.to_string(), |size| format!("$-${size}"))
            }
            text => escape(&text),
        };
        writeln!(self.out, "{} \\\\", cells.iter().map(text).join(" & "))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.begin(&[])?;
        writeln!(self.out, "\\bottomrule\n\\end{{tabular}}")?;
        self.out.flush()
    }
}
