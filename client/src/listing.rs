//! A sweep's scores, and its items, as the rows of a table.

use std::io;

use anyhow::{Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_proto::Client;
use semsweep_semantics::task;

use crate::filter;
use crate::items::Items;
use crate::lines::{self, sort_worst_first};
use crate::output::{Cell, Format, Table};
use crate::rows::{MEASURED, Row, Rows};
use crate::study::Study;

/// Starts a table with these columns.
pub type StartTable = fn(Format, Vec<String>) -> io::Result<Table<'static>>;

/// The scores are written as they arrive. Gives any warnings.
pub async fn write_scores(
    client: &Client,
    sweep: &str,
    conditions: &[String],
    format: Format,
    start: StartTable,
) -> Result<Vec<String>> {
    let mut rows = Rows::open(client, sweep).await?;
    let (conditions, names) = (filter::conditions(conditions, &rows.header)?, rows.header.parameters.clone());
    let mut table = start(format, MEASURED.into_iter().map(String::from).chain(names.clone()).collect())?;
    let mut is_empty = true;
    let write = |row: Row| {
        if !conditions.iter().all(|condition| row.meets(condition)) {
            return Ok(());
        }
        let [items, covered] = [row.score.items, row.score.covered].map(|count| count.map(u64::from).into());
        let (dataset, metric) = (row.evaluation.dataset.as_str().into(), row.evaluation.metric.as_str().into());
        let measured = [row.id().into(), dataset, metric, row.score.score.into(), items, covered];
        let parameters = names.iter().zip(row.values()).map(|(name, value)| Cell::parameter(name, value));
        is_empty = false;
        Ok(table.row(&measured.into_iter().chain(parameters).collect::<Vec<_>>())?)
    };
    let mut warnings = Vec::from_iter(rows.for_each(write).await?);
    if is_empty && !conditions.is_empty() {
        warnings.push("no score meets --where".into());
    }
    table.finish()?;
    Ok(warnings)
}

/// Those of one model, or of all.
pub fn write_items(study: &Study, items: &Items, model: Option<&str>, format: Format, start: StartTable) -> Result<()> {
    let mut wanted = HashMap::default();
    for dataset in study.scores.datasets() {
        let rows = match model {
            Some(name) => study.named_rows(name, dataset)?,
            None => study.scores.rows(dataset)?.map(|(row, model, _)| (row, model)).collect(),
        };
        wanted.extend(rows.into_iter().map(|(row, model)| (row, (dataset, model))));
    }
    if wanted.is_empty() {
        bail!("no model of {} fits; `semsweep results` lists them", study.revision);
    }
    let of_tasks = lines::columns(study);
    let mut table = start(
        format,
        [&["id", "dataset", "item"][..], &of_tasks, &["covered"]].concat().into_iter().map(String::from).collect(),
    )?;
    items.outcomes(&wanted.keys().copied().sorted().collect_vec(), &mut |row, dataset, items, outcomes| {
        let (name, model) = wanted[&row];
        let (id, view) = (study.id(model), task::view(dataset.metric));
        let mut lines = items.lines(dataset, outcomes)?;
        if format.is_for_people() {
            sort_worst_first(&mut lines);
        }
        for line in &lines {
            let mut cells: Vec<Cell> = vec![id.as_str().into(), name.into(), (line.place as u64).into()];
            cells.extend(of_tasks.iter().map(|column| lines::cell(view.value(line, column))));
            cells.push(line.is_covered.into());
            table.row(&cells)?;
        }
        Ok(())
    })?;
    Ok(table.finish()?)
}
