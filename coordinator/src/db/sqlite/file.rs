//! Opening a SQLite file in the way that is safe where it lies.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use backon::{ExponentialBuilder, Retryable};
use rustix::fs::Access as Permission;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tempfile::TempDir;

use super::hosts::{Presence, sibling};
use crate::db::fault;
use crate::{Error, Result};

const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
const HEADER_BYTES: usize = 100;

pub(in crate::db) struct SqliteFile {
    path: PathBuf,
    mode: Mode,
    presence: Option<Presence>,
    /// Holds the file, if that is a temporary copy.
    scratch: Option<TempDir>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// With a write-ahead log, so that readers and the writer do not wait for each other.
    Local,
    /// With a rollback journal, as the log's index is shared memory, which a network file system cannot give.
    Network,
    ReadOnly {
        keeps_log: bool,
    },
}

/// The state of a file that is read without locks. A connection is good for as long as that stays the same.
pub(in crate::db) type Stamp = Option<(SystemTime, u64)>;

#[cfg(target_os = "linux")]
fn is_on_network(folder: &Path) -> bool {
    // As `statfs` names them. FUSE stands for sshfs, GlusterFS and the like.
    const TYPES: [(&str, u32); 13] = [
        ("NFS", 0x6969),
        ("Lustre", 0x0bd0_0bd0),
        ("GPFS", 0x4750_4653),
        ("BeeGFS", 0x1983_0326),
        ("CephFS", 0x00c3_6400),
        ("PanFS", 0xaad7_aaea),
        ("Weka", 0x1803_1977),
        ("CIFS", 0xff53_4d42),
        ("SMB2", 0xfe53_4d42),
        ("AFS", 0x5346_414f),
        ("kAFS", 0x6b41_4653),
        ("9P", 0x0102_1997),
        ("FUSE", 0x6573_5546),
    ];
    rustix::fs::statfs(folder).is_ok_and(|about| TYPES.iter().any(|&(_, number)| about.f_type as u32 == number))
}

#[cfg(not(target_os = "linux"))]
fn is_on_network(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|about| about.f_flags as u32 & MNT_LOCAL == 0)
}

impl SqliteFile {
    /// It is opened for writing if that is wanted and this user may.
    pub fn open(given: &Path, wants_to_write: bool) -> Result<Self> {
        let setup = |why: &dyn std::fmt::Display| Error::Setup(format!("the database {}: {why}", given.display()));
        let path = given.canonicalize().or_else(|_| std::path::absolute(given)).map_err(|error| setup(&error))?;
        let folder = path.parent().unwrap_or(&path);
        if !folder.is_dir() {
            return Err(setup(&format!("there is no folder {}", given.parent().unwrap_or(folder).display())));
        }
        if path.metadata().is_ok_and(|about| (1..HEADER_BYTES as u64).contains(&about.len()) && about.is_file()) {
            return Err(setup(&"the file is not a database, or is cut short; take it from a backup"));
        }
        let may_write = |path: &Path| rustix::fs::access(path, Permission::WRITE_OK).is_ok();
        if wants_to_write && may_write(folder) && (may_write(&path) || !path.exists()) {
            let is_on_network = is_on_network(folder);
            let presence = Some(Presence::announce(&path, is_on_network)?);
            let mode = if is_on_network { Mode::Network } else { Mode::Local };
            return Ok(Self { path, mode, presence, scratch: None });
        }
        let mut header = Vec::new();
        if let Ok(file) = std::fs::File::open(&path) {
            file.take(HEADER_BYTES as u64).read_to_end(&mut header).map_err(|error| setup(&error))?;
        }
        let mode = Mode::ReadOnly { keeps_log: header.get(18) == Some(&2) };
        Ok(Self { path, mode, presence: None, scratch: None })
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.mode, Mode::ReadOnly { .. })
    }

    /// A log that was archived without its index can be read only in a folder where the index can be made again.
    pub fn lacks_log_index(&self) -> bool {
        self.is_read_only() && sibling(&self.path, "-wal").exists() && !sibling(&self.path, "-shm").exists()
    }

    /// While no log lies beside a file that keeps one, nobody is writing. It is then read as it is, since SQLite would
    /// otherwise make a log and an index, and leave them behind as this user's.
    pub fn stamp(&self) -> Stamp {
        if self.mode != (Mode::ReadOnly { keeps_log: true }) || sibling(&self.path, "-wal").exists() {
            return None;
        }
        let about = self.path.metadata().ok()?;
        Some((about.modified().ok()?, about.len()))
    }

    pub async fn connect(&self) -> sqlx::Result<(SqliteConnection, Stamp)> {
        let stamp = self.stamp();
        let options = SqliteConnectOptions::new()
            .filename(&self.path)
            .create_if_missing(!self.is_read_only())
            .read_only(self.is_read_only())
            .immutable(stamp.is_some())
            .busy_timeout(BUSY_TIMEOUT)
            .pragma("synchronous", "FULL")
            .pragma("cache_size", "-32000")
            .disable_statement_logging();
        Ok((options.connect().await?, stamp))
    }

    /// Gives the file the journal that suits its file system. The file remembers it.
    pub async fn choose_journal(&self) -> sqlx::Result<()> {
        let choice = match self.mode {
            Mode::Local => "PRAGMA journal_mode = WAL",
            Mode::Network => "PRAGMA journal_mode = DELETE",
            Mode::ReadOnly { .. } => return Ok(()),
        };
        let choose = async || {
            let (mut connection, _) = self.connect().await?;
            let outcome = sqlx::raw_sql(choice).execute(&mut connection).await;
            connection.close().await.and(outcome.map(drop))
        };
        // SQLite does not wait for the lock that a change of the journal needs.
        let pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(5)).with_jitter();
        let pauses = pauses.with_max_delay(Duration::from_millis(100)).without_max_times();
        let is_busy = |error: &sqlx::Error| fault::code(error).and_then(|code| code.parse::<u32>().ok()) == Some(5);
        choose.retry(pauses.with_total_delay(Some(BUSY_TIMEOUT))).when(is_busy).await
    }

    /// A copy in a temporary folder, which may be written to.
    pub async fn scratch_copy(&self) -> sqlx::Result<Self> {
        let scratch = TempDir::with_prefix("semsweep-")?;
        let path = scratch.path().join("copy.db");
        if self.lacks_log_index() {
            for suffix in ["", "-wal"] {
                let mut copy = std::fs::File::create(sibling(&path, suffix))?;
                std::io::copy(&mut std::fs::File::open(sibling(&self.path, suffix))?, &mut copy)?;
            }
        } else {
            let (mut connection, _) = self.connect().await?;
            sqlx::query("VACUUM INTO $1").bind(path.to_string_lossy()).execute(&mut connection).await?;
            connection.close().await?;
        }
        Ok(Self { path, mode: Mode::Local, presence: None, scratch: Some(scratch) })
    }

    pub fn scratch_folder(&self) -> Option<&Path> {
        self.scratch.as_ref().map(TempDir::path)
    }

    /// The process may end without dropping this value.
    pub fn close(&self) {
        self.presence.iter().for_each(Presence::withdraw);
        let _left_to_the_system = self.scratch_folder().map(std::fs::remove_dir_all);
    }
}
