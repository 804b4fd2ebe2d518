use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use semsweep_coordinator::Store;
use semsweep_grid::file::Sweep;
use semsweep_proto::{Patience, Progress, WorkerStatus};
use semsweep_worker::{Blobs, Cache, Worker};
use tokio_util::sync::CancellationToken;

use super::coordinator::Serving;
use super::worker::Resources;
use crate::session::{Place, Session, login_name, stop_signal};
use crate::{logging, progress, submission};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Compute a sweep on this machine, and show the best models. Run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  semsweep run sweep.toml --db study.db")]
pub struct Run {
    #[arg(value_name = "SWEEP.toml")]
    file: PathBuf,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    serving: Serving,
}

impl Run {
    pub async fn run(self, place: &Place) -> Result<ExitCode> {
        let (location, sweep) = (place.database()?, submission::load(&self.file)?);
        let store = Arc::new(Store::open(location.clone(), self.serving.options()).await?);
        let session = Session::of(store.clone(), true);
        let outcome = self.compute(place, &session, &store, &sweep, location.file().is_some()).await;
        session.close().await;
        outcome
    }

    /// A shared store gets copies of the corpus files, so that other workers can help. A private one does without.
    async fn compute(
        &self,
        place: &Place,
        session: &Session,
        store: &Store,
        sweep: &Sweep,
        is_private: bool,
    ) -> Result<ExitCode> {
        let folder = store.artifacts().await?.folder();
        let (client, options) = (session.client.with_patience(Patience::Endless), self.resources.options(None)?);
        let blobs = Blobs::new(client.clone(), folder.map(Cache::of_store), submission::corpus_files(sweep));
        let worker = Worker::new(client, blobs, &options);
        let worker_id = worker.info().id.clone();
        let locks = match folder.filter(|_| is_private) {
            Some(folder) => folder.join("runs"),
            None => std::env::temp_dir().join(format!("semsweep-runs-{}-{}", login_name(), store.id().await?)),
        };
        let lock = Lock::take(&locks, &worker_id, store).await.with_context(|| locks.display().to_string())?;

        let (revision, plan) = submission::submit(&session.client, sweep, is_private).await?;
        tracing::info!("{revision}: {} scores, of which {} are done", revision.scores, plan.scores_done);
        let (stop, signal) = (CancellationToken::new(), stop_signal()?);
        let mut working = tokio::spawn(worker.run(Some(revision.id), stop.clone().cancelled_owned()));
        let is_stuck = |progress: &Progress, workers: &[WorkerStatus]| {
            let (ready, running) = progress
                .stages
                .iter()
                .fold((0, 0), |(ready, running), stage| (ready + stage.ready, running + stage.running));
            // Before its first claim, the store does not know of this process's worker.
            let has_joined = workers.iter().flat_map(|worker| &worker.info).any(|info| info.id == worker_id);
            has_joined && running == 0 && ready > 0 && progress.unservable == ready
        };
        let ended = tokio::select! {
            ended = progress::follow(session, &revision, is_stuck) => Some(ended),
            outcome = &mut working => return outcome?.map(|()| ExitCode::FAILURE).map_err(Into::into),
            () = signal => None,
        };
        stop.cancel();
        working.await??;
        lock.release();
        match ended {
            Some(ended) => progress::conclude(session, place, &revision, &ended?).await,
            None => {
                logging::note("Stopped. All that is finished is kept, and the same command goes on from here.");
                Ok(ExitCode::from(INTERRUPTED))
            }
        }
    }
}

/// A file named after a `run`'s worker, locked while that lives. One that can be locked proves that its worker died.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Also hands back the jobs of the runs that have died, so that nobody waits for their leases.
    async fn take(folder: &Path, worker: &str, store: &Store) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        // Keeps another run from finding this one's file before it is locked.
        let gate = File::create(folder.join("gate"))?;
        gate.lock()?;
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            if File::options().write(true).open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
                store.leave(&path.file_name().unwrap_or_default().to_string_lossy()).await?;
                let _already_gone = std::fs::remove_file(path);
            }
        }
        let path = folder.join(worker);
        let file = File::create(&path)?;
        file.lock()?;
        Ok(Self { path, _file: file })
    }

    fn release(self) {
        let _the_next_run_removes_it = std::fs::remove_file(self.path);
    }
}
