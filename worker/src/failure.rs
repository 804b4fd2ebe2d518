use semsweep_grid::key::PieceHash;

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

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

impl From<semsweep_semantics::Error> for Failure {
    fn from(error: semsweep_semantics::Error) -> Self {
        match error {
            semsweep_semantics::Error::Input { .. } => Self::Input(error.to_string()),
            semsweep_semantics::Error::Stopped => Self::Stopped,
            _ => Self::Other(error.to_string()),
        }
    }
}
