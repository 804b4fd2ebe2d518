//! Items beside their outcomes, as the cells of a table.

use itertools::Itertools;
use semsweep_semantics::task::{self, ItemLine, Value};

use crate::Study;
use crate::output::Cell;

/// Those of the tasks of all the study's datasets.
pub fn columns(study: &Study) -> Vec<&'static str> {
    let metrics = study.scores.datasets().filter_map(|name| study.known_metric(name));
    metrics.flat_map(|metric| task::view(metric).columns).copied().unique().collect()
}

pub fn cell(value: &Value) -> Cell<'_> {
    match value {
        Value::Empty => Cell::Empty,
        Value::Text(text) => text.as_str().into(),
        Value::Number(number) => (*number).into(),
        Value::Rank(rank) => Cell::Bare(rank.to_string().into()),
        Value::Switch(switch) => (*switch).into(),
    }
}

pub fn sort_worst_first(lines: &mut [ItemLine]) {
    lines.sort_by(|a, b| b.disagreement.total_cmp(&a.disagreement));
}
