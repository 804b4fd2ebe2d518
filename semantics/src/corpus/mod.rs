//! Reading a corpus file into bounded chunks of term ids.

mod bnc;
mod chunk;
mod conllu;
mod dependencies;
mod detect;
mod framed;
mod interner;
mod marks;
mod order;
mod penn;
mod plain;
mod reading;
mod records;
mod sample;
mod summary;
mod tabbed;
mod tagged;
mod tagsets;
mod vertical;
mod writer;

use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

pub use chunk::{Chunk, Lexicon, Tokens};
pub use detect::Start;
#[doc(hidden)]
pub use marks::has_mark_in_word;
pub use reading::{Column, Format, Invalid, Reading, Relation, Tokenizer};
pub use sample::{Sample, sample};
#[doc(hidden)]
pub use summary::{Segments, Summary};
pub(crate) use writer::ChunkWriter;

use crate::text::Text;
use crate::{Error, Result, limits};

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

/// Puts a token together for a sink, in a buffer that every token uses again.
#[derive(Default)]
struct Annotated(String);

impl Annotated {
    #[inline(always)]
    fn send(&mut self, [form, lemma, tag]: [&str; 3], line: u64, sink: &mut impl Sink) -> Result<()> {
        if form.len() + lemma.len() + tag.len() > limits::TOKEN_BYTES {
            return Err(plain::token_too_long(line));
        }
        self.0.clear();
        [form, "\t", lemma, "\t", tag].into_iter().for_each(|part| self.0.push_str(part));
        sink.token(&self.0, self.0.len())
    }
}

/// With the count of the bytes that it has replaced.
fn open<'a>(source: impl Read + 'a, reading: &Reading) -> Result<(Text<'a>, Rc<Cell<u64>>)> {
    let (text, replaced) =
        (Text::open(source, reading.encoding.as_deref())?.without_marks(), Rc::<Cell<u64>>::default());
    Ok((if reading.invalid == Some(Invalid::Replace) { text.replacing(replaced.clone()) } else { text }, replaced))
}

/// Gives the warnings about the file.
fn read(source: impl Read, reading: &Reading, sink: &mut impl Sink) -> Result<Vec<String>> {
    let ((text, replaced), tokenizer) = (open(source, reading)?, reading.tokenizer.unwrap_or(Tokenizer::Unicode));
    let field = reading.field.as_deref().unwrap_or("text");
    let mut warnings = match reading.format {
        Format::Conllu | Format::Conllx => conllu::read(text, reading, sink)?,
        Format::Vertical | Format::Columns => vertical::read(text, reading, sink)?,
        Format::Tagged => tagged::read(text, reading, sink)?,
        Format::Penn => penn::read(text, sink).map(|()| Vec::new())?,
        Format::Wikiextractor => framed::read_articles(text, tokenizer, sink).map(|()| Vec::new())?,
        Format::Leipzig => framed::read_numbered(text, tokenizer, sink).map(|()| Vec::new())?,
        Format::Bnc => bnc::read(text, sink).map(|()| Vec::new())?,
        Format::Text => plain::read(text, tokenizer, sink).map(|()| Vec::new())?,
        Format::Jsonl => records::read_json(text, field, tokenizer, reading.invalid, sink)?,
        Format::Csv => records::read_csv(text, field, tokenizer, sink)?,
    };
    warnings.extend(
        (replaced.get() > 0)
            .then(|| format!("in {} places, bytes that do not decode were replaced with U+FFFD", replaced.get())),
    );
    Ok(warnings)
}

/// Streams a file into chunks of about `chunk_tokens` tokens, and gives the warnings about it.
pub fn ingest(
    source: impl Read,
    reading: &Reading,
    chunk_tokens: usize,
    emit: impl FnMut(Chunk) -> Result<()>,
) -> Result<Vec<String>> {
    ingest_within(source, reading, chunk_tokens, crate::Room::default(), emit)
}

/// As [`ingest`], but it stops if a chunk has more distinct tokens than `room` allows.
#[doc(hidden)]
pub fn ingest_within(
    source: impl Read,
    reading: &Reading,
    chunk_tokens: usize,
    room: crate::Room,
    emit: impl FnMut(Chunk) -> Result<()>,
) -> Result<Vec<String>> {
    let mut writer = ChunkWriter::new(chunk_tokens, reading.clone(), room, emit);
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
