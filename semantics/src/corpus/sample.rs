//! What the start of a file tells about it.

use std::io::Read;

use super::{Format, Reading, Sink, fields};
use crate::text::{Text, line_ends};
use crate::{Error, Result, Tag, Word, normalise};

const SAMPLE_TOKENS: usize = 10_000;
const SHOWN_TOKENS: usize = 12;

/// What a file's first 10,000 tokens show.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub tokens: usize,
    pub has_lemmas: bool,
    pub has_tags: bool,
    pub has_dependencies: bool,
    /// The start of the first sentence, as the terms that the defaults give.
    pub first_sentence: Vec<Word>,
    first_sentence_ended: bool,
}

pub fn sample(source: impl Read, reading: &Reading) -> Result<Sample> {
    let mut sample = Sample::default();
    match super::read(source, reading, &mut sample) {
        Ok(_) | Err(Error::Stopped) => Ok(sample),
        Err(error) => Err(error),
    }
}

impl Sink for Sample {
    fn token(&mut self, rest: &str, length: usize) -> Result<()> {
        let (form, lemma, tag) = fields(&rest[..length]);
        self.has_lemmas |= lemma.is_some();
        self.has_tags |= tag.is_some();
        if !self.first_sentence_ended && self.tokens < SHOWN_TOKENS {
            self.first_sentence.push(Word { text: normalise(lemma.unwrap_or(form)), tag: tag.map(Tag::coarse) });
        }
        self.tokens += 1;
        if self.tokens < SAMPLE_TOKENS { Ok(()) } else { Err(Error::Stopped) }
    }

    fn arguments(&mut self, _: usize, _: usize, _: usize) {}

    fn end_sentence(&mut self) -> Result<()> {
        self.first_sentence_ended = self.tokens > 0;
        Ok(())
    }

    fn start_document(&mut self) -> Result<()> {
        Ok(())
    }

    fn saw_dependency(&mut self) {
        self.has_dependencies = true;
    }
}

/// Tells CoNLL-U from plain text by a file's name and first lines.
///
/// Markup and columns would give wrong counts if they were read as text, so they are refused.
pub fn detect_format(name: &str, source: impl Read, encoding: Option<&str>) -> Result<Format> {
    let name = name.to_lowercase();
    let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if extension == "conllu" {
        return Ok(Format::Conllu);
    }
    let (mut text, mut start) = (Text::open(source, encoding)?, String::new());
    while start.len() < 64 << 10
        && text.append_to(&mut start).map_err(|fault| Error::at(line_ends(&start) + 1, fault))?
    {}
    let lines: Vec<&str> = start.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).take(200).collect();
    let mostly = |test: fn(&str) -> bool| 2 * lines.iter().filter(|line| test(line)).count() > lines.len();
    let other = if mostly(|line| line.starts_with(|c: char| c.is_ascii_digit()) && line.split('\t').count() >= 8) {
        return Ok(Format::Conllu);
    } else if extension == "vrt" || mostly(|line| line.contains('\t') && !line.contains(' ') || line.starts_with('<')) {
        "a vertical or XML file"
    } else if matches!(extension, "json" | "jsonl") || mostly(|line| line.starts_with("{\"")) {
        "JSON"
    } else if matches!(extension, "csv" | "tsv") {
        "a table"
    } else if extension.starts_with("conll") {
        return Ok(Format::Conllu);
    } else {
        return Ok(Format::Text);
    };
    Err(Error::input(format!(
        "this looks like {other}, and semsweep reads CoNLL-U and plain text. \
         Convert it, or set format = \"text\" to count all that it holds as words"
    )))
}
