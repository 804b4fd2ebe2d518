use std::io::{self, Write};

use super::{Cell, Renderer};

/// Whether a spreadsheet would take the text for a formula, or would if it lost its leading apostrophes.
fn needs_guard(text: &str) -> bool {
    let is_negative_number = text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    !is_negative_number && text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// The text that was written as this cell.
pub fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

pub(super) struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub fn new(out: W, columns: &[String]) -> io::Result<Self> {
        let mut csv = Self(csv::Writer::from_writer(out));
        csv.row(&columns.iter().map(|name| name.as_str().into()).collect::<Vec<_>>())?;
        Ok(csv)
    }
}

impl<W: Write> Renderer for Csv<W> {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        let field = |cell| match cell {
            &Cell::Text(ref text) if needs_guard(text) => format!("'{text}").into_bytes().into(),
            _ => match Cell::exact(cell) {
                std::borrow::Cow::Borrowed(text) => std::borrow::Cow::Borrowed(text.as_bytes()),
                std::borrow::Cow::Owned(text) => text.into_bytes().into(),
            },
        };
        self.0.write_record(cells.iter().map(field)).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}
