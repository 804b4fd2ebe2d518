//! `semsweep` with jobs that do nothing and faults on demand, for the benchmarks and the soak.
//!
//! Examples are built with the tests' features, so this leaves the released program as it is.

include!("../src/main.rs");
