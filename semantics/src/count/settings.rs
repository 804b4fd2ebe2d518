//! Which tokens are counted, and as what.

use serde::{Deserialize, Serialize};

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

/// How much of a chunk lies within `max_tokens`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    Whole,
    /// This many of its tokens, and nothing of later chunks.
    First(u32),
}
