//! Runs queries that are written once for both databases.
//!
//! A query may hold `{now}`, `{for update}`, `{skip locked}`, and `IN $n` for an argument that is a list.

use futures::TryStreamExt;
use itertools::Itertools;
use semsweep_grid::key::to_json;
use semsweep_migrations::Dialect;
use sqlx::any::AnyArguments;
use sqlx::pool::PoolConnection;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Transaction};

use super::{Arg, Database, Row};
use crate::Result;

/// Full batches share one prepared statement, and stay far below both databases' limits on arguments.
const BATCH_ROWS: usize = 256;

pub struct Sql<'a> {
    database: &'a Database,
    pub(super) connection: Connection,
    adds_work: bool,
}

pub(super) enum Connection {
    Plain(PoolConnection<Any>),
    Transaction(Transaction<'static, Any>),
}

impl<'a> Sql<'a> {
    pub(super) fn new(database: &'a Database, connection: Connection) -> Self {
        Self { database, connection, adds_work: false }
    }

    pub fn dialect(&self) -> Dialect {
        self.database.location.dialect()
    }

    fn connection(&mut self) -> &mut AnyConnection {
        match &mut self.connection {
            Connection::Plain(connection) => connection,
            Connection::Transaction(transaction) => transaction,
        }
    }

    fn query(&self, text: &str, args: Vec<Arg>) -> Query<'static, Any, AnyArguments> {
        let dialect = self.dialect();
        let [now, for_update, skip_locked] = match dialect {
            Dialect::Sqlite => ["CAST(unixepoch('subsec') * 1000 AS INTEGER)", "", ""],
            Dialect::Postgres => {
                ["CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)", "FOR UPDATE", "FOR UPDATE SKIP LOCKED"]
            }
        };
        let mut text =
            text.replace("{now}", now).replace("{for update}", for_update).replace("{skip locked}", skip_locked);
        for (number, arg) in (1..).zip(&args) {
            let list = match (arg, dialect) {
                (Arg::Wholes(_) | Arg::Texts(_), Dialect::Sqlite) => format!("value FROM json_each(${number})"),
                (Arg::Wholes(_), Dialect::Postgres) => {
                    format!("CAST(jsonb_array_elements(CAST(${number} AS JSONB)) AS BIGINT)")
                }
                (Arg::Texts(_), Dialect::Postgres) => format!("jsonb_array_elements_text(CAST(${number} AS JSONB))"),
                _ => continue,
            };
            text = text.replace(&format!("IN ${number}"), &format!("IN (SELECT {list})"));
        }
        args.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, arg| match arg {
            Arg::Whole(value) => query.bind(value),
            Arg::Real(value) => query.bind(value),
            Arg::Text(value) => query.bind(value),
            Arg::Wholes(values) => query.bind(to_json(&values)),
            Arg::Texts(values) => query.bind(to_json(&values)),
        })
    }

    /// Gives the number of rows that were changed.
    pub async fn execute<const N: usize>(&mut self, text: &str, args: [Arg; N]) -> Result<u64> {
        let outcome = self.query(text, args.into()).execute(self.connection()).await;
        outcome.map(|outcome| outcome.rows_affected()).map_err(|error| self.database.location.fault(&error))
    }

    pub async fn script(&mut self, text: String) -> Result<()> {
        let outcome = sqlx::raw_sql(AssertSqlSafe(text)).execute(self.connection()).await;
        outcome.map(drop).map_err(|error| self.database.location.fault(&error))
    }

    pub async fn rows<T: Row + Send, const N: usize>(&mut self, text: &str, args: [Arg; N]) -> Result<Vec<T>> {
        self.fetch(self.query(text, args.into())).await
    }

    pub async fn row<T: Row + Send, const N: usize>(&mut self, text: &str, args: [Arg; N]) -> Result<Option<T>> {
        Ok(self.rows(text, args).await?.into_iter().next())
    }

    async fn fetch<T: Row + Send>(&mut self, query: Query<'static, Any, AnyArguments>) -> Result<Vec<T>> {
        let rows = query.fetch(self.connection()).and_then(|row| std::future::ready(T::read(&row))).try_collect().await;
        rows.map_err(|error| self.database.location.fault(&error))
    }

    /// `into` is a table with its columns, and `tail` what follows the values.
    pub async fn insert<const N: usize>(&mut self, into: &str, rows: Vec<[Arg; N]>, tail: &str) -> Result<()> {
        self.insert_returning::<i64, N>(into, rows, tail).await.map(drop)
    }

    pub async fn insert_returning<T: Row + Send, const N: usize>(
        &mut self,
        into: &str,
        rows: Vec<[Arg; N]>,
        tail: &str,
    ) -> Result<Vec<T>> {
        let dialect = self.dialect();
        // SQLite looks each numbered argument up by name, which takes time with the square of their number.
        let mark = |number: usize| if dialect == Dialect::Sqlite { "?".into() } else { format!("${}", number + 1) };
        let (mut rows, mut returned, mut text) = (rows.into_iter(), Vec::new(), String::new());
        while rows.len() > 0 {
            let count = rows.len().min(BATCH_ROWS);
            if text.is_empty() || count < BATCH_ROWS {
                let values = (0..count).map(|row| (row * N..(row + 1) * N).map(mark).join(",")).join("),(");
                text = format!("INSERT INTO {into} VALUES ({values}) {tail}");
            }
            let query = self.query(&text, rows.by_ref().take(count).flatten().collect());
            returned.extend(self.fetch(query).await?);
        }
        Ok(returned)
    }

    /// Makes the commit wake the idle workers of every coordinator.
    pub fn add_work(&mut self) {
        self.adds_work = true;
    }

    pub async fn commit(mut self) -> Result<()> {
        if self.adds_work && self.dialect() == Dialect::Postgres {
            self.execute(&format!("NOTIFY {}", super::CHANNEL), []).await?;
        }
        if let Connection::Transaction(transaction) = self.connection {
            transaction.commit().await.map_err(|error| self.database.location.fault(&error))?;
        }
        if self.adds_work {
            self.database.work.raise();
        }
        Ok(())
    }
}
