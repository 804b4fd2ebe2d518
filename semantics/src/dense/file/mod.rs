//! The files of word2vec, GloVe and fastText.

mod binary;
mod text;

use std::io::{Cursor, Read};

use foldhash::HashSet;

use super::Vectors;
use super::vectors::spellings;
use crate::term::push_normalised;
use crate::text::decompress;
use crate::{Error, Result, Tag, Word, choice, limits};

const SNIFFED_BYTES: u64 = 64 << 10;

choice! {
    /// How a file of vectors is laid out. Text may lack its header, as GloVe's does.
    Layout { Text = "text", Binary = "binary" }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    pub vectors: Vectors,
    pub layout: Layout,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
struct Header {
    rows: u64,
    width: usize,
}

/// Takes a file's rows in turn, and keeps those that are wanted.
struct Rows {
    /// Normal forms. Without them, every row is wanted.
    wanted: Option<HashSet<String>>,
    spellings_kept: HashSet<String>,
    kept: Vectors,
    seen: u64,
    most: u64,
    tagged: u64,
    warnings: Vec<String>,
    normal: String,
}

impl Vectors {
    /// Reads every row of a file, which may be compressed.
    pub fn read(source: impl Read) -> Result<Loaded> {
        Rows::new(None, u64::MAX).read(source)
    }

    /// Checks every row of a file, and keeps only those that [`find`](Self::find) may give for these words.
    pub fn read_for<'a>(source: impl Read, words: impl IntoIterator<Item = &'a Word>) -> Result<Loaded> {
        Rows::new(Some(words.into_iter().flat_map(spellings).collect()), u64::MAX).read(source)
    }

    /// Reads only the first rows.
    pub fn sample(source: impl Read) -> Result<Loaded> {
        Rows::new(None, 100).read(source)
    }
}

impl Header {
    fn parse(line: &str) -> Option<Self> {
        let [rows, width] = line.split_ascii_whitespace().collect::<Vec<_>>()[..] else { return None };
        Some(Self { rows: rows.parse().ok()?, width: width.parse().ok()? })
    }

    fn check_width(self) -> Result<usize> {
        let fault = || {
            Error::at(
                1,
                format!(
                    "the header gives {} dimensions, which is not from 1 to {}",
                    self.width,
                    limits::DIMENSIONALITY
                ),
            )
        };
        Some(self.width).filter(|width| (1..=limits::DIMENSIONALITY as usize).contains(width)).ok_or_else(fault)
    }
}

impl Rows {
    fn new(wanted: Option<HashSet<String>>, most: u64) -> Self {
        let (spellings_kept, kept, warnings, normal) = Default::default();
        Self { wanted, spellings_kept, kept, seen: 0, most, tagged: 0, warnings, normal }
    }

    fn read(mut self, source: impl Read) -> Result<Loaded> {
        let (mut bytes, mut start) = (decompress(source).map_err(damaged)?, Vec::new());
        bytes.by_ref().take(SNIFFED_BYTES).read_to_end(&mut start).map_err(damaged)?;
        let (layout, header) = match binary::header(&start) {
            Some((header, length)) => {
                let rest = Cursor::new(start.split_off(length)).chain(bytes);
                (Layout::Binary, binary::read(rest, header, &mut self).map(|()| Some(header)))
            }
            None => (Layout::Text, text::read(Cursor::new(start).chain(bytes), &mut self)),
        };
        match header {
            Ok(Some(Header { rows, .. })) if rows != self.seen => {
                return Err(Error::at(1, format!("the header gives {rows} rows, and the file has {}", self.seen)));
            }
            Ok(_) if self.seen == 0 => return Err(Error::input("the file has no vectors")),
            Err(Error::Stopped) | Ok(_) => {}
            Err(error) => return Err(error),
        }
        // A few words of any large file end like a tag.
        if 2 * self.tagged > self.seen {
            let spelt = std::mem::take(&mut self.kept.words);
            for (row, tag) in self.kept.tags.iter_mut().enumerate() {
                let split = Tag::split_off(spelt.get(row));
                self.kept.words.push(split.map_or(spelt.get(row), |(word, _)| word));
                *tag = split.map(|(_, tag)| tag);
            }
        }
        Ok(Loaded { vectors: self.kept, layout, warnings: self.warnings })
    }

    fn take(&mut self, word: &str, values: &[f32]) -> Result<()> {
        let stem = Tag::split_off(word).map(|(stem, _)| stem);
        (self.seen, self.tagged, self.kept.width) =
            (self.seen + 1, self.tagged + u64::from(stem.is_some()), values.len());
        let is_wanted = self.wanted.as_ref().is_none_or(|wanted| {
            [word].into_iter().chain(stem).any(|spelling| {
                self.normal.clear();
                push_normalised(&mut self.normal, spelling);
                wanted.contains(&self.normal)
            })
        });
        if is_wanted && self.spellings_kept.insert(word.into()) {
            self.kept.push((word, None), values);
        }
        if self.seen < self.most { Ok(()) } else { Err(Error::Stopped) }
    }
}

fn damaged(error: std::io::Error) -> Error {
    Error::input(format!("the file is cut off or damaged ({error})"))
}
