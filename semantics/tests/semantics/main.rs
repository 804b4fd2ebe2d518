#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod agreement;
mod corpora;
mod datasets;
mod dense;
mod formats;
mod preparation;
mod scores;
mod support;
mod vector_files;
