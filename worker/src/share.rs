//! A running job's threads and memory, of which it can ask for more.

use std::sync::Arc;

use semsweep_grid::memory::BASE;
use semsweep_proto::Attempt;
use semsweep_semantics::Room;
use tokio::sync::watch;

use crate::held::Held;

#[derive(Clone)]
pub(crate) struct Share {
    pub held: Arc<watch::Sender<Held>>,
    pub attempt: Attempt,
}

impl Share {
    /// Without waking those who wait for room, as nothing here frees any.
    fn change<T: Default>(&self, change: impl FnOnce(&mut Held) -> T) -> T {
        let mut answer = T::default();
        self.held.send_if_modified(|held| {
            answer = change(held);
            false
        });
        answer
    }

    /// Adds the worker's idle threads to the job's, and gives how many it then has.
    pub fn take_idle_threads(&self) -> u32 {
        self.change(|held| held.add_idle_threads(self.attempt))
    }

    pub fn room(&self) -> Room {
        let share = self.clone();
        Room::new(move |bytes| share.change(|held| held.grow(share.attempt, bytes))).beside(BASE)
    }

    /// The memory that the job needs, if it was stopped for want of it.
    pub fn need(&self) -> Option<u64> {
        self.held.borrow().need(self.attempt)
    }
}
