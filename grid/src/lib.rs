//! The sweep file, its parameters, and their expansion into jobs.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

pub mod blob;
mod error;
pub mod expand;
pub mod file;
mod inputs;
pub mod key;
#[cfg(test)]
mod key_tests;
pub mod manifest;
pub mod memory;
pub mod parameter;
pub mod plan;
pub mod resolve;
pub mod settings;
pub mod task;
pub mod versions;
pub mod whole;
pub mod work;

pub use error::{Error, Result, unknown};
