//! Getting and storing pieces: from lent files, the cache or the coordinator, each checked against its hash.

use std::hash::BuildHasher;

use bytes::Bytes;
use foldhash::fast::FixedState;
use semsweep_jobs::blob::Piece;
use semsweep_jobs::key::PieceHash;
use semsweep_jobs::{Failure, LentFiles};
use semsweep_proto::{Client, describe};
use tokio::sync::Mutex;
use tonic::{Code, Status};

use crate::cache::Cache;
use crate::calls::Calls;

const FETCH_LOCKS: usize = 64;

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
    pub(crate) async fn piece(&self, piece: Piece) -> Result<Vec<u8>, Failure> {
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

    pub(crate) async fn put(&self, hash: PieceHash, data: Bytes) -> Result<(), Failure> {
        self.calls
            .call(|link| link.put_piece(hash.to_string(), data.clone()))
            .await
            .map_err(|status| Failure::Other(describe(&status)))
    }
}
