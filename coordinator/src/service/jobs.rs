use std::sync::Arc;

use semsweep_proto::jobs_server::Jobs;
use semsweep_proto::{
    AdvanceReply, AdvanceRequest, ClaimReply, ClaimRequest, FinishReply, FinishRequest, HeartbeatReply,
    HeartbeatRequest, LeaveReply, LeaveRequest,
};
use tonic::Request;

use super::{Reply, Service, detached};

#[tonic::async_trait]
impl Jobs for Service {
    async fn claim(self: Arc<Self>, request: Request<ClaimRequest>) -> Reply<ClaimReply> {
        detached(async move { self.store.claim(request.get_ref()).await }).await
    }

    async fn heartbeat(self: Arc<Self>, request: Request<HeartbeatRequest>) -> Reply<HeartbeatReply> {
        detached(async move { self.store.heartbeat(request.get_ref()).await }).await
    }

    async fn advance(self: Arc<Self>, request: Request<AdvanceRequest>) -> Reply<AdvanceReply> {
        detached(async move { self.store.advance(request.get_ref()).await.map(|()| AdvanceReply {}) }).await
    }

    async fn finish(self: Arc<Self>, request: Request<FinishRequest>) -> Reply<FinishReply> {
        detached(async move { self.store.finish(request.get_ref()).await }).await
    }

    async fn leave(self: Arc<Self>, request: Request<LeaveRequest>) -> Reply<LeaveReply> {
        detached(async move { self.store.leave(&request.get_ref().worker).await.map(|()| LeaveReply {}) }).await
    }
}
