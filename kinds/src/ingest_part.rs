//! Parses a part of a large file into chunks, on all the threads that it can get.

use std::io::Read;
use std::sync::{Mutex, PoisonError};

use semsweep_jobs::blob::{Blob, PIECE_BYTES};
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::corpus::{self, CUT_BYTES, Part, Readers, Reading, Source};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result};
use crate::features::PARTITIONS;
use crate::ingest::Ingest;
use crate::memory;
use crate::text::StoredChunk;

#[derive(Clone, Serialize, Deserialize)]
pub struct IngestPart {
    /// Only those of the file's pieces that it reads, from the one that its part starts in.
    pieces: Blob,
    part: Part,
    reading: Reading,
    chunk_tokens: u32,
}

fn piece_at(offset: u64) -> usize {
    (offset / PIECE_BYTES as u64) as usize
}

impl IngestPart {
    pub fn new(Ingest { file, reading, chunk_tokens }: &Ingest, part: Part) -> Self {
        let first = piece_at(part.from.map_or(0, |cut| cut.offset));
        let end = part.to.map_or(usize::MAX, |cut| piece_at(cut.offset.saturating_add(CUT_BYTES)) + 1);
        let pieces = Blob(file.0.iter().take(end).skip(first).copied().collect());
        Self { pieces, part, reading: reading.clone(), chunk_tokens: *chunk_tokens }
    }

    fn open(&self, host: &Host, offset: u64) -> Source<'static> {
        let before = piece_at(offset).saturating_sub(piece_at(self.part.from.map_or(0, |cut| cut.offset)));
        let mut stream = host.input.stream(&Blob(self.pieces.0.iter().skip(before).copied().collect()));
        // A failure comes again at the next read.
        drop(std::io::copy(&mut stream.by_ref().take(offset % PIECE_BYTES as u64), &mut std::io::sink()));
        Box::new(stream)
    }
}

impl JobKind for IngestPart {
    const NAME: &str = "ingest part";
    const STAGE: Stage = Ingest::STAGE;
    type Work = Self;

    fn inputs(&self) -> Vec<JobKey> {
        Vec::new()
    }

    fn uploads(&self) -> Vec<&Blob> {
        vec![&self.pieces]
    }

    fn resolve(&self, _: &str, _: &Outputs) -> Option<Resolution<Self>> {
        Some(Resolution::Ready(self.clone()))
    }
}

impl Work for IngestPart {
    const NAME: &str = "ingest part";
    const FEATURES: &[&str] = &[PARTITIONS];
    type Error = Fault;

    /// For one thread. It asks for more before it starts another.
    fn needs(&self) -> Needs {
        let (tokens, bytes_a_token) = (self.chunk_tokens as usize, if self.reading.arcs { 48 } else { 32 });
        let bytes = Part::stretch_bytes(self.reading.format, tokens) + bytes_a_token * tokens;
        memory::one_thread(bytes as u64).with_feature(Some(PARTITIONS))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let chunks = Mutex::new(Vec::new());
        let emit = |stretch, chunk| {
            let stored = host.input.in_callback(StoredChunk::write(host, &chunk))?;
            chunks.lock().unwrap_or_else(PoisonError::into_inner).push((stretch, stored));
            Ok(())
        };
        let readers = Readers {
            reading: &self.reading,
            chunk_tokens: self.chunk_tokens as usize,
            room: host.room(),
            threads: &|| host.worker.take_idle_threads() as usize,
            emit: &emit,
        };
        let warnings = corpus::ingest_part(&self.part, &|offset| self.open(host, offset), &readers)?;
        host.findings().warnings.extend(warnings);
        let mut chunks = chunks.into_inner().unwrap_or_else(PoisonError::into_inner);
        chunks.sort_by_key(|&(stretch, _)| stretch);
        Ok(Output::new("chunks", &chunks.into_iter().map(|(_, chunk)| chunk).collect::<Vec<_>>()))
    }
}
