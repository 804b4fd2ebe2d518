//! Models with few dimensions and no zeros: trained, reduced from counts, or read from another tool's file.

mod encoded;
mod file;
mod glove;
mod sgns;
mod subwords;
mod svd;
mod training;
mod vectors;

#[doc(hidden)]
pub use encoded::Texts;
pub use file::{Layout, Loaded};
#[doc(hidden)]
pub use glove::{Glove, GloveTrainer};
#[doc(hidden)]
pub use sgns::Architecture;
pub use sgns::{Sgns, Trainer};
#[doc(hidden)]
pub use subwords::Ngrams;
pub use svd::{Factors, Svd};
pub use training::Training;
pub use vectors::Vectors;
