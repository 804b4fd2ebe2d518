//! The commands that use one model with all its words.

mod analogy;
mod arguments;
mod explain;
mod export;
mod neighbours;
mod similarity;

pub use analogy::Analogy;
pub use explain::Explain;
pub use export::Export;
pub use neighbours::Neighbours;
pub use similarity::Similarity;
