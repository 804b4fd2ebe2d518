//! Gathers the dense vectors of the datasets' words, so that score jobs need not load a whole model.

use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Resolution, Stage, Work};
use semsweep_semantics::dense::{Factors, Vectors};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blob};
use crate::labels::DatasetWords;
use crate::memory;

/// A file's layout may show only far into it, so no such job goes to a worker of the first release.
const MORE_VECTOR_FORMATS: &str = "more vector formats";

/// Where the vectors come from. `T` is a job, or what it made.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gather<T = JobKey> {
    File {
        file: Blob,
        datasets: Vec<DatasetWords>,
        /// Whether release 0.1.0 misread the file, so that its results will not do.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        corrected: bool,
    },
    Trained {
        model: T,
        #[serde(rename = "axes")]
        labels: T,
    },
    Projected {
        factors: T,
        #[serde(rename = "axes")]
        labels: T,
        counts: T,
    },
}

impl JobKind for Gather {
    const NAME: &str = "vectors";
    const STAGE: Stage = Stage::new("vectors", 1, Gives::Repeatable);
    type Work = Gather<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        match *self {
            Self::File { .. } => Vec::new(),
            Self::Trained { model, labels } => vec![model, labels],
            Self::Projected { factors, labels, counts } => vec![factors, labels, counts],
        }
    }

    fn uploads(&self) -> Vec<&Blob> {
        match self {
            Self::File { file, datasets, .. } => datasets.iter().map(|words| &words.dataset).chain([file]).collect(),
            _ => Vec::new(),
        }
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<Gather<Blob>>> {
        let made = |job| blob(outputs, job);
        Some(Resolution::Ready(match self {
            Self::File { file, datasets, corrected } => {
                Gather::File { file: file.clone(), datasets: datasets.clone(), corrected: *corrected }
            }
            Self::Trained { model, labels } => Gather::Trained { model: made(model)?, labels: made(labels)? },
            Self::Projected { factors, labels, counts } => {
                Gather::Projected { factors: made(factors)?, labels: made(labels)?, counts: made(counts)? }
            }
        }))
    }
}

impl Work for Gather<Blob> {
    const NAME: &str = "vectors";
    const FEATURES: &[&str] = &[MORE_VECTOR_FORMATS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        match self {
            Self::File { file, datasets, .. } => {
                let rows = 2000 * datasets.iter().map(|words| words.dataset.size()).sum::<u64>();
                memory::one_thread(rows.min(8 * file.size()) + DatasetWords::memory(datasets))
                    .with_feature(Some(MORE_VECTOR_FORMATS))
            }
            Self::Trained { model, labels } => {
                memory::any_threads(3 * model.size() + 4 * labels.size()).near(Some(model))
            }
            Self::Projected { factors, labels, counts } => {
                memory::any_threads(2 * factors.size() + 4 * labels.size() + 6 * counts.size())
            }
        }
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let input = &host.input;
        let vectors = match self {
            Self::File { file, datasets, .. } => {
                let [words, _] = DatasetWords::read_all(datasets, input)?;
                let loaded = Vectors::read_for(input.stream(file), &words)?;
                host.findings().warnings.extend(loaded.warnings);
                loaded.vectors
            }
            Self::Trained { model, labels } => input.read::<Vectors>(model)?.within(&input.read(labels)?),
            Self::Projected { factors, labels, counts } => {
                input.read::<Factors>(factors)?.project(&input.read(labels)?, &input.read(counts)?)?
            }
        };
        Ok(Output::new("vectors", &host.write(&vectors)?))
    }
}
