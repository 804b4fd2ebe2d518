//! The folder or bucket that holds a store's pieces.
//!
//! Its marker file holds the store's id. While that cannot be read the artifacts are *unreachable*, and a piece that is
//! not found proves nothing. Only beside a readable marker is a piece *gone*.

mod bucket;
mod finding;
mod ownership;
mod pieces;
mod place;

pub use pieces::Artifacts;
pub(crate) use pieces::{Found, Listed};
