use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use semsweep_coordinator::Store;
use semsweep_sweepfile::Sweep;
use semsweep_worker::Options;

use super::conclusion::conclude;
use super::coordinator::Serving;
use super::worker::{Resources, Tags};
use crate::local_worker::LocalWorker;
use crate::session::{self, Place, Session};
use crate::{logging, submission};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Compute a sweep on this machine, and show the best models. Run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  semsweep run sweep.toml --db study.db")]
pub struct Run {
    /// A sweep file, or - for standard input
    #[arg(value_name = "SWEEP.toml")]
    file: PathBuf,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    tags: Tags,
    #[command(flatten)]
    serving: Serving,
    #[command(flatten)]
    terms: submission::Terms,
}

impl Run {
    pub async fn run(self, place: &Place) -> Result<ExitCode> {
        let (location, sweep) = (place.database()?, submission::load(&self.file)?);
        let store = Arc::new(session::open_store(location, self.serving.options()).await?);
        let session = Session::of(store.clone(), true);
        let outcome = self.compute(place, &session, &store, sweep).await;
        session.close().await;
        outcome
    }

    async fn compute(&self, place: &Place, session: &Session, store: &Store, sweep: Sweep) -> Result<ExitCode> {
        // This worker takes only the jobs of the user's own file.
        let options = Options {
            granted: self.tags.granted(!sweep.manifest.programs.is_empty()),
            ..self.resources.options(None)?
        };
        let worker = LocalWorker::new(session, store, sweep.large_files(), &options).await?;
        // A shared store gets copies of the corpus files, so that other workers can help. A private one does without.
        let (revision, plan) = submission::submit(&session.client, &sweep, &self.terms, store.is_private()).await?;
        tracing::info!("{revision}: {} scores, of which {} are done", revision.scores, plan.scores_done);
        submission::tell_of(&sweep, &revision, &plan, &place.flag(true));
        // Its datasets may be large, and the jobs need the memory.
        drop(sweep);
        match worker.work_on(session, &revision).await? {
            Some(ended) => conclude(session, place, &revision, &ended).await,
            None => {
                logging::note("Stopped. All that is finished is kept, and the same command goes on from here.");
                Ok(ExitCode::from(INTERRUPTED))
            }
        }
    }
}
