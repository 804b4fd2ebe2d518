//! What only SQLite needs: how a file is opened on each kind of file system, and keeping it to one host.

mod file;
mod hosts;

pub(super) use file::{SqliteFile, Stamp};
