//! What a worker does for one attempt. Its calls come from the job's threads, which may block.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use semsweep_jobs::blob::{Blob, PIECE_BYTES, Piece};
use semsweep_jobs::json::to_json;
use semsweep_jobs::{Failure, PieceSource, Services};
use semsweep_proto::{AdvanceRequest, describe};
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::blobs::Blobs;
use crate::share::Share;

/// How much of a job's output may wait to be sent before the job does.
const UNSENT_BYTES: usize = 2 * PIECE_BYTES;
/// A coordinator that is away holds up a checkpoint, but not a job that only says how far it is.
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);

/// How long a job that has been stopped keeps its threads to store its checkpoint.
const LAST_SAVING: Duration = Duration::from_secs(300);

type Stopper = Box<dyn FnOnce() + Send>;

/// A piece's hash and bytes, with its share of the room for unsent bytes.
type Unsent = ((String, Bytes), Option<OwnedSemaphorePermit>);

/// Pieces that are written while others are being sent go together next.
#[derive(Default)]
struct Outbox {
    waiting: Mutex<Vec<Unsent>>,
    sending: tokio::sync::Mutex<()>,
}

impl Outbox {
    async fn send(&self, blobs: &Blobs) -> Result<(), Failure> {
        let _turn = self.sending.lock().await;
        let waiting = std::mem::take(&mut *self.waiting.lock().unwrap_or_else(PoisonError::into_inner));
        let (pieces, _room): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
        blobs.put(pieces).await
    }
}

pub(crate) struct AttemptServices {
    blobs: Arc<Blobs>,
    share: Share,
    cancel: CancellationToken,
    /// Names this attempt, and holds the checkpoint that an earlier one left.
    attempt: AdvanceRequest,
    runtime: Handle,
    room: Arc<Semaphore>,
    outbox: Arc<Outbox>,
    uploads: Mutex<JoinSet<Result<(), Failure>>>,
    /// Dropped with the attempt, which ends them.
    fetches: Mutex<JoinSet<()>>,
    stoppers: Mutex<Vec<Stopper>>,
    log: Mutex<String>,
}

impl AttemptServices {
    pub fn new(blobs: Arc<Blobs>, share: Share, cancel: CancellationToken, attempt: AdvanceRequest) -> Self {
        let (runtime, room) = (Handle::current(), Arc::new(Semaphore::new(UNSENT_BYTES)));
        Self {
            blobs,
            share,
            cancel,
            attempt,
            runtime,
            room,
            outbox: Arc::default(),
            uploads: Mutex::default(),
            fetches: Mutex::default(),
            stoppers: Mutex::default(),
            log: Mutex::default(),
        }
    }

    fn wait<T>(&self, future: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        self.runtime.block_on(self.cancel.run_until_cancelled(future)).unwrap_or(Err(Failure::Stopped))
    }

    /// Returns when all that was written is durable.
    pub async fn flush(&self) -> Result<(), Failure> {
        let mut uploads = std::mem::take(&mut *self.uploads.lock().unwrap_or_else(PoisonError::into_inner));
        while !uploads.is_empty() {
            let upload =
                self.cancel.run_until_cancelled(uploads.join_next()).await.flatten().ok_or(Failure::Stopped)?;
            upload.map_err(|error| Failure::Other(error.to_string()))??;
        }
        Ok(())
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Passes a cancellation on to the job.
    pub fn stop(&self) {
        let stoppers = std::mem::take(&mut *self.stoppers.lock().unwrap_or_else(PoisonError::into_inner));
        stoppers.into_iter().for_each(|stop| stop());
    }

    fn advance(&self, progress: f64, checkpoint: String) -> impl Future<Output = Result<(), Failure>> + use<> {
        let (request, blobs) =
            (AdvanceRequest { progress, checkpoint, log: self.log(), ..self.attempt.clone() }, self.blobs.clone());
        async move {
            let request = &request;
            let sent = blobs.calls.call(|link| async move { link.jobs().advance(request.clone()).await }).await;
            sent.map(drop).map_err(|status| Failure::Other(describe(&status)))
        }
    }
}

impl PieceSource for AttemptServices {
    fn piece(&self, piece: Piece) -> Result<Vec<u8>, Failure> {
        self.wait(self.blobs.piece(piece))
    }

