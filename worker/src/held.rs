//! The jobs that a worker holds, and the threads and memory that they leave free.

use foldhash::HashMap;
use semsweep_proto::{Attempt, Holding};
use tokio_util::sync::CancellationToken;

/// Jobs whose results are on their way hold no thread. This bounds how many pile up while a coordinator is away.
const JOBS_A_THREAD: usize = 4;

pub(crate) struct Held {
    threads: u32,
    memory: u64,
    jobs: HashMap<Attempt, HeldJob>,
    claims_begun: u64,
    /// No job can still arrive from the claims up to this one.
    claims_ended: u64,
}

pub(crate) struct HeldJob {
    pub threads: u32,
    pub memory: u64,
    pub alone: bool,
    pub cancel: CancellationToken,
}

impl Held {
    pub fn new(threads: u32, memory: u64) -> Self {
        Self { threads, memory, jobs: HashMap::default(), claims_begun: 0, claims_ended: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    pub fn is_computing(&self) -> bool {
        self.free_threads() < self.threads
    }

    pub fn free_threads(&self) -> u32 {
        self.threads.saturating_sub(self.jobs.values().map(|job| job.threads).sum())
    }

    pub fn free_memory(&self) -> u64 {
        self.memory.saturating_sub(self.jobs.values().map(|job| job.memory).sum())
    }

    pub fn room_for_jobs(&self) -> u32 {
        let places = (JOBS_A_THREAD * self.threads as usize).saturating_sub(self.jobs.len());
        if self.jobs.values().any(|job| job.alone) { 0 } else { self.free_threads().min(places as u32) }
    }

    pub fn holding(&self) -> Holding {
        Holding {
            round: self.claims_ended,
            attempts: self.jobs.keys().copied().collect(),
            threads_in_use: self.threads - self.free_threads(),
        }
    }

    /// Gives up on any claim that is still open.
    pub fn begin_claim(&mut self) -> Holding {
        self.claims_ended = self.claims_begun;
        self.claims_begun += 1;
        self.holding()
    }

    pub fn end_claim(&mut self, jobs: impl IntoIterator<Item = (Attempt, HeldJob)>) {
        self.jobs.extend(jobs);
        self.claims_ended = self.claims_begun;
    }

    /// Gives a job the threads that no claim has found work for, and says how many it then has.
    pub fn add_idle_threads(&mut self, attempt: Attempt) -> u32 {
        let idle = if self.claims_ended == self.claims_begun { self.free_threads() } else { 0 };
        self.jobs.get_mut(&attempt).map_or(1, |job| {
            job.threads += idle;
            job.threads
        })
    }

    pub fn free_resources(&mut self, attempt: Attempt) {
        self.jobs.entry(attempt).and_modify(|job| (job.threads, job.memory) = (0, 0));
    }

    pub fn remove(&mut self, attempt: Attempt) {
        self.jobs.remove(&attempt);
    }

    pub fn revoke(&self, attempt: Attempt) {
        self.jobs.get(&attempt).iter().for_each(|job| job.cancel.cancel());
    }
}

/// Each job gets one thread, and those that can use more share the rest.
pub(crate) fn share_threads(free: u32, is_parallel: &[bool]) -> Vec<u32> {
    let mut spare = free.saturating_sub(is_parallel.len() as u32);
    let mut takers = is_parallel.iter().filter(|&&is_parallel| is_parallel).count() as u32;
    let share = |&is_parallel: &bool| {
        let extra = if is_parallel { spare.div_ceil(takers) } else { 0 };
        (spare, takers) = (spare - extra, takers - u32::from(is_parallel));
        1 + extra
    };
    is_parallel.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::share_threads;

    #[test]
    fn spare_threads_go_to_the_jobs_that_can_use_them() {
        assert_eq!(share_threads(8, &[false, true, true]), [1, 4, 3]);
        assert_eq!(share_threads(8, &[false]), [1]);
        assert_eq!(share_threads(2, &[true, true]), [1, 1]);
    }
}
