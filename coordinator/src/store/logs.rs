//! The end of what programs have printed.

use semsweep_proto::{JobLog, LogsReply, LogsRequest};

use super::graph::IS_HELD;
use super::{Store, revision};
use crate::db::{JobId, Sql, args};
use crate::{Error, Result};

const MOST_LOGS: u32 = 100;
/// A worker sends less.
const MOST_BYTES: usize = 256 << 10;

pub(super) async fn keep(sql: &mut Sql<'_>, job: JobId, log: &str) -> Result<()> {
    if !log.is_empty() {
        // Postgres has no NUL in a text.
        let end = log[log.ceil_char_boundary(log.len().saturating_sub(MOST_BYTES))..].replace('\0', "");
        sql.execute("UPDATE job_texts SET log = $2 WHERE job_id = $1", args![job, end]).await?;
    }
    Ok(())
}

impl Store {
    pub async fn logs(&self, request: &LogsRequest) -> Result<LogsReply> {
        let mut sql = self.db.snapshot().await?;
        let stored = revision::find_one(&mut sql, request.sweep.as_ref()).await?;
        let logged = format!("FROM job_texts JOIN jobs ON id = job_id WHERE log IS NOT NULL AND {IS_HELD}");
        let jobs = sql.row(&format!("SELECT COUNT(*) {logged}"), args![stored.id]).await?.unwrap_or(0);
        let query = format!(
            "SELECT id, label, state, log {logged} AND ($2 IS NULL OR id = $2)
            ORDER BY state <> 'failed', state <> 'running', id DESC LIMIT $3"
        );
        let rows = sql.rows(&query, args![stored.id, request.job, MOST_LOGS]).await?;
        let logs: Vec<_> =
            rows.into_iter().map(|(job, label, state, text)| JobLog { job, label, state, text }).collect();
        match request.job {
            Some(job) if logs.is_empty() => {
                Err(Error::NotFound(format!("{} has no job {job} that has printed anything", stored.public)))
            }
            _ => Ok(LogsReply { logs, jobs }),
        }
    }
}
