use std::sync::Arc;

use futures::StreamExt;
use futures::stream::BoxStream;
use semsweep_jobs::blob::PIECE_BYTES;
use semsweep_jobs::key::PieceHash;
use semsweep_proto::artifacts_server::Artifacts;
use semsweep_proto::{Frame, GetRequest, Pieces, PutReply, Role, WORKER_HEADER, frames};
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, STALL, Service, caller, detached};

fn parse(hash: &str) -> Result<PieceHash, Status> {
    hash.parse().map_err(|error: semsweep_jobs::Error| Status::invalid_argument(error.0))
}

impl Service {
    /// Keeps a worker to the pieces of its jobs: the one that it reads, or any that it stores.
    fn confine<T>(
        &self,
        request: &Request<T>,
        piece: Option<PieceHash>,
    ) -> impl Future<Output = Result<(), Status>> + use<T> {
        let named = request.metadata().get(WORKER_HEADER).and_then(|id| id.to_str().ok());
        let (store, caller, mut worker) = (self.store.clone(), caller(request), named.unwrap_or_default().to_owned());
        async move {
            let caller = caller?;
            caller.confine(&mut worker);
            if caller.role == Role::Worker && !store.may_move(&worker, piece).await? {
                return Err(Status::permission_denied("a worker moves only the pieces of jobs that it holds"));
            }
            Ok(())
        }
    }
}

#[tonic::async_trait]
impl Artifacts for Service {
    type GetStream = BoxStream<'static, Result<Frame, Status>>;

    async fn put(self: Arc<Self>, request: Request<Streaming<Frame>>) -> Reply<PutReply> {
        self.confine(&request, None).await?;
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

    async fn lacking(self: Arc<Self>, request: Request<Pieces>) -> Reply<Pieces> {
        let hashes: Vec<_> = request.get_ref().hashes.iter().map(|hash| parse(hash)).collect::<Result<_, _>>()?;
        Ok(Response::new(Pieces {
            hashes: self.store.lacking(&hashes).await?.iter().map(ToString::to_string).collect(),
        }))
    }

    async fn get(self: Arc<Self>, request: Request<GetRequest>) -> Reply<Self::GetStream> {
        let hash = parse(&request.get_ref().hash)?;
        self.confine(&request, Some(hash)).await?;
        let place = self.transfers.clone().acquire_owned().await;
        let data = detached(async move { self.store.get_piece(hash).await }).await?.into_inner();
        let with_place = move |frame| {
            let _ = &place;
            Ok(frame)
        };
        Ok(Response::new(futures::stream::iter(frames(hash.to_string(), data)).map(with_place).boxed()))
    }
}
