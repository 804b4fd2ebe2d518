//! The gRPC services: thin layers over the [`Store`].

mod artifacts;
mod jobs;
mod sweeps;

use std::sync::Arc;
use std::time::Duration;

use futures::{Stream, StreamExt};
use semsweep_proto::artifacts_server::ArtifactsServer;
use semsweep_proto::jobs_server::JobsServer;
use semsweep_proto::sweeps_server::SweepsServer;
use semsweep_proto::{Client, DESCRIPTORS, FRAME_BYTES, MESSAGE_BYTES, Patience, WINDOW_BYTES};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Server;
use tonic::transport::server::{Connected, TcpIncoming};
use tonic::{Response, Status};

use crate::{Error, Result, Store, reaper};

/// Bounds the memory that pieces on their way take, at 16 MiB each.
const TRANSFERS: usize = 32;
/// A piece whose next frame takes longer than this has been given up, and frees its place.
const STALL: Duration = Duration::from_secs(60);

struct Service {
    store: Arc<Store>,
    transfers: Arc<Semaphore>,
}

type Reply<T> = Result<Response<T>, Status>;

/// Runs to its end even if the caller hangs up, so that a slow transaction is not begun again and again.
async fn detached<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Reply<T> {
    Ok(Response::new(tokio::spawn(work).await.map_err(Error::from)??))
}

/// Serves workers and commands until the future is dropped.
pub async fn serve(store: Arc<Store>, listener: TcpListener) -> Result<()> {
    let server = Server::builder().http2_keepalive_interval(Some(Duration::from_secs(20)));
    serve_on(store, server, TcpIncoming::from(listener).with_nodelay(Some(true)), true).await
}

/// The same services for a client in this process. `has_workers` adds the duties that only workers need.
pub fn serve_in_process(store: Arc<Store>, has_workers: bool, patience: Patience) -> Client {
    let (connections, incoming) = tokio::sync::mpsc::unbounded_channel();
    tokio::spawn(serve_on(store, Server::builder(), UnboundedReceiverStream::new(incoming).map(Ok), has_workers));
    Client::in_process(connections, patience)
}

async fn serve_on<Io: AsyncRead + AsyncWrite + Connected + Unpin + Send + 'static>(
    store: Arc<Store>,
    server: Server,
    incoming: impl Stream<Item = std::io::Result<Io>>,
    has_workers: bool,
) -> Result<()> {
    let internal = |error: &dyn std::error::Error| Error::Internal(error.to_string());
    let service = Arc::new(Service { store: store.clone(), transfers: Arc::new(Semaphore::new(TRANSFERS)) });
    let (health, health_service) = tonic_health::server::health_reporter();
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let router = server
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(64 * WINDOW_BYTES)
        .max_frame_size(FRAME_BYTES as u32)
        .add_service(health_service)
        .add_service(reflection().build_v1().map_err(|error| internal(&error))?)
        .add_service(reflection().build_v1alpha().map_err(|error| internal(&error))?)
        .add_service(SweepsServer::from_arc(service.clone()).max_decoding_message_size(MESSAGE_BYTES))
        .add_service(JobsServer::from_arc(service.clone()).max_decoding_message_size(MESSAGE_BYTES))
        .add_service(ArtifactsServer::from_arc(service));
    tokio::select! {
        outcome = router.serve_with_incoming(incoming) => outcome.map_err(|error| internal(&error)),
        () = reaper::reap(&store, &health), if has_workers => Ok(()),
        () = store.db.listen(), if has_workers => Ok(()),
    }
}
