use std::io::{Write, stdout};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use semsweep_analysis::{Entry, Model, Ranking, Target};
use semsweep_grid::parameter::OPERATOR;
use semsweep_grid::parameter_named;
use semsweep_grid::params::{self, PARAMS};
use semsweep_proto::Client;
use strum::VariantNames;

use super::init::quoted;
use crate::reading::{Analysing, Grouping, Method, open_items};
use crate::{logging, printing};
use semsweep_client::Study;
use semsweep_client::filter::FAMILY;
use semsweep_client::items::Items;
use semsweep_client::output::{Cell, Format, SPREAD, printable, spread_cells};
use semsweep_client::paper::highest;
use semsweep_client::picks::{Picks, intervals};

/// Choose a model in each group, and show its scores on every dataset
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep select thesis --on simlex+men --method heuristics
  semsweep select thesis --on '(simlex+men)+(ks14:add+gs11:add)' --by dimensionality --format toml")]
pub struct Select {
    #[command(flatten)]
    analysing: Analysing,
    /// A dataset, DATASET:OPERATOR, a sum of those with brackets, or mean(A, B)
    #[arg(long, value_name = "TARGET")]
    on: String,
    #[arg(long, default_value = "max")]
    method: Method,
    #[command(flatten)]
    grouping: Grouping,
    /// Add each score's 95% bootstrap interval over its items
    #[arg(long, conflicts_with = "over")]
    interval: bool,
    /// toml gives the picks as [[grid]] blocks for another sweep
    #[arg(long, default_value = "table", value_parser = printing::formats_of::<SelectFormat>(SelectFormat::VARIANTS))]
    format: SelectFormat,
}

#[derive(Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
enum SelectFormat {
    Table,
    Csv,
    Json,
    Latex,
    Parquet,
    Toml,
}

impl Select {
    pub async fn run(self, client: &Client) -> Result<()> {
        let study = self.analysing.load_for(client, &[]).await?;
        let (target, ranking) = (study.target(&self.on)?, self.analysing.rank(&study, &self.on)?);
        let groups = self.grouping.groups(&study, &[&ranking])?;
        let picks = self.grouping.pick(client, &study, &ranking, &groups, self.method).await?;
        study
            .low_coverage(picks.rows.iter().filter_map(|pick| ranking.entry(&pick.model)))
            .iter()
            .for_each(|warning| logging::warn(warning));
        let format = match self.format {
            SelectFormat::Toml => return self.write_blocks(&study, &target, &ranking, &picks),
            SelectFormat::Table => Format::Table,
            SelectFormat::Csv => Format::Csv,
            SelectFormat::Json => Format::Json,
            SelectFormat::Latex => Format::Latex,
            SelectFormat::Parquet => Format::Parquet,
        };
        let items = if self.interval { Some(open_items(client, &study, "--interval").await?) } else { None };
        self.write_table(&study, &ranking, &picks, items.as_ref(), format)
    }

