//! What holds after every transaction. `check` asks, and tests do after each step.

use super::Store;
use crate::Result;

/// Each query finds the rows that break its rule.
const RULES: &[(&str, &str)] = &[
    (
        "a running job has a worker with a lease",
        "FROM jobs WHERE state = 'running' AND NOT EXISTS (SELECT 1 FROM workers WHERE workers.id = jobs.worker)",
    ),
    (
        "a waiting job has an input that is not done",
        "FROM jobs j WHERE state = 'waiting' AND NOT EXISTS (
            SELECT 1 FROM job_inputs i JOIN jobs d ON d.id = i.input_id WHERE i.job_id = j.id AND d.state <> 'done')",
    ),
    (
        "a job that can run has its work",
        "FROM jobs JOIN job_texts ON job_id = id WHERE state IN ('ready', 'running') AND work IS NULL",
    ),
    ("an imported revision has all its scores", "FROM revisions r WHERE state = 'imported' AND scores <> (
            SELECT COUNT(*) FROM revision_spaces p JOIN scores s ON s.space_id = p.space_id WHERE revision_id = r.id)"),
("a job's inputs exist", "FROM job_inputs WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE id = input_id)"),
    ("a job has used no more tries than attempts", "FROM jobs WHERE failures + losses > attempt"),
    ("a failed job says why", "FROM jobs WHERE state = 'failed' AND error IS NULL"),
    (
        "what a done job made is stored",
        "FROM job_pieces p JOIN jobs ON id = job_id WHERE made = 1 AND state = 'done' AND copied = 0
            AND NOT EXISTS (SELECT 1 FROM pieces WHERE pieces.hash = p.hash)",
    ),
    (
        "a score is stored if and only if its job is done",
        "FROM jobs j JOIN job_spaces s ON s.job_id = j.id JOIN job_measures m ON m.job_id = j.id
            WHERE (j.state = 'done') <> EXISTS (SELECT 1 FROM scores WHERE space_id = s.space_id AND measure_id = m.measure_id)",
    ),
    (
        "no two jobs give the same score",
        "FROM (SELECT 1 FROM job_spaces s JOIN job_measures m ON m.job_id = s.job_id
            GROUP BY space_id, measure_id HAVING COUNT(*) > 1) twice",
    ),
    (
        "a revision's jobs give all its scores",
        "FROM revisions r WHERE state <> 'imported'
            AND scores <> (SELECT COALESCE(SUM(scores), 0) FROM revision_jobs WHERE revision_id = r.id)",
    ),
    (
        "a revision holds each job in its own range, with that job's own scores",
        "FROM revisions r JOIN jobs j ON j.id BETWEEN first_job AND last_job WHERE NOT EXISTS (
            SELECT 1 FROM revision_jobs h WHERE revision_id = r.id AND job_id = j.id AND h.scores = own_scores)",
    ),
    (
        "a revision holds the inputs of its jobs",
        "FROM revision_jobs h JOIN job_inputs i ON i.job_id = h.job_id
            WHERE NOT EXISTS (SELECT 1 FROM revision_jobs WHERE revision_id = h.revision_id AND job_id = i.input_id)",
    ),
    (
        "an unfinished job has a sponsor if and only if an active revision holds it",
        "FROM jobs j WHERE state <> 'done' AND (sponsor IS NOT NULL) <> EXISTS (
            SELECT 1 FROM revision_jobs JOIN revisions r ON r.id = revision_id WHERE job_id = j.id AND r.state = 'active')",
    ),
];

impl Store {
    pub async fn broken_invariants(&self) -> Result<Vec<&'static str>> {
        let (mut sql, mut broken) = (self.db.snapshot().await?, Vec::new());
        for (rule, breaches) in RULES {
            if sql.row::<u64, _>(&format!("SELECT COUNT(*) {breaches}"), []).await? != Some(0) {
                broken.push(*rule);
            }
        }
        Ok(broken)
    }
}
