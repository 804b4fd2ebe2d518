use std::sync::Arc;

use futures::StreamExt;
use futures::stream::BoxStream;
use semsweep_grid::blob::PIECE_BYTES;
use semsweep_grid::key::PieceHash;
use semsweep_proto::artifacts_server::Artifacts;
use semsweep_proto::{Frame, GetRequest, PutReply, frames};
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, STALL, Service, detached};

fn parse(hash: &str) -> Result<PieceHash, Status> {
    hash.parse().map_err(|error: semsweep_grid::Error| Status::invalid_argument(error.0))
}

#[tonic::async_trait]
impl Artifacts for Service {
    type GetStream = BoxStream<'static, Result<Frame, Status>>;

    async fn put(self: Arc<Self>, request: Request<Streaming<Frame>>) -> Reply<PutReply> {
        let place = self.transfers.clone().acquire_owned().await;
        let (mut frames, mut hash, mut data) = (request.into_inner(), None, Vec::new());
        let stalled = |_| Status::unavailable("the transfer stalled");
        while let Some(frame) = tokio::time::timeout(STALL, frames.message()).await.map_err(stalled)?? {
            if data.len() + frame.data.len() > PIECE_BYTES {
                return Err(Status::invalid_argument(format!("a piece has at most {PIECE_BYTES} bytes")));
            }
            data.extend_from_slice(&frame.data);
            hash.get_or_insert(frame.hash);
        }
        let hash = parse(&hash.unwrap_or_default())?;
        detached(async move {
            let _place = place;
            self.store.put_piece(hash, data.into()).await.map(|()| PutReply {})
        })
        .await
    }

    async fn get(self: Arc<Self>, request: Request<GetRequest>) -> Reply<Self::GetStream> {
        let (hash, place) = (parse(&request.get_ref().hash)?, self.transfers.clone().acquire_owned().await);
        let data = detached(async move { self.store.get_piece(hash).await }).await?.into_inner();
        let with_place = move |frame| {
            let _ = &place;
            Ok(frame)
        };
        Ok(Response::new(futures::stream::iter(frames(hash.to_string(), data)).map(with_place).boxed()))
    }
}
