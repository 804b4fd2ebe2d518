use std::time::{Duration, Instant};

/// Only there to catch a hang.
const DEADLINE: Duration = Duration::from_secs(240);

/// Waits for something that another process brings about.
#[track_caller]
pub fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
