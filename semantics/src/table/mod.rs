//! Tables as people save them: any common separator, quotes, comments, titles and empty rows.

mod separator;
mod source;

use std::io::Read;

use itertools::Itertools;
pub(crate) use separator::Separator;
use source::Source;

use crate::error::excerpt;
use crate::text::line_ends;
use crate::{Error, Result};

/// The rows of a file that are not empty. Which of them is the header is for the caller to say.
pub struct Table {
    pub rows: Vec<Row>,
    /// Lines that begin with `#`, split like rows but without that sign.
    pub comments: Vec<Row>,
    pub(crate) separator: Separator,
    /// The most usual number of cells.
    pub(crate) width: usize,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u64,
    /// The cells one after another, and where each ends. A large table has millions of rows.
    text: Box<str>,
    ends: Box<[u32]>,
}

impl Row {
    pub(crate) fn new<'a>(line: u64, cells: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for cell in cells {
            text.push_str(cell.trim_ascii());
            ends.push(text.len() as u32);
        }
        Self { line, text: text.into(), ends: ends.into() }
    }

    /// Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..end as usize]
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        (0..self.ends.len()).map(|column| self.cell(column))
    }

    /// The number of cells up to the last that holds something.
    pub fn width(&self) -> usize {
        match self.text.len() {
            0 => 0,
            length => self.ends.partition_point(|&end| (end as usize) < length) + 1,
        }
    }

    /// Cells past a header's end mean that the row was split in the wrong places.
    pub fn check_width(&self, header_width: usize) -> Result<()> {
        if self.width() <= header_width {
            return Ok(());
        }
        Err(Error::at(
            self.line,
            format!(
                "this row has {} cells and the header {header_width}. Put quotes around a cell that holds the separator",
                self.width()
            ),
        ))
    }
}

impl Table {
    /// Refuses a table that is past a limit, and holds none of it in memory. Call it first where a file can be read twice.
    pub fn check_size(source: impl Read) -> Result<()> {
        Source::open(source, 3)?.skip_all()
    }

    /// Reads a table, which may be compressed, that has at least `least_columns` columns.
    pub fn read(source: impl Read, least_columns: usize) -> Result<Self> {
        let mut source = Source::open(source, least_columns)?;
        let separator = source.separator;
        let usual_tabs = most_usual(separator::voting_lines(source.rest()).map(|line| line.matches('\t').count()));
        let mut table = Self { rows: Vec::new(), comments: Vec::new(), separator, width: 0 };
        let (mut splitter, mut line) = (separator.splitter(), 1);
        while source.fill()? {
            let rest = source.rest();
            let first = rest.split_inclusive('\n').next().unwrap_or_default();
            let mut length = first.len();
            if let Some(comment) = separator.comment(first) {
                table.comments.push(splitter.split(line, comment.trim_ascii_start()).0);
            } else if !first.trim_ascii().is_empty() {
                let row;
                (row, length) = splitter.split_leniently(line, rest, usual_tabs.unwrap_or(0));
                if length == rest.len() && !source.has_ended {
                    return Err(Error::at(line, format!("a quote is not closed on its line: {}", excerpt(first))));
                } else if row.width() > 0 {
                    table.rows.push(row);
                }
            }
            line += line_ends(rest.get(..length).unwrap_or_default());
            source.consume(length);
        }
        table.rows.shrink_to_fit();
        table.width = most_usual(table.rows.iter().map(Row::width)).unwrap_or(0);
        table.mend_rows()?;
        Ok(table)
    }

    fn mend_rows(&mut self) -> Result<()> {
        for row in &mut self.rows {
            let swallows_rows = |cell: &&str| {
                cell.contains('\n') && cell.matches(char::from(self.separator.byte())).count() + 1 >= self.width
            };
            if let Some(cell) = row.cells().find(swallows_rows) {
                return Err(Error::at(row.line, format!("a quote is not closed on its line: {}", excerpt(cell))));
            }
            // A row typed with blanks among rows that have a separator.
            if row.ends.len() == 1 && row.cell(0).split_ascii_whitespace().count() == self.width {
                *row = Row::new(row.line, row.cell(0).split_ascii_whitespace());
            }
        }
        Ok(())
    }
}

/// A finite number, written with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| cell.replacen(',', ".", 1).replacen('−', "-", 1).parse());
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// Reads a column's numbers, and refuses `1,234` beside `1.5`, where the comma may group thousands.
#[derive(Default)]
pub struct Numbers {
    first_point: Option<u64>,
    first_doubtful_comma: Option<u64>,
}

impl Numbers {
    /// `what` names the cell in a message.
    pub fn read(&mut self, row: &Row, column: usize, what: &str) -> Result<f64> {
        let cell = row.cell(column);
        let value = number(cell).ok_or_else(|| match cell {
            "" => Error::at(row.line, format!("the {what} is missing")),
            _ => Error::at(row.line, format!("the {what} is {}, which is not a number", excerpt(cell))),
        })?;
        if cell.contains('.') {
            self.first_point.get_or_insert(row.line);
        } else if cell.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && !whole.starts_with('0')) {
            self.first_doubtful_comma.get_or_insert(row.line);
        }
        match (self.first_doubtful_comma, self.first_point) {
            (Some(comma), Some(point)) => Err(Error::at(
                comma,
                format!(
                    "the comma in this {what} may group thousands, as line {point} has a decimal point. Use one style"
                ),
            )),
            _ => Ok(value),
        }
    }
}

/// A column's name without letter case, blanks or punctuation, so that `Word 1` is `word1`.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a spreadsheet would take the text for a formula, or would if it lost its leading apostrophes.
pub fn needs_guard(text: &str) -> bool {
    let is_negative_number = text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    !is_negative_number && text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A cell's text without the apostrophe that kept it from being a formula.
pub fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// A tie goes to the wider.
pub(crate) fn most_usual(widths: impl Iterator<Item = usize>) -> Option<usize> {
    widths.counts().into_iter().max_by_key(|&(width, rows)| (rows, width)).map(|(width, _)| width)
}
