//! What a job is, in terms that are known before its inputs exist. A task's hash is its job's key.

use semsweep_semantics::corpus::Reading;
use semsweep_semantics::count::{Extent, Stripe, Terms, Window};
use semsweep_semantics::dense::{Sgns, Svd};
use semsweep_semantics::prepare::Preparation;
use semsweep_semantics::score::{Measure, Space};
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
    Prepare,
    Axes,
    Count,
    Merge,
    Train,
    Reduce,
    Vectors,
    Score,
    #[cfg(feature = "drills")]
    Drill,
}

impl Stage {
    /// Whether other jobs can wait for one of this stage.
    pub fn feeds_others(self) -> bool {
        self < Self::Score
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Ingest(Ingest),
    /// Once the chunks are known, it adds tallies to wait for if they are many.
    Vocabulary {
        files: Vec<JobKey>,
        terms: Terms,
        max_tokens: Option<u64>,
    },
    /// A part of a large corpus's vocabulary: that of some chunks, each a file's with its place, and of other parts.
    Tally {
        terms: Terms,
        chunks: Vec<(JobKey, usize)>,
        parts: Vec<JobKey>,
    },
    Axes {
        vocabulary: JobKey,
        dimensionality: u32,
        rows: Rows,
    },
    Prepare {
        text: Text,
        preparation: Preparation,
        chunk_tokens: u32,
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
        text: Text,
        axes: JobKey,
        window: Window,
        shard_tokens: u64,
    },
    /// The counts of the most frequent terms. Once their number is known, it adds a total for each stripe of them.
    Stripes {
        text: Text,
        rows: u64,
        dimensionality: u32,
        window: Window,
        shard_tokens: u64,
    },
    Train {
        text: Text,
        sgns: Sgns,
        /// How many trainings like this one were lost.
        generation: u32,
    },
    Reduce {
        vocabulary: JobKey,
        stripes: JobKey,
        rows: u64,
        svd: Svd,
    },
    Vectors(Gathering<JobKey>),
    Score {
        basis: Basis<JobKey>,
        scoring: Scoring,
    },
    #[cfg(feature = "drills")]
    Drill(Drill),
}

/// The jobs that make a corpus's chunks, and the one that makes their vocabulary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub files: Vec<JobKey>,
    pub vocabulary: JobKey,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rows {
    Needed(Vec<NeededWords>),
    Stripe(Stripe),
}

/// Where the dense vectors of the datasets' words come from. `T` is a job, or what it made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gathering<T> {
    File { file: Blob, datasets: Vec<NeededWords> },
    Trained { model: T, axes: T },
    Projected { factors: T, axes: T, counts: T },
}

/// The stored rows that some spaces share. `T` is a job, or what it made.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis<T> {
    Counts { axes: T, counts: T, radius: u32 },
    Dense(T),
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
    /// Whether each phrase is needed as one token too.
    pub joined: bool,
}

/// Some spaces over one basis, each with some measures of one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    pub dataset: Blob,
    pub spaces: Vec<(SpaceKey, Space)>,
    pub measures: Vec<(MeasureKey, Measure)>,
}

impl Task {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Ingest(_) => Stage::Ingest,
            Self::Vocabulary { .. } | Self::Tally { .. } => Stage::Vocabulary,
            Self::Axes { .. } => Stage::Axes,
            Self::Count { .. } => Stage::Count,
            Self::Merge { .. } | Self::Total { .. } | Self::Stripes { .. } => Stage::Merge,
            Self::Prepare { .. } => Stage::Prepare,
            Self::Train { .. } => Stage::Train,
            Self::Reduce { .. } => Stage::Reduce,
            Self::Vectors(_) => Stage::Vectors,
            Self::Score { .. } => Stage::Score,
            #[cfg(feature = "drills")]
            Self::Drill(_) => Stage::Drill,
        }
    }

    /// The stages of the jobs that it adds and waits for once its inputs are done, and of those that they add. Its key
    /// cannot hold their keys, so it holds their versions. [`resolve`](crate::resolve::resolve) adds no others.
    pub fn added_stages(&self) -> &'static [Stage] {
        match self {
            Self::Vocabulary { .. } => &[Stage::Vocabulary],
            Self::Total { .. } => &[Stage::Count, Stage::Merge],
            Self::Stripes { .. } => &[Stage::Axes, Stage::Count, Stage::Merge],
            _ => &[],
        }
    }

    /// The jobs that must be done first. One may be named twice.
    pub fn inputs(&self) -> Vec<JobKey> {
        match self {
            Self::Ingest(_) | Self::Vectors(Gathering::File { .. }) => Vec::new(),
            Self::Vocabulary { files, .. } => files.clone(),
            Self::Tally { chunks, parts, .. } => chunks.iter().map(|chunk| chunk.0).chain(parts.clone()).collect(),
            Self::Axes { vocabulary, .. } => vec![*vocabulary],
            Self::Count { axes, chunks, .. } => chunks.iter().map(|chunk| chunk.0).chain([*axes]).collect(),
            Self::Merge { parts } => parts.clone(),
            Self::Total { text, axes, .. } => [&text.files[..], &[text.vocabulary, *axes]].concat(),
            Self::Prepare { text, .. } | Self::Stripes { text, .. } | Self::Train { text, .. } => {
                [&text.files[..], &[text.vocabulary]].concat()
            }
            Self::Reduce { vocabulary, stripes, .. } => vec![*vocabulary, *stripes],
            Self::Vectors(Gathering::Trained { model, axes }) => vec![*model, *axes],
            Self::Vectors(Gathering::Projected { factors, axes, counts }) => vec![*factors, *axes, *counts],
            Self::Score { basis: Basis::Counts { axes, counts, .. }, .. } => vec![*axes, *counts],
            Self::Score { basis: Basis::Dense(vectors), .. } => vec![*vectors],
            #[cfg(feature = "drills")]
            Self::Drill(_) => Vec::new(),
        }
    }

    /// The user's files that the job reads. No job can make them again.
    pub fn uploads(&self) -> Vec<&Blob> {
        match self {
            Self::Ingest(ingest) => vec![&ingest.file],
            Self::Axes { rows: Rows::Needed(datasets), .. } => datasets.iter().map(|needed| &needed.dataset).collect(),
            Self::Vectors(Gathering::File { file, datasets }) => {
                datasets.iter().map(|needed| &needed.dataset).chain([file]).collect()
            }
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
        let version = task.stage().version();
        // First versions are left out, as they were when the first keys were made.
        let added = task.added_stages().iter().map(|&stage| (stage, stage.version()));
        let raised: Vec<_> = added.filter(|&(_, version)| version > 1).collect();
        let key = if raised.is_empty() { JobKey::of(&(version, &task)) } else { JobKey::of(&(version, &task, raised)) };
        Self { key, task, label: label.into() }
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
}

#[cfg(feature = "drills")]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drills {
    pub name: String,
    pub count: u32,
    pub busy_ms: u64,
    pub memory: u64,
    pub features: Vec<String>,
}

#[cfg(feature = "drills")]
impl Drills {
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        let drill = |number| Drill {
            name: self.name.clone(),
            number,
            busy_ms: self.busy_ms,
            memory: self.memory,
            features: self.features.clone(),
        };
        (0..self.count).map(move |number| Job::new(Task::Drill(drill(number)), &self.name))
    }
}
