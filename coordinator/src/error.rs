use tonic::Status;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The request is at fault.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    /// The caller has no token that the store knows.
    #[error("{0}")]
    Unauthenticated(String),
    /// The caller's role does not allow it.
    #[error("{0}")]
    Denied(String),
    /// The store is not set up as it must be, which only a person can mend.
    #[error("{0}")]
    Setup(String),
    /// The database or the artifacts cannot be used now. The same call may succeed later.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Internal(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<semsweep_jobs::Error> for Error {
    fn from(error: semsweep_jobs::Error) -> Self {
        Self::Invalid(error.0)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Internal(error.to_string())
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(message) => Self::invalid_argument(message),
            Error::NotFound(message) => Self::not_found(message),
            Error::Unauthenticated(message) => Self::unauthenticated(message),
            Error::Denied(message) => Self::permission_denied(message),
            Error::Setup(message) => Self::failed_precondition(message),
            Error::Unavailable(message) => Self::unavailable(message),
            Error::Internal(message) => Self::internal(message),
        }
    }
}
