//! Reading artifacts from a thread that may block.

use std::io::{Cursor, Read};
use std::sync::{Arc, Mutex, PoisonError};

use semsweep_grid::blob::{Blob, Piece};
use semsweep_grid::task;
use semsweep_grid::work::StoredChunk;
use semsweep_semantics::corpus::Chunk;
use semsweep_semantics::count::Counts;
use semsweep_semantics::model::Basis;
use semsweep_semantics::{Artifact, Error};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::Blobs;
use crate::failure::{Failure, Result};

#[derive(Clone)]
pub struct Reader {
    pub(crate) blobs: Arc<Blobs>,
    pub(crate) runtime: Handle,
    pub(crate) cancel: CancellationToken,
    /// The true cause of an error that came back through `semantics`, which knows only its own.
    aside: Arc<Mutex<Option<Failure>>>,
}

impl Reader {
    pub fn new(blobs: Arc<Blobs>, cancel: CancellationToken) -> Self {
        Self { blobs, runtime: Handle::current(), cancel, aside: Arc::default() }
    }

    pub(crate) fn wait<T>(&self, future: impl Future<Output = Result<T>>) -> Result<T> {
        self.runtime.block_on(self.cancel.run_until_cancelled(future)).unwrap_or(Err(Failure::Stopped))
    }

    pub fn read<T: Artifact>(&self, blob: &Blob) -> Result<T> {
        Ok(T::from_bytes(&self.wait(self.blobs.read(blob))?)?)
    }

    pub(crate) fn chunk(&self, chunk: &StoredChunk) -> Result<Chunk> {
        Ok(Chunk { lexicon: self.read(&chunk.lexicon)?, tokens: self.read(&chunk.tokens)? })
    }

    pub fn stripes(&self, stripes: &[Blob]) -> Result<Counts> {
        Ok(Counts::from_stripes(stripes.iter().map(|stripe| self.read(stripe)).collect::<Result<_>>()?))
    }

    pub fn basis(&self, basis: &task::Basis<Blob>) -> Result<Basis> {
        Ok(match basis {
            task::Basis::Counts { axes, counts, radius } => {
                Basis::Counts(Box::new(self.read(axes)?), self.read(counts)?, *radius)
            }
            task::Basis::Dense(vectors) => Basis::Dense(self.read(vectors)?),
        })
    }

    /// A file of any size, with one piece in memory at a time. Pass what comes of it through [`cause`](Self::cause).
    pub fn stream(&self, blob: &Blob) -> impl Read + use<> {
        Stream { reader: self.clone(), pieces: blob.0.clone().into_iter(), current: Cursor::default() }
    }

    /// Carries a failure through a callback of `semantics`.
    pub(crate) fn set_aside<T>(&self, outcome: Result<T>) -> Result<T, Error> {
        outcome.map_err(|failure| {
            *self.aside.lock().unwrap_or_else(PoisonError::into_inner) = Some(failure);
            Error::input("a transfer failed")
        })
    }

    pub fn cause(&self, error: Error) -> Failure {
        self.aside.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_else(|| error.into())
    }
}

struct Stream {
    reader: Reader,
    pieces: std::vec::IntoIter<Piece>,
    current: Cursor<Vec<u8>>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let is_used_up = self.current.position() >= self.current.get_ref().len() as u64;
        let next = match is_used_up.then(|| self.pieces.next()).flatten() {
            _ if self.reader.cancel.is_cancelled() => Err(Failure::Stopped),
            Some(piece) => {
                self.reader.wait(self.reader.blobs.piece(piece)).map(|data| self.current = Cursor::new(data))
            }
            None => Ok(()),
        };
        self.reader.set_aside(next).map_err(std::io::Error::other)?;
        self.current.read(buffer)
    }
}
