//! From chunks to co-occurrence counts: vocabulary, axes, counting and merging.

mod axes;
mod counts;
mod index;
mod row_sums;
mod shard;
mod tally;
mod term_list;
mod vocabulary;

pub(crate) use axes::Arguments;
pub use axes::{Axes, Stripe};
pub use counts::Counts;
pub(crate) use index::Index;
use serde::{Deserialize, Serialize};
pub use shard::Shard;
pub use tally::Tally;
pub use vocabulary::{Extent, Vocabulary, VocabularyBuilder};

use crate::choice;

choice! {
    /// Which spelling of a token is its word.
    Unit { Lemma = "lemma", Form = "form" }
}

choice! {
    /// What a window does not cross.
    Boundary { Sentence = "sentence", Document = "document" }
}

/// What makes two tokens the same term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Terms {
    pub unit: Unit,
    pub pos: bool,
}

/// Which tokens stand together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub radius: u32,
    pub boundary: Boundary,
}
