//! Trained models that the store has lost. No training gives the same vectors again, so another is the user's choice.

use foldhash::HashSet;
use itertools::Itertools;
use semsweep_grid::expand::Expansion;
use semsweep_grid::key::{JobKey, PieceHash};
use semsweep_grid::manifest::Manifest;

use super::Store;
use super::revision::{LIST_LENGTH, look_up};
use crate::Result;
use crate::db::{JobId, PieceRole, args};

struct Lost {
    key: JobKey,
    /// Whether a revision has scores from it.
    is_held: bool,
}

fn trainings(expansion: &Expansion) -> Vec<Option<JobKey>> {
    expansion.spaces.iter().map(|space| space.training).collect()
}

impl Store {
    /// Puts a training under a new key in the place of each lost one, where the user says so or has said so before, or
    /// no revision has scores from the old. Its scores then make a new revision. Also gives how many stay lost.
    pub(super) async fn replace_lost_trainings(
        &self,
        mut manifest: Manifest,
        mut expansion: Expansion,
        retrain: bool,
    ) -> Result<(Manifest, Expansion, usize)> {
        loop {
            let current = trainings(&expansion);
            let lost = self.lost_trainings(&current.iter().flatten().copied().collect_vec()).await?;
            if lost.is_empty() {
                return Ok((manifest, expansion, 0));
            }
            let mut all_replaced = manifest.clone();
            all_replaced.lost.extend(lost.iter().map(|lost| lost.key));
            let successors = trainings(&Expansion::new(&all_replaced)?);
            let keys = successors.iter().flatten().copied().collect_vec();
            let begun = look_up::<JobKey, JobId>(&mut self.db.read().await?, "jobs", &keys).await?;
            let was_replaced = |(_, new): &(_, Option<JobKey>)| new.is_some_and(|new| begun.contains_key(&new));
            let replaced: HashSet<JobKey> =
                current.into_iter().zip(successors).filter(was_replaced).filter_map(|(old, _)| old).collect();

            let before = manifest.lost.len();
            let may_replace = |lost: &&Lost| retrain || !lost.is_held || replaced.contains(&lost.key);
            manifest.lost.extend(lost.iter().filter(may_replace).map(|lost| lost.key));
            if manifest.lost.len() == before {
                return Ok((manifest, expansion, lost.len()));
            }
            expansion = Expansion::new(&manifest)?;
        }
    }

    async fn lost_trainings(&self, keys: &[JobKey]) -> Result<Vec<Lost>> {
        const WITHOUT_ROW: &str = "SELECT key, hash, (SELECT COUNT(*) FROM revision_jobs WHERE job_id = id)
            FROM jobs JOIN job_pieces p ON p.job_id = id
            WHERE key IN $1 AND made = $2 AND NOT EXISTS (SELECT 1 FROM pieces WHERE hash = p.hash)";
        let mut pieces = Vec::new();
        for keys in keys.chunks(LIST_LENGTH) {
            pieces.extend(self.db.read().await?.rows::<(JobKey, PieceHash, bool), _>(WITHOUT_ROW, args![keys, PieceRole::Unrepeatable]).await?);
        }
        let mut lost: Vec<Lost> = Vec::new();
        for (key, hash, is_held) in pieces {
            if !self.recover_piece(hash).await? {
                lost.push(Lost { key, is_held });
            }
        }
        Ok(lost.into_iter().unique_by(|lost| lost.key).collect())
    }
}
