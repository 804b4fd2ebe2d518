//! The table with which `run` and `submit --wait` end.

use std::io::Write;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use semsweep_client::Study;
use semsweep_proto::Revision;

use crate::printing;
use crate::reading::Reading;
use crate::session::Session;
use semsweep_client::output::{Cell, Format, printable};

/// Shows the best model for each dataset, and gives the names of those that have one.
pub async fn show(session: &Session, revision: &Revision) -> Result<Vec<String>> {
    let study = Reading { sweep: revision.to_string(), conditions: Vec::new() }.load(&session.client).await?;

    let datasets = study.scores.datasets().collect_vec().into_par_iter();
    let rankings: Vec<_> = datasets.map(|name| (name, study.dataset_ranking(name).ok())).collect();
    let keys =
        rankings.iter().flat_map(|(_, ranking)| ranking).flat_map(Study::telling_keys).sorted().dedup().collect_vec();

    writeln!(std::io::stdout(), "The best models of {}:\n", printable(&revision.to_string()))?;
    let mut table = printing::table(
        Format::Table,
        ["dataset", "metric", "score", "covered", "id"].into_iter().chain(study.names(&keys)),
    )?;
    for (name, ranking) in &rankings {
        let pick = ranking.as_ref().and_then(|ranking| ranking.by_max(&[]).pop());
        let is_pick = |(_, model, score): &(_, _, Option<f64>)| {
            let values = |model| study.scores.values(model);
            pick.as_ref().is_none_or(|pick| *score == Some(pick.score) && values(*model).eq(values(&pick.model)))
        };
        let facts = study.scores.rows(name)?.find(is_pick).map(|(row, ..)| study.facts(row));
        let coverage = facts.and_then(|facts| Some(format!("{} of {}", facts.covered?, facts.items?)));
        let mut cells: Vec<Cell> = vec![
            (*name).into(),
            study.metric(name).into(),
            pick.as_ref().map(|pick| pick.score).into(),
            coverage.into(),
        ];
        if let Some(pick) = &pick {
            cells.push(study.id(&pick.model).into());
            cells.extend(study.cells(&pick.model, &keys));
        }
        table.row(&cells)?;
    }
    table.finish()?;
    Ok(rankings.into_iter().filter_map(|(name, ranking)| ranking.map(|_| name.into())).collect())
}
