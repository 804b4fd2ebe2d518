#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod keys;
mod reading;
