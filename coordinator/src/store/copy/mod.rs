//! A revision as it travels between stores: rows named by their keys, and never by their ids.

mod dump;
mod jobs;
mod restore;

use semsweep_grid::key::{JobKey, MeasureKey, RevisionKey, SpaceKey};
use semsweep_grid::task::Task;
use semsweep_grid::work::{Output, Work};
use serde::{Deserialize, Serialize};

use super::revision::Parameters;
use crate::db::RevisionState;

#[derive(Serialize, Deserialize)]
enum Part {
    Jobs(Vec<CopiedJob>),
    Spaces(Vec<CopiedSpace>),
    /// The last.
    Revision(Box<CopiedRevision>),
}

/// A score, its items and how many of those are covered.
type Value = (Option<f64>, Option<u32>, Option<u32>);

#[derive(Serialize, Deserialize)]
struct CopiedJob {
    key: JobKey,
    task: Task,
    label: String,
    /// More than its task names, where the graph grew.
    inputs: Vec<JobKey>,
    done: Option<Done>,
}

#[derive(Serialize, Deserialize)]
struct Done {
    work: Option<Work>,
    output: Option<Output>,
    warnings: Option<String>,
    milliseconds: u64,
    /// For each of a score job's spaces, each measure's.
    scores: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
struct CopiedSpace {
    panel: usize,
    key: SpaceKey,
    parameters: Parameters,
    /// Those that no job gives.
    imported: Vec<(MeasureKey, Value)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct CopiedRevision {
    owner: String,
    name: String,
    number: u32,
    key: RevisionKey,
    state: RevisionState,
    scores: u64,
    parameters: Vec<String>,
    manifest: String,
    inputs: String,
    release: String,
    submitted_at: i64,
    priority: i32,
    spaces: usize,
    /// Each with its panel, place, key, dataset and metric.
    measures: Vec<(usize, usize, MeasureKey, String, String, Parameters)>,
    /// All that it holds but the score jobs, which the other store may have cut differently.
    jobs: Vec<JobKey>,
}
