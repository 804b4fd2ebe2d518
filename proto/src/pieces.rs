//! Moving pieces through the `Artifacts` service.

use bytes::Bytes;
use tonic::Status;

use crate::{FRAME_BYTES, Frame, GetRequest, Link};

/// A piece as messages. The first has its hash, even if the piece is empty.
pub fn frames(hash: String, data: Bytes) -> impl Iterator<Item = Frame> {
    let mut hash = Some(hash);
    (0..data.len().max(1)).step_by(FRAME_BYTES).map(move |start| Frame {
        hash: hash.take().unwrap_or_default(),
        data: data.slice(start..data.len().min(start + FRAME_BYTES)),
    })
}

impl Link {
    pub async fn put_piece(self, hash: String, data: Bytes) -> Result<(), Status> {
        self.artifacts().put(futures::stream::iter(frames(hash, data))).await.map(drop)
    }

    /// The caller checks the bytes against their hash.
    pub async fn get_piece(self, hash: String, size: usize) -> Result<Vec<u8>, Status> {
        let mut frames = self.artifacts().get(GetRequest { hash }).await?.into_inner();
        let mut data = Vec::with_capacity(size);
        while data.len() <= size
            && let Some(frame) = frames.message().await?
        {
            data.extend_from_slice(&frame.data);
        }
        Ok(data)
    }
}
