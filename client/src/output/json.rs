use std::io::{self, Write};

use semsweep_jobs::json::to_json;

use super::cell::Cell;
use super::renderer::Renderer;

/// A list of objects, one a line.
pub(super) struct Json<W> {
    out: W,
    keys: Vec<String>,
    is_empty: bool,
}

impl<W> Json<W> {
    pub fn new(out: W, columns: &[String]) -> Self {
        Self { out, keys: columns.iter().map(to_json).collect(), is_empty: true }
    }
}

impl<W: Write> Renderer for Json<W> {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.out.write_all(if std::mem::take(&mut self.is_empty) { b"[\n{" } else { b",\n{" })?;
        for (place, (key, cell)) in self.keys.iter().zip(cells).enumerate() {
            write!(self.out, "{}{key}:", if place > 0 { "," } else { "" })?;
            match cell {
                Cell::Empty => self.out.write_all(b"null")?,
                Cell::Text(text) => serde_json::to_writer(&mut self.out, text)?,
                _ => self.out.write_all(cell.exact().as_bytes())?,
            }
        }
        self.out.write_all(b"}")
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.out.write_all(if self.is_empty { b"[]\n" } else { b"\n]\n" })?;
        self.out.flush()
    }
}
