use serde::{Deserialize, Serialize};

use crate::choice;
use crate::operator::Composition;

choice! {
    /// How alike two vectors are.
    Similarity { Cos = "cos", Correlation = "correlation", InnerProduct = "inner_product" }
}

/// How two phrases are compared in a space: an operator composes each, and a similarity compares the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparator {
    pub composition: Composition,
    pub similarity: Similarity,
}
