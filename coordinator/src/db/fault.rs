//! Tells a database's fault that may pass from one that only a person can mend.

use semsweep_proto::explain_tls;

use super::location::Location;
use crate::Error;

const SQLITE_LOCKING_FAILED: [u32; 2] = [3850, 2314];
const POSTGRES_NO_PRIVILEGE: &str = "42501";

pub(super) fn code(error: &sqlx::Error) -> Option<String> {
    Some(error.as_database_error()?.code()?.into_owned())
}

/// Whether the connection is of no more use: it broke, or its server is going down or has become a standby.
pub(super) fn ends_connection(error: &sqlx::Error) -> bool {
    match code(error) {
        Some(code) => code.len() == 5 && ["08", "25", "57"].iter().any(|class| code.starts_with(class)),
        None => !matches!(error, sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_)),
    }
}

pub(super) fn explain(location: &Location, error: &sqlx::Error) -> Error {
    let cause = error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().into());
    let message = format!("the database {location}: {}", explain_tls(&cause, "sslrootcert=FILE in its URL"));
    match (code(error), location) {
        (Some(code), Location::Sqlite(_)) => of_sqlite(code.parse().unwrap_or(0), message),
        (Some(code), Location::Postgres(_)) => of_postgres(&code, message),
        (None, _) => match error {
            sqlx::Error::Io(_) | sqlx::Error::Protocol(_) | sqlx::Error::WorkerCrashed => Error::Unavailable(message),
            _ => Error::Internal(message),
        },
    }
}

fn of_sqlite(code: u32, message: String) -> Error {
    match code & 0xff {
        _ if SQLITE_LOCKING_FAILED.contains(&code) => Error::Setup(format!(
            "{message}. Its file system has no locks (Lustre has them when mounted with `flock`); put it on another"
        )),
        // Busy, locked, out of memory, an I/O error, a full disk, a race for the write-ahead log.
        5 | 6 | 7 | 10 | 13 | 15 => Error::Unavailable(message),
        11 | 26 => Error::Setup(format!("{message}. It is cut short, damaged or no store; take it from a backup")),
        14 => Error::Setup(format!("{message}. Check its permissions, and the limit on open files (`ulimit -n`)")),
        _ => Error::Internal(message),
    }
}

fn of_postgres(code: &str, message: String) -> Error {
    // The connection, the transaction's state, a deadlock, resources, a lock, a shutdown, an I/O error.
    if ["08", "25", "40", "53", "55", "57", "58"].iter().any(|class| code.starts_with(class)) {
        Error::Unavailable(message)
    } else if code == POSTGRES_NO_PRIVILEGE {
        Error::Setup(message)
    } else {
        Error::Internal(message)
    }
}
