//! Training, reducing, and gathering the dense vectors that are scored.

use std::time::{Duration, Instant};

use semsweep_grid::blob::Blob;
use semsweep_grid::key::to_json;
use semsweep_grid::task::Gathering;
use semsweep_grid::work::{Output, StoredText};
use semsweep_proto::{AdvanceRequest, describe};
use semsweep_semantics::count::{Axes, Stripe};
use semsweep_semantics::dense::{Factors, Sgns, Svd, Trainer, Training, Vectors};

use super::Context;
use crate::failure::{Failure, Result};

const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const SAVE_INTERVAL: Duration = Duration::from_secs(60);
/// A large model is saved less often, so that saving stays a small share of the time.
const WORK_PER_SAVING: u32 = 20;

fn save_time(last_saving: Duration) -> Instant {
    let interval = SAVE_INTERVAL.max(last_saving * WORK_PER_SAVING);
    #[cfg(feature = "drills")]
    let interval = crate::drills::save_interval().unwrap_or(interval);
    Instant::now() + interval
}

impl Context {
    pub(super) fn train(&mut self, text: &StoredText, sgns: Sgns) -> Result<Output> {
        let vocabulary = self.input.read(&text.vocabulary.blob)?;
        let mut trainer = Trainer::new(&vocabulary, sgns, self.saved_training()?)?;
        if trainer.progress() > 0.0 {
            tracing::info!("going on from {:.0}%", 100.0 * trainer.progress());
        }
        let (mut next_report, mut next_save) = (Instant::now(), save_time(Duration::ZERO));
        while let Some(place) = trainer.next_chunk(text.chunks.len()) {
            let start = Instant::now();
            if start >= next_save {
                let checkpoint = self.output.write(trainer.state())?;
                self.input.wait(self.output.flush())?;
                self.report(trainer.progress(), to_json(&checkpoint))?;
                next_save = save_time(start.elapsed());
            } else if start >= next_report {
                self.report(trainer.progress(), String::new())?;
                next_report = start + REPORT_INTERVAL;
            }
            #[cfg(feature = "drills")]
            crate::drills::misbehave(&format!("at {:.1}", trainer.progress()), &self.stop)?;
            let (chunk, threads) = (self.input.chunk(&text.chunks[place])?, self.share.take_idle_threads());
            trainer.train(&chunk, text.vocabulary.extents[place], threads as usize, &self.stop)?;
        }
        Ok(Output::Trained(self.output.write(&trainer.finish()?)?))
    }

    /// A checkpoint that is lost only means starting over.
    fn saved_training(&self) -> Result<Option<Training>> {
        match serde_json::from_str::<Blob>(&self.advance.checkpoint).map(|blob| self.input.read(&blob)) {
            Err(_) | Ok(Err(Failure::Lost(_))) => Ok(None),
            Ok(outcome) => outcome.map(Some),
        }
    }

    /// A coordinator that is away holds up a checkpoint, but not the training.
    fn report(&self, progress: f64, checkpoint: String) -> Result<()> {
        let (request, blobs) =
            (AdvanceRequest { progress, checkpoint, ..self.advance.clone() }, self.input.blobs.clone());
        let is_checkpoint = !request.checkpoint.is_empty();
        let call = async move {
            let request = &request;
            let sent = blobs.calls.call(|link| async move { link.jobs().advance(request.clone()).await }).await;
            sent.map(drop).map_err(|status| Failure::Other(describe(&status)))
        };
        if is_checkpoint {
            return self.input.wait(call);
        }
        self.input.runtime.spawn(async { tokio::time::timeout(REPORT_INTERVAL, call).await });
        Ok(())
    }

    pub(super) fn reduce(&mut self, vocabulary: &Blob, stripes: &[Blob], rows: u64, svd: Svd) -> Result<Output> {
        let axes =
            Axes::stripe(&self.input.read(vocabulary)?, svd.space.dimensionality, Stripe { rows, first: 0, of: 1 });
        let most = Svd::MOST_ITERATIONS;
        #[cfg(feature = "drills")]
        let most = crate::drills::svd_iterations().unwrap_or(most);
        let (factors, has_converged) = svd.factorise_within(&axes, &self.input.stripes(stripes)?, &self.stop, most)?;
        if !has_converged {
            self.warn(format!(
                "svd = {} had not converged after {most} iterations, so its last dimensions are inexact; see whether \
                 another seed gives the same scores",
                svd.rank
            ));
        }
        let rank = factors.singular_values().len();
        if rank < svd.rank as usize {
            self.warn(format!("the space has rank {rank}, so svd = {} gives only that many dimensions", svd.rank));
        }
        Ok(Output::Factors(self.output.write(&factors)?))
    }

    pub(super) fn gather(&mut self, gathering: &Gathering<Blob>) -> Result<Output> {
        let input = &self.input;
        let vectors = match gathering {
            Gathering::File { file, datasets } => {
                let [words, _] = self.needed_words(datasets)?;
                let loaded = Vectors::read_for(input.stream(file), &words).map_err(|error| input.cause(error))?;
                self.success.warnings = loaded.warnings;
                loaded.vectors
            }
            Gathering::Trained { model, axes } => input.read::<Vectors>(model)?.within(&input.read(axes)?),
            Gathering::Projected { factors, axes, counts } => {
                input.read::<Factors>(factors)?.project(&input.read(axes)?, &input.read(counts)?)?
            }
        };
        Ok(Output::Vectors(self.output.write(&vectors)?))
    }
}
