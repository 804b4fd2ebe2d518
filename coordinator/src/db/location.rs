use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use semsweep_migrations::Dialect;

use super::postgres::PostgresUrl;
use crate::{Error, Result};

/// Where a store's database is. Shown without its password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(PostgresUrl),
}

/// What a command may do to the store that it opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It makes the store if there is none, and must be able to write.
    Create,
    /// It writes if the store lets it.
    Open,
    /// As `Open`, but an empty database on a server is no store either.
    Repair,
    /// It writes nothing, not even a migration.
    Inspect,
    /// As `Open`, but it works on a temporary copy of a SQLite store that it may not write to.
    Scratch,
}

impl FromStr for Location {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Taken for a file's name, libpq's `key=value` form would put a password into messages and onto the disk.
        let is_libpq_pair = |word: &str| ["password=", "host=", "dbname="].iter().any(|key| word.starts_with(key));
        let is_meant_for_postgres = text.split(' ').any(is_libpq_pair)
            || text.contains("password=")
            || text.starts_with("postgres") && text.contains(':');
        match text.split_once("://") {
            None if text.is_empty() => Err(Error::Invalid("the database's path is empty".into())),
            None if is_meant_for_postgres => {
                Err(Error::Invalid("a Postgres database is written as postgres://user@host:port/name".into()))
            }
            None => Ok(Self::Sqlite(text.into())),
            Some(("postgres" | "postgresql", rest)) => PostgresUrl::parse(rest).map(Self::Postgres),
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
            Self::Postgres(url) => url.fmt(f),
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
}
