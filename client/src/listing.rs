//! A sweep's scores, and its items, as the rows of a table.

use std::io;

use anyhow::{Result, bail};
use foldhash::HashMap;
use itertools::{Itertools, izip};
use semsweep_analysis::RowId;
use semsweep_jobs::planner::NAMED_METRICS;
use semsweep_proto::{Client, Evaluation, ResultsPage};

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

/// The cells of a row's parameters. Most are its space's, and so stay as they are from one score to the next.
struct ParameterCells<'a> {
    names: &'a [String],
    /// The places among the names of those that evaluations have, and each evaluation's cells for them.
    of_evaluations: Vec<usize>,
    by_evaluation: Vec<Vec<Cell<'a>>>,
    /// The last row's space, and whether that has each of those parameters itself.
    space: Option<(u32, Vec<bool>)>,
}

impl<'a> ParameterCells<'a> {
    fn new(header: &'a ResultsPage) -> Self {
        let (names, evaluations) = (&header.parameters, &header.measures);
        let is_theirs = |name: &String| evaluations.iter().any(|evaluation| evaluation.parameters.contains_key(name));
        let of_evaluations = names.iter().positions(is_theirs).collect_vec();
        let cells = |evaluation: &'a Evaluation| {
            let cell = |name| Cell::parameter(name, evaluation.parameters.get::<str>(name).map_or("", String::as_str));
            of_evaluations.iter().map(|&place| cell(&names[place])).collect()
        };
        Self { names, by_evaluation: evaluations.iter().map(cells).collect(), of_evaluations, space: None }
    }

    /// Changes the last row's cells into this one's. True if only those of its evaluation have changed.
    fn update(&mut self, row: &Row, cells: &mut [Cell<'a>]) -> bool {
        match &self.space {
            Some((last, are_its_own)) if *last == row.place => {
                let of_evaluation = &self.by_evaluation[row.score.measure as usize];
                for (&place, new, _) in izip!(&self.of_evaluations, of_evaluation, are_its_own).filter(|cell| !cell.2) {
                    cells[place] = new.clone();
                }
                true
            }
            _ => {
                for (cell, name, value) in izip!(cells, self.names, row.values()) {
                    *cell = Cell::parameter(name, value).into_owned();
                }
                let is_its_own =
                    |&place: &usize| row.space.parameters.get(&self.names[place]).is_some_and(|own| !own.is_empty());
                self.space = Some((row.place, self.of_evaluations.iter().map(is_its_own).collect()));
                false
            }
        }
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
    let (conditions, header) = (filter::conditions(conditions, &rows.header)?, rows.header.clone());
    let measured = MEASURED.into_iter().chain(reworked.intervals.iter().flat_map(|_| ["low", "high"]));
    let mut columns = measured.map(String::from).collect_vec();
    let of_parameters = columns.len()..columns.len() + header.parameters.len();
    columns
        .extend(header.parameters.iter().cloned().chain(filter::has_families(&header).then(|| filter::FAMILY.into())));
    let (mut parameters, mut cells) = (ParameterCells::new(&header), vec![Cell::Empty; columns.len()]);
    let of_evaluations = parameters.of_evaluations.iter().map(|place| of_parameters.start + place);
    let changing = (0..of_parameters.start).chain(of_evaluations).chain(of_parameters.end..cells.len()).collect_vec();
    let (mut table, mut is_empty, mut passed_over) = (start(format, columns)?, true, PassedOver::default());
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
        let Evaluation { dataset, metric, .. } = &header.measures[row.score.measure as usize];
        let interval = cell.and_then(|cell| reworked.intervals.as_ref()?.get(&cell));
        let [low, high] = [0, 1].map(|end| interval.map(|interval| interval[end]).into());
        let measured =
            [row.id().into(), dataset.as_str().into(), metric.as_str().into(), score.into(), items, covered, low, high];
        cells[..of_parameters.start].iter_mut().zip(measured).for_each(|(cell, new)| *cell = new);
        if let Some(family) = cells.get_mut(of_parameters.end) {
            *family = Cell::from(row.families().next()).into_owned();
        }
        is_empty = false;
        let is_similar = parameters.update(&row, &mut cells[of_parameters.clone()]);
        Ok(if is_similar { table.similar_row(&cells, &changing) } else { table.row(&cells) }?)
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