    fn announce(&self, pieces: Vec<Piece>) {
        let pieces = self.blobs.worth_fetching(pieces);
        if !pieces.is_empty() {
            let mut fetches = self.fetches.lock().unwrap_or_else(PoisonError::into_inner);
            while fetches.try_join_next().is_some() {}
            fetches.spawn_on(self.blobs.clone().fetch_ahead(pieces).in_current_span(), &self.runtime);
        }
    }

    fn is_stopped(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

impl Services for AttemptServices {
    fn write(&self, bytes: Vec<u8>) -> Result<Blob, Failure> {
        let (bytes, mut blob) = (Bytes::from(bytes), Blob::default());
        for data in bytes.chunks(PIECE_BYTES).map(|data| bytes.slice_ref(data)) {
            let (piece, blobs) = (Piece::of(&data), self.blobs.clone());
            if let Some(cache) = &blobs.cache {
                cache.write(piece.hash, &data);
            }
            let room = self.wait(async { Ok(self.room.clone().acquire_many_owned(piece.size).await) })?;
            let (outbox, waiting) = (self.outbox.clone(), ((piece.hash.to_string(), data), room.ok()));
            outbox.waiting.lock().unwrap_or_else(PoisonError::into_inner).push(waiting);
            let upload = async move { outbox.send(&blobs).await };
            self.uploads
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .spawn_on(upload.in_current_span(), &self.runtime);
            blob.0.push(piece);
        }
        Ok(blob)
    }

    fn report(&self, progress: f64) {
        let call = self.advance(progress, String::new());
        self.runtime.spawn(async { tokio::time::timeout(REPORT_TIMEOUT, call).await });
    }

    fn save(&self, progress: f64, checkpoint: &Blob) -> Result<(), Failure> {
        self.wait(self.flush())?;
        self.wait(self.advance(progress, to_json(checkpoint)))
    }

    fn save_last(&self, checkpoint: Option<Vec<u8>>) -> Result<(), Failure> {
        let (blob, bytes) = checkpoint.map(|bytes| (Blob::of(&bytes), Bytes::from(bytes))).unzip();
        let save = async {
            for (bytes, blob) in bytes.iter().zip(&blob) {
                let pieces = bytes.chunks(PIECE_BYTES).zip(&blob.0);
                self.blobs
                    .put(pieces.map(|(data, piece)| (piece.hash.to_string(), bytes.slice_ref(data))).collect())
                    .await?;
            }
            self.advance(0.0, blob.as_ref().map(to_json).unwrap_or_default()).await
        };
        let _in_runtime = self.runtime.enter();
        match self.runtime.block_on(tokio::time::timeout(LAST_SAVING, save)) {
            // A job that has been taken back can store nothing, and that is no fault of its own.
            Ok(Err(failure)) if !self.is_stopped() => Err(failure),
            _ => Ok(()),
        }
    }

    fn keep_log(&self, text: String) {
        *self.log.lock().unwrap_or_else(PoisonError::into_inner) = text;
    }

    fn checkpoint(&self) -> Option<Blob> {
        serde_json::from_str(&self.attempt.checkpoint).ok()
    }

    fn take_idle_threads(&self) -> u32 {
        self.share.take_idle_threads()
    }

    fn ask_for_memory(&self, bytes: u64) -> bool {
        self.share.grow(bytes)
    }

    fn on_stop(&self, stop: Stopper) {
        self.stoppers.lock().unwrap_or_else(PoisonError::into_inner).push(stop);
        if self.cancel.is_cancelled() {
            self.stop();
        }
    }
}
