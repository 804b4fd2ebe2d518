//! A sweep's results, read through a coordinator, in the forms that commands and pages both need.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

mod caller;
pub mod comparison;
pub mod filter;
pub mod items;
pub mod lines;
mod naming;
pub mod output;
pub mod picks;
pub mod rows;
pub mod stored;
mod study;

pub use caller::{describe, login_name, status, sweep_name, variable};
pub use study::{Study, as_target};
