use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use semsweep_migrations::Dialect;
use semsweep_proto::explain_tls;
use url::Url;

use crate::{Error, Result};

/// Where a store's database is. Shown without its password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl FromStr for Location {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once("://") {
            None if text.is_empty() => Err(Error::Invalid("the database's path is empty".into())),
            // Such a name would put the password into messages and into a new file's name.
            None if text.contains("password=") || text.starts_with("postgres") && text.contains(':') => {
                Err(Error::Invalid("a Postgres database is written as postgres://user@host:port/name".into()))
            }
            None => Ok(Self::Sqlite(text.into())),
            Some(("postgres" | "postgresql", _)) => Url::parse(text).map(Self::Postgres).map_err(|error| {
                Error::Invalid(format!(
                    "the database's URL is not valid ({error}); write postgres://user@host:port/name"
                ))
            }),
            Some((scheme, _)) => {
                Err(Error::Invalid(format!("a database is a file's path or postgres://…, not {scheme}://…")))
            }
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => {
                let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
                write!(f, "postgres://{}{port}{}", url.host_str().unwrap_or_default(), url.path())
            }
        }
    }
}

impl Location {
    pub(crate) fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres(_) => Dialect::Postgres,
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Sqlite(path) => Some(path),
            Self::Postgres(_) => None,
        }
    }

    pub(super) fn url(&self) -> Result<String> {
        match self {
            Self::Sqlite(path) => {
                let url = std::path::absolute(path).ok().and_then(|path| Url::from_file_path(path).ok());
                let url = url.ok_or_else(|| Error::Invalid(format!("{self} is not a file's path")))?;
                Ok(format!("sqlite://{}?mode=rwc", url.path()))
            }
            Self::Postgres(url) => Ok(url.to_string()),
        }
    }

    /// Tells a fault that may pass from one that will not, and names the database.
    pub(super) fn fault(&self, error: &sqlx::Error) -> Error {
        use sqlx::Error as Sqlx;
        let message = |cause: &dyn fmt::Display| {
            format!("the database {self}: {}", explain_tls(&cause.to_string(), "sslrootcert=FILE in its URL"))
        };
        let Sqlx::Database(error) = error else {
            return match error {
                Sqlx::PoolTimedOut => Error::Unavailable(message(&"it cannot be reached, or is busy")),
                Sqlx::Io(_) | Sqlx::Protocol(_) | Sqlx::PoolClosed | Sqlx::WorkerCrashed => {
                    Error::Unavailable(message(error))
                }
                _ => Error::Internal(message(error)),
            };
        };
        let code = error.code().unwrap_or_default();
        let may_pass = match self {
            // Busy, locked, out of memory, an I/O error, a full disk, a race for the write-ahead log.
            Self::Sqlite(_) => code.parse::<u32>().is_ok_and(|code| matches!(code & 0xff, 5 | 6 | 7 | 10 | 13 | 15)),
            // The connection, the transaction's state, a deadlock, resources, a lock, a shutdown, an I/O error.
            Self::Postgres(_) => ["08", "25", "40", "53", "55", "57", "58"].iter().any(|class| code.starts_with(class)),
        };
        if may_pass {
            Error::Unavailable(message(&error.message()))
        } else {
            Error::Internal(message(&error.message()))
        }
    }
}
