//! Answers that may take long, as they work out every item again. They are found one at a time, and kept.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use maud::{Markup, html};
use semsweep_client::Meter;
use tokio::sync::SetOnce;

use super::compute::compute;

const KEPT: NonZeroUsize = NonZeroUsize::MIN.saturating_add(31);

pub struct Answer<T> {
    percent: Arc<AtomicU64>,
    pub outcome: SetOnce<Result<T, String>>,
}

impl<T> Answer<T> {
    pub fn progress(&self) -> Markup {
        let percent = self.percent.load(Ordering::Relaxed);
        html! { p { "Working out each item's similarity: " progress value=(percent) max="100" aria-label="models" {} } }
    }
}

pub struct Background<T> {
    by_question: Mutex<LruCache<String, Arc<Answer<T>>>>,
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { by_question: Mutex::new(LruCache::new(KEPT)), turn: Arc::default() }
    }
}

impl<T: Send + Sync + 'static> Background<T> {
    pub fn get(&self, question: &str) -> Option<Arc<Answer<T>>> {
        self.by_question.lock().unwrap_or_else(PoisonError::into_inner).get(question).cloned()
    }

    /// So that a question that ended in an error is tried again.
    pub fn forget(&self, question: &str) {
        self.by_question.lock().unwrap_or_else(PoisonError::into_inner).pop(question);
    }

    /// Does the work unless the question has been asked before.
    pub fn ask(
        &self,
        question: String,
        work: impl AsyncFnOnce(Meter) -> anyhow::Result<T> + Send + 'static,
    ) -> Arc<Answer<T>> {
        let mut known = self.by_question.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = known.get(&question) {
            return answer.clone();
        }
        let answer = Arc::new(Answer { percent: Arc::default(), outcome: SetOnce::new() });
        let (turn, waiting) = (self.turn.clone(), Arc::downgrade(&answer));
        known.put(question, answer.clone());
        tokio::spawn(async move {
            let _turn = turn.lock().await;
            // One that was pushed out while it waited is not worked out, which bounds the queue.
            let Some(answer) = waiting.upgrade() else { return };
            let percent = answer.percent.clone();
            let progress = Meter::new(move |done, total| percent.store(100 * done / total.max(1), Ordering::Relaxed));
            let outcome = compute(async move || work(progress).await).await.unwrap_or_else(|error| Err(error.into()));
            let _set_only_here = answer.outcome.set(outcome.map_err(|error| semsweep_client::describe(&error)));
        });
        answer
    }
}
