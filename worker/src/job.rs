//! One attempt at one job, on a thread pool of its own, so that no job waits for another's threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use semsweep_grid::work::Work;
use semsweep_proto::report::Outcome;
use semsweep_proto::{AdvanceRequest, Assignment, Fault, Success};
use semsweep_semantics::Stop;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use crate::execute::Context;
use crate::failure::{Failure, Result};
use crate::share::Share;
use crate::writer::Writer;
use crate::{Blobs, Reader};

pub(crate) struct Job {
    pub assignment: Assignment,
    pub work: semsweep_grid::Result<Work>,
    pub threads: u32,
    pub cancel: CancellationToken,
    pub worker: String,
    pub share: Share,
}

impl Job {
    /// `None` if the job was stopped. `computed` is called when it needs its threads and memory no longer.
    pub async fn run(self, blobs: Arc<Blobs>, computed: impl FnOnce()) -> Option<Outcome> {
        #[cfg(feature = "drills")]
        if let Ok(work) = &self.work
            && let Some(outcome) = crate::drills::replay(work).await
        {
            computed();
            return Some(outcome);
        }
        let (start, about) = (Instant::now(), format!("{} {}", self.assignment.stage, self.assignment.label));
        tracing::debug!(threads = self.threads, "started {about}");
        let share = self.share.clone();
        let outcome = self.compute(blobs, about.clone()).await;
        computed();
        let outcome = async {
            let mut context = outcome?;
            context.output.flush().await.map(|()| context.success)
        }
        .await;
        match outcome {
            Ok(success) => {
                tracing::info!("finished {about} in {:.2} s", start.elapsed().as_secs_f64());
                Some(Outcome::Success(success))
            }
            Err(Failure::Stopped) if let Some(need) = share.need() => {
                tracing::info!("handed back {about}, which needs {} of memory", bytesize::ByteSize(need));
                Some(Outcome::NeedsMemory(need))
            }
            Err(Failure::Stopped) => {
                tracing::info!("stopped {about}");
                None
            }
            Err(failure) => {
                tracing::warn!("{}", semsweep_grid::Error::within(about, &failure));
                Some(match failure {
                    Failure::Lost(hash) => Outcome::LostInput(hash.to_string()),
                    _ => Outcome::Fault(Fault {
                        permanent: matches!(failure, Failure::Input(_)),
                        message: failure.to_string(),
                    }),
                })
            }
        }
    }

    #[cfg_attr(not(feature = "drills"), expect(unused_variables))]
    async fn compute(self, blobs: Arc<Blobs>, about: String) -> Result<Context> {
        let other = |error: &dyn std::error::Error| Failure::Other(error.to_string());
        let release = env!("CARGO_PKG_VERSION");
        let not_understood = |error| {
            Failure::Other(format!("semsweep {release} does not understand this job ({error}); upgrade the worker"))
        };
        let work = self.work.map_err(not_understood)?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads as usize)
            .build()
            .map_err(|error| other(&error))?;
        let (input, stop, Assignment { attempt, checkpoint, .. }) =
            (Reader::new(blobs, self.cancel.clone()), Stop::default(), self.assignment);
        let mut context = Context {
            output: Writer::new(input.clone()),
            input,
            stop: stop.clone(),
            success: Success::default(),
            advance: AdvanceRequest { worker: self.worker, attempt, progress: 0.0, checkpoint },
            share: self.share,
        };
        let ((sender, mut receiver), span) = (oneshot::channel(), tracing::Span::current());
        pool.spawn(move || {
            let _in_span = span.enter();
            let success = catch_unwind(AssertUnwindSafe(|| {
                #[cfg(feature = "drills")]
                crate::drills::misbehave(&about, &context.stop)?;
                context.execute(&work)
            }));
            let success = success.unwrap_or_else(|panic| {
                let message =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Err(Failure::Other(format!("the job panicked: {}", message.unwrap_or("no message"))))
            });
            let _worker_has_stopped = sender.send(success.map(|()| context));
        });
        let outcome = match self.cancel.run_until_cancelled(&mut receiver).await {
            Some(outcome) => outcome,
            None => {
                stop.request();
                receiver.await
            }
        };
        outcome.map_err(|error| other(&error))?
    }
}
