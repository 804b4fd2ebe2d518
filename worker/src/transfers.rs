//! A job's blocking view of the artifacts. What it writes is sent while it goes on computing.

use std::io::{Cursor, Read};
use std::sync::Arc;

use bytes::Bytes;
use semsweep_grid::blob::{Blob, PIECE_BYTES, Piece};
use semsweep_semantics::Artifact;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::Blobs;
use crate::failure::{Failure, Result};

/// How much of a job's output may wait to be sent before the job does.
const UNSENT_BYTES: usize = 2 * PIECE_BYTES;

pub(crate) struct Transfers {
    blobs: Arc<Blobs>,
    runtime: Handle,
    cancel: CancellationToken,
    room: Arc<Semaphore>,
    uploads: JoinSet<Result<()>>,
}

impl Transfers {
    pub fn new(blobs: Arc<Blobs>, cancel: CancellationToken) -> Self {
        Self {
            blobs,
            runtime: Handle::current(),
            cancel,
            room: Arc::new(Semaphore::new(UNSENT_BYTES)),
            uploads: JoinSet::new(),
        }
    }

    fn wait<T>(&self, future: impl Future<Output = Result<T>>) -> Result<T> {
        self.runtime.block_on(self.cancel.run_until_cancelled(future)).unwrap_or(Err(Failure::Stopped))
    }

    pub fn read<T: Artifact>(&self, blob: &Blob) -> Result<T> {
        Ok(T::from_bytes(&self.wait(self.blobs.read(blob))?)?)
    }

    pub fn stream(&self, blob: &Blob) -> Stream {
        let source = Self {
            uploads: JoinSet::new(),
            blobs: self.blobs.clone(),
            runtime: self.runtime.clone(),
            cancel: self.cancel.clone(),
            room: self.room.clone(),
        };
        Stream { source, pieces: blob.0.clone().into_iter(), current: Cursor::default(), failure: None }
    }

    pub fn write(&mut self, artifact: &impl Artifact) -> Result<Blob> {
        let (bytes, mut blob) = (Bytes::from(artifact.to_bytes()?), Blob::default());
        for data in bytes.chunks(PIECE_BYTES).map(|data| bytes.slice_ref(data)) {
            let (piece, blobs) = (Piece::of(&data), self.blobs.clone());
            blobs.cache.iter().for_each(|cache| cache.write(piece.hash, &data));
            let room = self.wait(async { Ok(self.room.clone().acquire_many_owned(piece.size).await) })?;
            let upload = async move {
                let _room = room;
                blobs.put(piece.hash, data).await
            };
            self.uploads.spawn_on(upload.in_current_span(), &self.runtime);
            blob.0.push(piece);
        }
        Ok(blob)
    }

    /// Returns when all that was written is durable.
    pub async fn flush(mut self) -> Result<()> {
        while !self.uploads.is_empty() {
            let upload =
                self.cancel.run_until_cancelled(self.uploads.join_next()).await.flatten().ok_or(Failure::Stopped)?;
            upload.map_err(|error| Failure::Other(error.to_string()))??;
        }
        Ok(())
    }
}

/// A file of any size, with one piece in memory at a time.
pub(crate) struct Stream {
    source: Transfers,
    pieces: std::vec::IntoIter<Piece>,
    current: Cursor<Vec<u8>>,
    /// The true cause of a read error, which the reader would take for a damaged file.
    pub failure: Option<Failure>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let is_used_up = self.current.position() >= self.current.get_ref().len() as u64;
        let next = match is_used_up.then(|| self.pieces.next()).flatten() {
            _ if self.source.cancel.is_cancelled() => Err(Failure::Stopped),
            Some(piece) => {
                self.source.wait(self.source.blobs.piece(piece)).map(|data| self.current = Cursor::new(data))
            }
            None => Ok(()),
        };
        next.map_err(|failure| std::io::Error::other(self.failure.insert(failure).to_string()))?;
        self.current.read(buffer)
    }
}
