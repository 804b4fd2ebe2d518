use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use semsweep_coordinator::{Options, Store, metrics_router, serve};
use tokio::net::TcpListener;

use crate::session::{Place, Session, stop_signal};

/// Serve a store to workers and commands. Any number can serve one Postgres database
#[derive(clap::Args)]
#[command(after_help = "Example:
  semsweep coordinator --db postgres://db-host/semsweep --artifacts s3://lab/semsweep \\
      --listen 0.0.0.0:7070 --trusted-network")]
pub struct Coordinator {
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7070")]
    listen: String,
    /// Serve Prometheus metrics at /metrics on this address
    #[arg(long, value_name = "ADDR")]
    metrics: Option<String>,
    /// Listen beyond loopback, although anyone who reaches the port can then read, change and delete sweeps
    #[arg(long)]
    trusted_network: bool,
    #[command(flatten)]
    serving: Serving,
}

#[derive(clap::Args)]
pub struct Serving {
    /// Where artifacts go [default: where the store has them, or beside a new one]
    #[arg(long, value_name = "DIR|s3://…")]
    artifacts: Option<String>,
    /// How long a silent worker keeps its jobs
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    lease: Duration,
    /// How often a job may end in an error before it has failed
    #[arg(long, value_name = "N", default_value_t = Options::default().max_failures, value_parser = clap::value_parser!(u32).range(1..))]
    max_failures: u32,
    /// How often a job's worker may vanish before the job has failed
    #[arg(long, value_name = "N", default_value_t = Options::default().max_losses, value_parser = clap::value_parser!(u32).range(1..))]
    max_losses: u32,
}

/// Seconds, or a time with its unit.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let bare = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let sensible = Duration::from_millis(100)..=Duration::from_secs(366 * 24 * 60 * 60);
    let time = bare.or_else(|| humantime::parse_duration(text).ok()).filter(|time| sensible.contains(time));
    time.ok_or_else(|| "give a time from 0.1 seconds to a year, such as 30 or 10m".into())
}

impl Serving {
    pub fn options(&self) -> Options {
        Options {
            create: true,
            artifacts: self.artifacts.clone(),
            lease: self.lease,
            max_failures: self.max_failures,
            max_losses: self.max_losses,
        }
    }
}

impl Coordinator {
    pub async fn run(self, place: &Place) -> Result<()> {
        let (location, listener) = (place.database()?, self.bind(&self.listen).await?);
        let metrics = match &self.metrics {
            Some(address) => Some(self.bind(address).await?),
            None => None,
        };
        let store = Arc::new(Store::open(location.clone(), self.serving.options()).await?);
        store.artifacts().await?;
        let stop = stop_signal()?;
        if let Some(listener) = metrics {
            tracing::info!("metrics at http://{}/metrics", listener.local_addr()?);
            tokio::spawn(axum::serve(listener, metrics_router(store.clone())).into_future());
        }
        tracing::info!("serving {location}, listening on http://{}", listener.local_addr()?);
        tokio::select! {
            outcome = serve(store.clone(), listener) => outcome?,
            () = stop => tracing::info!("stopping"),
        }
        Session::of(store, false).close().await;
        Ok(())
    }

    async fn bind(&self, address: &str) -> Result<TcpListener> {
        let found: Vec<_> =
            tokio::net::lookup_host(address).await.with_context(|| format!("{address:?} is not HOST:PORT"))?.collect();
        if !self.trusted_network && found.iter().any(|address| !address.ip().is_loopback()) {
            bail!(
                "{address} is beyond loopback, and anyone who reaches it could read, change and delete sweeps. \
                 If only trusted machines can, add --trusted-network"
            );
        }
        TcpListener::bind(&found[..]).await.with_context(|| format!("cannot listen on {address}"))
    }
}
