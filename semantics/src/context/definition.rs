//! What a context has to state, and what it is told.

use super::Events;
use crate::Result;
use crate::corpus::Chunk;
use crate::count::{Boundary, Extent, Labels};

/// A count space is a table of terms by features. A context says what goes into its cells, and what its masses are:
/// R for each term, C for each feature, and T in all.
///
/// Masses are given in a unit of the context's choice. One that makes them plain frequencies keeps them exact.
pub(crate) trait Context {
    /// Refuses settings that cannot be counted.
    fn check(&self) -> Result<()>;

    /// Adds the (term, feature, weight) events of a chunk.
    fn add_events(&self, text: &Text, events: &mut Events) -> Result<()>;

    /// What the three masses below are multiplied by.
    fn mass_unit(&self) -> f64;

    /// R of a row's term.
    fn term_mass(&self, labels: &Labels, row: usize) -> f64;

    /// C of each of the first `width` features.
    fn feature_masses(&self, labels: &Labels, width: usize) -> Vec<f64>;

    /// T.
    fn total_mass(&self, labels: &Labels) -> f64;
}

/// A chunk as a context gets it.
pub(crate) struct Text<'a> {
    pub chunk: &'a Chunk,
    pub extent: Extent,
    pub boundary: Boundary,
    /// For each entry of the chunk's lexicon.
    pub places: &'a [Place],
}

/// Where a term stands in the count matrix.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub row: u32,
    /// Terms that are no feature share a spare column after the last, whose counts are dropped.
    pub column: u32,
}

impl Place {
    pub const NO_ROW: u32 = u32::MAX;
}
