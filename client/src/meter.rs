use std::sync::Arc;

/// Is told how far a long step has come: so much of a total.
#[derive(Clone)]
pub struct Meter(Arc<dyn Fn(u64, u64) + Send + Sync>);

impl Meter {
    pub fn new(show: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self(Arc::new(show))
    }

    pub fn unseen() -> Self {
        Self::new(|_, _| {})
    }

    pub(crate) fn show(&self, done: u64, total: u64) {
        self.0(done, total);
    }
}
