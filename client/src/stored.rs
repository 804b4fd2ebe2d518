//! Artifacts, for a client that computes with them where it runs.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use semsweep_jobs::blob::Piece;
use semsweep_jobs::{Failure, PieceSource, Reader};
use semsweep_kinds::artifacts::Fault;
use semsweep_proto::{Client, Link, describe};
use tokio::runtime::Handle;
use tonic::{Code, Status};

struct Coordinator {
    client: Client,
    runtime: Handle,
}

impl PieceSource for Coordinator {
    fn piece(&self, piece: Piece) -> Result<Vec<u8>, Failure> {
        let fetch = |link: Link| async move {
            let data = link.get_piece(piece.hash.to_string(), piece.size as usize).await?;
            if Piece::of(&data) == piece {
                Ok(data)
            } else {
                Err(Status::unavailable("a piece was damaged on its way"))
            }
        };
        self.runtime.block_on(self.client.call(fetch)).map_err(|status| match status.code() {
            Code::NotFound => Failure::Lost(piece.hash),
            _ => Failure::Other(describe(&status)),
        })
    }
}

pub struct Stored(Reader);

impl Stored {
    pub fn new(client: &Client) -> Self {
        Self(Reader::new(Arc::new(Coordinator { client: client.clone(), runtime: Handle::current() })))
    }

    pub fn load<T>(&self, load: impl FnOnce(&Reader) -> Result<T, Fault>) -> Result<T> {
        tokio::task::block_in_place(|| load(&self.0)).map_err(|fault| match self.0.cause(fault.0) {
            lost @ Failure::Lost(_) => anyhow!("{lost}. Run or submit the sweep file again, which makes it anew"),
            failure => failure.into(),
        })
    }
}
