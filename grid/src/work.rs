//! What a worker is given and gives back: tasks whose inputs have become artifacts.

use semsweep_semantics::count::{Extent, Terms, Window};
use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::task::{Ingest, NeededWords, Scoring};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Ingest(Ingest),
    Vocabulary {
        chunks: Vec<StoredChunk>,
        terms: Terms,
        max_tokens: Option<u64>,
    },
    Axes {
        vocabulary: Blob,
        dimensionality: u32,
        datasets: Vec<NeededWords>,
    },
    Count {
        axes: Blob,
        window: Window,
        chunks: Vec<(StoredChunk, Extent)>,
    },
    Merge {
        parts: Vec<Blob>,
    },
    Score {
        axes: Blob,
        counts: Blob,
        scoring: Scoring,
    },
    #[cfg(feature = "drills")]
    Drill(crate::task::Drill),
}

impl Work {
    /// The input that is most worth having in a worker's cache.
    pub fn main_input(&self) -> Option<&Blob> {
        match self {
            Self::Axes { vocabulary, .. } => Some(vocabulary),
            Self::Count { chunks, .. } => chunks.first().map(|(chunk, _)| &chunk.tokens),
            Self::Merge { parts } => parts.first(),
            Self::Score { counts, .. } => Some(counts),
            _ => None,
        }
    }

    /// Whether a second thread would speed it up.
    pub fn is_parallel(&self) -> bool {
        match self {
            Self::Ingest(_) => false,
            #[cfg(feature = "drills")]
            Self::Drill(_) => false,
            _ => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredChunk {
    pub lexicon: Blob,
    pub tokens: Blob,
    pub length: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Chunks(Vec<StoredChunk>),
    /// With how much of each of the corpus's first chunks lies within `max_tokens`.
    Vocabulary {
        blob: Blob,
        extents: Vec<Extent>,
    },
    Axes(Blob),
    Counts(Blob),
    /// Scores go into the database, and leave no artifact.
    Nothing,
}

impl Output {
    pub fn blobs(&self) -> Vec<&Blob> {
        match self {
            Self::Chunks(chunks) => chunks.iter().flat_map(|chunk| [&chunk.lexicon, &chunk.tokens]).collect(),
            Self::Vocabulary { blob, .. } | Self::Axes(blob) | Self::Counts(blob) => vec![blob],
            Self::Nothing => Vec::new(),
        }
    }
}
