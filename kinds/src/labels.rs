//! Chooses the terms that label a count matrix's rows and columns, so that later jobs need not load millions.

use itertools::Itertools;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Gives, Host, JobKind, Needs, Output, Outputs, Reader, Resolution, Stage, Work};
use semsweep_semantics::count::{Labels, RowSlice};
use semsweep_semantics::{Word, task};
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result};
use crate::memory;
use crate::text::vocabulary_of;

/// `T` is the job that makes the vocabulary, or what it made.
#[derive(Serialize, Deserialize)]
pub struct ChooseLabels<T = JobKey> {
    pub vocabulary: T,
    pub dimensionality: u32,
    pub rows: Rows,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rows {
    Needed(Vec<DatasetWords>),
    #[serde(rename = "stripe")]
    Slice(RowSlice),
}

/// The words that it takes to score a dataset.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DatasetWords {
    pub dataset: Blob,
    /// The place in each phrase of a verb whose arguments are needed too.
    pub matrix_word: Option<usize>,
    /// Whether each phrase is needed as one token too.
    pub joined: bool,
}

impl DatasetWords {
    /// The words that need a row, and those among them whose arguments do too.
    pub(crate) fn read_all(datasets: &[Self], input: &Reader) -> Result<[Vec<Word>; 2]> {
        let (mut words, mut verbs) = (Vec::new(), Vec::new());
        for &Self { ref dataset, matrix_word, joined } in datasets {
            let needed = task::needed_words(&input.read(dataset)?, task::Needs { matrix_word, joined });
            words.extend(needed.words);
            verbs.extend(needed.verbs);
        }
        Ok([words, verbs])
    }

    /// They are read one at a time.
    pub(crate) fn memory(datasets: &[Self]) -> u64 {
        let size = |words: &Self| words.dataset.size() * (1 + u64::from(words.joined));
        memory::BYTES_A_DATASET_BYTE * datasets.iter().map(size).max().unwrap_or(0)
    }
}

impl JobKind for ChooseLabels {
    const NAME: &str = "axes";
    const STAGE: Stage = Stage::new("axes", 1, Gives::Repeatable);
    type Work = ChooseLabels<Blob>;

    fn inputs(&self) -> Vec<JobKey> {
        vec![self.vocabulary]
    }

    fn uploads(&self) -> Vec<&Blob> {
        match &self.rows {
            Rows::Needed(datasets) => datasets.iter().map(|words| &words.dataset).collect(),
            Rows::Slice(_) => Vec::new(),
        }
    }

    fn resolve(&self, _: &str, outputs: &Outputs) -> Option<Resolution<ChooseLabels<Blob>>> {
        let vocabulary = vocabulary_of(outputs, &self.vocabulary)?.blob.clone();
        Some(Resolution::Ready(ChooseLabels {
            vocabulary,
            dimensionality: self.dimensionality,
            rows: self.rows.clone(),
        }))
    }
}

impl Work for ChooseLabels<Blob> {
    const NAME: &str = "axes";
    type Error = Fault;

    fn needs(&self) -> Needs {
        let datasets = if let Rows::Needed(datasets) = &self.rows { DatasetWords::memory(datasets) } else { 0 };
        memory::any_threads(6 * self.vocabulary.size() + datasets).near(Some(&self.vocabulary))
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let labels = match &self.rows {
            Rows::Slice(slice) => Labels::slice(&host.input.read(&self.vocabulary)?, self.dimensionality, *slice),
            Rows::Needed(datasets) => self.for_datasets(host, datasets)?,
        };
        Ok(Output::new("axes", &host.write(&labels)?))
    }
}

impl ChooseLabels<Blob> {
    fn for_datasets(&self, host: &Host, datasets: &[DatasetWords]) -> Result<Labels> {
        let (vocabulary, dimensionality) = (host.input.read(&self.vocabulary)?, self.dimensionality);
        let [words, verbs] = DatasetWords::read_all(datasets, &host.input)?;
        let labels = Labels::new(&vocabulary, dimensionality, &words.iter().collect_vec(), &verbs.iter().collect_vec());
        let contexts = labels.context_count();
        if contexts < dimensionality as usize {
            host.warn(format!(
                "only {contexts} terms can be contexts, so no space has more dimensions, although {dimensionality} were \
                 asked for"
            ));
        }
        if !verbs.is_empty() && !labels.has_arguments() {
            host.warn("none of the datasets' verbs occurs with a subject and an object, so every verb matrix is zero");
        }
        Ok(labels)
    }
}
