//! `results --items`.

use anyhow::{Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_proto::Client;
use semsweep_semantics::task;
use semsweep_study::lines::{self, sort_worst_first};
use semsweep_study::output::{Cell, Format, Table};

use crate::reading::{Reading, open_items};

pub async fn write(client: &Client, reading: &Reading, model: Option<&str>, format: Format) -> Result<()> {
    let study = reading.load(client).await?;
    let items = open_items(client, &study, "--items").await?;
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
    let of_tasks = lines::columns(&study);
    let mut table = Table::new(format, [&["id", "dataset", "item"][..], &of_tasks, &["covered"]].concat())?;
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
