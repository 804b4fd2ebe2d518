//! The limits that the system sets on this process.

use anyhow::{Result, anyhow, ensure};
use bytesize::ByteSize;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use crate::logging;

/// A store's connections, the runtime and a few pieces on their way need about this many.
const FEWEST_OPEN_FILES: u64 = 48;
/// Each worker has two connections. With this many, a server holds two thousand of them.
const SERVER_OPEN_FILES: u64 = 4096;
const FILES_FOR_ITSELF: u64 = 100;
/// macOS refuses a limit above this, whatever its hard limit says.
const PORTABLE_OPEN_FILES: u64 = 10_240;

/// Raises the limit on open files as far as this user may. The usual 1,024 end at about 500 workers.
pub fn raise_open_files(is_server: bool) -> Result<()> {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let raise = |to| setrlimit(Resource::Nofile, Rlimit { current: to, maximum });
    if raise(maximum).is_err() && current.is_some_and(|current| current < PORTABLE_OPEN_FILES) {
        let _it_stays_as_it_is = raise(Some(PORTABLE_OPEN_FILES));
    }
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    ensure!(
        limit >= FEWEST_OPEN_FILES,
        "too many open files: this process may have only {limit} (`ulimit -n`), and needs {FEWEST_OPEN_FILES}"
    );
    if is_server && limit < SERVER_OPEN_FILES {
        logging::warn(&format!(
            "this process may have only {limit} open files and cannot raise that, which is enough for about {} workers. \
             Raise the hard limit (`ulimit -Hn`, or LimitNOFILE in a systemd unit)",
            limit.saturating_sub(FILES_FOR_ITSELF) / 2
        ));
    }
    Ok(())
}

/// Gives its error when a write goes past the limit on a file's size. Without this, the system would end the process
/// without a word.
pub fn file_too_large() -> Result<impl Future<Output = anyhow::Error>> {
    let mut signals = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
    Ok(async move {
        signals.recv().await;
        let limit = ByteSize(getrlimit(Resource::Fsize).current.unwrap_or(0));
        anyhow!(
            "a file has reached the limit of {limit} on its size (`ulimit -f`). Raise that; all that is finished is kept"
        )
    })
}
