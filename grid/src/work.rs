//! What a worker is given and gives back: tasks whose inputs have become artifacts.

use semsweep_semantics::corpus::Segments;
use semsweep_semantics::count::{Extent, Terms, Window};
use semsweep_semantics::dense::{Sgns, Svd};
use semsweep_semantics::prepare::Preparation;
use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::task::{Basis, Gathering, Ingest, Rows, Scoring};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Ingest(Ingest),
    /// `parts` are the tallies of the corpus's first `tallied` chunks, and `chunks` are the others.
    Vocabulary {
        terms: Terms,
        max_tokens: Option<u64>,
        parts: Vec<Blob>,
        tallied: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tallied_segments: Option<Segments>,
        chunks: Vec<StoredChunk>,
    },
    Tally {
        terms: Terms,
        parts: Vec<Blob>,
        chunks: Vec<StoredChunk>,
    },
    Axes {
        vocabulary: Blob,
        dimensionality: u32,
        rows: Rows,
    },
    Prepare {
        text: StoredText,
        preparation: Preparation,
        chunk_tokens: u32,
    },
    Count {
        axes: Blob,
        window: Window,
        chunks: Vec<(StoredChunk, Extent)>,
    },
    Merge {
        parts: Vec<Blob>,
    },
    Train {
        text: StoredText,
        sgns: Sgns,
    },
    Reduce {
        vocabulary: Blob,
        stripes: Vec<Blob>,
        rows: u64,
        svd: Svd,
    },
    Vectors(Gathering<Blob>),
    Score {
        basis: Basis<Blob>,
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
            Self::Tally { parts, chunks, .. } => parts.first().or(chunks.first().map(|chunk| &chunk.lexicon)),
            Self::Merge { parts } => parts.first(),
            Self::Score { basis: Basis::Counts { counts: rows, .. } | Basis::Dense(rows), .. } => Some(rows),
            Self::Vectors(Gathering::Trained { model, .. }) => Some(model),
            _ => None,
        }
    }

    /// Those of the [`FEATURES`](crate::versions::FEATURES) that a worker needs to understand it.
    pub fn features(&self) -> Vec<&str> {
        match self {
            #[cfg(feature = "drills")]
            Self::Drill(drill) => drill.features.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a second thread would speed it up.
    pub fn is_parallel(&self) -> bool {
        match self {
            Self::Ingest(_) | Self::Prepare { .. } | Self::Vectors(Gathering::File { .. }) => false,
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
    /// Only for a summary, so a worker that does not know of it loses nothing else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub segments: Option<Segments>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredVocabulary {
    pub blob: Blob,
    /// How much of each of the corpus's first chunks lies within `max_tokens`.
    pub extents: Vec<Extent>,
    pub terms: u64,
    pub tokens: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredText {
    /// One for each of the vocabulary's extents.
    pub chunks: Vec<StoredChunk>,
    pub vocabulary: StoredVocabulary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Chunks(Vec<StoredChunk>),
    Vocabulary(StoredVocabulary),
    Tally(Blob),
    Axes(Blob),
    Counts(Blob),
    Stripes(Vec<Blob>),
    /// The only artifact that cannot be made again as it was.
    Trained(Blob),
    Factors(Blob),
    Vectors(Blob),
    /// Scores go into the database, and leave no artifact.
    Nothing,
}

impl Output {
    pub fn blobs(&self) -> Vec<&Blob> {
        match self {
            Self::Chunks(chunks) => chunks.iter().flat_map(|chunk| [&chunk.lexicon, &chunk.tokens]).collect(),
            Self::Vocabulary(StoredVocabulary { blob, .. }) | Self::Axes(blob) | Self::Counts(blob) => vec![blob],
            Self::Tally(blob) | Self::Trained(blob) | Self::Factors(blob) | Self::Vectors(blob) => vec![blob],
            Self::Stripes(stripes) => stripes.iter().collect(),
            Self::Nothing => Vec::new(),
        }
    }
}
