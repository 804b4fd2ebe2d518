//! All of a store's state, and every change to it, each as one transaction.

mod activity;
mod advance;
mod check;
mod claim;
mod copy;
mod finish;
mod gc;
mod graph;
mod import;
mod invariants;
mod lease;
mod manage;
mod pieces;
mod results;
mod revision;
mod shares;
mod status;
mod submit;
mod tokens;
mod waking;
mod whole;

use std::time::Duration;

pub use import::Import;
use tokio::sync::OnceCell;

use crate::access::Keyring;
use crate::artifacts::Artifacts;
use crate::db::{Database, Epoch, Location};
use crate::metrics::Metrics;
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Options {
    /// Whether to create a database that the Postgres server lacks.
    pub create: bool,
    /// A folder or `s3://bucket/prefix`. Without it, where the store last had them.
    pub artifacts: Option<String>,
    pub lease: Duration,
    /// How often a job may end in an error.
    pub max_failures: u32,
    /// How often a job's worker may vanish.
    pub max_losses: u32,
    /// The largest file that a sweep may bring, in bytes.
    pub max_upload: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            create: true,
            artifacts: None,
            lease: Duration::from_secs(30),
            max_failures: 3,
            max_losses: 10,
            max_upload: 1_000_000_000_000,
        }
    }
}

pub struct Store {
    pub(crate) db: Database,
    pub(crate) options: Options,
    /// Opened on first use, so that reading scores needs no access to them.
    artifacts: OnceCell<Artifacts>,
    /// Rises when a job ends here.
    pub(crate) progress: Epoch,
    pub(crate) metrics: Metrics,
    pub(crate) keyring: Keyring,
    turns: shares::Turns,
    waking: waking::Waking,
}

impl Store {
    pub async fn open(location: Location, options: Options) -> Result<Self> {
        let db = Database::open(location, options.create).await?;
        Ok(Self {
            db,
            options,
            artifacts: OnceCell::new(),
            progress: Epoch::default(),
            metrics: Metrics::default(),
            keyring: Keyring::default(),
            turns: Default::default(),
            waking: Default::default(),
        })
    }

    /// Checks that the artifacts are this store's.
    pub async fn artifacts(&self) -> Result<&Artifacts> {
        self.artifacts.get_or_try_init(|| Artifacts::open(&self.db, self.options.artifacts.as_deref())).await
    }

    /// Whether it is a file on this machine, and not a server that others may use.
    pub fn is_private(&self) -> bool {
        self.db.location.file().is_some()
    }

    /// Made up when the store was, and the same wherever it is moved.
    pub async fn id(&self) -> Result<String> {
        self.db.read().await?.setting("store").await?.ok_or_else(|| Error::Internal("the store has no id".into()))
    }

    pub async fn close(&self) {
        self.db.close().await;
    }
}
