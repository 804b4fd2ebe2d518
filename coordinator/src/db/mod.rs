//! Connections, transactions and locks. All that differs between SQLite and Postgres is in this folder.

mod location;
mod migrate;
mod sql;
mod value;
mod view;

use std::time::Duration;

pub use location::Location;
use semsweep_migrations::Dialect;
use sql::Connection;
pub(crate) use sql::Sql;
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::postgres::PgListener;
use sqlx::{AnyPool, ConnectOptions};
use tokio::sync::watch;
pub(crate) use value::*;

use crate::Result;

const CHANNEL: &str = "semsweep";
const READERS: u32 = 4;
const POSTGRES_WRITERS: u32 = 6;

pub(crate) struct Database {
    pub location: Location,
    readers: AnyPool,
    writers: AnyPool,
    /// For claims and leases, which on Postgres must not queue behind transactions that wait for the graph.
    prompt_writers: AnyPool,
    /// For the tokens, so that no call queues behind those that read results.
    gate: AnyPool,
    /// Rises when there may be new work.
    pub work: Epoch,
}

/// What a transaction needs of the job graph. On SQLite, every writer is alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lock {
    /// It only takes or hands back jobs, under their rows' locks.
    Rows,
    /// It relies on the graph, and ends only jobs that nothing waits for.
    Shared,
    /// It adds or removes jobs, or makes waiting ones ready.
    Exclusive,
}

/// A number that changes whenever something has happened.
pub(crate) struct Epoch(watch::Sender<u64>);

impl Default for Epoch {
    /// Starts anywhere, so that one coordinator's epoch is not taken for another's.
    fn default() -> Self {
        Self(watch::Sender::new(rand::random()))
    }
}

impl Epoch {
    pub fn now(&self) -> u64 {
        *self.0.borrow()
    }

    pub fn raise(&self) {
        self.0.send_modify(|epoch| *epoch = epoch.wrapping_add(1));
    }

    pub async fn after(&self, seen: u64) {
        drop(self.0.subscribe().wait_for(|&epoch| epoch != seen).await);
    }
}

impl Database {
    /// Brings the database to this release's format.
    pub async fn open(location: Location, create: bool) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let options: AnyConnectOptions = location.url()?.parse().map_err(|error| location.fault(&error))?;
        let options = options.disable_statement_logging();
        let (setup, wait) = match location.dialect() {
            Dialect::Sqlite => {
                ("PRAGMA busy_timeout = 60000; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000", 600)
            }
            // A coordinator that freezes inside a transaction must not hold the others up for long.
            Dialect::Postgres => (
                "SET idle_in_transaction_session_timeout = '60s'; SET jit = off; SET work_mem = '64MB'; SET client_min_messages = warning",
                5,
            ),
        };
        let pool = |size| {
            AnyPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(Duration::from_secs(wait))
                .acquire_slow_threshold(Duration::from_secs(wait))
                .after_connect(move |connection, _| {
                    Box::pin(async move { sqlx::raw_sql(setup).execute(connection).await.map(drop) })
                })
                .connect_lazy_with(options.clone())
        };
        let (writers, prompt_writers) = match location.dialect() {
            Dialect::Sqlite => {
                let only = pool(1);
                (only.clone(), only)
            }
            Dialect::Postgres => (pool(POSTGRES_WRITERS), pool(POSTGRES_WRITERS)),
        };
        let database =
            Self { readers: pool(READERS), gate: pool(1), writers, prompt_writers, location, work: Epoch::default() };
        migrate::prepare(&database, &options, create).await?;
        Ok(database)
    }

    pub async fn read(&self) -> Result<Sql<'_>> {
        self.acquire(&self.readers).await
    }

    pub async fn read_promptly(&self) -> Result<Sql<'_>> {
        self.acquire(&self.gate).await
    }

    async fn acquire(&self, pool: &AnyPool) -> Result<Sql<'_>> {
        let connection = pool.acquire().await.map_err(|error| self.location.fault(&error))?;
        Ok(Sql::new(self, Connection::Plain(connection)))
    }

    /// Reads that all see the same moment.
    pub async fn snapshot(&self) -> Result<Sql<'_>> {
        let begin = match self.location.dialect() {
            Dialect::Sqlite => "BEGIN",
            Dialect::Postgres => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        };
        self.begin(&self.readers, begin).await
    }

    pub async fn write(&self, lock: Lock) -> Result<Sql<'_>> {
        if self.location.dialect() == Dialect::Sqlite {
            // A deferred transaction that later writes would fail at once, whatever the busy timeout.
            return self.begin(&self.writers, "BEGIN IMMEDIATE").await;
        }
        const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED";
        let function = match lock {
            Lock::Rows => return self.begin(&self.prompt_writers, BEGIN).await,
            Lock::Shared => "pg_advisory_xact_lock_shared",
            Lock::Exclusive => "pg_advisory_xact_lock",
        };
        let mut sql = self.begin(&self.writers, BEGIN).await?;
        sql.execute(&format!("SELECT 1 FROM {function}($1)"), args![i64::from_be_bytes(*b"semsweep")]).await?;
        Ok(sql)
    }

    async fn begin(&self, pool: &AnyPool, statement: &'static str) -> Result<Sql<'_>> {
        let transaction = pool.begin_with(statement).await.map_err(|error| self.location.fault(&error))?;
        Ok(Sql::new(self, Connection::Transaction(transaction)))
    }

    /// After many rows were added, Postgres would otherwise keep plans made for small tables for up to a minute.
    pub async fn refresh_statistics(&self) -> Result<()> {
        const ANALYZE: &str = "ANALYZE jobs, job_texts, job_inputs, revision_jobs, revision_spaces, spaces, job_spaces";
        match self.location.dialect() {
            Dialect::Sqlite => Ok(()),
            Dialect::Postgres => self.read().await?.script(ANALYZE.into()).await,
        }
    }

    /// What SQLite finds wrong with its own file. Postgres has no such check built in.
    pub async fn damage(&self) -> Result<Vec<String>> {
        match self.location.dialect() {
            Dialect::Sqlite => {
                self.read().await?.rows("SELECT * FROM pragma_quick_check WHERE quick_check <> 'ok' LIMIT 5", []).await
            }
            Dialect::Postgres => Ok(Vec::new()),
        }
    }

    /// Hears of the work that other coordinators add. Never returns.
    pub async fn listen(&self) {
        let Location::Postgres(url) = &self.location else { return std::future::pending().await };
        let hear = async || -> sqlx::Result<()> {
            let mut listener = PgListener::connect(url.as_str()).await?;
            listener.eager_reconnect(false);
            listener.listen(CHANNEL).await?;
            // Whatever was said while nobody listened is lost, so the workers look for themselves.
            self.work.raise();
            while listener.try_recv().await?.is_some() {
                self.work.raise();
            }
            Ok(())
        };
        loop {
            if let Err(error) = hear().await {
                tracing::debug!("not listening for work: {error}");
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }

    /// Lets SQLite fold its write-ahead log back into the one file.
    pub async fn close(&self) {
        for pool in [&self.readers, &self.gate, &self.prompt_writers, &self.writers] {
            pool.close().await;
        }
    }
}
