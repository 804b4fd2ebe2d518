use tokio::sync::watch;

/// A number that changes whenever something has happened.
pub(crate) struct Epoch(watch::Sender<u64>);

impl Default for Epoch {
    /// Starts anywhere, so that one coordinator's epoch is not taken for another's.
    fn default() -> Self {
        Self(watch::Sender::new(rand::random()))
    }
}

impl Epoch {
    pub fn now(&self) -> u64 {
        *self.0.borrow()
    }

    pub fn raise(&self) {
        self.0.send_modify(|epoch| *epoch = epoch.wrapping_add(1));
    }

    pub async fn after(&self, seen: u64) {
        drop(self.0.subscribe().wait_for(|&epoch| epoch != seen).await);
    }
}
