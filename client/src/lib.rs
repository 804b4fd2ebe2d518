//! What users ask for: to submit and follow a sweep, to read and select among its results, and to use a model.
//! It parses no arguments and prints nothing, so commands and pages share it.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

pub mod ablation;
mod caller;
pub mod chart;
pub mod comparison;
pub mod families;
pub mod filter;
pub mod follow;
pub mod import;
pub mod items;
pub mod lines;
pub mod listing;
mod meter;
pub mod model;
mod naming;
pub mod output;
pub mod paper;
pub mod picks;
pub mod relevance;
pub mod revisions;
pub mod rows;
pub mod shared_items;
pub mod shell;
mod stored;
mod study;
pub mod submission;
pub mod time;
pub mod warnings;

pub use caller::{describe, login_name, logs, status, sweep_name, variable};
pub use meter::Meter;
pub use study::{Study, as_target};
