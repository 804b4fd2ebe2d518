//! Reading a corpus file into bounded chunks of term ids.

mod chunk;
mod conllu;
mod interner;
mod plain;
mod sample;
mod writer;

use std::io::Read;

pub use chunk::{Chunk, Lexicon, Tokens};
pub use sample::{Sample, detect_format, sample};
use serde::{Deserialize, Serialize};

pub(crate) use writer::ChunkWriter;

use crate::text::Text;
use crate::{Error, Result, choice};

choice! {
    /// How a corpus file is laid out.
    Format { Conllu = "conllu", Text = "text" }
}

choice! {
    /// How plain text is split into tokens.
    Tokenizer { Unicode = "unicode", Whitespace = "whitespace" }
}

/// How to read one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub format: Format,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokenizer: Option<Tokenizer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
}

impl Reading {
    pub fn new(format: Format) -> Self {
        Self { format, tokenizer: None, encoding: None }
    }
}

/// What a reader reports to. A token is `form`, or `form`, lemma and tag with tabs between them.
pub(crate) trait Sink {
    /// `rest` starts with the token's `length` bytes. What follows them lets short tokens be copied in one move.
    fn token(&mut self, rest: &str, length: usize) -> Result<()>;
    /// Positions count from the start of the current sentence. The head need not be a verb.
    fn arguments(&mut self, head: usize, subject: usize, object: usize);
    fn end_sentence(&mut self) -> Result<()>;
    fn start_document(&mut self) -> Result<()>;
    /// Says that the file has dependencies, whether or not they make a triple.
    fn saw_dependency(&mut self) {}
}

/// Gives the warnings about the file.
fn read(source: impl Read, reading: &Reading, sink: &mut impl Sink) -> Result<Vec<String>> {
    let text = Text::open(source, reading.encoding.as_deref())?;
    match reading.format {
        Format::Conllu => conllu::read(text, sink),
        Format::Text => plain::read(text, reading.tokenizer.unwrap_or(Tokenizer::Unicode), sink).map(|()| Vec::new()),
    }
}

/// Streams a file into chunks of about `chunk_tokens` tokens, and gives the warnings about it.
pub fn ingest(
    source: impl Read,
    reading: &Reading,
    chunk_tokens: usize,
    emit: impl FnMut(Chunk) -> Result<()>,
) -> Result<Vec<String>> {
    let mut writer = ChunkWriter::new(chunk_tokens, emit);
    let warnings = read(source, reading, &mut writer)?;
    if writer.finish()? == 0 {
        return Err(Error::input("the file has no tokens"));
    }
    Ok(warnings)
}

/// A token's form, lemma and tag, where it has them.
fn fields(token: &str) -> (&str, Option<&str>, Option<&str>) {
    // The fields are too short for a vectorised search to pay.
    fn split(text: &str) -> (&str, &str) {
        text.bytes().position(|byte| byte == b'\t').map_or((text, ""), |tab| (&text[..tab], &text[tab + 1..]))
    }
    let (form, rest) = split(token);
    let (lemma, tag) = split(rest);
    let given = |field: &&str| !matches!(*field, "" | "_" | "<unknown>");
    (form, Some(lemma).filter(given), Some(tag).filter(given))
}
