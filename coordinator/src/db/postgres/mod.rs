//! What only Postgres needs: its URLs, its servers, and noticing that one has gone silent.

mod servers;
mod url;

pub(super) use servers::{Backend, Duty, Servers};
pub use url::PostgresUrl;
