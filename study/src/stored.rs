//! Artifacts, for a command that computes with them where it runs.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use semsweep_proto::Client;
use semsweep_worker::{Blobs, Failure, LentFiles, Reader};

pub struct Stored(Reader);

impl Stored {
    pub fn new(client: &Client) -> Self {
        Self(Reader::new(Arc::new(Blobs::new(client.clone(), None, LentFiles::default())), Default::default()))
    }

    pub fn load<T>(&self, load: impl FnOnce(&Reader) -> Result<T, Failure>) -> Result<T> {
        tokio::task::block_in_place(|| load(&self.0)).map_err(|failure| match failure {
            Failure::Lost(_) => anyhow!("{failure}. Run or submit the sweep file again, which makes it anew"),
            _ => failure.into(),
        })
    }
}
