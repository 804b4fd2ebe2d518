//! Cross-validations in the background. Each works out every item again, so they take turns.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lru::LruCache;
use maud::Markup;
use semsweep_client::Meter;

use super::compute::compute;

const KEPT: NonZeroUsize = NonZeroUsize::MIN.saturating_add(31);

pub struct Validation {
    percent: Arc<AtomicU64>,
    pub outcome: OnceLock<Result<Markup, String>>,
}

impl Validation {
    pub fn percent(&self) -> u64 {
        self.percent.load(Ordering::Relaxed)
    }
}

pub struct Validations {
    by_question: Mutex<LruCache<String, Arc<Validation>>>,
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Default for Validations {
    fn default() -> Self {
        Self { by_question: Mutex::new(LruCache::new(KEPT)), turn: Arc::default() }
    }
}

impl Validations {
    pub fn get(&self, question: &str) -> Option<Arc<Validation>> {
        self.by_question.lock().unwrap_or_else(PoisonError::into_inner).get(question).cloned()
    }

    pub fn start(&self, question: String, work: impl AsyncFnOnce(Meter) -> anyhow::Result<Markup> + Send + 'static) {
        let mut known = self.by_question.lock().unwrap_or_else(PoisonError::into_inner);
        if known.get(&question).is_some_and(|validation| validation.outcome.get().is_none()) {
            return;
        }
        let validation = Arc::new(Validation { percent: Arc::default(), outcome: OnceLock::new() });
        let (turn, waiting) = (self.turn.clone(), Arc::downgrade(&validation));
        known.put(question, validation);
        tokio::spawn(async move {
            let _turn = turn.lock().await;
            // One that was pushed out while it waited is not worked out, which bounds the queue.
            let Some(validation) = waiting.upgrade() else { return };
            let percent = validation.percent.clone();
            let progress = Meter::new(move |done, total| percent.store(100 * done / total.max(1), Ordering::Relaxed));
            let outcome = compute(async move || work(progress).await).await.unwrap_or_else(|error| Err(error.into()));
            validation.outcome.get_or_init(|| outcome.map_err(|error| semsweep_client::describe(&error)));
        });
    }
}
