//! What a job is, in terms that are known before its inputs exist. A task's hash is its job's key.

use semsweep_semantics::corpus::Reading;
use semsweep_semantics::count::{Extent, Terms, Window};
use semsweep_semantics::score::Measure;
use semsweep_semantics::weighting::CountSpace;
use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::key::{JobKey, MeasureKey, SpaceKey};
use crate::manifest::CorpusFile;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Ingest,
    Vocabulary,
    Axes,
    Count,
    Merge,
    Score,
    #[cfg(feature = "drills")]
    Drill,
}

impl Stage {
    /// Raise a stage's version when its work or output changes. Later stages get new keys with it.
    pub fn version(self) -> u32 {
        match self {
            Self::Ingest | Self::Vocabulary | Self::Axes | Self::Count | Self::Merge | Self::Score => 1,
            #[cfg(feature = "drills")]
            Self::Drill => 1,
        }
    }

    /// Whether other jobs can wait for one of this stage.
    pub fn feeds_others(self) -> bool {
        self < Self::Score
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Ingest(Ingest),
    Vocabulary {
        files: Vec<JobKey>,
        terms: Terms,
        max_tokens: Option<u64>,
    },
    Axes {
        vocabulary: JobKey,
        dimensionality: u32,
        datasets: Vec<NeededWords>,
    },
    Count {
        axes: JobKey,
        window: Window,
        chunks: Vec<(JobKey, usize, Extent)>,
    },
    Merge {
        parts: Vec<JobKey>,
    },
    /// A whole corpus's counts. Once the chunks are known, it adds the count and merge jobs that it then waits for.
    Total {
        files: Vec<JobKey>,
        vocabulary: JobKey,
        axes: JobKey,
        window: Window,
        shard_tokens: u64,
    },
    Score {
        axes: JobKey,
        counts: JobKey,
        scoring: Scoring,
    },
    #[cfg(feature = "drills")]
    Drill(Drill),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ingest {
    pub file: Blob,
    pub reading: Reading,
    pub chunk_tokens: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NeededWords {
    pub dataset: Blob,
    /// The place in each phrase of a verb whose arguments are needed too.
    pub matrix_word: Option<usize>,
}

/// Some spaces over one count matrix, each with some measures of one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    pub radius: u32,
    pub dataset: Blob,
    pub spaces: Vec<(SpaceKey, CountSpace)>,
    pub measures: Vec<(MeasureKey, Measure)>,
}

impl Task {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Ingest(_) => Stage::Ingest,
            Self::Vocabulary { .. } => Stage::Vocabulary,
            Self::Axes { .. } => Stage::Axes,
            Self::Count { .. } => Stage::Count,
            Self::Merge { .. } | Self::Total { .. } => Stage::Merge,
            Self::Score { .. } => Stage::Score,
            #[cfg(feature = "drills")]
            Self::Drill(_) => Stage::Drill,
        }
    }

    /// The jobs that must be done first. One may be named twice.
    pub fn inputs(&self) -> Vec<JobKey> {
        match self {
            Self::Ingest(_) => Vec::new(),
            Self::Vocabulary { files, .. } => files.clone(),
            Self::Axes { vocabulary, .. } => vec![*vocabulary],
            Self::Count { axes, chunks, .. } => chunks.iter().map(|chunk| chunk.0).chain([*axes]).collect(),
            Self::Merge { parts } => parts.clone(),
            Self::Total { files, vocabulary, axes, .. } => [files.as_slice(), &[*vocabulary, *axes]].concat(),
            Self::Score { axes, counts, .. } => vec![*axes, *counts],
            #[cfg(feature = "drills")]
            Self::Drill(_) => Vec::new(),
        }
    }

    /// The user's files that the job reads. No job can make them again.
    pub fn uploads(&self) -> Vec<&Blob> {
        match self {
            Self::Ingest(ingest) => vec![&ingest.file],
            Self::Axes { datasets, .. } => datasets.iter().map(|needed| &needed.dataset).collect(),
            Self::Score { scoring, .. } => vec![&scoring.dataset],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Job {
    pub key: JobKey,
    pub task: Task,
    /// What the job is about, in the user's names. It stands before the job's errors and warnings.
    pub label: String,
}

impl Job {
    pub fn new(task: Task, label: impl Into<String>) -> Self {
        Self { key: JobKey::of(&(task.stage().version(), &task)), task, label: label.into() }
    }

    pub fn ingest(file: &CorpusFile, chunk_tokens: u32) -> Self {
        Self::new(
            Task::Ingest(Ingest { file: file.blob.clone(), reading: file.reading.clone(), chunk_tokens }),
            &file.name,
        )
    }
}

/// A job that does nothing but wait, for tests and benchmarks of the scheduler.
#[cfg(feature = "drills")]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub name: String,
    pub number: u32,
    pub busy_ms: u64,
    pub memory: u64,
}

#[cfg(feature = "drills")]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drills {
    pub name: String,
    pub count: u32,
    pub busy_ms: u64,
    pub memory: u64,
}

#[cfg(feature = "drills")]
impl Drills {
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        let drill = |number| Drill { name: self.name.clone(), number, busy_ms: self.busy_ms, memory: self.memory };
        (0..self.count).map(move |number| Job::new(Task::Drill(drill(number)), &self.name))
    }
}
