//! Removing what no sweep needs. It is safe while sweeps run, and holds a lock only for short steps.
//!
//! What it removes can be computed or sent again. The rest is set aside for [`SET_ASIDE`] first: trained models, and
//! files that this database knows nothing of, which a newer backup of it may.

mod rows;
mod survey;

use bytesize::ByteSize;
use foldhash::HashSet;
use itertools::Itertools;
use semsweep_jobs::key::PieceHash;
use semsweep_proto::{GcReply, GcRequest};
use survey::{DAY, GRACE, SET_ASIDE, Survey};

use super::Store;
use crate::Result;
use crate::artifacts::Listed;

/// What becomes of the files that this database owns.
#[derive(Default)]
struct Fates<'a> {
    deleted: Vec<&'a Listed>,
    set_aside: Vec<&'a Listed>,
    expired: Vec<&'a Listed>,
    wanted_back: Vec<&'a Listed>,
}

fn bytes(files: &[&Listed]) -> u64 {
    files.iter().map(|file| file.size).sum()
}

impl<'a> Fates<'a> {
    fn of(files: &'a [Listed], survey: &Survey, now: bool) -> Self {
        let mut fates = Self::default();
        for file in files {
            let is_wanted = survey.kept_pieces.contains(&file.hash);
            let is_stray = !is_wanted && file.age > GRACE;
            if file.is_in_trash && is_wanted {
                fates.wanted_back.push(file);
            } else if file.is_in_trash {
                fates.expired.extend((now || file.age > SET_ASIDE).then_some(file));
            } else if survey.freed_pieces.contains(&file.hash) || is_stray && now {
                fates.deleted.push(file);
            } else if is_stray {
                fates.set_aside.push(file);
            }
        }
        fates
    }
}

impl Store {
    pub async fn gc(&self, request: GcRequest) -> Result<GcReply> {
        if self.db.is_read_only && !request.dry_run {
            return Err(self.db.read_only());
        }
        let artifacts = self.artifacts().await?;
        if request.adopt && !request.dry_run {
            artifacts.adopt(&self.db).await?;
        }
        if !request.dry_run {
            rows::delete_abandoned_drafts(&self.db).await?;
        }
        let (areas, is_copy) = artifacts.owned_areas(&self.db).await?;
        let files = artifacts.list(&areas).await?;
        let survey = Survey::take(&mut self.db.snapshot().await?, &request).await?;
        let fates = Fates::of(&files, &survey, request.now);
        if !request.dry_run {
            rows::delete(&self.db, &survey).await?;
            self.dispose_of(&fates).await?;
        }

        let (mut notes, days) = (Vec::new(), SET_ASIDE.as_secs() / DAY.as_secs());
        if is_copy {
            notes.push(format!(
                "This database is a copy of the one that owns {}, or is from release 0.1.0, which named no owner. So \
                 it deletes only the files that it has added. If no other database uses the rest, \
                 `semsweep gc --adopt` makes them this one's",
                artifacts.shown()
            ));
        }
        if !survey.set_aside_models.is_empty() {
            notes.push(format!(
                "Trained models that are set aside for {days} days: {}. Running its sweep file brings one back. A later \
                 gc frees them, and `semsweep gc --trained --now` does so at once",
                survey.set_aside_models.len()
            ));
        }
        if !fates.set_aside.is_empty() {
            notes.push(format!(
                "Files that no job names, which are set aside for {days} days: {} of {}. A database that names one \
                 still finds it. A later gc frees them, and `semsweep gc --now` does so at once",
                fates.set_aside.len(),
                ByteSize(bytes(&fates.set_aside))
            ));
        }
        let freed = [fates.deleted, fates.expired].concat();
        let jobs = survey.jobs.len() as u64;
        Ok(GcReply { jobs, scores: survey.scores, pieces: freed.len() as u64, bytes: bytes(&freed), notes })
    }

    async fn dispose_of(&self, fates: &Fates<'_>) -> Result<()> {
        let artifacts = self.artifacts().await?;
        for file in fates.set_aside.iter().chain(&fates.wanted_back) {
            artifacts.copy_across(file).await?;
        }
        for file in fates.wanted_back.iter().chain(&fates.expired) {
            artifacts.delete_from_trash(file).await?;
        }
        let hashes: HashSet<PieceHash> = fates.deleted.iter().chain(&fates.set_aside).map(|file| file.hash).collect();
        self.delete_files(&hashes.into_iter().collect_vec()).await
    }
}
