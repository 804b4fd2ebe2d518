//! Deleting the files of pieces whose rows are gone, without holding a lock over the network.
//!
//! A row in `deletions` stands for each file meanwhile, and the same piece is not stored again until that has gone.

use std::time::Duration;

use itertools::Itertools;
use semsweep_jobs::key::PieceHash;

use super::Store;
use crate::db::{Lock, args};
use crate::{Error, Result};

const DELETED_AT_ONCE: usize = 64;
/// A batch is given up well before its rows expire, which they do in case its coordinator dies.
const BATCH_TIMEOUT: Duration = Duration::from_secs(40);
const EXPIRY: Duration = Duration::from_secs(60);

impl Store {
    /// Leaves those that have been stored again since, and those that are not this database's own.
    pub(super) async fn delete_files(&self, hashes: &[PieceHash]) -> Result<()> {
        if hashes.is_empty() {
            return Ok(());
        }
        let artifacts = self.artifacts().await?;
        let (areas, _) = artifacts.owned_areas(&self.db).await?;
        for batch in hashes.chunks(DELETED_AT_ONCE) {
            let doomed = self.begin_deletions(batch).await?;
            #[cfg(feature = "drills")]
            tokio::task::block_in_place(|| crate::drills::wait_at("deleting"));
            let deletions = doomed.iter().map(|&hash| artifacts.delete(&areas, hash)).collect_vec();
            let outcome = tokio::time::timeout(BATCH_TIMEOUT, futures::future::try_join_all(deletions)).await;
            // After a failure some requests may still be on their way, so the rows are left to expire.
            outcome.map_err(|_| Error::Unavailable(format!("{} is too slow to delete files", artifacts.shown())))??;
            let mut sql = self.db.write(Lock::Rows).await?;
            sql.execute("DELETE FROM deletions WHERE hash IN $1", args![&doomed[..]]).await?;
            sql.commit().await?;
        }
        Ok(())
    }

    /// Gives those of the pieces that nothing has or names, and that nobody else is deleting.
    async fn begin_deletions(&self, hashes: &[PieceHash]) -> Result<Vec<PieceHash>> {
        let mut sql = self.db.write(Lock::Exclusive).await?;
        sql.execute("DELETE FROM deletions WHERE expires_at < {now}", []).await?;
        let spared = "SELECT hash FROM pieces WHERE hash IN $1 UNION SELECT hash FROM job_pieces WHERE hash IN $1
            UNION SELECT hash FROM deletions WHERE hash IN $1";
        let spared: Vec<PieceHash> = sql.rows(spared, args![hashes]).await?;
        let doomed = hashes.iter().copied().filter(|hash| !spared.contains(hash)).unique().collect_vec();
        let expires_at: i64 = sql.row("SELECT {now} + $1", args![EXPIRY.as_millis() as u64]).await?.unwrap_or_default();
        let rows = doomed.iter().map(|&hash| args![hash, expires_at]).collect();
        sql.insert("deletions (hash, expires_at)", rows, "").await?;
        sql.commit().await.map(|()| doomed)
    }
}
