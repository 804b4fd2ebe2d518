//! The kinds of job that take a corpus to its scores. Each is one file, and one line in [`catalogue`].
//!
//! A kind's name and its fields' names are in stored keys, so some are older words than those in the code.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

pub mod artifacts;
pub mod candidates;
pub mod count;
#[cfg(feature = "drills")]
pub mod drill;
pub mod frequencies;
pub mod ingest;
pub mod labels;
mod memory;
pub mod merge;
pub mod prepare;
pub mod reduce;
pub mod score;
pub mod sheet;
pub mod slices;
pub mod text;
pub mod total;
pub mod train;
mod tree;
pub mod vectors;
pub mod vocabulary;

use semsweep_jobs::Catalogue;

pub fn catalogue() -> Catalogue {
    let catalogue = Catalogue::default()
        .with::<ingest::Ingest>()
        .with::<frequencies::Frequencies>()
        .with::<vocabulary::Vocabulary>()
        .with::<prepare::Prepare>()
        .with::<labels::ChooseLabels>()
        .with::<count::Count>()
        .with::<merge::Merge>()
        .with::<total::Total>()
        .with::<slices::Slices>()
        .with::<train::Train>()
        .with::<reduce::Reduce>()
        .with::<vectors::Gather>()
        .with::<score::Score>()
        .with::<candidates::Candidates>()
        .with::<sheet::Sheet>();
    #[cfg(feature = "drills")]
    let catalogue = catalogue.with::<drill::Drill>();
    catalogue
}
