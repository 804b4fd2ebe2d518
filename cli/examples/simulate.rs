//! Many one-thread workers in one process, which sleep through a recorded sweep's jobs in place of computing them.
//!
//!     SEMSWEEP_DRILL_REPLAY=RECORDING.json simulate COORDINATOR WORKERS MANIFEST.json
//!
//! It submits the sweep once all have joined, and prints how many seconds that took to finish.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use semsweep_jobs::LentFiles;
use semsweep_proto::progress::State;
use semsweep_proto::{Client, Patience, SubmitRequest};
use semsweep_worker::{Blobs, Options, Worker};

const LOOK: Duration = Duration::from_millis(250);

#[tokio::main]
async fn main() -> Result<()> {
    let [address, workers, manifest] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: COORDINATOR WORKERS MANIFEST")
    };
    let (workers, connect) =
        (workers.parse()?, || Client::remote(std::slice::from_ref(address), None, Patience::Endless));
    for _ in 0..workers {
        let (client, options) = (
            connect()?,
            Options { granted: Vec::new(), threads: 1, memory: 16 << 30, resident_limit: None, idle_timeout: None },
        );
        tokio::spawn(
            Worker::new(
                client.clone(),
                semsweep_kinds::catalogue(),
                Blobs::new(client, None, LentFiles::default()),
                &options,
            )
            .run(None, std::future::pending()),
        );
    }
    let client = connect()?;
    while semsweep_client::status(&client, None).await?.workers.len() < workers {
        tokio::time::sleep(LOOK).await;
    }
    let request = &SubmitRequest {
        owner: "simulation".into(),
        manifest: std::fs::read_to_string(manifest)?,
        lends_corpora: true,
        ..SubmitRequest::default()
    };
    let start = Instant::now();
    let reply = client.call(|link| async move { link.sweeps().submit(request.clone()).await }).await?.into_inner();
    let name = reply.revision.context("the store lacks the recording's pieces")?.to_string();
    loop {
        match semsweep_client::status(&client, Some(&name)).await?.sweeps.pop().unwrap_or_default() {
            progress if progress.state() == State::Running => tokio::time::sleep(LOOK).await,
            progress => {
                ensure!(progress.state() == State::Done, "{:?}", progress.failures);
                println!("{}", start.elapsed().as_secs_f64());
                return Ok(());
            }
        }
    }
}
