//! The sweep file, its parameters, and their expansion into jobs.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

pub mod blob;
mod error;
pub mod expand;
pub mod file;
pub mod key;
pub mod manifest;
pub mod parameter;
pub mod plan;
pub mod resolve;
pub mod task;
pub mod work;

pub use error::{Error, Result, unknown};
