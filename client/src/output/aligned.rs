use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::cell::Cell;
use super::renderer::Renderer;
use super::terminal::printable;

/// Widths follow from so many rows. Later ones are written as they come, and may widen a column.
const MEASURED_ROWS: usize = 5_000;
const GAP: usize = 2;

/// Of printable text. Nearly every cell is ASCII, which needs no tables.
fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub(super) struct Aligned<W> {
    out: W,
    held: Vec<Vec<String>>,
    is_streaming: bool,
    widths: Vec<usize>,
    is_numeric: Vec<bool>,
}

impl<W: Write> Aligned<W> {
    pub fn new(out: W, columns: &[String]) -> Self {
        let header: Vec<String> = columns.iter().map(|name| printable(name).into()).collect();
        let widths = header.iter().map(|name| width(name)).collect();
        Self { out, held: vec![header], is_streaming: false, widths, is_numeric: vec![true; columns.len()] }
    }

    fn write_held(&mut self) -> io::Result<()> {
        let mut line = Vec::new();
        for row in self.held.drain(..) {
            line.clear();
            for ((text, column), &is_numeric) in row.iter().zip(&self.widths).zip(&self.is_numeric) {
                let padding = column - width(text);
                let (before, after) = if is_numeric { (padding, 0) } else { (0, padding) };
                line.resize(line.len() + before, b' ');
                line.extend_from_slice(text.as_bytes());
                line.resize(line.len() + after + GAP, b' ');
            }
            self.out.write_all(line.trim_ascii_end())?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }
}

impl<W: Write> Renderer for Aligned<W> {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        let texts: Vec<String> = cells.iter().map(|cell| printable(&cell.rounded()).into()).collect();
        for (((cell, text), column), is_numeric) in
            cells.iter().zip(&texts).zip(&mut self.widths).zip(&mut self.is_numeric)
        {
            *column = width(text).max(*column);
            *is_numeric &= self.is_streaming || text.is_empty() || cell.is_numeric();
        }
        self.held.push(texts);
        self.is_streaming |= self.held.len() > MEASURED_ROWS;
        if self.is_streaming { self.write_held() } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.write_held()?;
        self.out.flush()
    }
}
