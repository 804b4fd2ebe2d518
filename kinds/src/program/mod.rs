//! Runs a user's own program, which gives vectors or metrics.

mod environment;
mod folder;
mod output;
mod process;
mod results;

use std::collections::BTreeMap;
use std::time::Duration;

use folder::Folder;
pub use folder::check_file_name;
use itertools::Itertools;
use process::Ending;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Failure, Host, JobKind, Needs, Output, Outputs, PROGRAMS, Resolution, Stage, Work, tag_feature};
use semsweep_semantics::dense::Texts;
use semsweep_semantics::task;
use serde::{Deserialize, Serialize};

use crate::artifacts::{Compute, Fault, ReadArtifacts, Result};
use crate::memory;

/// A `[programs.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub code: Code,
    pub terms: Terms,
}

/// All that its results depend on, beside its parameters and its corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Code {
    pub command: Vec<String>,
    /// By their paths in its folder.
    pub files: BTreeMap<String, Blob>,
    pub gives: Gives,
    pub reads_corpus: bool,
}

/// How it is run, which no score depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub threads: u32,
    pub memory: u64,
    pub tags: Vec<String>,
    pub timeout: Option<Duration>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Gives {
    Vectors,
    Metrics,
}

/// Which of a dataset's texts a program is asked about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DatasetTexts {
    pub dataset: Blob,
    pub words: bool,
    pub wholes: bool,
}

/// It reads no other job, so it is its own work.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunProgram {
    pub program: Program,
    /// Each value as JSON, so that 1.0 stays apart from 1.
    pub params: BTreeMap<String, String>,
    /// Each file with its path in the folder.
    pub corpus: Vec<(String, Blob)>,
    pub texts: Vec<DatasetTexts>,
}

impl JobKind for RunProgram {
    const NAME: &str = "program";
    const STAGE: Stage = Stage::new("program", 1, semsweep_jobs::Gives::Repeatable).borrowing_files();
    type Work = Self;

    fn inputs(&self) -> Vec<JobKey> {
        Vec::new()
    }

    fn uploads(&self) -> Vec<&Blob> {
        let datasets = self.texts.iter().map(|texts| &texts.dataset);
        self.program.code.files.values().chain(self.corpus.iter().map(|(_, file)| file)).chain(datasets).collect()
    }

    fn resolve(&self, _: &str, _: &Outputs) -> Option<Resolution<Self>> {
        Some(Resolution::Ready(self.clone()))
    }
}

impl Work for RunProgram {
    const NAME: &str = "program";
    type Error = Fault;

    fn needs(&self) -> Needs {
        let Terms { threads, memory, ref tags, .. } = self.program.terms;
        let features = [PROGRAMS.into()].into_iter().chain(tags.iter().map(|tag| tag_feature(tag))).collect();
        // The program has ended by the time that its results are read.
        Needs { threads, features, ..Needs::one_thread(memory.max(memory::BASE)) }.long()
    }

    fn run(&self, host: &Host) -> Result<Output> {
        let (mut texts, threads) = (self.texts(host)?, rayon::current_num_threads());
        let folder = Folder::prepare(self, &texts, threads, host)?;
        let (ending, printed) = process::run(&self.program, folder.path(), threads, host)?;
        let failure = match ending {
            Ending::Exited(status) if status.success() => {
                return Ok(match self.program.code.gives {
                    Gives::Vectors => {
                        Output::new("vectors", &host.write(&results::vectors(folder.path(), &mut texts)?)?)
                    }
                    Gives::Metrics => Output::new("metrics", &results::metrics(folder.path())?),
                });
            }
            Ending::Exited(status) => {
                Failure::Other(format!("the program ended with {status}. {}", printed.last_words()))
            }
            Ending::Stopped => host.worker.save_last(folder.checkpoint()?).err().unwrap_or(Failure::Stopped),
            Ending::TimedOut(limit) => {
                let limit = humantime::format_duration(limit);
                let message = format!("the program was stopped at its timeout of {limit}. {}", printed.last_words());
                // Another try would end the same way, unless it can go on from this one.
                match folder.checkpoint()? {
                    Some(checkpoint) => {
                        host.worker.save_last(Some(checkpoint)).err().unwrap_or(Failure::Other(message))
                    }
                    None => Failure::Input(message),
                }
            }
            Ending::Flooded => {
                let limit = output::MOST_BYTES >> 20;
                Failure::Input(format!(
                    "the program was stopped, as it printed over {limit} MiB. {}",
                    printed.last_words()
                ))
            }
        };
        Err(failure.into())
    }
}

impl RunProgram {
    /// Each text once.
    fn texts(&self, host: &Host) -> Result<Texts> {
        let (mut words, mut wholes) = (Vec::new(), Vec::new());
        for wanted in &self.texts {
            let dataset = host.input.read_dataset(&wanted.dataset)?;
            if wanted.words {
                let needed = dataset.needed_words(task::Needs { answers: true, ..task::Needs::default() });
                words.extend(needed.words.into_iter().map(|word| word.text));
            }
            if wanted.wholes {
                wholes.extend(dataset.texts());
            }
        }
        let mut words = words.into_iter().unique().collect_vec();
        let count = words.len();
        words = words.into_iter().chain(wholes).unique().collect();
        Ok(Texts { wholes: words.split_off(count), words, vocabulary: Vec::new() })
    }
}
