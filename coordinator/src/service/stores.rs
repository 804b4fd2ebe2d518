use std::sync::Arc;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use semsweep_proto::stores_server::Stores;
use semsweep_proto::{CheckReply, CheckRequest, DumpPart, DumpRequest, RestoreReply};
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, Service, detached, signed};

#[tonic::async_trait]
impl Stores for Service {
    type DumpStream = BoxStream<'static, Result<DumpPart, Status>>;

    async fn dump(self: Arc<Self>, request: Request<DumpRequest>) -> Reply<Self::DumpStream> {
        let (_, request) = signed(request, |request| &mut request.sweep)?;
        let plan = Arc::new(self.store.plan_dump(request.sweep.as_ref()).await?);
        let parts = stream::iter(0..plan.parts()).then(move |number| {
            let (store, plan) = (self.store.clone(), plan.clone());
            async move { detached(async move { store.dump(&plan, number).await }).await.map(Response::into_inner) }
        });
        Ok(Response::new(parts.boxed()))
    }

    async fn restore(self: Arc<Self>, request: Request<Streaming<DumpPart>>) -> Reply<RestoreReply> {
        let (mut messages, mut parts) = (request.into_inner(), Vec::new());
        while let Some(part) = messages.message().await? {
            parts.push(part);
        }
        detached(async move { self.store.restore(parts).await }).await
    }

    async fn check(self: Arc<Self>, request: Request<CheckRequest>) -> Reply<CheckReply> {
        Ok(Response::new(self.store.check(request.into_inner()).await?))
    }
}
