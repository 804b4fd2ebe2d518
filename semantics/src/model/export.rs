use std::io::{self, BufWriter, Write};

use foldhash::HashSet;
use rayon::prelude::*;

use super::Model;
use crate::dense::Layout;
use crate::error::excerpt;
use crate::score::Rows;
use crate::simd::SimdLevel;
use crate::term::suffixed;
use crate::weighting::Sparse;

/// Rows are spelt side by side, so many at a time.
const BATCH_ROWS: usize = 2048;

impl Model {
    /// Writes word2vec's layout, and gives warnings about the words that it cannot hold as they are.
    pub fn write_word2vec(&self, layout: Layout, out: &mut impl Write) -> io::Result<Vec<String>> {
        let mut out = BufWriter::new(out as &mut dyn Write);
        let warnings = self.word2vec_to(layout, &mut out)?;
        out.flush().map(|()| warnings)
    }

    fn word2vec_to(&self, layout: Layout, out: &mut BufWriter<&mut dyn Write>) -> io::Result<Vec<String>> {
        let rows = self.basis.rows();
        let width = rows.width(&self.space);
        // Each row's word as it is written, or nothing if an earlier row has that spelling.
        let mut words: Vec<Option<String>> = Vec::with_capacity(rows.len());
        let (mut seen, mut changed) = (HashSet::default(), Vec::new());
        for row in 0..rows.len() {
            let word = suffixed(rows.term(row));
            let written = word.replace(|c: char| c.is_ascii_whitespace(), "_");
            if written != word {
                changed.push(word);
            }
            let is_new = seen.insert(written.clone());
            words.push(is_new.then_some(written));
        }
        writeln!(out, "{} {width}", seen.len())?;
        self.write_rows(out, |row, vector, line| {
            let Some(word) = &words[row] else { return Ok(()) };
            line.extend(word.as_bytes());
            if layout == Layout::Binary {
                line.push(b' ');
            }
            for value in vector.to_dense(width) {
                match layout {
                    Layout::Text => write!(line, " {}", value as f32)?,
                    Layout::Binary => line.extend((value as f32).to_le_bytes()),
                }
            }
            writeln!(line)
        })?;
        let mut warnings = Vec::new();
        if let Some(first) = changed.first() {
            warnings.push(format!("a space is written as _ in {} words, such as {}", changed.len(), excerpt(first)));
        }
        let dropped = rows.len() - seen.len();
        if dropped > 0 {
            warnings.push(format!("{dropped} words are left out, as an earlier one is then spelt the same"));
        }
        Ok(warnings)
    }

    /// Writes the non-zero cells in Matrix Market's coordinate layout.
    pub fn write_matrix_market(&self, out: &mut impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out as &mut dyn Write);
        self.matrix_market_to(&mut out)?;
        out.flush()
    }

    fn matrix_market_to(&self, out: &mut BufWriter<&mut dyn Write>) -> io::Result<()> {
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

    /// The features of a count space, such as `sun_NOUN`, `sun_NOUN/left` or `shine_VERB/nsubj-1`. Dense columns have no words.
    pub fn column_words(&self) -> Option<impl Iterator<Item = String>> {
        let Rows::Counts(matrix) = self.basis.rows() else { return None };
        Some(
            (0..self.basis.rows().width(&self.space))
                .map(move |column| matrix.context.get().feature_name(matrix.labels, column)),
        )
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
