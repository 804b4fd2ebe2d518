//! Trains skip-gram with negative sampling. It saves its state now and then, and another worker can go on from there.

use std::time::{Duration, Instant};

use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Failure, Gives, Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::dense::{Sgns, Trainer, Training};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result};
use crate::memory;
use crate::text::{StoredText, Text};

const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const SAVE_INTERVAL: Duration = Duration::from_secs(60);
/// A large model is saved less often, so that saving stays a small share of the time.
const WORK_PER_SAVING: u32 = 20;

#[derive(Serialize, Deserialize)]
pub struct Train {
    pub text: Text,
    pub sgns: Sgns,
    /// How many trainings like this one were lost.
    pub generation: u32,
}

#[derive(Serialize, Deserialize)]
pub struct TrainWork {
    pub text: StoredText,
    pub sgns: Sgns,
}

impl JobKind for Train {
    const NAME: &str = "train";
    const STAGE: Stage = Stage::new("train", 1, Gives::Unrepeatable);
    type Work = TrainWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.text.jobs()
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<TrainWork>> {
        Some(Resolution::Ready(TrainWork { text: self.text.stored(outputs)?, sgns: self.sgns }))
    }
}

impl Work for TrainWork {
    const NAME: &str = "train";
    type Error = Fault;

    fn needs(&self) -> Needs {
        // The share of terms that occur n times or more falls a little more slowly than 1 / n (Zipf's law).
        let rows = self.text.vocabulary.terms as f64 / (self.sgns.min_count as f64).powf(0.7);
        // Two matrices, and their bytes while the state is saved.
        let matrices = rows * (20.0 * f64::from(self.sgns.dimensionality) + 300.0);
        memory::any_threads(self.text.reading_memory().saturating_add(matrices as u64))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let (text, stop) = (&self.text, host.stop());
        let vocabulary = host.input.read(&text.vocabulary.blob)?;
        let mut trainer = Trainer::new(&vocabulary, self.sgns, saved_training(host)?)?;
        if trainer.progress() > 0.0 {
            tracing::info!("going on from {:.0}%", 100.0 * trainer.progress());
        }
        let (mut next_report, mut next_save) = (Instant::now(), save_time(Duration::ZERO));
        while let Some(place) = trainer.next_chunk(text.chunks.len()) {
            let start = Instant::now();
            if start >= next_save {
                host.worker.save(trainer.progress(), &host.write(trainer.state())?)?;
                next_save = save_time(start.elapsed());
            } else if start >= next_report {
                host.worker.report(trainer.progress());
                next_report = start + REPORT_INTERVAL;
            }
            #[cfg(feature = "drills")]
            semsweep_jobs::drills::misbehave(&format!("at {:.1}", trainer.progress()), &|| host.input.is_stopped())?;
            let (chunk, threads) = (text.chunks[place].read(&host.input)?, host.worker.take_idle_threads());
            trainer.train(&chunk, text.vocabulary.extents[place], threads as usize, &stop)?;
        }
        Ok(Output::new("trained", &host.write(&trainer.finish()?)?))
    }
}

fn save_time(last_saving: Duration) -> Instant {
    let interval = SAVE_INTERVAL.max(last_saving * WORK_PER_SAVING);
    #[cfg(feature = "drills")]
    let interval = semsweep_jobs::drills::setting("SEMSWEEP_DRILL_SAVE_MS").map_or(interval, Duration::from_millis);
    Instant::now() + interval
}

/// A checkpoint that is lost only means starting over.
fn saved_training(host: &Host) -> Result<Option<Training>> {
    match host.worker.checkpoint().map(|blob| host.input.read(&blob)).transpose() {
        Err(Fault(Failure::Lost(_))) => Ok(None),
        outcome => outcome,
    }
}
