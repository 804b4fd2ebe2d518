//! Finding the server that takes writes, and noticing when it has gone silent.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, Row};
use tokio::time::{sleep, timeout};

use super::url::PostgresUrl;
use crate::db::fault;

const NO_SUCH_DATABASE: &str = "3D000";
const CREATED_BY_ANOTHER: [&str; 2] = ["42P04", "23505"];
/// A command that starts has no lease to keep, and its machine may be busy.
const FIRST_CONTACT: Duration = Duration::from_secs(10);
const SHORTEST_PATIENCE: Duration = Duration::from_secs(1);
/// A reader holds no lock that others wait for, and may plan a sweep between its queries.
const IDLE_READER: Duration = Duration::from_secs(600);

pub(in crate::db) struct Servers {
    all: Vec<PgConnectOptions>,
    /// The one that last took a connection is tried first.
    current: AtomicUsize,
    /// A third of a lease: one passes before a silence is looked into, and one while that is done.
    pub patience: Duration,
    /// No server took writes when the store was opened, so any will do.
    pub is_read_only: bool,
}

/// The server process at the other end of a connection.
#[derive(Clone, Copy)]
pub(in crate::db) struct Backend {
    server: usize,
    pid: i32,
    /// Microseconds since 1970, as a later process may get the same pid.
    started: i64,
    is_standby: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::db) enum Duty {
    Read,
    Write,
}

const STARTED: &str = "CAST(EXTRACT(EPOCH FROM backend_start) * 1000000 AS BIGINT)";

fn silence(patience: Duration) -> sqlx::Error {
    let message = format!("no answer within {:.1} s", patience.as_secs_f64());
    std::io::Error::new(std::io::ErrorKind::TimedOut, message).into()
}

async fn within<T>(patience: Duration, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(patience, work).await.unwrap_or_else(|_| Err(silence(patience)))
}

/// Asked without a prepared statement, so that any pooler passes it on.
async fn backend_of(connection: &mut PgConnection, server: usize) -> sqlx::Result<Backend> {
    let about = format!(
        "SELECT pid, {STARTED}, current_setting('transaction_read_only') = 'on'
        FROM pg_stat_get_activity(pg_backend_pid())"
    );
    let row = sqlx::raw_sql(AssertSqlSafe(about)).fetch_one(connection).await?;
    let started = row.try_get::<Option<i64>, _>(1)?.unwrap_or(0);
    Ok(Backend { server, pid: row.try_get(0)?, started, is_standby: row.try_get(2)? })
}

