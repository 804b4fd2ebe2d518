use std::io::{self, Write};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Basis, Model};
use crate::dense::Layout;
use crate::error::excerpt;
use crate::score::{SimdLevel, Sparse};
use crate::term::suffixed;

/// Rows are spelt side by side, so many at a time.
const BATCH_ROWS: usize = 2048;

impl Model {
    /// Writes word2vec's layout, and gives warnings about the words that it cannot hold as they are.
    pub fn write_word2vec(&self, layout: Layout, out: &mut impl Write) -> io::Result<Vec<String>> {
        let (rows, mut seen) = (self.basis.rows(), HashSet::default());
        let (width, mut changed) = (rows.width(&self.space), Vec::new());
        let word = |row| {
            let word = suffixed(rows.term(row));
            let written = word.replace(|c: char| c.is_ascii_whitespace(), "_");
            changed.extend((written != word).then_some(word));
            seen.insert(written.clone()).then_some(written)
        };
        let words: Vec<Option<String>> = (0..rows.len()).map(word).collect();
        writeln!(out, "{} {width}", seen.len())?;
        self.write_rows(out, |row, vector, line| {
            let Some(word) = &words[row] else { return Ok(()) };
            line.extend(word.as_bytes());
            line.extend((layout == Layout::Binary).then_some(b' '));
            for value in vector.to_dense(width) {
                match layout {
                    Layout::Text => write!(line, " {}", value as f32)?,
                    Layout::Binary => line.extend((value as f32).to_le_bytes()),
                }
            }
            writeln!(line)
        })?;
        let spaces = changed
            .first()
            .map(|first| format!("a space is written as _ in {} words, such as {}", changed.len(), excerpt(first)));
        let dropped = Some(rows.len() - seen.len()).filter(|&dropped| dropped > 0);
        Ok(spaces
            .into_iter()
            .chain(
                dropped
                    .map(|dropped| format!("{dropped} words are left out, as an earlier one is then spelt the same")),
            )
            .collect())
    }

    /// Writes the non-zero cells in Matrix Market's coordinate layout.
    pub fn write_matrix_market(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = self.basis.rows();
        let weigher = rows.weigher(&self.space, SimdLevel::default()).map_err(io::Error::other)?;
        let sizes = (0..rows.len() as u32).into_par_iter().map(|row| weigher.row(row).map(|row| row.values.len()));
        let cells: usize = sizes.sum::<Result<_, _>>().map_err(io::Error::other)?;
        writeln!(out, "%%MatrixMarket matrix coordinate real general\n{} {} {cells}", rows.len(), weigher.width())?;
        self.write_rows(out, |row, vector, lines| {
            vector.cells().try_for_each(|(column, value)| writeln!(lines, "{} {} {value}", row + 1, column + 1))
        })
    }

    /// With tags as suffixes, as in `sun_NOUN`.
    pub fn row_words(&self) -> impl Iterator<Item = String> {
        let rows = self.basis.rows();
        (0..rows.len()).map(move |row| suffixed(rows.term(row)))
    }

    /// The contexts of a count space. Dense columns have no words.
    pub fn column_words(&self) -> Option<impl Iterator<Item = String>> {
        let Basis::Counts(axes, ..) = &self.basis else { return None };
        Some((0..self.basis.rows().width(&self.space)).map(|column| suffixed(axes.contexts.term(column))))
    }

    fn write_rows(
        &self,
        out: &mut impl Write,
        spell: impl Fn(usize, Sparse, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let rows = self.basis.rows();
        let weigher = rows.weigher(&self.space, SimdLevel::default()).map_err(io::Error::other)?;
        for first in (0..rows.len()).step_by(BATCH_ROWS) {
            let spelt = (first..rows.len().min(first + BATCH_ROWS)).into_par_iter().map(|row| {
                let mut bytes = Vec::new();
                spell(row, weigher.row(row as u32).map_err(io::Error::other)?, &mut bytes).map(|()| bytes)
            });
            spelt.collect::<io::Result<Vec<_>>>()?.iter().try_for_each(|bytes| out.write_all(bytes))?;
        }
        Ok(())
    }
}
