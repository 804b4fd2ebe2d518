//! Sending a sweep, with the files that the store lacks.

use std::path::Path;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use foldhash::HashMap;
use futures::{StreamExt, TryStreamExt};
use semsweep_grid::blob::PIECE_BYTES;
use semsweep_grid::file::Sweep;
use semsweep_grid::key::{PieceHash, to_json};
use semsweep_proto::{Client, Patience, Revision, SubmitReply, SubmitRequest};
use semsweep_worker::LentFiles;

use crate::{logging, shell};
use semsweep_study::login_name;

const PIECES_AT_ONCE: usize = 3;
const UPLOAD_PATIENCE: Patience = Patience::For(std::time::Duration::from_secs(120));
/// More than two only if `gc` takes a piece between its upload and the submission.
const MOST_ROUNDS: usize = 4;

#[derive(clap::Args)]
pub struct Terms {
    /// Among your own sweeps, the highest goes first. Submit again to change it [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    priority: Option<i32>,
    /// Train anew the models whose vectors the store has lost. Their scores make a new revision
    #[arg(long)]
    retrain: bool,
}

pub fn load(path: &Path) -> Result<Sweep> {
    #[cfg_attr(not(feature = "drills"), expect(unused_mut))]
    let mut sweep = Sweep::load(path)?;
    #[cfg(feature = "drills")]
    crate::drills::apply(&mut sweep.manifest)?;
    sweep.warnings.iter().for_each(|warning| logging::warn(warning));
    Ok(sweep)
}

pub fn large_files(sweep: &Sweep) -> LentFiles {
    let mut files = LentFiles::default();
    for (loaded, file) in sweep.files.iter().flatten().zip(sweep.manifest.corpus_files()) {
        files.add(loaded.path.clone(), &file.blob);
    }
    sweep.vectors.values().for_each(|file| files.add(file.path.clone(), &file.blob));
    files
}

async fn send(client: &Client, sweep: &Sweep, terms: &SubmitRequest) -> Result<SubmitReply> {
    let request = &SubmitRequest { owner: login_name(), manifest: to_json(&sweep.manifest), ..terms.clone() };
    Ok(client.call(|link| async move { link.sweeps().submit(request.clone()).await }).await?.into_inner())
}

pub async fn estimate(client: &Client, sweep: &Sweep) -> Result<SubmitReply> {
    send(client, sweep, &SubmitRequest { dry_run: true, ..SubmitRequest::default() }).await
}

pub async fn submit(
    client: &Client,
    sweep: &Sweep,
    given: &Terms,
    lends_corpora: bool,
) -> Result<(Revision, SubmitReply)> {
    let terms =
        SubmitRequest { lends_corpora, priority: given.priority, retrain: given.retrain, ..SubmitRequest::default() };
    for _ in 0..MOST_ROUNDS {
        let mut reply = send(client, sweep, &terms).await?;
        match reply.revision.take() {
            Some(revision) => return Ok((revision, reply)),
            None => upload(&client.with_patience(UPLOAD_PATIENCE), sweep, &reply.lacking).await?,
        }
    }
    bail!("the store keeps losing the files that were sent; is `gc` running again and again?")
}

/// Says what the user may not expect of a sweep that was submitted. `store` is the flag that leads to its store.
pub fn tell_of(reply: &SubmitReply, store: &str) {
    for (other, jobs) in reply.others.iter().filter_map(|other| Some((other.revision.as_ref()?, other.jobs))) {
        let cancel = shell::command("cancel", &other.to_string(), store);
        logging::note(&format!(
            "{other} is still running, with {jobs} jobs that this revision does not need. To stop those:\n  {cancel}"
        ));
    }
    if reply.lost_models > 0 {
        logging::warn(&format!(
            "trained models of this sweep that the store has lost: {}. Their scores stay as they are. Put their files \
             back from a backup, or add --retrain to train others, whose scores then make a new revision",
            reply.lost_models
        ));
    }
}

async fn upload(client: &Client, sweep: &Sweep, lacking: &[String]) -> Result<()> {
    let datasets = sweep.datasets.iter().flat_map(|dataset| dataset.bytes.chunks(PIECE_BYTES));
    let datasets: HashMap<PieceHash, &[u8]> = datasets.map(|data| (PieceHash::of_bytes(data), data)).collect();
    let blobs = sweep.manifest.corpus_files().map(|file| &file.blob);
    let pieces = blobs.chain(sweep.manifest.attachments()).flat_map(|blob| &blob.0);
    let sizes: HashMap<PieceHash, u64> = pieces.map(|piece| (piece.hash, piece.size.into())).collect();
    let lacking: Vec<PieceHash> = lacking.iter().map(|hash| hash.parse()).collect::<Result<_, _>>()?;

    let (files, bar) = (large_files(sweep), logging::bar("sending {wide_bar} {bytes} of {total_bytes}, {eta} left"));
    let total = lacking.iter().filter_map(|hash| sizes.get(hash)).sum();
    bar.set_length(total);
    let put = async |&hash: &PieceHash| {
        let data = match datasets.get(&hash) {
            Some(data) => Bytes::copy_from_slice(data),
            None => files.read(hash).context("the coordinator asked for a piece that is not this sweep's")??.into(),
        };
        client.call(|link| link.put_piece(hash.to_string(), data.clone())).await?;
        bar.inc(data.len() as u64);
        if bar.position() == total || data.len() == PIECE_BYTES {
            tracing::info!("sent {} of {}", bytesize::ByteSize(bar.position()), bytesize::ByteSize(total));
        }
        anyhow::Ok(())
    };
    futures::stream::iter(&lacking).map(put).buffer_unordered(PIECES_AT_ONCE).try_collect().await
}
