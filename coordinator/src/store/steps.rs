//! A long change as a series of short transactions, so that other jobs go on ending.

use std::time::{Duration, Instant};

use crate::Result;
use crate::db::{Database, Lock, Sql};

/// How many rows a caller writes between two calls of [`Steps::breathe`].
pub(super) const ROWS_A_STEP: usize = 1_000;
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// Another process that waits for a SQLite file only looks now and then, so it needs a gap to find.
const GAP: Duration = Duration::from_millis(30);

pub(super) struct Steps<'a> {
    db: &'a Database,
    pub sql: Sql<'a>,
    began: Instant,
}

impl<'a> Steps<'a> {
    pub async fn begin(db: &'a Database) -> Result<Self> {
        let sql = db.write(Lock::Exclusive).await?;
        #[cfg(feature = "drills")]
        tokio::task::block_in_place(|| crate::drills::wait_at("locked"));
        Ok(Self { db, sql, began: Instant::now() })
    }

    /// Commits, and lets others in, if the lock has been held for long. All invariants must hold when it is called.
    pub async fn breathe(self) -> Result<Self> {
        if self.began.elapsed() < longest_step() {
            return Ok(self);
        }
        self.sql.commit().await?;
        #[cfg(feature = "drills")]
        tokio::task::block_in_place(|| crate::drills::wait_at("step"));
        if self.db.location.file().is_some() {
            tokio::time::sleep(GAP).await;
        }
        Self::begin(self.db).await
    }
}

fn longest_step() -> Duration {
    #[cfg(feature = "drills")]
    if std::env::var_os("SEMSWEEP_DRILL_SHORT_STEPS").is_some() {
        return Duration::ZERO;
    }
    LONGEST_STEP
}
