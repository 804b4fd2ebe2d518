use crate::key::PieceHash;

/// Why a job gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The user's input is at fault, so another try would end the same way.
    #[error("{0}")]
    Input(String),
    #[error("the artifact {0} is gone or damaged")]
    Lost(PieceHash),
    #[error("stopped on request")]
    Stopped,
    #[error("{0}")]
    Other(String),
}
