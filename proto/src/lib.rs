//! The gRPC contract, `semsweep.proto`, with its generated types and a client that survives faults.
//!
//! This crate is a part of the `semsweep` program. The contract is stable; these Rust items are not.
#![doc(hidden)]

mod client;
mod pieces;

pub use client::{Client, Link, Patience, describe, is_transient};
pub use pieces::frames;

tonic::include_proto!("semsweep.v1");

pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The largest message. A manifest has about 100 bytes for each 16 MiB of corpus and 200 for each file.
pub const MESSAGE_BYTES: usize = 256 << 20;
/// HTTP/2's default window of 64 KiB would let a transfer use a fraction of a fast link.
pub const WINDOW_BYTES: u32 = 8 << 20;
pub const FRAME_BYTES: usize = 1 << 20;

impl std::fmt::Display for Revision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}@{}", self.owner, self.name, self.number)
    }
}
