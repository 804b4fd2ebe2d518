//! The commands that use one model with all its words.

mod arguments;
mod export;
mod neighbours;
mod similarity;

pub use export::Export;
pub use neighbours::Neighbours;
pub use similarity::Similarity;
