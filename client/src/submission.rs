//! Sending a sweep, with the files that the store lacks.

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use foldhash::HashMap;
use futures::{StreamExt, TryStreamExt};
use semsweep_grid::plan::plan;
use semsweep_jobs::blob::PIECE_BYTES;
use semsweep_jobs::json::to_json;
use semsweep_jobs::key::PieceHash;
use semsweep_proto::{Client, Patience, Revision, SubmitReply, SubmitRequest};
use semsweep_sweepfile::Sweep;

use crate::caller::login_name;
use crate::meter::Meter;

const PIECES_AT_ONCE: usize = 3;
const UPLOAD_PATIENCE: Patience = Patience::For(std::time::Duration::from_secs(120));
/// More than two only if `gc` takes a piece between its upload and the submission.
const MOST_ROUNDS: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub priority: Option<i32>,
    /// Whether to train anew the models whose vectors the store has lost.
    pub retrain: bool,
    /// Whether this process's worker reads the corpus files where they lie.
    pub lends_corpora: bool,
}

async fn send(client: &Client, sweep: &Sweep, terms: &SubmitRequest) -> Result<SubmitReply> {
    let request = &SubmitRequest { owner: login_name(), manifest: to_json(&sweep.manifest), ..terms.clone() };
    Ok(client.call(|link| async move { link.sweeps().submit(request.clone()).await }).await?.into_inner())
}

/// How much work a sweep is in a store, or in a new one. Nothing is written.
pub async fn estimate(client: Option<&Client>, sweep: &Sweep) -> Result<SubmitReply> {
    let Some(client) = client else {
        let jobs = plan(&sweep.manifest, &sweep.expansion, &[])?.estimate_jobs(|_| true);
        return Ok(SubmitReply { jobs, ..SubmitReply::default() });
    };
    send(client, sweep, &SubmitRequest { dry_run: true, ..SubmitRequest::default() }).await
}

/// The meter counts the bytes that are sent.
pub async fn submit(client: &Client, sweep: &Sweep, terms: Terms, meter: &Meter) -> Result<(Revision, SubmitReply)> {
    let Terms { priority, retrain, lends_corpora } = terms;
    let terms = SubmitRequest { lends_corpora, priority, retrain, ..SubmitRequest::default() };
    for _ in 0..MOST_ROUNDS {
        let mut reply = send(client, sweep, &terms).await?;
        match reply.revision.take() {
            Some(revision) => return Ok((revision, reply)),
            None => upload(&client.with_patience(UPLOAD_PATIENCE), sweep, &reply.lacking, meter).await?,
        }
    }
    bail!("the store keeps losing the files that were sent; is `gc` running again and again?")
}

async fn upload(client: &Client, sweep: &Sweep, lacking: &[String], meter: &Meter) -> Result<()> {
    let datasets = sweep.datasets.iter().flat_map(|dataset| dataset.bytes.chunks(PIECE_BYTES));
    let datasets: HashMap<PieceHash, &[u8]> = datasets.map(|data| (PieceHash::of_bytes(data), data)).collect();
    let blobs = sweep.manifest.corpus_files().map(|file| &file.blob);
    let pieces = blobs.chain(sweep.manifest.attachments()).flat_map(|blob| &blob.0);
    let sizes: HashMap<PieceHash, u64> = pieces.map(|piece| (piece.hash, piece.size.into())).collect();
    let lacking: Vec<PieceHash> = lacking.iter().map(|hash| hash.parse()).collect::<Result<_, _>>()?;

    let (files, total) = (sweep.large_files(), lacking.iter().filter_map(|hash| sizes.get(hash)).sum());
    let put = async |&hash: &PieceHash| {
        let data = match datasets.get(&hash) {
            Some(data) => Bytes::copy_from_slice(data),
            None => files.read(hash).context("the coordinator asked for a piece that is not this sweep's")??.into(),
        };
        client.call(|link| link.put_piece(hash.to_string(), data.clone())).await?;
        anyhow::Ok(data.len() as u64)
    };
    let (mut uploads, mut sent) = (futures::stream::iter(&lacking).map(put).buffer_unordered(PIECES_AT_ONCE), 0);
    meter.show(sent, total);
    while let Some(bytes) = uploads.try_next().await? {
        sent += bytes;
        meter.show(sent, total);
    }
    Ok(())
}
