//! Scores some spaces that share their stored rows, each with some evaluations of one dataset.

use itertools::Itertools;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::{EvaluationKey, JobKey, SpaceKey};
use semsweep_jobs::{Cells, Gives, Host, JobKind, Needs, Output, Outputs, Reader, Resolution, Stage, Work};
use semsweep_semantics::context::ContextSpec;
use semsweep_semantics::model::StoredRows;
use semsweep_semantics::score::{Comparator, Space};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result, blob};
use crate::features::{MORE_MODELS, more_models_if};
use crate::memory;

/// Raise this when a correction changes any score: old revisions keep theirs, and new ones compute them again. It is
/// this stage's version, so a worker of another method gets none of its jobs.
const METHOD_VERSION: u32 = 1;

/// A search of the candidates holds one block of cosines at a time.
const SEARCH_BYTES: u64 = 128 << 20;

pub fn method_version() -> u32 {
    <Score>::STAGE.version()
}

/// `T` is a job, or what it made.
#[derive(Serialize, Deserialize)]
pub struct Score<T = JobKey> {
    #[serde(rename = "basis")]
    pub rows: RowSource<T>,
    pub scoring: Scoring,
}

/// The stored rows that some spaces share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowSource<T> {
    Counts {
        #[serde(rename = "axes")]
        labels: T,
        counts: T,
        #[serde(flatten)]
        context: ContextSpec,
    },
    Dense(T),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Scoring {
    pub dataset: Blob,
    pub spaces: Vec<(SpaceKey, Space)>,
    #[serde(rename = "measures")]
    pub evaluations: Vec<(EvaluationKey, Comparator)>,
}

impl RowSource<Blob> {
    pub fn read(&self, input: &Reader) -> Result<StoredRows> {
        Ok(match self {
            Self::Counts { labels, counts, context } => {
                StoredRows::in_context(input.read(labels)?, input.read(counts)?, *context)
            }
            Self::Dense(vectors) => StoredRows::Dense(input.read(vectors)?),
        })
    }

    pub(crate) fn is_from_first_release(&self) -> bool {
        !matches!(self, Self::Counts { context, .. } if context.plain_window().is_none())
    }

    /// The memory that scoring over them takes.
    pub(crate) fn memory(&self) -> u64 {
        match self {
            Self::Counts { labels, counts, .. } => 4 * labels.size() + 14 * counts.size(),
            Self::Dense(vectors) => 10 * vectors.size(),
        }
    }
}

impl Scoring {
    fn is_from_first_release(&self) -> bool {
        let is_new = |space: &Space| matches!(space, Space::Count(space) if !space.weighting.is_from_first_release());
        !self.spaces.iter().any(|(_, space)| is_new(space))
            && self.evaluations.iter().all(|(_, comparator)| comparator.is_from_first_release())
    }
}

impl<T: Clone> Score<T> {
    fn only(&self, cells: &Cells) -> Option<Self> {
        let Scoring { dataset, spaces, evaluations } = &self.scoring;
        let space = |wanted| spaces.iter().find(|(key, _)| key == wanted).copied();
        let evaluation = |wanted| evaluations.iter().find(|(key, _)| key == wanted).copied();
        let scoring = Scoring {
            dataset: dataset.clone(),
            spaces: cells.spaces.iter().map(space).collect::<Option<_>>()?,
            evaluations: cells.evaluations.iter().map(evaluation).collect::<Option<_>>()?,
        };
        Some(Self { rows: self.rows.clone(), scoring })
    }
}

impl JobKind for Score {
    const NAME: &str = "score";
    const STAGE: Stage = Stage::new("score", METHOD_VERSION, Gives::Scores);
    type Work = Score<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        match self.rows {
            RowSource::Counts { labels, counts, .. } => vec![labels, counts],
            RowSource::Dense(vectors) => vec![vectors],
        }
    }

    fn uploads(&self) -> Vec<&Blob> {
        vec![&self.scoring.dataset]
    }

    fn cells(&self) -> Option<Cells> {
        let spaces = self.scoring.spaces.iter().map(|&(key, _)| key).collect();
        Some(Cells { spaces, evaluations: self.scoring.evaluations.iter().map(|&(key, _)| key).collect() })
    }

    fn narrowed(&self, cells: &Cells) -> Option<Self> {
        self.only(cells)
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<Score<Blob>>> {
        let rows = match &self.rows {
            RowSource::Counts { labels, counts, context } => {
                RowSource::Counts { labels: blob(outputs, labels)?, counts: blob(outputs, counts)?, context: *context }
            }
            RowSource::Dense(vectors) => RowSource::Dense(blob(outputs, vectors)?),
        };
        Some(Resolution::Ready(Score { rows, scoring: self.scoring.clone() }))
    }
}

impl Work for Score<Blob> {
    const NAME: &str = "score";
    const FEATURES: &[&str] = &[MORE_MODELS];
    type Error = Fault;

    fn needs(&self) -> Needs {
        let (RowSource::Counts { counts: main, .. } | RowSource::Dense(main)) = &self.rows;
        let for_each_byte = memory::BYTES_A_DATASET_BYTE + 2 * self.scoring.spaces.len() as u64;
        let searches = self.scoring.evaluations.iter().any(|(_, comparator)| comparator.searches_candidates());
        let search = if searches { SEARCH_BYTES } else { 0 };
        memory::any_threads(self.rows.memory() + self.scoring.dataset.size() * for_each_byte + search)
            .near(Some(main))
            .with_feature(more_models_if(!(self.rows.is_from_first_release() && self.scoring.is_from_first_release())))
    }

    fn narrowed(&self, cells: &Cells) -> Option<Self> {
        self.only(cells)
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let (rows, dataset) = (self.rows.read(&host.input)?, host.input.read(&self.scoring.dataset)?);
        let spaces = self.scoring.spaces.iter().map(|&(_, space)| space).collect_vec();
        let comparators = self.scoring.evaluations.iter().map(|&(_, comparator)| comparator).collect_vec();
        let scored = rows.score(&dataset, &spaces, &comparators, &host.stop())?;
        let mut findings = host.findings();
        (findings.scores, findings.items, findings.covered) =
            (scored.scores, scored.items as u32, scored.covered as u32);
        findings.warnings.extend(scored.warning);
        Ok(Output::nothing())
    }
}
