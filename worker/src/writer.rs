//! Writing a job's artifacts. They are sent while it goes on computing.

use std::sync::Arc;

use bytes::Bytes;
use semsweep_grid::blob::{Blob, PIECE_BYTES, Piece};
use semsweep_semantics::Artifact;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tracing::Instrument;

use crate::Reader;
use crate::failure::{Failure, Result};

/// How much of a job's output may wait to be sent before the job does.
const UNSENT_BYTES: usize = 2 * PIECE_BYTES;

pub(crate) struct Writer {
    reader: Reader,
    room: Arc<Semaphore>,
    uploads: JoinSet<Result<()>>,
}

impl Writer {
    pub fn new(reader: Reader) -> Self {
        Self { reader, room: Arc::new(Semaphore::new(UNSENT_BYTES)), uploads: JoinSet::new() }
    }

    pub fn write(&mut self, artifact: &impl Artifact) -> Result<Blob> {
        let (bytes, mut blob) = (Bytes::from(artifact.to_bytes()?), Blob::default());
        for data in bytes.chunks(PIECE_BYTES).map(|data| bytes.slice_ref(data)) {
            let (piece, blobs) = (Piece::of(&data), self.reader.blobs.clone());
            blobs.cache.iter().for_each(|cache| cache.write(piece.hash, &data));
            let room = self.reader.wait(async { Ok(self.room.clone().acquire_many_owned(piece.size).await) })?;
            let upload = async move {
                let _room = room;
                blobs.put(piece.hash, data).await
            };
            self.uploads.spawn_on(upload.in_current_span(), &self.reader.runtime);
            blob.0.push(piece);
        }
        Ok(blob)
    }

    /// Returns when all that was written is durable.
    pub async fn flush(&mut self) -> Result<()> {
        while !self.uploads.is_empty() {
            let upload = self
                .reader
                .cancel
                .run_until_cancelled(self.uploads.join_next())
                .await
                .flatten()
                .ok_or(Failure::Stopped)?;
            upload.map_err(|error| Failure::Other(error.to_string()))??;
        }
        Ok(())
    }
}
