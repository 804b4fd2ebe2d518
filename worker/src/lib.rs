//! Takes jobs from a coordinator, computes them within its threads and memory, and reports back.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

mod blobs;
mod cache;
mod calls;
#[cfg(feature = "drills")]
mod drills;
mod execute;
mod failure;
mod held;
mod job;
mod memory_watch;
mod reader;
mod resources;
mod share;
mod worker;
mod writer;

pub use blobs::{Blobs, LentFiles};
pub use cache::Cache;
pub use execute::as_scored;
pub use failure::Failure;
pub use reader::Reader;
pub use resources::{allowed_memory, allowed_threads, is_in_memory};
pub use worker::{Options, Worker};
