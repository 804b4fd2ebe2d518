//! Reaching a store: through a coordinator, or by running one in this process.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use semsweep_coordinator::{InProcess, Location, Options, Store, serve_in_process};
use semsweep_proto::{Client, Patience};
use semsweep_study::variable;

const DEFAULT_DATABASE: &str = "semsweep.db";
/// Long enough for a coordinator to restart, and short enough that a wrong address is soon reported.
pub const PATIENCE: Patience = Patience::For(Duration::from_secs(5));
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
    /// For a coordinator whose store has tokens. Others can see a flag in `ps`, so prefer the variable
    #[arg(long, global = true, env = "SEMSWEEP_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The certificate of the CA that signed the coordinator's [default: the system's CAs]
    #[arg(long, global = true, env = "SEMSWEEP_TLS_CA", value_name = "FILE.pem")]
    tls_ca: Option<OsString>,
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

    pub fn remote(&self, addresses: &[String], patience: Patience) -> Result<Client> {
        let authority = self
            .tls_ca
            .as_deref()
            .filter(|path| !path.is_empty())
            .map(|path| read_certificates(path.as_ref()))
            .transpose()?;
        let client = Client::remote(addresses, authority.as_deref(), patience)?;
        Ok(match self.token.as_deref().filter(|token| !token.is_empty()) {
            Some(token) => client.with_token(token)?,
            None => client,
        })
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
            Some(addresses) => Ok(Session { client: self.remote(&addresses, PATIENCE)?, store: None }),
            None => Ok(Session::of(
                Arc::new(Store::open(self.database()?, Options { create, ..Options::default() }).await?),
                false,
            )),
        }
    }

    /// The flag that leads a later command to the same store, if one is needed. It holds no password.
    pub fn flag(&self, is_in_process: bool) -> String {
        let needs_db = self.db.is_some() || is_in_process && self.coordinators().is_some();
        match (self.database().ok().filter(|_| needs_db), &self.coordinator[..]) {
            (Some(Location::Postgres(_)), _) => " --db postgres://…".into(),
            (Some(file), _) => format!(" --db {}", shell_word(&file.to_string())),
            (None, []) => String::new(),
            (None, given) => format!(" --coordinator {}", shell_word(&given.join(","))),
        }
    }
}

pub fn read_certificates(path: &std::path::Path) -> Result<Vec<u8>> {
    let pem = std::fs::read(path).with_context(|| path.display().to_string())?;
    if !String::from_utf8_lossy(&pem).contains("-----BEGIN CERTIFICATE-----") {
        bail!("{} holds no certificate: PEM begins with -----BEGIN CERTIFICATE-----", path.display());
    }
    Ok(pem)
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
        let kind = if has_workers { InProcess::CommandWithWorker } else { InProcess::Command };
        Self { client: serve_in_process(store.clone(), kind, PATIENCE), store: Some(store) }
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