    fn write_table(
        &self,
        study: &Study,
        ranking: &Ranking,
        picks: &Picks,
        items: Option<&Items>,
        format: Format,
    ) -> Result<()> {
        let (keys, models) =
            (Study::shown_keys(ranking, format), picks.rows.iter().map(|pick| &pick.model).collect_vec());
        let rankings = study
            .scores
            .datasets()
            .collect_vec()
            .into_par_iter()
            .map(|name| study.dataset_ranking(name).ok())
            .collect::<Vec<_>>();
        let matches = rankings.iter().map(|ranking| {
            ranking.as_ref().map_or(Ok(vec![Vec::new(); models.len()]), |ranking| ranking.matches(&models))
        });
        let on_datasets: Vec<_> = matches.try_collect()?;
        let (by_family, has_replicates) = (picks.rows.iter().any(|pick| pick.family.is_some()), !study.over.is_empty());
        let extra: &[&str] = match self.method {
            Method::Cv => &["fold", "mean"],
            Method::Heuristics if format == Format::Table => &["below_best"],
            _ => &[],
        };
        if !picks.order.is_empty() && format == Format::Table {
            writeln!(
                stdout(),
                "Parameters were fixed in this order: {}\n",
                printable(&picks.order_in_words(study, ranking))
            )?;
        }
        let highest = |matches: &Vec<&Entry>| highest(matches).map(|entry| (entry.rows[0], entry.score));
        let shown = on_datasets.iter().flatten().filter_map(highest).map(|(row, _)| row).unique().collect_vec();
        let of_rows = items.map(|items| items.intervals(&shown)).transpose()?.unwrap_or_default();
        // A pick by cv has its score from one fold, which that of all items says nothing about.
        let of_picks = items.filter(|_| self.method != Method::Cv).map(|items| intervals(items, ranking, &models));
        let of_picks = of_picks.transpose()?.unwrap_or_default();
        let ends = |interval: Option<&Option<[f64; 2]>>| {
            let interval = interval.copied().flatten();
            (0..2).filter(|_| self.interval).map(move |end| Cell::from(interval.map(|interval| interval[end])))
        };
        let with_ends = |name: &str, prefix: &str| {
            let ends = ["low", "high"].into_iter().filter(|_| self.interval).map(|end| format!("{prefix}{end}"));
            [name.to_owned()].into_iter().chain(ends).collect_vec()
        };
        let mut columns = ["id"]
            .into_iter()
            .chain(by_family.then_some(FAMILY))
            .chain(study.names(&keys))
            .map(String::from)
            .collect_vec();
        columns.extend(with_ends("score", ""));
        columns.extend(SPREAD.iter().filter(|_| has_replicates).chain(extra).map(|name| name.to_string()));
        columns.extend(study.scores.datasets().flat_map(|name| with_ends(name, &format!("{name}_"))));
        let mut table = printing::table(format, columns)?;
        for (place, pick) in picks.rows.iter().enumerate() {
            let mut cells: Vec<Cell> = vec![study.id(&pick.model).into()];
            cells.extend(pick.family.as_deref().map(Cell::from));
            cells.extend(study.cells(&pick.model, &keys).chain([pick.score.into()]).chain(ends(of_picks.get(place))));
            if has_replicates {
                cells.extend(spread_cells(pick.spread(ranking)));
            }
            match (pick.fold, pick.score.zip(pick.best)) {
                (Some((fold, mean)), _) => cells.extend([(fold as u64).into(), mean.into()]),
                (None, Some((score, best))) if !extra.is_empty() => {
                    let below_best = (best > 0.0).then(|| format!("{:.1}%", 100.0 * (best - score) / best));
                    cells.push(below_best.map_or(Cell::Empty, |share| Cell::Bare(share.into())));
                }
                _ => {}
            }
            for matches in &on_datasets {
                let (row, score) = highest(&matches[place]).unzip();
                cells.push(score.into());
                cells.extend(ends(row.and_then(|row| of_rows.get(&row))));
            }
            table.row(&cells)?;
        }
        table.finish()?;
        let open =
            study.scores.datasets().zip(&on_datasets).filter(|(_, found)| found.iter().any(|found| found.len() > 1));
        let open = open.map(|(name, _)| name).join(", ");
        if !open.is_empty() {
            logging::note(&format!(
                "These picks leave a key open, such as the operator. The best value of it is shown for: {open}"
            ));
        }
        Ok(())
    }

    fn write_blocks(&self, study: &Study, target: &Target, ranking: &Ranking, picks: &Picks) -> Result<()> {
        let operators =
            target.parts(&study.scores).filter_map(|(_, operator)| operator).unique().map(quoted).join(", ");
        let line = |model: &Model, key| match (study.scores.name(key), study.scores.value(model, key)) {
            (name, "") if name == OPERATOR.name && !operators.is_empty() => Some(format!("{name} = [{operators}]")),
            (name, "") if study.over.contains(&key) => {
                let rows = ranking.rows_of(model).unwrap_or_default();
                let replicates =
                    study.scores.rows(study.dataset_of(*rows.first()?)).ok()?.filter(|(row, ..)| rows.contains(row));
                let values = replicates
                    .map(|(_, model, _)| study.scores.value(model, key))
                    .filter(|value| !value.is_empty())
                    .unique();
                let spelt = values.map(|value| params::read(value).to_string()).join(", ");
                let name = params::name_of(name).map_or(name.into(), |own| format!("{PARAMS}.{}", quoted(own)));
                (!spelt.is_empty()).then(|| format!("{name} = [{spelt}]"))
            }
            (_, "") => None,
            (name, value) if let Some(own) = params::name_of(name) => {
                Some(format!("{PARAMS}.{} = {}", quoted(own), params::as_toml(value)))
            }
            (name, value) => Some(match parameter_named(name).filter(|known| known.canonical(value).is_ok()) {
                Some(known) if known.is_bare(value) => format!("{name} = {value}"),
                Some(_) => format!("{name} = {}", quoted(value)),
                None => printable(&format!("# {name} = {value} is no setting of semsweep's")).into(),
            }),
        };
        let mut out = stdout().lock();
        writeln!(out, "{}", printable(&format!("# Chosen from {} by {} on {}", study.revision, self.method, self.on)))?;
        for (family, model) in picks.rows.iter().map(|pick| (&pick.family, &pick.model)).unique() {
            let mut lines = family
                .iter()
                .map(|family| format!("name = {}", quoted(family)))
                .chain(study.scores.keys().filter_map(|key| line(model, key)));
            writeln!(out, "\n[[grid]]\n{}", lines.join("\n"))?;
        }
        Ok(())
    }
}
