//! One round of [waking](super::waking) workers.

use tokio::sync::Mutex;
use tokio::time::Instant;

/// Workers queue for it, so the one that has waited longest is woken first.
#[derive(Default)]
pub(super) struct Waking(pub Mutex<Option<Round>>);

#[derive(Clone, Copy)]
pub(super) struct Round {
    pub epoch: u64,
    pub ready: u32,
    pub size: u32,
    pub left: u32,
    pub ends: Instant,
}
