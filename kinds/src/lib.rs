//! The kinds of job that take a corpus to its scores. Each is one file, and one line in [`catalogue`].
//!
//! A kind's name and its fields' names are in stored keys, so some are older words than those in the code.
//!
//! This crate is a part of the `semsweep` program and has no stable interface of its own.
#![doc(hidden)]

pub mod answers;
pub mod arcs;
pub mod artifacts;
pub mod candidates;
mod checkpoints;
pub mod columns;
pub mod count;
pub mod count_partitions;
pub mod count_windows;
#[cfg(feature = "drills")]
pub mod drill;
mod features;
pub mod frequencies;
pub mod glove;
pub mod ingest;
pub mod ingest_part;
pub mod labels;
mod memory;
pub mod merge;
pub mod partial_vocabulary;
pub mod prepare;
pub mod program;
pub mod record;
pub mod reduce;
pub mod score;
mod shards;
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
        .with::<ingest_part::IngestPart>()
        .with::<frequencies::Frequencies>()
        .with::<vocabulary::Vocabulary>()
        .with::<partial_vocabulary::PartialVocabulary>()
        .with::<partial_vocabulary::Scatter>()
        .with::<partial_vocabulary::Select>()
        .with::<arcs::Arcs>()
        .with::<arcs::ArcsOfPart>()
        .with::<prepare::Prepare>()
        .with::<labels::ChooseLabels>()
        .with::<count::Count>()
        .with::<count_windows::CountWindows>()
        .with::<count_partitions::ScatterCounts>()
        .with::<merge::Merge>()
        .with::<count_partitions::SumPartition>()
        .with::<total::Total>()
        .with::<slices::Slices>()
        .with::<train::Train>()
        .with::<glove::TrainGlove>()
        .with::<reduce::Reduce>()
        .with::<program::RunProgram>()
        .with::<vectors::Gather>()
        .with::<answers::Answers>()
        .with::<answers::ScoreInParts>()
        .with::<record::Record>()
        .with::<score::Score>()
        .with::<candidates::Candidates>()
        .with::<sheet::Sheet>();
    #[cfg(feature = "drills")]
    let catalogue = catalogue.with::<drill::Drill>();
    catalogue
}
