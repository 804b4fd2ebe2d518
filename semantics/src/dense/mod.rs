//! Models with few dimensions and no zeros: trained, reduced from counts, or read from another tool's file.

mod file;
mod sgns;
mod svd;
mod vectors;

pub use file::{Layout, Loaded};
pub use sgns::{Sgns, Trainer, Training};
pub use svd::{Factors, Svd};
pub use vectors::Vectors;
