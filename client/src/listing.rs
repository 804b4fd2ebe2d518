//! A sweep's scores, and its items, as the rows of a table.

use std::io;

use anyhow::{Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_grid::parameter_named;
use semsweep_grid::settings::Kind;
use semsweep_jobs::planner::NAMED_METRICS;
use semsweep_proto::Client;

use crate::filter;
use crate::items::Items;
use crate::lines::{self, sort_worst_first};
use crate::output::{Cell, Format, Table};
use crate::rows::{MEASURED, Row, Rows};
use crate::study::{Facts, Study};
use crate::warnings::PassedOver;

/// Starts a table with these columns.
pub type StartTable = fn(Format, Vec<String>) -> io::Result<Table<'static>>;

/// What was worked out from the items, for scores by their space's key and their evaluation's place.
#[derive(Default)]
pub struct Reworked {
    /// In place of the stored ones.
    scores: HashMap<(String, u32), Facts>,
    intervals: Option<HashMap<(String, u32), [f64; 2]>>,
}

impl Reworked {
    /// With `items`, each score gets its interval.
    pub fn new(study: &Study, items: Option<&Items>) -> Result<Self> {
        let (rows, cell) = (study.rows(), |row| (study.space_key(row).into(), study.facts(row).comparator as u32));
        let has_items = |row: &RowId| study.metric(study.dataset_of(*row)) != NAMED_METRICS;
        let with_items = rows.iter().copied().filter(has_items).collect_vec();
        let intervals = items.map(|items| items.intervals(&with_items)).transpose()?;
        let intervals =
            intervals.map(|found| found.into_iter().filter_map(|(row, ends)| Some((cell(row), ends?))).collect());
        Ok(Self { scores: with_items.into_iter().map(|row| (cell(row), study.facts(row))).collect(), intervals })
    }
}

/// Remembers its last value. Most repeat the one above, and telling a number from text takes longer than writing it.
struct ParameterColumn<'a> {
    name: &'a str,
    /// `false` if all its values are text.
    may_be_bare: bool,
    last: String,
    is_bare: bool,
}

impl<'a> ParameterColumn<'a> {
    fn new(name: &'a str) -> Self {
        let is_text = parameter_named(name).is_some_and(|known| matches!(known.kind, Kind::Name | Kind::Choice(_)));
        Self { name, may_be_bare: !is_text, last: String::new(), is_bare: false }
    }

    fn cell<'v>(&mut self, value: &'v str) -> Cell<'v> {
        if value.is_empty() {
            return Cell::Empty;
        }
        if self.may_be_bare && self.last != value {
            value.clone_into(&mut self.last);
            self.is_bare = matches!(Cell::parameter(self.name, value), Cell::Bare(_));
        }
        if self.is_bare { Cell::Bare(value.into()) } else { Cell::Text(value.into()) }
    }
}

/// The scores are written as they arrive. Gives any warnings.
pub async fn write_scores(
    client: &Client,
    sweep: &str,
    conditions: &[String],
    reworked: &Reworked,
    format: Format,
    start: StartTable,
) -> Result<Vec<String>> {
    let mut rows = Rows::open(client, sweep).await?;
    let (conditions, names) = (filter::conditions(conditions, &rows.header)?, rows.header.parameters.clone());
    let columns = MEASURED.into_iter().chain(reworked.intervals.iter().flat_map(|_| ["low", "high"]));
    let family = filter::has_families(&rows.header).then(|| filter::FAMILY.into());
    let (has_families, mut table) =
        (family.is_some(), start(format, columns.map(String::from).chain(names.clone()).chain(family).collect())?);
    let (mut is_empty, mut passed_over) = (true, PassedOver::default());
    let mut parameter_columns = names.iter().map(|name| ParameterColumn::new(name)).collect_vec();
    let write = |row: Row| {
        let failed = conditions.iter().filter(|condition| !row.meets(condition));
        if failed.clone().next().is_some() {
            passed_over.add(row.id_part(), failed.map(|condition| (condition, row.value(&condition.key))));
            return Ok(());
        }
        let cell = (!reworked.scores.is_empty()).then(|| (row.space.key.clone(), row.score.measure));
        let (score, counts) = match cell.as_ref().and_then(|cell| reworked.scores.get(cell)) {
            Some(facts) => (facts.score, [facts.items, facts.covered]),
            None => (row.score.score, [row.score.items, row.score.covered]),
        };
        let [items, covered] = counts.map(|count| count.map(u64::from).into());
        let (dataset, metric) = (row.evaluation.dataset.as_str().into(), row.evaluation.metric.as_str().into());
        let mut cells = Vec::with_capacity(MEASURED.len() + names.len() + 3);
        cells.extend([row.id().into(), dataset, metric, score.into(), items, covered]);
        if let Some(intervals) = &reworked.intervals {
            let interval = cell.and_then(|cell| intervals.get(&cell));
            cells.extend([0, 1].map(|end| interval.map(|interval| interval[end]).into()));
        }
        cells.extend(parameter_columns.iter_mut().zip(row.values()).map(|(column, value)| column.cell(value)));
        cells.extend(row.families().take(usize::from(has_families)).map(Cell::from));
        is_empty = false;
        Ok(table.row(&cells)?)
    };
    let mut warnings = Vec::from_iter(rows.for_each(write).await?);
    if is_empty && !conditions.is_empty() {
        warnings.push("no score meets --where".into());
    }
    warnings.extend(passed_over.note());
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
