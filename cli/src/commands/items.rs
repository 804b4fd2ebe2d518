//! `results --items`.

use anyhow::{Result, bail};
use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_proto::Client;
use semsweep_semantics::Word;
use semsweep_semantics::dataset::{Dataset, Metric};
use semsweep_semantics::score::Trial;
use semsweep_study::lines::lines;

use crate::reading::{Reading, open_items};
use semsweep_study::output::{Cell, Format, Table};

const COLUMNS: [&str; 12] = [
    "id",
    "dataset",
    "item",
    "left",
    "right",
    "rating",
    "relevant",
    "similarity",
    "rating_rank",
    "similarity_rank",
    "rank_gap",
    "covered",
];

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
    let mut table = Table::new(format, COLUMNS)?;
    let write = |row: RowId, dataset: &Dataset, trial: &Trial, similarities: &Vec<f64>| {
        let (name, model) = wanted[&row];
        let (id, mut lines) = (study.id(model), lines(dataset, trial, similarities));
        if format.is_for_people() {
            lines.sort_by(|a, b| b.gap().abs().total_cmp(&a.gap().abs()));
        }
        for line in lines {
            let (item, phrase) =
                (&dataset.items[line.place], |words: &[Word]| words.iter().map(|word| &word.text).join(" ").into());
            let plain = |number: f64| Cell::Bare(number.to_string().into());
            let relevant = (dataset.metric == Metric::RelevantAt3).then_some(item.relevant);
            let about =
                [id.as_str().into(), name.into(), (line.place as u64).into(), phrase(&item.left), phrase(&item.right)];
            let judged = [item.rating.into(), relevant.into(), line.similarity.into()];
            let ranked =
                [plain(line.rating_rank), plain(line.similarity_rank), plain(line.gap()), line.is_covered.into()];
            table.row(&[&about[..], &judged, &ranked].concat())?;
        }
        Ok(())
    };
    items.summarise(
        &wanted.keys().copied().sorted().collect_vec(),
        |_| (),
        |(), similarities| similarities.to_vec(),
        write,
    )?;
    Ok(table.finish()?)
}
