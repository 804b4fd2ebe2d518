//! The files of word2vec, GloVe and fastText.

mod archive;
mod binary;
mod foreign;
mod text;
mod zip;

use std::io::{self, BufRead, BufReader, Read, Seek};

use foldhash::HashSet;

use self::archive::Archive;
use super::Vectors;
use super::vectors::spellings;
use crate::error::excerpt;
use crate::term::push_normalised;
use crate::text::{ZIP_START, decompress, peek, searchable};
use crate::{Error, Result, Tag, Word, choice, limits};

const SNIFFED_BYTES: u64 = 64 << 10;
const SAMPLE_ROWS: u64 = 100;
/// A sample also ends once it has read this many values, however few rows those are.
const SAMPLE_VALUES: usize = 1 << 20;
/// So many odd words get a warning each.
const WORDS_NAMED: usize = 5;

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
    /// Why results that release 0.1.0 has for this file do not hold, if they do not.
    #[doc(hidden)]
    pub correction: Option<&'static str>,
}

/// What reading a file showed, beside its rows.
struct Found {
    layout: Layout,
    /// Unless only its first rows were read.
    header: Option<Header>,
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
    last_is_unk: bool,
    has_spaced_binary_word: bool,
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
        Rows::new(None, SAMPLE_ROWS).read(source)
    }

    /// As [`sample`](Self::sample), but it also searches the file for what release 0.1.0 misread.
    #[doc(hidden)]
    pub fn inspect(mut file: impl Read + Seek) -> Result<Loaded> {
        let mut sample = Self::sample(&mut file)?;
        if sample.layout == Layout::Binary {
            file.rewind().map_err(damaged)?;
            let mut rows = Rows::new(Some(HashSet::default()), u64::MAX);
            // A fault ends the search, and is for the job that reads the whole file to report.
            rows.read_file(&mut searchable(file).map_err(damaged)?).ok();
            let why = "release 0.1.0 lost its place at a word with a space";
            sample.correction = rows.has_spaced_binary_word.then_some(why);
        }
        Ok(sample)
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
        Self {
            wanted,
            spellings_kept,
            kept,
            seen: 0,
            most,
            tagged: 0,
            last_is_unk: false,
            has_spaced_binary_word: false,
            warnings,
            normal,
        }
    }

    /// Reads a file, or an archive that holds one.
    fn read(mut self, source: impl Read) -> Result<Loaded> {
        let (start, source) = peek(source, ZIP_START.len() as u64).map_err(damaged)?;
        let bytes: Box<dyn BufRead> =
            if start == ZIP_START { Box::new(BufReader::new(source)) } else { decompress(source).map_err(damaged)? };
        let (start, bytes) = peek(bytes, SNIFFED_BYTES).map_err(damaged)?;
        let found = match Archive::of(&start) {
            Some(archive) => archive.read(bytes, &mut self)?,
            None => self.read_plain(&start, bytes)?,
        };
        self.finish(found)
    }

    /// Reads a file that may be compressed, but is no archive.
    fn read_file(&mut self, source: &mut dyn Read) -> Result<Found> {
        let (start, bytes) = peek(decompress(source).map_err(damaged)?, SNIFFED_BYTES).map_err(damaged)?;
        self.read_plain(&start, bytes)
    }

    /// `bytes` is the whole file, and begins with `start`.
    fn read_plain(&mut self, start: &[u8], mut bytes: impl BufRead) -> Result<Found> {
        if let Some(refusal) = foreign::refusal(start) {
            return Err(Error::input(refusal));
        }
        let (layout, header) = match binary::header(start) {
            Some(header) => {
                bytes.skip_until(b'\n').map_err(damaged)?;
                (Layout::Binary, binary::read(bytes, header, self).map(|()| Some(header)))
            }
            None => (Layout::Text, text::read(bytes, self)),
        };
        match header {
            Err(Error::Stopped) => Ok(Found { layout, header: None }),
            header => Ok(Found { layout, header: header? }),
        }
    }

    fn finish(mut self, Found { layout, header }: Found) -> Result<Loaded> {
        // GloVe adds a last row for unknown words, which its header leaves out.
        let counts = |rows: u64| rows == self.seen || (self.last_is_unk && rows == self.seen - 1);
        if let Some(Header { rows, .. }) = header.filter(|header| !counts(header.rows)) {
            return Err(Error::at(1, format!("the header gives {rows} rows, and the file has {}", self.seen)));
        } else if self.seen == 0 {
            return Err(Error::input("the file has no vectors"));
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
        Ok(Loaded { vectors: self.kept, layout, warnings: self.warnings, correction: None })
    }

    fn is_sample(&self) -> bool {
        self.most < u64::MAX
    }

    /// `place` is a line or a row, with its number.
    fn warn_of_word(&mut self, place: std::fmt::Arguments, oddity: &str, word: &str) {
        if self.warnings.len() < WORDS_NAMED {
            self.warnings.push(format!("{place}: the word {oddity}, and is read as {}", excerpt(word)));
        }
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
        self.last_is_unk = word == "<unk>";
        let has_enough = self.seen >= self.most || (self.is_sample() && self.kept.values.len() >= SAMPLE_VALUES);
        if has_enough { Err(Error::Stopped) } else { Ok(()) }
    }
}

fn damaged(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::Unsupported => Error::input(error.to_string()),
        _ => Error::input(format!("the file is cut off or damaged ({error})")),
    }
}
