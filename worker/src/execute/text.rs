//! From a corpus's files to chunks and their vocabulary.

use semsweep_grid::blob::Blob;
use semsweep_grid::memory;
use semsweep_grid::task::Ingest;
use semsweep_grid::work::{Output, StoredChunk, StoredText, StoredVocabulary};
use semsweep_semantics::Error;
use semsweep_semantics::corpus::{self, Chunk, Segments, Summary};
use semsweep_semantics::count::{Extent, Tally, Terms, VocabularyBuilder};
use semsweep_semantics::prepare::{Preparation, Source};

use super::Context;
use crate::Reader;
use crate::failure::Result;

type Emit<'a> = &'a mut dyn FnMut(Chunk) -> Result<(), Error>;

impl Context {
    /// Stores the chunks that `make` emits, and keeps the warnings that it gives.
    fn chunks(&mut self, make: impl FnOnce(Emit) -> Result<Vec<String>, Error>) -> Result<Output> {
        let (mut chunks, output) = (Vec::new(), &mut self.output);
        let mut store = |chunk: Chunk| {
            let (length, segments) = (chunk.lexicon.tokens(), Some(Segments::of(&chunk, Extent::Whole)));
            let (lexicon, tokens) = (output.write(&chunk.lexicon)?, output.write(&chunk.tokens)?);
            chunks.push(StoredChunk { lexicon, tokens, length, segments });
            Ok(())
        };
        self.success.warnings =
            make(&mut |chunk| self.input.set_aside(store(chunk))).map_err(|error| self.input.cause(error))?;
        Ok(Output::Chunks(chunks))
    }

    pub(super) fn ingest(&mut self, Ingest { file, reading, chunk_tokens }: &Ingest) -> Result<Output> {
        let (source, room) = (self.input.stream(file), self.share.room());
        self.chunks(|emit| corpus::ingest_within(source, reading, *chunk_tokens as usize, room, emit))
    }

    pub(super) fn prepare(
        &mut self,
        text: &StoredText,
        preparation: &Preparation,
        chunk_tokens: u32,
    ) -> Result<Output> {
        let (input, vocabulary) = (self.input.clone(), self.input.read(&text.vocabulary.blob)?);
        let chunk = |place: usize| input.set_aside(input.chunk(&text.chunks[place]));
        let source = Source { vocabulary: &vocabulary, extents: &text.vocabulary.extents, chunk: &chunk };
        let room = self.share.room().beside(memory::reading(text));
        self.chunks(|emit| preparation.apply_within(&source, chunk_tokens as usize, &room, emit).map(|()| Vec::new()))
    }

    /// Of some parts and then some chunks, with how much of each of those chunks it covers.
    pub(super) fn tally(
        &self,
        terms: Terms,
        max_tokens: Option<u64>,
        parts: &[Blob],
        chunks: &[StoredChunk],
    ) -> Result<(Tally, Vec<Extent>)> {
        let (before, input) = (merge(parts, &self.input)?, &self.input);
        let tokens_left = max_tokens.map(|most| most.saturating_sub(before.as_ref().map_or(0, Tally::tokens)));
        let (mut builder, mut extents) = (VocabularyBuilder::new(terms, tokens_left), Vec::new());
        for chunk in chunks {
            let extent = builder.add(&input.read(&chunk.lexicon)?, || input.set_aside(input.read(&chunk.tokens)));
            extents.push(extent.map_err(|error| input.cause(error))?);
            if extents.last() != Some(&Extent::Whole) {
                break;
            }
        }
        let tally = match before {
            Some(before) if chunks.is_empty() => before,
            Some(before) => before.merge(&builder.into_tally())?,
            None => builder.into_tally(),
        };
        Ok((tally, extents))
    }

    /// A chunk is read only if it is cut short, or is from a release that did not record these.
    fn segments(&self, chunks: &[StoredChunk], extents: &[Extent]) -> Result<Segments> {
        let of_chunk = |(chunk, &extent): (&StoredChunk, _)| match chunk.segments {
            Some(segments) if extent == Extent::Whole => Ok(segments),
            _ => Ok(Segments::of(&self.input.chunk(chunk)?, extent)),
        };
        chunks.iter().zip(extents).map(of_chunk).sum()
    }

    pub(super) fn vocabulary(
        &mut self,
        terms: Terms,
        max_tokens: Option<u64>,
        parts: &[Blob],
        (tallied, tallied_segments): (usize, Option<Segments>),
        chunks: &[StoredChunk],
    ) -> Result<Output> {
        let (tally, later) = self.tally(terms, max_tokens, parts, chunks)?;
        let vocabulary = tally.into_vocabulary();
        if let Some(before) = tallied_segments {
            let summary = Summary::new(&vocabulary, before + self.segments(chunks, &later)?);
            let tags = if terms.pos { " with tags" } else { "" };
            self.success.summary = format!("as {}s{tags}, {summary}", terms.unit);
            self.success.warnings.extend(summary.warnings());
        }
        let extents = [vec![Extent::Whole; tallied], later].concat();
        let (terms, tokens) = (vocabulary.size() as u64, vocabulary.tokens());
        Ok(Output::Vocabulary(StoredVocabulary { blob: self.output.write(&vocabulary)?, extents, terms, tokens }))
    }
}

/// By halves, so that few tallies are in memory at once and no term is copied more than a few times.
fn merge(parts: &[Blob], input: &Reader) -> Result<Option<Tally>> {
    let (left, right) = match parts {
        [] => return Ok(None),
        [only] => return input.read(only).map(Some),
        _ => parts.split_at(parts.len() / 2),
    };
    let (left, right) = rayon::join(|| merge(left, input), || merge(right, input));
    Ok(left?.zip(right?).map(|(left, right)| left.merge(&right)).transpose()?)
}
