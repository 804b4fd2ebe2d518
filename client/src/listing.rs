//! A sweep's scores, and its items, as the rows of a table.

use std::io;

use anyhow::{Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_proto::Client;

use crate::filter;
use crate::items::Items;
use crate::lines::{self, sort_worst_first};
use crate::output::{Cell, Format, Table};
use crate::rows::{MEASURED, Row, Rows};
use crate::study::Study;

/// Starts a table with these columns.
pub type StartTable = fn(Format, Vec<String>) -> io::Result<Table<'static>>;

/// The ends of scores' intervals, by their space's key and their evaluation's place.
pub type Intervals = HashMap<(String, u32), [f64; 2]>;

pub fn intervals(study: &Study, items: &Items) -> Result<Intervals> {
    let rows = study.scores.datasets().map(|name| study.scores.rows(name)).flatten_ok();
    let rows: Vec<_> = rows.map_ok(|(row, ..)| row).try_collect()?;
    let keyed = |(row, interval): (_, Option<_>)| {
        Some(((study.space_key(row).into(), study.facts(row).comparator as u32), interval?))
    };
    Ok(items.intervals(&rows)?.into_iter().filter_map(keyed).collect())
}

/// The scores are written as they arrive. Gives any warnings.
pub async fn write_scores(
    client: &Client,
    sweep: &str,
    conditions: &[String],
    intervals: Option<&Intervals>,
    format: Format,
    start: StartTable,
) -> Result<Vec<String>> {
    let mut rows = Rows::open(client, sweep).await?;
    let (conditions, names) = (filter::conditions(conditions, &rows.header)?, rows.header.parameters.clone());
    let columns = MEASURED.into_iter().chain(intervals.into_iter().flat_map(|_| ["low", "high"]));
    let mut table = start(format, columns.map(String::from).chain(names.clone()).collect())?;
    let mut is_empty = true;
    let write = |row: Row| {
        if !conditions.iter().all(|condition| row.meets(condition)) {
            return Ok(());
        }
        let [items, covered] = [row.score.items, row.score.covered].map(|count| count.map(u64::from).into());
        let (dataset, metric) = (row.evaluation.dataset.as_str().into(), row.evaluation.metric.as_str().into());
        let mut measured = vec![row.id().into(), dataset, metric, row.score.score.into(), items, covered];
        if let Some(intervals) = intervals {
            let interval = intervals.get(&(row.space.key.clone(), row.score.measure));
            measured.extend([0, 1].map(|end| interval.map(|interval| interval[end]).into()));
        }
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
    let names = study.scores.datasets().filter(|name| wanted.values().any(|(dataset, _)| dataset == name));
    let views: Vec<_> = names.map(|name| items.dataset(name).map(|dataset| dataset.view())).try_collect()?;
    let of_tasks = views.iter().flat_map(|view| view.columns).copied().unique().collect_vec();
    let mut table = start(
        format,
        [&["id", "dataset", "item"][..], &of_tasks, &["covered"]].concat().into_iter().map(String::from).collect(),
    )?;
    items.lines(&wanted.keys().copied().sorted().collect_vec(), &mut |row, dataset, mut lines| {
        let (name, model) = wanted[&row];
        let (id, view) = (study.id(model), dataset.view());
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
