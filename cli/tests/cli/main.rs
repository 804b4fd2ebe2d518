//! The program as users run it, in processes of its own. Tests that need more than Rust run with `--include-ignored`.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access;
mod analysis;
mod cluster;
mod copies;
mod corpora;
mod data;
mod import;
mod lab;
mod local;
mod models;
mod releases;
mod relevance;
mod report;
mod server_faults;
mod team;
mod worker_faults;
