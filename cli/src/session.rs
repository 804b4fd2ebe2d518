//! Reaching a store: through a coordinator, or by running one in this process.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use semsweep_coordinator::{Location, Options, Store, serve_in_process};
use semsweep_proto::{Client, Patience, StatusReply, StatusRequest, SweepName};

const DEFAULT_DATABASE: &str = "semsweep.db";
/// Long enough for a coordinator to restart, and short enough that a wrong address is soon reported.
const PATIENCE: Patience = Patience::For(Duration::from_secs(5));
const CLOSING: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Store and logs")]
pub struct Place {
    /// A SQLite file or postgres://… [env: SEMSWEEP_DB] [default: semsweep.db]
    #[arg(long, global = true, value_name = "PATH|URL")]
    db: Option<String>,
    /// Work through a coordinator; several addresses take commas [env: SEMSWEEP_COORDINATOR]
    #[arg(long, global = true, value_name = "URL", value_delimiter = ',', conflicts_with = "db")]
    coordinator: Vec<String>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Place {
    /// A flag of either kind goes before a variable of either kind.
    pub fn coordinators(&self) -> Option<Vec<String>> {
        match (&self.db, &self.coordinator[..]) {
            (Some(_), _) => None,
            (None, []) => variable("SEMSWEEP_COORDINATOR").map(|list| list.split(',').map(String::from).collect()),
            (None, given) => Some(given.to_vec()),
        }
    }

    pub fn database(&self) -> Result<Location> {
        if !self.coordinator.is_empty() {
            bail!(
                "this command opens the database itself, so it takes --db. To send a sweep to a coordinator, use submit"
            );
        }
        Ok(self.db.clone().or_else(|| variable("SEMSWEEP_DB")).as_deref().unwrap_or(DEFAULT_DATABASE).parse()?)
    }

    /// Whether the store is a SQLite file that does not exist yet.
    pub fn is_missing(&self) -> Result<bool> {
        Ok(self.coordinators().is_none() && self.database()?.file().is_some_and(|file| !file.exists()))
    }

    /// For a command that has nothing to do in a new store.
    pub async fn open(&self) -> Result<Session> {
        if self.is_missing()? {
            bail!(
                "there is no database {}. Name yours with --db or --coordinator, or make one with `semsweep run`",
                self.database()?
            );
        }
        self.connect(false).await
    }

    pub async fn open_or_create(&self) -> Result<Session> {
        self.connect(true).await
    }

    async fn connect(&self, create: bool) -> Result<Session> {
        match self.coordinators() {
            Some(addresses) => Ok(Session { client: Client::remote(&addresses, PATIENCE)?, store: None }),
            None => Ok(Session::of(
                Arc::new(Store::open(self.database()?, Options { create, ..Options::default() }).await?),
                false,
            )),
        }
    }

    /// The flag that leads a later command to the same store, if one is needed. It holds no password.
    pub fn flag(&self) -> String {
        match (self.db.as_ref().and(self.database().ok()), &self.coordinator[..]) {
            (Some(Location::Postgres(_)), _) => " --db postgres://…".into(),
            (Some(file), _) => format!(" --db {}", shell_word(&file.to_string())),
            (None, []) => String::new(),
            (None, given) => format!(" --coordinator {}", shell_word(&given.join(","))),
        }
    }
}

/// Text as one word of a command that the user may paste into a shell.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| "…".into(), Into::into)
}

pub struct Session {
    pub client: Client,
    /// Where this process has opened it.
    pub store: Option<Arc<Store>>,
}

impl Session {
    pub fn of(store: Arc<Store>, has_workers: bool) -> Self {
        Self { client: serve_in_process(store.clone(), has_workers, PATIENCE), store: Some(store) }
    }

    pub fn is_in_process(&self) -> bool {
        self.store.is_some()
    }

    pub async fn close(self) {
        if let Some(store) = self.store {
            let _still_busy = tokio::time::timeout(CLOSING, store.close()).await;
        }
    }
}

pub async fn status(client: &Client, sweep: Option<&str>) -> Result<StatusReply> {
    let request = &StatusRequest { sweep: sweep.map(sweep_name) };
    Ok(client.call(|link| async move { link.sweeps().status(request.clone()).await }).await?.into_inner())
}

pub fn login_name() -> String {
    variable("LOGNAME")
        .or_else(|| variable("USER"))
        .or_else(|| whoami::username().ok())
        .unwrap_or_else(|| "unknown".into())
}

pub fn sweep_name(name: &str) -> SweepName {
    SweepName { name: name.into(), caller: login_name() }
}

/// Ends at Ctrl-C or SIGTERM. From this call on, neither kills the process, however often it comes.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
