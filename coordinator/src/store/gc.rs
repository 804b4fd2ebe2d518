//! Removing what no sweep needs. Safe while sweeps run: it holds the exclusive lock whenever it decides or deletes.

use std::time::Duration;

use foldhash::HashSet;
use itertools::Itertools;
use semsweep_grid::key::PieceHash;
use semsweep_proto::{GcReply, GcRequest};

use super::Store;
use super::revision::LIST_LENGTH;
use crate::Result;
use crate::db::{Lock, Sql, args};

/// A piece that no job names yet may belong to an upload or a job that is still going on.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);
const DELETED_AT_ONCE: usize = 64;

const UNHELD: &str = "SELECT id FROM jobs WHERE NOT EXISTS (SELECT 1 FROM revision_jobs WHERE job_id = id)";
const UNNAMED: &str = "NOT EXISTS (SELECT 1 FROM job_pieces WHERE job_pieces.hash = pieces.hash)";

impl Store {
    pub async fn gc(&self, GcRequest { dry_run, trained }: GcRequest) -> Result<GcReply> {
        let artifacts = self.artifacts().await?;
        let mut sql = self.db.write(Lock::Exclusive).await?;
        // A trained model that is kept needs its inputs no longer.
        sql.execute(&format!("DELETE FROM job_inputs WHERE job_id IN ({UNHELD})"), []).await?;
        let unheld = format!("{UNHELD} {}", if trained { "" } else { "AND NOT (stage = 'train' AND state = 'done')" });
        let freed: Vec<PieceHash> =
            sql.rows(&format!("SELECT DISTINCT hash FROM job_pieces WHERE job_id IN ({unheld})"), []).await?;
        let computed = format!(
            "DELETE FROM scores WHERE (space_id, measure_id) IN (
                SELECT space_id, measure_id FROM job_spaces s JOIN job_measures m ON m.job_id = s.job_id WHERE s.job_id IN ({UNHELD}))"
        );
        let mut scores = sql.execute(&computed, []).await?;
        let jobs = sql.execute(&format!("DELETE FROM jobs WHERE id IN ({unheld})"), []).await?;
        let unused = |kind: &str| {
            format!(
                "SELECT id FROM {kind}s EXCEPT SELECT {kind}_id FROM revision_{kind}s EXCEPT SELECT {kind}_id FROM job_{kind}s"
            )
        };
        // No job holds imported scores. They go with their spaces.
        scores += sql.execute(&format!("DELETE FROM scores WHERE space_id IN ({})", unused("space")), []).await?;
        for kind in ["space", "measure"] {
            sql.execute(&format!("DELETE FROM {kind}s WHERE id IN ({})", unused(kind)), []).await?;
        }

        let old = format!("DELETE FROM pieces WHERE stored_at < {{now}} - $1 AND {UNNAMED} RETURNING hash, size");
        let mut pieces: Vec<(PieceHash, u64)> = sql.rows(&old, args![GRACE.as_millis() as u64]).await?;
        pieces.extend(forget_unnamed(&mut sql, &freed).await?);
        let kept: HashSet<PieceHash> = sql.rows("SELECT hash FROM pieces", []).await?.into_iter().collect();
        if dry_run {
            drop(sql);
        } else {
            sql.commit().await?;
        }

        // A coordinator that died between a write and its row, or in an earlier `gc`, leaves files without rows.
        pieces.extend(artifacts.older_than(GRACE).await?.into_iter().filter(|(hash, _)| !kept.contains(hash)));
        let pieces = pieces.into_iter().unique_by(|(hash, _)| *hash).collect_vec();
        if !dry_run {
            self.delete_files(&pieces).await?;
        }
        Ok(GcReply { jobs, scores, pieces: pieces.len() as u64, bytes: pieces.iter().map(|(_, size)| size).sum() })
    }

    /// Of pieces whose rows are gone, unless they have been stored again since.
    pub(super) async fn delete_files(&self, pieces: &[(PieceHash, u64)]) -> Result<()> {
        for batch in pieces.chunks(DELETED_AT_ONCE) {
            let artifacts = self.artifacts().await?;
            let hashes = batch.iter().map(|(hash, _)| *hash).collect_vec();
            let mut sql = self.db.write(Lock::Exclusive).await?;
            let stored_again: Vec<PieceHash> =
                sql.rows("SELECT hash FROM pieces WHERE hash IN $1", args![&hashes[..]]).await?;
            let deletions =
                hashes.into_iter().filter(|hash| !stored_again.contains(hash)).map(|hash| artifacts.delete(hash));
            futures::future::try_join_all(deletions.collect_vec()).await?;
            sql.commit().await?;
        }
        Ok(())
    }
}

/// Deletes the rows of those of the pieces that no job names, and gives them with their sizes.
pub(super) async fn forget_unnamed(sql: &mut Sql<'_>, hashes: &[PieceHash]) -> Result<Vec<(PieceHash, u64)>> {
    let (delete, mut forgotten) =
        (format!("DELETE FROM pieces WHERE hash IN $1 AND {UNNAMED} RETURNING hash, size"), Vec::new());
    for hashes in hashes.chunks(LIST_LENGTH) {
        forgotten.extend(sql.rows::<(PieceHash, u64), _>(&delete, args![hashes]).await?);
    }
    Ok(forgotten)
}
