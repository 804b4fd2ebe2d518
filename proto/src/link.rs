use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status};

use crate::artifacts_client::ArtifactsClient;
use crate::jobs_client::JobsClient;
use crate::stores_client::StoresClient;
use crate::sweeps_client::SweepsClient;
use crate::tokens_client::TokensClient;
use crate::{MESSAGE_BYTES, WORKER_HEADER};

/// The connections to one coordinator. Transfers have their own, so that a heartbeat never queues behind one.
#[derive(Clone)]
pub struct Link {
    pub(crate) number: usize,
    pub(crate) control: Channel,
    pub(crate) bulk: Channel,
    pub(crate) headers: Headers,
}

/// Who is calling.
#[derive(Clone, Default)]
pub struct Headers {
    pub(crate) token: Option<AsciiMetadataValue>,
    pub(crate) worker: Option<AsciiMetadataValue>,
}

impl Interceptor for Headers {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        for (name, value) in [("authorization", &self.token), (WORKER_HEADER, &self.worker)] {
            if let Some(value) = value {
                request.metadata_mut().insert(name, value.clone());
            }
        }
        Ok(request)
    }
}

macro_rules! services {
    ($($name:ident: $client:ident over $channel:ident,)+) => {
        impl Link {$(
            pub fn $name(&self) -> $client<InterceptedService<Channel, Headers>> {
                $client::with_interceptor(self.$channel.clone(), self.headers.clone())
                    .max_decoding_message_size(MESSAGE_BYTES)
            }
        )+}
    };
}

services! {
    sweeps: SweepsClient over control,
    jobs: JobsClient over control,
    tokens: TokensClient over control,
    stores: StoresClient over control,
    artifacts: ArtifactsClient over bulk,
}
