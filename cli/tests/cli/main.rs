//! The program as users run it, in processes of its own. Tests that need more than Rust run with `--include-ignored`.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod analysis;
mod cluster;
mod data;
mod import;
mod lab;
mod local;
mod models;
mod relevance;
mod server_faults;
mod worker_faults;
