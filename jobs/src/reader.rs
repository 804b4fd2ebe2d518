//! Reading stored files and artifacts, from a thread that may block.

use std::io::{Cursor, Read};
use std::sync::{Arc, Mutex, PoisonError};

use crate::blob::{Blob, Piece};
use crate::failure::Failure;

pub trait PieceSource: Send + Sync {
    /// The bytes have been checked against the piece's hash.
    fn piece(&self, piece: Piece) -> Result<Vec<u8>, Failure>;

    /// Says that these will soon be asked for, in this order.
    fn announce(&self, _pieces: Vec<Piece>) {}

    /// Whether whoever is reading should stop.
    fn is_stopped(&self) -> bool {
        false
    }
}

#[derive(Clone)]
pub struct Reader {
    source: Arc<dyn PieceSource>,
    /// The true cause of an error that had to pass through a library which knows only its own.
    aside: Arc<Mutex<Option<Failure>>>,
}

impl Reader {
    pub fn new(source: Arc<dyn PieceSource>) -> Self {
        Self { source, aside: Arc::default() }
    }

    pub fn is_stopped(&self) -> bool {
        self.source.is_stopped()
    }

    /// Lets the worker fetch some inputs side by side, before they are read.
    pub fn announce<'a>(&self, blobs: impl IntoIterator<Item = &'a Blob>) {
        self.source.announce(blobs.into_iter().flat_map(|blob| &blob.0).copied().collect());
    }

    pub fn bytes(&self, blob: &Blob) -> Result<Vec<u8>, Failure> {
        if blob.0.len() > 1 {
            self.announce([blob]);
        }
        let mut all = Vec::new();
        for &piece in &blob.0 {
            let data = self.source.piece(piece)?;
            if all.is_empty() {
                all = data;
                all.reserve_exact((blob.size() as usize).saturating_sub(all.len()));
            } else {
                all.extend_from_slice(&data);
            }
        }
        Ok(all)
    }

    /// A file of any size, with one piece in memory at a time. Its failures are [set aside](Self::set_aside).
    pub fn stream(&self, blob: &Blob) -> impl Read + Send + use<> {
        Stream { reader: self.clone(), pieces: blob.0.clone().into_iter(), current: Cursor::default() }
    }

    pub fn set_aside(&self, failure: Failure) {
        *self.aside.lock().unwrap_or_else(PoisonError::into_inner) = Some(failure);
    }

    /// The failure that was set aside, or else this one.
    pub fn cause(&self, failure: Failure) -> Failure {
        self.aside.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or(failure)
    }
}

struct Stream {
    reader: Reader,
    pieces: std::vec::IntoIter<Piece>,
    current: Cursor<Vec<u8>>,
}

impl Stream {
    fn fill(&mut self) -> Result<(), Failure> {
        if self.reader.is_stopped() {
            return Err(Failure::Stopped);
        }
        let is_used_up = self.current.position() >= self.current.get_ref().len() as u64;
        if is_used_up && let [piece, later @ ..] = self.pieces.as_slice() {
            self.reader.source.announce(later.iter().take(1).copied().collect());
            self.current = Cursor::new(self.reader.source.piece(*piece)?);
            self.pieces.next();
        }
        Ok(())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if let Err(failure) = self.fill() {
            self.reader.set_aside(failure);
            return Err(std::io::Error::other("a transfer failed"));
        }
        self.current.read(buffer)
    }
}
