//! Keeps a SQLite file to one host at a time. Locks and shared memory do not reliably reach across a network.
//!
//! Each process that may write keeps a note in the folder `DATABASE-hosts`, and renews it while it lives.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tokio::task::JoinHandle;

use crate::{Error, Result};

const RENEWAL: Duration = Duration::from_secs(10);
/// A note that has not been renewed for so long is a dead process's.
const EXPIRY: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Host {
    name: String,
    /// Containers on one machine have names of their own, but share its kernel, and so its locks.
    kernel: String,
    is_over_network: bool,
}

impl Host {
    fn this(is_over_network: bool) -> Self {
        let kernel = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
        Self { name, kernel, is_over_network }
    }

    fn shares_locks_with(&self, other: &Self) -> bool {
        self.name == other.name || self.kernel == other.kernel && !self.is_over_network && !other.is_over_network
    }
}

/// This process's note. It goes when this value does.
pub(super) struct Presence {
    note: PathBuf,
    renewing: JoinHandle<()>,
}

fn write_note(note: &Path, text: &str) -> io::Result<()> {
    let folder = note.parent().unwrap_or(note);
    let write = || {
        // Whoever may write beside the database must be able to add a note, and to read the others.
        if std::fs::create_dir(folder).is_ok() {
            let _where_modes_are_kept = std::fs::set_permissions(folder, folder.join("..").metadata()?.permissions());
        }
        std::fs::write(note, text)?;
        let _where_modes_are_kept = std::fs::set_permissions(note, Permissions::from_mode(0o644));
        Ok(())
    };
    // A process that leaves removes the folder if that is empty, perhaps between these two steps.
    write().or_else(|_: io::Error| write()).or_else(|_| write())
}

impl Presence {
    /// The note is written before the others are read, so of two hosts that start together, at most one gets in.
    pub fn announce(database: &Path, is_over_network: bool) -> Result<Self> {
        let (host, folder) = (Host::this(is_over_network), sibling(database, "-hosts"));
        let note = folder.join(format!("{:016x}", rand::random::<u64>()));
        let (path, text) = (note.clone(), serde_json::to_string(&host).unwrap_or_default());
        let setup = |error| Error::Setup(format!("{}: {error}", folder.display()));
        match write_note(&path, &text) {
            Ok(()) => {}
            // On a full disk of its own host, a store can still be read.
            Err(_) if !is_over_network => {}
            Err(error) => return Err(setup(error)),
        }
        let renewing = tokio::spawn(async move {
            loop {
                tokio::time::sleep(RENEWAL).await;
                let (path, text) = (path.clone(), text.clone());
                let _next_time = tokio::task::spawn_blocking(move || write_note(&path, &text)).await;
            }
        });
        let presence = Self { note, renewing };
        // Both times are then the file server's, however the hosts' clocks are set.
        let now = presence.note.metadata().and_then(|about| about.modified()).unwrap_or_else(|_| SystemTime::now());
        match live_hosts(&folder, now).into_iter().find(|other| !host.shares_locks_with(other)) {
            None => Ok(presence),
            Some(Host { name, .. }) => Err(Error::Setup(format!(
                "{} is in use on the host {name}, and SQLite is safe on one host at a time. Run this command there; \
                 or start `semsweep coordinator` there and use --coordinator here; or move to Postgres with \
                 `semsweep copy`. If {name} has died, try again in a minute",
                database.display()
            ))),
        }
    }

    pub fn withdraw(&self) {
        self.renewing.abort();
        let _already_gone = std::fs::remove_file(&self.note);
        let _others_are_left = self.note.parent().map(std::fs::remove_dir);
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// Also removes the notes of the dead.
fn live_hosts(folder: &Path, now: SystemTime) -> Vec<Host> {
    let mut hosts = Vec::new();
    for note in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        // Opening a file makes NFS ask the server, where its remembered time may be a minute old.
        let Ok(file) = std::fs::File::open(note.path()) else { continue };
        let renewed = file.metadata().and_then(|about| about.modified()).unwrap_or(now);
        if now.duration_since(renewed).is_ok_and(|age| age > EXPIRY) {
            let _not_ours_to_remove = std::fs::remove_file(note.path());
        } else if let Ok(host) = serde_json::from_reader(io::BufReader::new(file)) {
            hosts.push(host);
        }
    }
    hosts
}

pub(super) fn sibling(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
