//! A long job's progress, and the state from which its next attempt goes on.

use itertools::Itertools;
use semsweep_grid::blob::Blob;
use semsweep_grid::key::PieceHash;
use semsweep_proto::AdvanceRequest;

use super::Store;
use super::gc::forget_unnamed;
use crate::db::{JobId, Json, Lock, Sql, args};
use crate::{Error, Result};

impl Store {
    /// Does nothing for an attempt that has been taken back.
    pub async fn advance(&self, request: &AdvanceRequest) -> Result<()> {
        let checkpoint =
            Some(&request.checkpoint).filter(|json| !json.is_empty()).map(|json| serde_json::from_str(json));
        let checkpoint: Option<Blob> =
            checkpoint.transpose().map_err(|_| Error::Invalid("the checkpoint cannot be read".into()))?;
        let (attempt, progress) = (request.attempt.unwrap_or_default(), Some(request.progress.clamp(0.0, 1.0)));
        let mut sql = self.db.write(if checkpoint.is_some() { Lock::Exclusive } else { Lock::Rows }).await?;
        let note = "UPDATE jobs SET progress = $4 WHERE id = $1 AND attempt = $2 AND worker = $3 AND state = 'running'";
        let is_held =
            sql.execute(note, args![attempt.job, attempt.number, request.worker.as_str(), progress]).await? > 0;
        let freed = match checkpoint {
            Some(checkpoint) if is_held => replace_checkpoint(&mut sql, JobId(attempt.job), Some(&checkpoint)).await?,
            _ => Vec::new(),
        };
        sql.commit().await?;
        self.progress.raise();
        self.delete_files(&freed).await
    }
}

/// Gives the pieces whose files can go after the commit. A checkpoint is as large as two models, so it waits for no `gc`.
pub(super) async fn replace_checkpoint(
    sql: &mut Sql<'_>,
    job: JobId,
    new: Option<&Blob>,
) -> Result<Vec<(PieceHash, u64)>> {
    let old: Vec<PieceHash> =
        sql.rows("DELETE FROM job_pieces WHERE job_id = $1 AND made = 3 RETURNING hash", args![job]).await?;
    let pieces = new.iter().flat_map(|blob| &blob.0).unique().map(|piece| args![job, piece.hash, 3u32]).collect();
    sql.insert("job_pieces (job_id, hash, made)", pieces, "").await?;
    let json = new.map_or_else(|| None::<String>.into(), |blob| Json(blob).into());
    sql.execute("UPDATE job_texts SET checkpoint = $2 WHERE job_id = $1", [job.into(), json]).await?;
    forget_unnamed(sql, &old).await
}
