//! From counts to the cells of a space.

mod matrix;
mod measure;
mod settings;
mod sparse;
mod transform;
mod weigher;

pub(crate) use matrix::CountMatrix;
pub use measure::Discr;
pub(crate) use measure::{AssociationMeasure, Cell, CellLoop, NEGLIGIBLE};
pub use settings::{Cds, CountSpace, Freq, Weighting};
pub(crate) use sparse::Sparse;
pub use transform::Transform;
pub(crate) use weigher::{CountWeigher, Weigh};
