//! What a dataset asks of a model. Each task is one file, and one line below.

mod definition;
mod judge;
mod phrase_pairs;
mod ranks;
mod view;

pub use definition::{NeededWords, Needs, Test};
pub(crate) use definition::{ScoredItem, Task};
pub use judge::Judge;
pub use ranks::ranks;
pub use view::{ItemLine, ItemView, Scatter, Value};

use crate::dataset::{Dataset, Metric, Settings, Understood};
use crate::{Error, Result};

macro_rules! tasks {
    ($($task:ident in $module:ident by $($metric:ident)|+,)+) => {
        $(mod $module;)+

        const TASKS: &[&dyn Task] = &[$(&$module::$task),+];

        /// A dataset names its task by its metric.
        pub(crate) fn of(metric: Metric) -> &'static dyn Task {
            match metric { $($(Metric::$metric)|+ => &$module::$task),+ }
        }
    };
}

tasks! {
    RatedPairs in rated_pairs by Spearman,
    Relevance in relevance by RelevantAt3,
}

/// Reads a dataset with the first task that can. If none can, the error is the first one's.
pub fn read(file: &[u8], settings: &Settings) -> Result<(Dataset, Understood)> {
    let mut first_error = None;
    for task in TASKS {
        match task.read(file, settings) {
            Ok(found) => return Ok(found),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| Error::input("no task reads this file")))
}

/// The words that need a row for a dataset to be scored.
pub fn needed_words(dataset: &Dataset, needs: Needs) -> NeededWords {
    of(dataset.metric).needed_words(dataset, needs)
}

/// The number of a dataset's groups of items, such as its queries.
pub fn group_count(dataset: &Dataset) -> usize {
    of(dataset.metric).groups(dataset).into_iter().max().map_or(0, |last| last + 1)
}

pub fn test(metric: Metric) -> Test {
    of(metric).test()
}

pub fn view(metric: Metric) -> &'static ItemView {
    of(metric).view()
}
