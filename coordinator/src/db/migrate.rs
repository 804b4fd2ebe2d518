//! Making a store, and bringing an older one to this release's format, while other commands try the same.

use std::time::{Duration, Instant};

use semsweep_grid::parameter::PARAMETERS;
use semsweep_migrations::{Dialect, FORMAT, SETTINGS_TABLE, scripts};
use sqlx::any::AnyConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

use super::{Database, Location, Lock, Sql, args, view};
use crate::{Error, RELEASE, Result};

const PATIENCE: Duration = Duration::from_secs(60);

impl Sql<'_> {
    pub async fn setting(&mut self, name: &str) -> Result<Option<String>> {
        self.row("SELECT value FROM semsweep WHERE name = $1", args![name]).await
    }

    pub async fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.insert(
            "semsweep (name, value)",
            vec![args![name, value]],
            "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        )
        .await
    }
}

pub(super) async fn prepare(database: &Database, options: &AnyConnectOptions, create: bool) -> Result<()> {
    if let Location::Postgres(url) = &database.location {
        reach_postgres(&database.location, url, options, create).await?;
    } else if let Some(folder) =
        database.location.file().and_then(|file| file.parent()).filter(|folder| !folder.join(".").is_dir())
    {
        return Err(Error::Setup(format!(
            "the database {}: there is no folder {}",
            database.location,
            folder.display()
        )));
    }
    let start = Instant::now();
    loop {
        match migrate(database, options).await {
            // SQLite does not wait for the lock that switching to a write-ahead log needs.
            Err(Error::Unavailable(message)) if message.ends_with("locked") && start.elapsed() < PATIENCE => {
                tokio::time::sleep(Duration::from_millis(rand::random_range(5..50))).await;
            }
            outcome => return outcome,
        }
    }
}

/// Connects without the pool, which would hide the cause of a failure, and creates the database if the server lacks it.
async fn reach_postgres(location: &Location, url: &url::Url, options: &AnyConnectOptions, create: bool) -> Result<()> {
    let has_code = |error: &sqlx::Error, codes: &[&str]| {
        error.as_database_error().and_then(|error| error.code()).is_some_and(|code| codes.contains(&&*code))
    };
    let reach = async {
        match options.connect().await {
            Err(error) if create && has_code(&error, &["3D000"]) => {
                let options: sqlx::postgres::PgConnectOptions = url.as_str().parse()?;
                let name = options.get_database().unwrap_or(options.get_username()).replace('"', "\"\"");
                let mut server = options.database("postgres").connect().await.map_err(|_| error)?;
                let created =
                    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE \"{name}\""))).execute(&mut server).await;
                // Another command may have been quicker.
                created
                    .map(drop)
                    .or_else(|error| if has_code(&error, &["42P04", "23505"]) { Ok(()) } else { Err(error) })?;
                server.close().await
            }
            connection => connection?.close().await,
        }
    };
    let outcome = tokio::time::timeout(PATIENCE, reach).await.unwrap_or(Err(sqlx::Error::PoolTimedOut));
    outcome.map_err(|error| location.fault(&error))
}

async fn migrate(database: &Database, options: &AnyConnectOptions) -> Result<()> {
    let dialect = database.location.dialect();
    if dialect == Dialect::Sqlite {
        // The pool would try a file that is no database again and again.
        let probe = async { sqlx::raw_sql("PRAGMA schema_version").execute(&mut options.connect().await?).await };
        probe.await.map_err(|error| database.location.fault(&error))?;
    }
    let mut sql = database.snapshot().await?;
    if is_current(&mut sql, database).await? {
        return Ok(());
    }
    sql.commit().await?;
    if dialect == Dialect::Sqlite {
        database.read().await?.script("PRAGMA journal_mode = WAL".into()).await?;
    }
    let mut sql = database.write(Lock::Exclusive).await?;
    if is_current(&mut sql, database).await? {
        return Ok(());
    }
    sql.script(SETTINGS_TABLE.into()).await?;
    let format = number(&mut sql, "format").await?;
    for script in scripts(dialect, format) {
        sql.script(script).await?;
    }
    if format == 0 {
        sql.set("store", &format!("{:032x}", rand::random::<u128>())).await?;
    }
    sql.script(view::definition(dialect)).await?;
    sql.set("format", &FORMAT.to_string()).await?;
    sql.set("view_parameters", &PARAMETERS.len().to_string()).await?;
    sql.set("release", RELEASE).await?;
    sql.commit().await
}

async fn number(sql: &mut Sql<'_>, name: &str) -> Result<usize> {
    Ok(sql.setting(name).await?.map_or(0, |value| value.parse().unwrap_or(usize::MAX)))
}

async fn is_current(sql: &mut Sql<'_>, database: &Database) -> Result<bool> {
    let tables = match sql.dialect() {
        Dialect::Sqlite => "SELECT name FROM sqlite_master WHERE type = 'table'",
        Dialect::Postgres => "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema()",
    };
    let (tables, location): (Vec<String>, _) = (sql.rows(tables, []).await?, &database.location);
    if !tables.iter().any(|table| table == "semsweep") {
        return match tables.first() {
            Some(table) if sql.dialect() == Dialect::Sqlite => {
                Err(Error::Setup(format!("{location} is another program's database: it has a table {table:?}")))
            }
            _ => Ok(false),
        };
    }
    let format = number(sql, "format").await?;
    if format > FORMAT {
        let release = sql.setting("release").await?.unwrap_or_default();
        return Err(Error::Setup(format!(
            "{location} has format {format}, from semsweep {release}. This is semsweep {RELEASE}, which reads formats up \
             to {FORMAT}; upgrade it"
        )));
    }
    Ok(format == FORMAT && number(sql, "view_parameters").await? >= PARAMETERS.len())
}