impl Servers {
    /// With `create`, it makes the database if the server lacks it.
    pub async fn reach(url: &PostgresUrl, create: bool, lease: Duration) -> sqlx::Result<Self> {
        let patience = SHORTEST_PATIENCE.max(lease / 3);
        let mut servers =
            Self { all: url.servers.clone(), current: AtomicUsize::new(0), patience, is_read_only: false };
        let (mut standby, mut failure) = (None, None);
        for server in 0..servers.all.len() {
            match within(FIRST_CONTACT.max(patience), servers.first_contact(server, create)).await {
                Ok(backend) if backend.is_standby => standby = standby.or(Some(server)),
                Ok(_) => {
                    servers.current = server.into();
                    return Ok(servers);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let server = standby.ok_or_else(|| failure.unwrap_or_else(|| silence(patience)))?;
        Ok(Self { current: server.into(), is_read_only: true, ..servers })
    }

    async fn first_contact(&self, server: usize, create: bool) -> sqlx::Result<Backend> {
        let options = &self.all[server];
        let mut first = match options.connect().await {
            Err(error) if create && fault::code(&error).as_deref() == Some(NO_SUCH_DATABASE) => {
                create_database(options, error).await?;
                options.connect().await?
            }
            outcome => outcome?,
        };
        // A pooler that lends its servers for one transaction gives a client two of them, or two clients one.
        let (backend, again) = (backend_of(&mut first, server).await?, backend_of(&mut first, server).await?);
        let mut second = options.connect().await?;
        if again.pid != backend.pid || backend_of(&mut second, server).await?.pid == backend.pid {
            let why = "it is behind a pooler in transaction or statement mode, which loses prepared statements, \
                settings and LISTEN. Give PgBouncer pool_mode = session for it, or name Postgres's own port";
            return Err(sqlx::Error::InvalidArgument(why.into()));
        }
        first.close().await?;
        second.close().await?;
        Ok(backend)
    }

    pub async fn connect(&self, duty: Duty) -> sqlx::Result<(PgConnection, Backend)> {
        let (first, mut failure) = (self.current.load(Ordering::Relaxed), None);
        for server in (first..self.all.len()).chain(0..first) {
            match within(self.patience, self.connect_to(server, duty)).await {
                Ok(connected) => {
                    self.current.store(server, Ordering::Relaxed);
                    return Ok(connected);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        Err(failure.unwrap_or_else(|| silence(self.patience)))
    }

    async fn connect_to(&self, server: usize, duty: Duty) -> sqlx::Result<(PgConnection, Backend)> {
        let mut connection = self.all[server].connect().await?;
        let backend = backend_of(&mut connection, server).await?;
        if backend.is_standby && !self.is_read_only {
            return Err(std::io::Error::other("it is a standby, and no server that it names takes writes").into());
        }
        // The server ends the transaction of a coordinator that has died or frozen, which frees its locks.
        let limit = (2 * self.patience).as_millis().min(i32::MAX as u128);
        let idle = if duty == Duty::Write { limit } else { IDLE_READER.as_millis() };
        let probe = self.patience.as_secs().clamp(1, 3600);
        // A writer looks up few rows. Tables grow far faster than their statistics are renewed, so it would keep a plan
        // that scans one which was small.
        let scans = duty != Duty::Write;
        let setup = format!(
            "SET idle_in_transaction_session_timeout = {idle}; SET tcp_user_timeout = {limit};
            SET tcp_keepalives_idle = {probe}; SET tcp_keepalives_interval = {probe}; SET tcp_keepalives_count = 1;
            SET jit = off; SET enable_seqscan = {scans}; SET work_mem = '64MB'; SET client_min_messages = warning"
        );
        sqlx::raw_sql(AssertSqlSafe(setup)).execute(&mut connection).await?;
        Ok((connection, backend))
    }

    pub async fn ping(&self, connection: &mut PgConnection) -> sqlx::Result<()> {
        within(self.patience, connection.ping()).await
    }

    /// Waits for a query for as long as its server shows that it is at work on it. A deadline would end a long one.
    pub async fn watch<T>(&self, backend: Backend, query: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
        let silent = async {
            sleep(self.patience).await;
            while self.is_at_work(backend).await {
                sleep(self.patience).await;
            }
        };
        tokio::select! {
            biased;
            outcome = query => outcome,
            () = silent => Err(silence(self.patience)),
        }
    }

    async fn is_at_work(&self, Backend { server, pid, started, .. }: Backend) -> bool {
        let at_work = format!(
            "SELECT 1 FROM pg_stat_get_activity({pid}) WHERE {STARTED} = {started}
            AND (state NOT LIKE 'idle%' OR state_change > clock_timestamp() - INTERVAL '{} milliseconds')",
            (self.patience / 2).as_millis()
        );
        let ask = async {
            let mut connection = self.all[server].connect().await?;
            let found = sqlx::raw_sql(AssertSqlSafe(at_work)).fetch_all(&mut connection).await?;
            connection.close().await.map(|()| !found.is_empty())
        };
        // A server that has no connection to spare has answered all the same.
        let has_answered = |error| fault::code(&error).is_some_and(|code| code.starts_with("53"));
        within(self.patience, Box::pin(ask)).await.unwrap_or_else(has_answered)
    }

    /// Calls `heard` once it listens, and at each notification. Returns when its connection has broken or gone silent.
    pub async fn listen(&self, channel: &str, heard: impl Fn()) -> sqlx::Result<()> {
        let server = self.all[self.current.load(Ordering::Relaxed)].clone();
        let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
        let mut listener = within(self.patience, PgListener::connect_with(&pool.connect_lazy_with(server))).await?;
        listener.eager_reconnect(false);
        within(self.patience, listener.listen(channel)).await?;
        heard();
        loop {
            match timeout(self.patience, listener.try_recv()).await {
                Ok(Ok(Some(_))) => heard(),
                Ok(broken) => return broken.map(drop),
                Err(_quiet) => {
                    let again = sqlx::raw_sql(AssertSqlSafe(format!("LISTEN {channel}")));
                    within(self.patience, again.execute(&mut listener)).await?;
                }
            }
        }
    }
}

/// `missing` is the error to give if the server does not let this user in at all.
async fn create_database(options: &PgConnectOptions, missing: sqlx::Error) -> sqlx::Result<()> {
    let name = options.get_database().unwrap_or(options.get_username()).replace('"', "\"\"");
    let mut server = options.clone().database("postgres").connect().await.map_err(|_| missing)?;
    match sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE \"{name}\""))).execute(&mut server).await {
        Err(error) if !fault::code(&error).is_some_and(|code| CREATED_BY_ANOTHER.contains(&&*code)) => Err(error),
        _ => server.close().await,
    }
}
