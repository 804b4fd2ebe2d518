//! Getting and storing pieces: from lent files, the cache or the coordinator, each checked against its hash.

use std::hash::BuildHasher;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use foldhash::HashMap;
use foldhash::fast::FixedState;
use semsweep_grid::blob::{Blob, PIECE_BYTES, Piece};
use semsweep_grid::key::PieceHash;
use semsweep_proto::{Client, describe};
use tokio::sync::Mutex;
use tonic::{Code, Status};

use crate::Cache;
use crate::calls::Calls;
use crate::failure::{Failure, Result};

const FETCH_LOCKS: usize = 64;

/// Files on this machine that are read where they lie.
#[derive(Default)]
pub struct LentFiles(HashMap<PieceHash, (Arc<Path>, u64, Piece)>);

impl LentFiles {
    pub fn add(&mut self, path: PathBuf, blob: &Blob) {
        let (path, offsets) = (Arc::<Path>::from(path), (0..).step_by(PIECE_BYTES));
        self.0.extend(blob.0.iter().zip(offsets).map(|(piece, offset)| (piece.hash, (path.clone(), offset, *piece))));
    }

    /// `None` if no file has the piece.
    pub fn read(&self, hash: PieceHash) -> Option<Result<Vec<u8>>> {
        let (path, offset, piece) = self.0.get(&hash)?;
        let read = || -> std::io::Result<Vec<u8>> {
            let (mut file, mut data) = (std::fs::File::open(path)?, Vec::with_capacity(piece.size as usize));
            file.seek(SeekFrom::Start(*offset))?;
            file.take(PIECE_BYTES as u64).read_to_end(&mut data)?;
            if Piece::of(&data) == *piece {
                Ok(data)
            } else {
                Err(std::io::Error::other("it was changed while it was in use; start again"))
            }
        };
        Some(read().map_err(|error| Failure::Other(format!("{}: {error}", path.display()))))
    }
}

pub struct Blobs {
    pub(crate) calls: Calls,
    pub(crate) cache: Option<Cache>,
    lent: LentFiles,
    /// Jobs that start together often want the same piece, and should fetch it once.
    fetching: [Mutex<()>; FETCH_LOCKS],
}

impl Blobs {
    pub fn new(client: Client, cache: Option<Cache>, lent: LentFiles) -> Self {
        Self { calls: Calls::new(client), cache, lent, fetching: std::array::from_fn(|_| Mutex::new(())) }
    }

    /// Reads files, so it is for a thread that may block.
    pub(crate) async fn piece(&self, piece: Piece) -> Result<Vec<u8>> {
        if let Some(data) = self.lent.read(piece.hash) {
            return data;
        }
        let is_whole = |data: &Vec<u8>| Piece::of(data) == piece;
        let cached = || self.cache.as_ref()?.read(piece.hash).filter(is_whole);
        if let Some(data) = cached() {
            return Ok(data);
        }
        let _only_fetch = self.fetching[FixedState::default().hash_one(piece.hash) as usize % FETCH_LOCKS].lock().await;
        if let Some(data) = cached() {
            return Ok(data);
        }
        let fetch = |link: semsweep_proto::Link| async move {
            let data = link.get_piece(piece.hash.to_string(), piece.size as usize).await?;
            Some(data).filter(is_whole).ok_or_else(|| Status::unavailable("a piece was damaged on its way"))
        };
        let data = self.calls.call(fetch).await.map_err(|status| match status.code() {
            Code::NotFound => Failure::Lost(piece.hash),
            _ => Failure::Other(describe(&status)),
        })?;
        self.cache.iter().for_each(|cache| cache.write(piece.hash, &data));
        Ok(data)
    }

    /// Reads files, so it is for a thread that may block.
    pub async fn read(&self, blob: &Blob) -> Result<Vec<u8>> {
        let mut all = Vec::new();
        for &piece in &blob.0 {
            let data = self.piece(piece).await?;
            if all.is_empty() {
                all = data;
                all.reserve_exact((blob.size() as usize).saturating_sub(all.len()));
            } else {
                all.extend_from_slice(&data);
            }
        }
        Ok(all)
    }

    pub(crate) async fn put(&self, hash: PieceHash, data: Bytes) -> Result<()> {
        self.calls
            .call(|link| link.put_piece(hash.to_string(), data.clone()))
            .await
            .map_err(|status| Failure::Other(describe(&status)))
    }
}
