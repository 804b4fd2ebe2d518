#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod agreement;
mod corpora;
mod datasets;
mod scores;
mod support;
